"""A problem: something `ctx check` reports. Problems are computed, never stored."""

from __future__ import annotations

from typing import Literal, NamedTuple


class Problem(NamedTuple):
    rule: str
    severity: Literal["error", "warning", "info"]  # only an error fails the check
    path: str  # from the project root
    line: int  # counted from 1
    message: str  # what is wrong, then the remedy
