"""Lexical ranking. The prompt hook imports this, so it needs only a connection."""

from __future__ import annotations

import sqlite3

from ctxlib.catalog.database import PASSAGE_BITS

MAX_TERMS = 64


def best(
    db: sqlite3.Connection, terms: list[str], condition: str, values: list[str], limit: int
) -> list[tuple[int, float, int, int]]:
    """The number, score and best passage of the items that match, among those of a condition."""
    if not terms:
        return []
    match = " OR ".join(f'"{term}"' for term in list(dict.fromkeys(terms))[:MAX_TERMS])
    rows = db.execute(
        f"SELECT number, -bm25(passages), start, end FROM passages CROSS JOIN items"
        f" ON number = passages.rowid >> {PASSAGE_BITS}"
        f" WHERE passages MATCH ? AND {condition} ORDER BY 2 DESC LIMIT ?",
        [match, *values, limit * 4],
    )
    found: dict[int, tuple[int, float, int, int]] = {}
    for row in rows:
        found.setdefault(row[0], row)
    return list(found.values())[:limit]
