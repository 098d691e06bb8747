"""The catalog: every item of a vault and the links between them."""

from __future__ import annotations

import itertools
import json
import os
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ctxlib.catalog import obsidian
from ctxlib.catalog.shelves import Shelves
from ctxlib.catalog.store import Store
from ctxlib.errors import CtxError, suggestion
from ctxlib.vault import contexts, ids, links
from ctxlib.vault.contexts import LIBRARY
from ctxlib.vault.items import Item
from ctxlib.vault.links import Mention
from ctxlib.vault.vault import Vault

_ITEM = "id, kind, context, title, path, items.line, date, status, tags, text, meta, text_line"
_MENTION = "form, target, within, links.line, field"
_OUR_FOLDERS = {posixpath.basename(folder) for folder in contexts.FOLDERS.values()}


class Link(NamedTuple):
    source: Item
    target: Item
    line: int  # in the source's file
    field: str  # the header or entry field that it stands in, if any


class BrokenLink(NamedTuple):
    source: Item
    written: str
    line: int
    field: str
    form: str  # "wiki", "markdown" or "id"


class Catalog:
    def __init__(self, vault: Vault, shelves: type[Shelves] = Shelves) -> None:
        self.vault = vault
        self.store = Store(vault, shelves)
        self._home = "" if vault.home == vault.root else f"{vault.relative(vault.home)}/"

    @classmethod
    def open(cls, vault: Vault, refresh: bool = True) -> Catalog:
        catalog = cls(vault)
        if refresh:
            catalog.refresh()
        return catalog

    def __enter__(self) -> Catalog:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    def refresh(self, seconds: float | None = None, folders: Iterable[Path] | None = None) -> bool:
        """Catch up with the files, or with those directly in `folders`. False if time ran out."""
        return self.store.refresh(seconds, folders)

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self.store.use(lambda db: db.execute(sql, values).fetchall())

    def where(self, condition: str, *values: object) -> list[Item]:
        select = f"SELECT {_ITEM} FROM items JOIN contents USING (number) WHERE {condition}"
        return [_item(row) for row in self.rows(f"{select} ORDER BY path, line", *values)]

    def items(self, context: str | None = None, kind: str | None = None) -> list[Item]:
        """In file order, dropped and superseded ones included."""
        given = {"context = ?": context, "kind = ?": kind}
        given = {condition: value for condition, value in given.items() if value}
        return self.where(" AND ".join(given) or "1", *given.values())

    def in_file(self, path: str | Path) -> list[Item]:
        return self.where("path = ?", self.vault.relative(self.vault.root / path))

    def find(self, typed: str, context_name: str) -> Item | None:
        """The item with this id, name, path or title: the context's own, else the library's."""
        typed = typed.encode("utf-8", "replace").decode().strip()
        if typed.startswith("[[") and typed.endswith("]]"):
            typed = typed[2:-2].partition("|")[0].partition("#")[0]
        return next(filter(None, self._readings(typed, context_name)), None) if typed else None

    def get(self, typed: str, context_name: str) -> Item:
        if found := self.find(typed, context_name):
            return found
        ref = ids.parse(typed)
        elsewhere = self.where("key = ?", links.key(ref.id)) if ref else []
        known = self.rows("SELECT id FROM items WHERE context IN (?, ?)", context_name, LIBRARY)
        hint = (
            f" Did you mean '{elsewhere[0].name}'?"
            if elsewhere
            else suggestion(typed, [item_id for (item_id,) in known])
        )
        raise CtxError(
            f"no item '{typed}' in {context_name} or the library.{hint} `ctx search` finds ids."
        )

    def links_from(self, item: Item, limit: int | None = None) -> list[Link]:
        """The links written in an item that lead to another, in order."""
        own = "number IN (SELECT number FROM items WHERE (path, line, id) = (?, ?, ?))"
        found = self._resolved(own, *item.place)
        return list(itertools.islice(found, limit))

    def links_to(self, item: Item, kind: str = "", limit: int | None = None) -> list[Link]:
        """The links that lead to an item, from items of any kind or of one."""
        keys = [links.key(name) for name in (item.path, item.id, item.field("name"))]
        found = self._resolved("links.key IN (?, ?, ?) AND ? IN ('', kind)", *keys, kind)
        return list(itertools.islice((i for i in found if i.target.place == item.place), limit))

    def links(self) -> list[Link]:
        """Every link that leads to an item: far cheaper than asking item by item."""
        return list(self._resolved("1"))

    def broken_links(self) -> list[BrokenLink]:
        """The links that lead to no item and to no file."""
        unresolved = [(item, each) for item, each, target in self._follow("1") if not target]
        files: dict[str, list[str]] = {}
        for path in Shelves(self.vault).every_file() if unresolved else []:
            files.setdefault(links.key(path), []).append(path)
        return [
            BrokenLink(item, each.target, each.line, each.field, each.form)
            for item, each in unresolved
            if each.form == "id" or not self._is_file(each, item, files.get(each.key, []))
        ]

    def _readings(self, typed: str, context: str) -> Iterator[Item | None]:
        """What a typed name may mean, the likeliest first."""
        if ref := ids.parse(typed):
            for each in [ref.context] if ref.context else [context, LIBRARY]:
                yield self._by_id(ref.id, each)
        yield self._by_id(typed, context) or self._by_id(typed, LIBRARY)
        prefix, _, rest = typed.partition("/")
        yield self._by_id(rest, prefix) if rest else None
        yield self._by_path(typed)
        named = self.where(
            "+context IN (?1, ?2) AND (number IN (SELECT number FROM aliases WHERE key = ?3)"
            " OR path IN (SELECT path FROM files WHERE key = ?3))",
            *(context, LIBRARY, links.comparable(typed)),
        )
        whole = (item for item in named if not item.is_entry)
        yield min(whole, key=lambda item: item.context != context, default=None)

    def _by_id(self, item_id: str, context: str) -> Item | None:
        found = self.where("key = ?", links.comparable(item_id))
        own = (item for item in found if item.context.casefold() == context.casefold())
        return min(own, key=lambda item: (item.id != item_id, len(item.path)), default=None)

    def _by_path(self, typed: str) -> Item | None:
        path, _, line = typed.rpartition(":")
        if not line.isdecimal() or not path:
            path, line = typed, ""
        path = path.replace("\\", "/").removeprefix(f"{self.vault.root.as_posix()}/")
        if "/" not in path and not line:
            return None
        named = self._files(links.key(path))
        chosen = path if path in named else obsidian.choose(path, "", self._home, named)
        found = self.in_file(chosen) if chosen else []
        entry = (item for item in found if item.is_entry and str(item.line) == line)
        return next(entry, None) or next((item for item in found if not item.is_entry), None)

    def _files(self, key: str) -> list[str]:
        return [path for (path,) in self.rows("SELECT path FROM files WHERE key = ?", key)]

    def _resolved(self, condition: str, *values: object) -> Iterator[Link]:
        for item, mention, target in self._follow(condition, *values):
            if target and target.place != item.place:
                yield Link(item, target, mention.line, mention.field)

    def _follow(
        self, condition: str, *values: object
    ) -> Iterator[tuple[Item, Mention, Item | None]]:
        """Each link that meets a condition: where it stands, and where it leads."""
        rows = self.rows(
            f"SELECT number, {_MENTION} FROM links CROSS JOIN items USING (number)"
            f" WHERE {condition} ORDER BY path, links.rowid",
            *values,
        )
        targets: dict[object, Item | None] = {}
        for number, own in itertools.groupby(rows, key=lambda row: row[0]):
            for source, row in itertools.product(self.where("number = ?", number), own):
                mention = Mention(*row[1:])
                alike = (mention[:3], posixpath.dirname(source.path))
                if alike not in targets:
                    targets[alike] = self._target(mention, source)
                yield source, mention, targets[alike]

    def _target(self, mention: Mention, source: Item) -> Item | None:
        ref = ids.parse(mention.target)
        if mention.form != "id":
            if path := self._file(mention, source, self._files(mention.key)):
                found = self.in_file(path)
                entry = (
                    item for item in found if item.is_entry and item.id == mention.within != ""
                )
                return next(entry, None) or next((i for i in found if not i.is_entry), None)
        if ref:
            bare = ref.context is None or ref.context in _OUR_FOLDERS
            return self._by_id(ref.id, source.context if bare else str(ref.context))
        # Cards link by their `name`, which the built-in memory does not always give to the file.
        cards = self.where(
            "kind = 'card' AND number IN (SELECT number FROM aliases WHERE key = ?)", mention.key
        )
        return cards[0] if cards else None

    def _file(self, mention: Mention, source: Item, named: list[str]) -> str | None:
        """A Markdown link is first a relative path, as it is for every other reader."""
        relative = [f"./{mention.target}"] if mention.form == "markdown" else []
        readings = (*relative, mention.target)
        paths = (obsidian.choose(each, source.path, self._home, named) for each in readings)
        return next(filter(None, paths), None)

    def _is_file(self, mention: Mention, source: Item, named: list[str]) -> bool:
        if self._file(mention, source, named):
            return True
        bases = (posixpath.dirname(source.path), "")
        paths = (os.path.join(self.vault.root, base, mention.target.lstrip("/")) for base in bases)
        return mention.form == "markdown" and any(map(os.path.exists, paths))


def _item(row: Sequence[Any]) -> Item:
    *plain, tags, text, meta, text_line = row
    return Item._make([*plain, json.loads(tags), text, json.loads(meta), text_line])
