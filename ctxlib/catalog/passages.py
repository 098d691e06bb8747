"""Cutting a long text into the passages that search ranks."""

from __future__ import annotations

from collections.abc import Iterator

MAX_CHARS = 2400
_BREAKS = ("\n#", "\n\n", "\n", ". ", " ")  # the best place to cut comes first


def spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each passage. A short text, even an empty one, is one passage."""
    start = 0
    while len(text) - start > MAX_CHARS:
        limit = start + MAX_CHARS
        cuts = (text.rfind(mark, start + MAX_CHARS // 3, limit) + 1 for mark in _BREAKS)
        end = next(filter(None, cuts), limit)
        yield start, end
        start = end
    yield start, len(text)
