"""Claude Code itself: its settings, and which session each running client is in."""

from __future__ import annotations

import os

from ctxlib.errors import CtxError
from ctxlib.files import jsonfile
from ctxlib.session.state import Facts, Session
from ctxlib.vault.layout import Layout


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


def remember(session: Session) -> None:
    pid = os.environ.get("CLAUDE_PID", "")
    session.put("client", pid)
    _facts(session.layout, pid).put("session", session.id)


def last_session(layout: Layout) -> Session | None:
    """The session that this client was in until now: a client outlives a `/clear`."""
    found = _facts(layout, os.environ.get("CLAUDE_PID", "")).get("session", "")
    return Session(layout, found) if found else None


def is_running(session: Session) -> bool | None:
    """None for a session whose client this machine does not know."""
    from ctxlib.files import processes

    pid = str(session.get("client") or "")
    if not pid.isdecimal():
        return None
    return _facts(session.layout, pid).get("session") == session.id and processes.is_alive(int(pid))


def _facts(layout: Layout, pid: str) -> Facts:
    return Facts(layout, f".clients/{pid if pid.isdecimal() else 'unknown'}")
