"""How rare a term is in the catalog, and which of its terms are spelt like it."""

from __future__ import annotations

import math
import sqlite3

_SHARED_START = 4
_MAX_SPELLINGS = 4
_TYPO_LIKENESS = 0.5


def size(db: sqlite3.Connection) -> int:
    """How many passages there are. FTS5's own count would read them all."""
    return int(db.execute("SELECT count(*) FROM passages_docsize").fetchall()[0][0])


def uses(db: sqlite3.Connection, term: str) -> int:
    """In how many passages a term stands."""
    return sum(row[0] for row in db.execute("SELECT doc FROM vocabulary WHERE term = ?", (term,)))


def rarity(used: int, total: int) -> float:
    return math.log(1 + (max(total - used, 0) + 0.5) / (used + 0.5))


def any_of(terms: list[str]) -> str:
    """An FTS5 query. Terms hold only letters and digits, so none can be read as syntax."""
    return " OR ".join(f'"{term}"' for term in dict.fromkeys(terms))


def weights(db: sqlite3.Connection, term: str, total: int) -> dict[str, float]:
    """What a match is worth on a term, and on those that a stemmer or a typo parted from it."""
    if len(term) < _SHARED_START or not term.isalpha():
        return {term: rarity(uses(db, term), total)}
    near = _starting(db, term[:_SHARED_START])
    if not near:
        near = _starting(db, term[:2])
        near = {each: n for each, n in near.items() if _likeness(term, each) >= _TYPO_LIKENESS}
    alike = sorted(((_likeness(term, each), each) for each in near), reverse=True)
    # A rare cousin must not outweigh the word that was asked for.
    floor = near.get(term, 0)
    return {
        each: likeness**2 * rarity(max(near[each], floor), total)
        for likeness, each in alike[:_MAX_SPELLINGS]
    }


def _starting(db: sqlite3.Connection, start: str) -> dict[str, int]:
    select = "SELECT term, doc FROM vocabulary WHERE term >= ? AND term < ?"
    return dict(db.execute(select, (start, start + "\U0010ffff")))


def _likeness(one: str, other: str) -> float:
    first, second = _trigrams(one), _trigrams(other)
    return 2 * len(first & second) / (len(first) + len(second))


def _trigrams(term: str) -> set[str]:
    return {f" {term} "[at : at + 3] for at in range(len(term))}
