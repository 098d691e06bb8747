"""PreCompact: snapshot the conversation and advise the summariser. It never blocks."""

from __future__ import annotations

from ctxlib.files import bundle
from ctxlib.session import log, warning
from ctxlib.session.checkpoint import last
from ctxlib.session.hook import Hook


def handle(hook: Hook) -> None:
    hook.for_model.append(bundle.template("compaction/summariser.md").strip())
    hook.attempt(last.snapshot, log.append, warning.new_cycle)
