"""The one folder outside projects where ctx keeps things: runtimes, models and hook errors."""

from __future__ import annotations

import os
import sys


def folder() -> str:
    if chosen := os.environ.get("CTX_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    variable, usual = {
        "win32": ("LOCALAPPDATA", "~/AppData/Local"),
        "darwin": ("XDG_DATA_HOME", "~/Library/Application Support"),
    }.get(sys.platform, ("XDG_DATA_HOME", "~/.local/share"))
    return os.path.join(os.environ.get(variable) or os.path.expanduser(usual), "ctx")
