"""Bringing the catalog up to date: stat every file, and read only those that changed."""

from __future__ import annotations

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ctxlib.catalog import passages, terms
from ctxlib.catalog.database import PASSAGE_BITS
from ctxlib.catalog.shelves import Folder, Shelves
from ctxlib.errors import CtxError
from ctxlib.files import decoding, frontmatter, markdown
from ctxlib.vault import items, links
from ctxlib.vault.items import Item

TURN_SECONDS = 0.5  # the longest that other writers wait for us, and the most that a kill loses
_UNSEARCHED_FIELDS = {
    *("id", "title", "kind", "type", "status", "created", "updated", "review_after", "reviewed"),
    *("source", "at", "notes", "refs", "superseded_by", "sha256", "original", "cssclasses"),
}


class Changed(NamedTuple):
    folder: Folder
    file: os.DirEntry[str]
    stamp: int


def run(db: sqlite3.Connection, shelves: Shelves, only: list[str] | None, deadline: float) -> bool:
    """Whether all was done by the deadline. The next run goes on from there."""
    if not _is_whole(db):
        only = None  # whoever asks for one folder takes the others to be known
    changed, gone = _compare(db, shelves, only)
    while changed or gone:
        turn_ends = min(deadline, time.monotonic() + TURN_SECONDS)
        with transaction(db):
            while changed or gone:
                _forget(db, gone.pop()) if gone else _update(db, changed.pop())
                if time.monotonic() > turn_ends:
                    break
        if time.monotonic() > deadline:
            break
    done = not (changed or gone)
    if only is None and done != _is_whole(db):
        db.execute("INSERT INTO whole VALUES (1)" if done else "DELETE FROM whole")
    return done


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def flag(db: sqlite3.Connection, folders: list[str]) -> None:
    """Note that the listings of these folders may be behind."""
    db.executemany("INSERT OR REPLACE INTO changes (folder) VALUES (?)", zip(folders))


def store(db: sqlite3.Connection, item: Item, mentions: Iterable[links.Mention]) -> None:
    labels = "".join(f"\n{markdown.fold(tag)}/" for tag in item.tags)
    number = db.execute(
        "INSERT INTO items VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*item[:8], json.dumps(item.tags), links.comparable(item.id), labels),
    ).lastrowid
    assert number
    db.execute(
        "INSERT INTO contents VALUES (?, ?, ?, ?)",
        (number, item.text, json.dumps(item.meta), item.text_line),
    )
    aliases = [item.title, item.field("name"), *frontmatter.as_list(item.meta.get("aliases"))]
    db.executemany(
        "INSERT OR IGNORE INTO aliases VALUES (?, ?)",
        [(number, links.comparable(alias)) for alias in aliases if alias and not item.is_entry],
    )
    db.executemany(
        "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(number, *mention, mention.key) for mention in mentions],
    )
    db.executemany(
        "INSERT INTO passages (rowid, heading, body, plain, start, end) VALUES (?, ?, ?, ?, ?, ?)",
        [((number << PASSAGE_BITS) + rank, *row) for rank, row in enumerate(_passages(item))],
    )


def _is_whole(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM whole").fetchall())


def _compare(
    db: sqlite3.Connection, shelves: Shelves, only: list[str] | None
) -> tuple[list[Changed], list[str]]:
    """The files to read, with cards and entries at the end, to be read first; and those gone."""
    # Read before the walk, or a file that another process adds meanwhile would seem gone.
    known = _stamps(db, None if only is None else [shelves.relative(each) for each in only])
    changed = []
    for folder in shelves.walk(only):
        salt = zlib.crc32(os.fsencode(repr(folder.shelf)))
        for file in folder.files:
            stamp = _stamp(file, salt)
            if known.pop(folder.path + file.name, None) != stamp and _is_text(file.path):
                changed.append(Changed(folder, file, stamp))
    changed.sort(key=lambda each: (each.folder.shelf.kind in ("card", "page"), each.file.path))
    return changed, list(known)


def _stamps(db: sqlite3.Connection, folders: list[str] | None) -> dict[str, int]:
    select = "SELECT path, stamp FROM files"
    if folders is None:
        return dict(db.execute(select))
    return dict(row for each in folders for row in db.execute(f"{select} WHERE folder = ?", [each]))


def _stamp(file: os.DirEntry[str], salt: int) -> int:
    try:
        found = file.stat()
    except OSError:
        return 1
    return hash((salt, found.st_mtime_ns, found.st_ctime_ns, found.st_size))


def _is_text(path: str) -> bool:
    """SQLite cannot hold a name whose bytes are not valid Unicode."""
    return path.encode("utf-8", "replace").decode() == path


def _update(db: sqlite3.Connection, change: Changed) -> None:
    folder, file, stamp = change
    path, shelf = folder.path + file.name, repr(folder.shelf)
    old = db.execute("SELECT stamp, digest, shelf, fault FROM files WHERE path = ?", (path,))
    old_stamp, *old_content = old.fetchone() or [None]
    if old_stamp == stamp:  # another process was faster
        return
    try:
        modified = file.stat().st_mtime
        stamp = 0 if _is_recent(modified) else stamp
        data, fault = decoding.read_bytes(file.path), ""
    except (CtxError, OSError) as error:
        modified, data, fault = 0, b"", str(error).replace(file.path, path)
    content = [zlib.crc32(data), shelf, fault]
    if content != old_content:
        _forget(db, path)
        text, day = decoding.decode(data), time.strftime("%Y-%m-%d", time.localtime(modified))
        for item in [] if fault else items.read(path, text, folder.shelf, day):
            store(db, item, links.find(item, text))
    db.execute(
        "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)",
        (path, folder.path, links.key(path), stamp, *content),
    )


def _is_recent(modified: float) -> bool:
    """Within one tick of the file system's clock, a second edit would leave the same stamp."""
    tick = 0.02 if modified % 1 else 2
    return abs(time.time() - modified) < tick


def _forget(db: sqlite3.Connection, path: str) -> None:
    for (number,) in db.execute("SELECT number FROM items WHERE path = ?", (path,)).fetchall():
        for table in ("items", "contents", "aliases", "links"):
            db.execute(f"DELETE FROM {table} WHERE number = ?", (number,))
        db.execute(
            "DELETE FROM passages WHERE rowid >= ? AND rowid < ?",
            (number << PASSAGE_BITS, (number + 1) << PASSAGE_BITS),
        )
    db.execute("DELETE FROM files WHERE path = ?", (path,))
    flag(db, [path[: at + 1] for at in range(-1, len(path)) if at < 0 or path[at] == "/"])


def _passages(item: Item) -> Iterator[tuple[str, str, str, int, int]]:
    if item.status == "dropped":
        return
    stem = "" if item.ours or item.id == item.title else item.id
    heading = " ".join([item.title, stem, *item.tags])
    fields = "" if item.is_entry else _searched_fields(item)
    for start, end in passages.spans(item.text):
        body = f"{item.text[start:end]}\n{fields}"
        plain = f" {terms.plain(heading)} {terms.plain(body)} "
        yield terms.joined(heading), terms.joined(body), plain, start, end
        fields = ""


def _searched_fields(item: Item) -> str:
    values = (item.field(key) for key in item.meta if key not in _UNSEARCHED_FIELDS)
    return " ".join(value for value in values if value != item.title)
