"""Which lines deserve the room.

Noise holds addresses, files and failures too. What gives it away is that it repeats itself, so a
line's weight is scaled by how rare its words are among the lines of its kind.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from ctxlib.session import anchors
from ctxlib.session.checkpoint.extraction import USER_KINDS, Line

# The share of its weight that the most repetitive line keeps.
_FLOORS = {"rule": 0.62, "said": 0.4, "file": 0.45, "failure": 0.35}
_USUAL_FLOOR = 0.3
_RECENCY = 6.0
_CONTENDERS = 200  # more lines than can ever fit
_USUAL_LENGTH = 140
_WORD = re.compile(r"\b[^\W\d]{3,}\b")


def with_rarity(lines: Iterable[Line]) -> Iterator[Line]:
    """Rarity never rises: the last survivor of a hundred like lines is still one of them."""
    families: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        families["user" if line.kind in USER_KINDS else line.kind].append(line)
    for family in families.values():
        words = [set(_WORD.findall(line.text.lower().replace("_", " "))) for line in family]
        seen = Counter(chain.from_iterable(words))
        for line, own in zip(family, words, strict=True):
            rarest = sorted(map(seen.__getitem__, own))[: max(1, len(own) // 2)]
            rarity = sum(count**-0.5 for count in rarest) / len(rarest) if own else 0.3
            yield line if line.rarity <= rarity else Line(*line[:-1], round(rarity, 2))


def ranked(lines: list[Line], pinned: dict[Line, float]) -> list[Line]:
    """The best first. A tool's line that only repeats the anchors of better ones goes last."""
    end = max((line.at for line in lines), default=0) or 1
    order = sorted(lines, key=lambda line: -pinned.get(line, _score(line, end)))
    known: set[str] = set()
    fresh: list[Line] = []
    repeats: list[Line] = []
    for line in order[:_CONTENDERS]:
        own = anchors.find(line.text)
        is_repeat = line.kind == "output" and own and known.issuperset(own) and line.rarity < 0.7
        (repeats if is_repeat else fresh).append(line)
        known.update(own)
    return fresh + repeats + order[_CONTENDERS:]


def _score(line: Line, end: int) -> float:
    floor = _FLOORS.get(line.kind, _USUAL_FLOOR)
    worth = line.weight * (floor + (1 - floor) * line.rarity)
    brevity: float = min(1.0, _USUAL_LENGTH / len(line.text)) ** 0.2
    return worth * (1.0 if line.kind == "rule" else brevity) + _RECENCY * line.at / end
