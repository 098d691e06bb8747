from __future__ import annotations

from ctxlib.session import invocation
from ctxlib.session.hook import Hook


def handle(hook: Hook) -> None:
    invocation.deliver(hook, hook.text("command_name"), hook.text("command_args"))
