"""Edits that keep a file's encoding, byte order mark and line ends."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from ctxlib.errors import Busy
from ctxlib.files import atomic, decoding

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ATTEMPTS = 5


def edit(path: Path, change: Callable[[str], str], scratch: str = "") -> bool:
    """Pass a file's text ("" if it is new) through `change`, and say whether it changed.

    Editors and sync tools take no lock, so `change` runs again if the file moved meanwhile.
    """
    for _ in range(_ATTEMPTS):
        data = decoding.read_bytes(path)
        before = decoding.decode(data)
        after = change(before)
        if after == before:
            return False
        result = saved_like(data, after)
        if decoding.read_bytes(path) == data:
            atomic.write(path, result, scratch=scratch)
            return True
    raise Busy(f"{path} keeps changing under us. Nothing was written; try again in a moment.")


def saved_like(data: bytes, text: str) -> bytes:
    """`text` in the encoding and line ends of the bytes that it replaces."""
    saved, encoding, mark = decoding.sniff(data)
    return _encode(_with_line_ends(saved, text), encoding, mark)


def append(text: str, addition: str) -> str:
    """`text` followed by `addition`, on lines of its own."""
    joint = "\n" if text and not text.endswith("\n") else ""
    return text + joint + addition.rstrip("\n") + "\n"


def _encode(text: str, encoding: str, mark: bytes) -> bytes:
    try:
        return mark + text.encode(encoding)
    except UnicodeEncodeError:
        # The old encoding cannot hold the new text, and UTF-8 loses nothing.
        return text.encode("utf-8", "replace")


def _with_line_ends(saved: str, text: str) -> str:
    if "\r" not in saved:
        return text
    pairs = saved.count("\r\n")
    counts = {"\r\n": pairs, "\n": saved.count("\n") - pairs, "\r": saved.count("\r") - pairs}
    usual = max(counts, key=counts.__getitem__)
    if counts[usual] == sum(counts.values()):
        return text.replace("\n", usual)
    return _keep_mixed_ends(_LINE.findall(saved), _LINE.findall(text), usual)


def _keep_mixed_ends(old: list[str], new: list[str], usual: str) -> str:
    import difflib

    plain = [decoding.plain_newlines(line) for line in old]
    lines = [line.replace("\n", usual) for line in new]
    matcher = difflib.SequenceMatcher(None, plain, new, autojunk=len(old) > 2000)
    for source, target, size in matcher.get_matching_blocks():
        lines[target : target + size] = old[source : source + size]
    return "".join(lines)
