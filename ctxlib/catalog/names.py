"""From what a person typed to the item they mean: an id, a name, a path or a title."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlib.catalog import obsidian
from ctxlib.catalog.tables import Tables
from ctxlib.errors import CtxError, suggestion
from ctxlib.vault import ids, links
from ctxlib.vault.contexts import LIBRARY
from ctxlib.vault.items import Item


def find(tables: Tables, typed: str, context: str) -> Item | None:
    typed = typed.encode("utf-8", "replace").decode().strip()
    if typed.startswith("[[") and typed.endswith("]]"):
        typed = typed[2:-2].partition("|")[0].partition("#")[0]
    return next(filter(None, _readings(tables, typed, context)), None) if typed else None


def unknown(tables: Tables, typed: str, context: str) -> CtxError:
    ref = ids.parse(typed)
    if elsewhere := tables.where("key = ?", links.key(ref.id)) if ref else []:
        hint = f" Did you mean '{elsewhere[0].name}'?"
    else:
        known = tables.rows("SELECT id FROM items WHERE context IN (?, ?)", context, LIBRARY)
        hint = suggestion(typed, [item_id for (item_id,) in known])
    return CtxError(f"no item '{typed}' in {context} or the library.{hint} `ctx search` finds ids.")


def _readings(tables: Tables, typed: str, context: str) -> Iterator[Item | None]:
    """What a name may mean, the likeliest first."""
    if ref := ids.parse(typed):
        for each in [ref.context] if ref.context else [context, LIBRARY]:
            yield tables.with_id(ref.id, each)
    yield tables.with_id(typed, context) or tables.with_id(typed, LIBRARY)
    prefix, _, rest = typed.partition("/")
    yield tables.with_id(rest, prefix) if rest else None
    yield _by_path(tables, typed)
    yield _by_alias(tables, typed, context)


def _by_path(tables: Tables, typed: str) -> Item | None:
    """`PATH`, or `PATH:LINE` for an entry."""
    path, _, line = typed.rpartition(":")
    if not line.isdecimal() or not path:
        path, line = typed, ""
    path = path.replace("\\", "/").removeprefix(f"{tables.vault.root.as_posix()}/")
    if "/" not in path and not line:
        return None
    named = tables.files_named(links.key(path))
    chosen = path if path in named else obsidian.choose(path, "", tables.home, named)
    found = tables.in_file(chosen) if chosen else []
    entry = (item for item in found if item.is_entry and str(item.line) == line)
    return next(entry, None) or next((item for item in found if not item.is_entry), None)


def _by_alias(tables: Tables, typed: str, context: str) -> Item | None:
    named = tables.where(
        "+context IN (?1, ?2) AND (number IN (SELECT number FROM aliases WHERE key = ?3)"
        " OR path IN (SELECT path FROM files WHERE key = ?3))",
        *(context, LIBRARY, links.comparable(typed)),
    )
    whole = (item for item in named if not item.is_entry)
    return min(whole, key=lambda item: item.context != context, default=None)
