"""Cutting a long text into the passages that search ranks, and quoting from one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ctxlib.catalog import terms
from ctxlib.files import markdown

MAX_CHARS = 2400
_BREAKS = ("\n#", "\n\n", "\n", ". ", " ")  # the best place to cut comes first


def spans(text: str, longest: int = MAX_CHARS) -> Iterator[tuple[int, int]]:
    """The start and end of each passage. A short text, even an empty one, is one passage."""
    start = 0
    while len(text) - start > longest:
        limit = start + longest
        cuts = (text.rfind(mark, start + longest // 3, limit) + 1 for mark in _BREAKS)
        end = next(filter(None, cuts), limit)
        yield start, end
        start = end
    yield start, len(text)


def excerpt(text: str, query: str, length: int) -> tuple[int, str]:
    """Where a text says most of a query, and what it says from the start of that sentence."""
    wanted = set(terms.of(query))
    words = list(re.finditer(r"\S+", text))
    found = [(word.start(), hit) for word in words if (hit := wanted & set(terms.of(word[0])))]

    def reach(at: int) -> int:
        return len(
            {term for start, hit in found if at <= start < at + length * 0.7 for term in hit}
        )

    at = max((start for start, _ in found), key=reach, default=words[0].start() if words else 0)
    earliest = max(at - length // 3, 0)
    opening = max(text.rfind(mark, earliest, at) + 1 for mark in ("\n", ". ", "? ", "! "))
    if opening or not earliest:
        return at, markdown.one_line(text[opening:], length)
    return at, "…" + markdown.one_line(text[text.find(" ", earliest, at) + 1 or at :], length - 1)


def heading_above(text: str, at: int) -> str:
    """The title of the section that holds a position, such as "Page 67"."""
    start = at + 1
    while start > 0:
        start = text.rfind("\n#", 0, start) + 1
        if found := markdown.heading(text[start : start + 200].partition("\n")[0]):
            return found.title
    return ""
