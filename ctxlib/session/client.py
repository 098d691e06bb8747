"""Claude Code's own settings, read in its order of precedence."""

from __future__ import annotations

import os

from ctxlib.errors import CtxError
from ctxlib.files import jsonfile


def home() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def setting(root: str, key: str) -> object:
    """The value in force: the project's local one, else its shared one, else the user's."""
    local, shared = (f"{root}/.claude/settings{kind}.json" for kind in (".local", ""))
    for path in (local, shared, os.path.join(home(), "settings.json")):
        try:
            settings = jsonfile.read(path)
        except CtxError:
            continue  # the client skips a broken file too, and `ctx doctor` names it
        if key in settings:
            return settings[key]
    return None
