"""Search: from a question to the few items that answer it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ctxlib.catalog import ranking, terms
from ctxlib.catalog.catalog import Catalog
from ctxlib.vault import contexts, manifest
from ctxlib.vault.contexts import LIBRARY, Context
from ctxlib.vault.items import Item


class Hit(NamedTuple):
    item: Item
    score: float


def search(
    catalog: Catalog,
    query: str,
    context_name: str,
    limit: int = 8,
    kinds: Sequence[str] = (),
    *,
    everywhere: bool = False,
) -> list[Hit]:
    """The best items of a context, of those it links to, and of the library."""
    vault = catalog.vault
    linked = manifest.read(Context(vault, context_name)).links
    names = [LIBRARY, context_name, *(contexts.names(vault) if everywhere else linked)]
    condition = f"context IN ({', '.join('?' * len(names))})"
    if kinds:
        condition += f" AND kind IN ({', '.join('?' * len(kinds))})"
    values = [*names, *kinds]
    found = catalog.store.use(
        lambda db: ranking.best(db, terms.of(query), condition, values, limit)
    )
    return [Hit(item, row[1]) for row in found for item in catalog.where("number = ?", row[0])]
