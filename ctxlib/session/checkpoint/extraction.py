"""From the dialogue to lines worth remembering, each weighed by what it is and who said it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxlib.session import anchors, tools
from ctxlib.session.checkpoint import cues, sentences
from ctxlib.session.dialogue import Call, Said

SHORT_MESSAGE = 400  # so short that every sentence of it was meant
USER_KINDS = ("rule", "said", "pasted")

_READERS = ("Read", "Grep", "Glob", "Skill", "ToolSearch")  # what they gave can be had again
_CHANGE = re.compile(
    r"\b(?:git (?:checkout|switch|commit|push|merge|rebase|tag|stash|cherry-pick|revert|reset)"
    r"|gh (?:pr|issue)|install|deploy|migrate|systemctl|docker|kubectl|terraform|export|mv|rm) "
)
_REDIRECT = re.compile(r"(?:\s>>?|\btee(?: -a)?) ?(?!/dev/)([\w~./-]*[/.][\w.-]*[a-z])\b")


class Line(NamedTuple):
    kind: str  # one of USER_KINDS, or reply, failure, file, output
    text: str
    at: int  # where its message is in the conversation
    rank: int  # its place in that message
    weight: float
    novelty: float = 1.0  # see `ranking.with_novelty`


def from_user(said: Said) -> Iterator[Line]:
    pieces = list(sentences.split(said.text))
    typed = [rank for rank, (_, pasted) in enumerate(pieces) if not pasted]
    short = sum(len(pieces[rank][0]) for rank in typed) <= SHORT_MESSAGE
    edges = {*typed[:2], *typed[-2:]}
    after_rule = False
    for rank, (text, pasted) in enumerate(pieces):
        if pasted:
            weight = 50 if anchors.present(text) else 30 if len(pieces) < 12 else 10
            yield Line("pasted", text, said.at, rank, weight)
            continue
        found = cues.of(text)
        asks = text.endswith("?") and not anchors.present(text)
        if found.rule:
            yield Line("rule", text, said.at, rank, 80 if asks else 100)
        else:
            place = 64 if short else 44 if rank in edges or after_rule else 34
            weight = place + _substance(text, 32, 16) + 14 * found.hint + 8 * after_rule
            yield Line("said", text, said.at, rank, min(weight, 90))
        after_rule = found.rule


def from_assistant(said: Said) -> Iterator[Line]:
    pieces = list(sentences.split(said.text))
    for rank, (text, pasted) in enumerate(pieces):
        weight = _substance(text, 40, 22)
        if not pasted:
            weight += (36 if len(said.text) <= SHORT_MESSAGE else 24) + 18 * cues.of(text).finding
        if weight > 24 and len(text) > 12:
            yield Line("reply", text, said.at, rank, min(weight, 80))


def from_call(call: Call, root: str) -> Iterator[Line]:
    if call.failed:
        silent = re.fullmatch(r"(?:Exit code 1)?", call.outcome)  # as when grep finds nothing
        routine = call.tool in (*tools.WRITERS, *_READERS)
        weight = 25 if routine else 45 if silent else 74
        yield Line("failure", f"{label(call, root)} → {call.outcome}", call.at, 0, weight)
        return
    for path in _written(call):
        yield Line("file", relative(path, root), call.at, 0, 72)
    reads = call.tool in _READERS or call.tool in tools.WRITERS
    if call.tool.startswith(("Task", "Todo")) or call.target.startswith("ctx "):
        return
    shown = max(_substance(call.outcome, 62, 46), 30 * bool(call.outcome)) - 30 * reads
    acted = 0 if reads else 60 if anchors.present(call.target) else 0
    if call.tool == "Bash" and _CHANGE.search(call.target):
        acted = max(acted, 46)
    if max(shown, acted) > 0:
        outcome = f" → {call.outcome}" if shown > 0 else ""
        yield Line("output", label(call, root) + outcome, call.at, 0, max(shown, acted))


def label(call: Call, root: str) -> str:
    if call.tool == "Bash":
        return f"`{tools.clip(call.target, 200)}`"
    return f"{call.tool} {tools.clip(relative(call.target, root), 200)}"


def relative(path: str, root: str) -> str:
    inside = path.removeprefix(os.path.join(root, ""))
    return path if inside == path else inside.replace(os.sep, "/")


def _written(call: Call) -> list[str]:
    if call.tool in tools.WRITERS:
        return [call.target]
    return _REDIRECT.findall(call.target[:200]) if call.tool == "Bash" else []


def _substance(text: str, with_anchor: int, with_detail: int) -> int:
    return with_anchor if anchors.present(text) else with_detail * anchors.has_detail(text)
