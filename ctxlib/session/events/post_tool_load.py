from __future__ import annotations

from ctxlib.session import invocation, switching
from ctxlib.session.hook import Hook


def handle(hook: Hook) -> None:
    given = hook.payload.get("tool_input") or {}
    if hook.text("tool_name") == "Skill":
        invocation.deliver(hook, str(given.get("skill", "")), str(given.get("args") or ""))
    elif hook.session.get("to_open"):
        hook.session.forget("to_open")
        switching.open_active(hook)
