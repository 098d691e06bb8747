"""Writes that leave either the old file or the new one, never half of each."""

from __future__ import annotations

import os

from ctxlib.errors import CtxError

SCRATCH_SUFFIX = ".ctx-tmp"


def write(
    path: str | os.PathLike[str], data: bytes, *, durable: bool = True, scratch: str = ""
) -> None:
    """Replace a file, keeping its mode. Derived files skip the flush with `durable=False`.

    Whoever holds a lock can name the `scratch` file, so that a kill leaves nothing beside `path`.
    """
    folder, name = os.path.split(os.path.abspath(path))
    try:
        os.makedirs(folder, exist_ok=True)
        if not scratch or os.stat(os.path.dirname(scratch)).st_dev != os.stat(folder).st_dev:
            scratch = os.path.join(folder, f".{name[:50]}.{os.urandom(4).hex()}{SCRATCH_SUFFIX}")
        elif os.path.lexists(scratch):
            os.unlink(scratch)
        with open(scratch, "xb") as file:
            if os.path.exists(path):
                _inherit_mode(path, scratch)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(scratch, path)
    except OSError as error:
        if os.path.exists(scratch) and os.access(os.path.dirname(scratch), os.W_OK):
            os.unlink(scratch)
        raise cannot_write(path, error) from error


def cannot_write(path: str | os.PathLike[str], error: OSError) -> CtxError:
    return CtxError(
        f"cannot write {os.fspath(path)}: {error.strerror}. Its old content is kept. "
        "Free some space or make the place writable, then try again."
    )


def make_ignored_folder(path: str | os.PathLike[str]) -> None:
    """Create a folder that hides itself from git, so that no file of the user's has to change."""
    marker = os.path.join(path, ".gitignore")
    if not os.path.exists(marker):
        write(marker, b"*\n", durable=False)


def _inherit_mode(path: str | os.PathLike[str], scratch: str) -> None:
    # A rename would succeed over a read-only file, against the wish of whoever protected it.
    if not os.access(path, os.W_OK):
        raise PermissionError(13, "the file is read-only")
    os.chmod(scratch, os.stat(path).st_mode & 0o7777)
