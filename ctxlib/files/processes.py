"""Whether another process is still running."""

from __future__ import annotations

import os
import sys

if sys.platform == "win32":

    def is_alive(pid: int) -> bool:
        """`os.kill` would end the process here, even with signal 0."""
        import ctypes

        synchronize, still_waiting = 0x100000, 0x102
        kernel = ctypes.windll.kernel32
        handle = kernel.OpenProcess(synchronize, False, pid)
        if not handle:
            return False
        try:
            return bool(kernel.WaitForSingleObject(handle, 0) == still_waiting)
        finally:
            kernel.CloseHandle(handle)

else:

    def is_alive(pid: int) -> bool:
        try:
            os.kill(pid, 0)
        except PermissionError:
            return True
        except (OSError, OverflowError):
            return False
        return pid > 0
