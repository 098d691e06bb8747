"""Adopting an existing vault: finding the folders that already do the jobs of ours."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ctxlib.files import decoding, markdown
from ctxlib.knowledge import queue
from ctxlib.vault import templates
from ctxlib.vault.layout import PLACES

# The usual names of each place, the likeliest first. Numbers and emoji around them are ignored.
_NAMES = {
    "contexts": ("contexts", "context", "contextes", "contexte", "missions"),
    "self": ("self", "soi", "moi", "me"),
    "notes": (
        "notes",
        "permanent notes",
        "notes permanentes",
        "zettelkasten",
        "zettel",
        "evergreen",
    ),
    "maps": ("maps", "mocs", "moc", "maps of content", "cartes", "atlas", "categories"),
    "inbox": ("inbox", "boite de reception"),
}
_SKIPPED = ("node modules", "templates", "modeles", "archive", "archives")
_DEPTH = 3


def detect(home: Path) -> dict[str, str]:
    """The folders to use in the vault at `home`, as the `paths` of a config."""
    folders = _folders(home)
    found = {"contexts": _contexts(folders) or _named(folders, "contexts")}
    if contexts := found["contexts"]:
        folders = [folder for folder in folders if contexts not in folder.parents]
    holds_self = (each for each in folders if sum((each / n).is_file() for n in templates.SELF) > 2)
    found["self"] = _named(folders, "self") or next(holds_self, None)
    found |= {key: _named(folders, key) for key in ("notes", "maps", "inbox")}
    if (notes := found["notes"]) and notes.parent != home:
        found["library"] = notes.parent
    paths = {key: path.relative_to(home).as_posix() for key, path in found.items() if path}
    return paths | _make_way(home)


def is_default(key: str, path: str) -> bool:
    parent, name = PLACES[key]
    return path == (name if parent == "vault" else f"{parent}/{name}")


def _make_way(home: Path) -> dict[str, str]:
    """Where a name of ours is taken by something else, ours steps aside."""
    paths = {}
    ops, memory = home / "ops", home / "memory"
    own_queue = queue.MARK in decoding.read(ops / "queue.md")
    if _is_used(ops) and not own_queue and not (ops / "sessions" / ".gitignore").exists():
        paths["ops"] = "ctx-ops"
    if _is_used(memory) and not any((memory / n).exists() for n in ("MEMORY.md", ".gitattributes")):
        paths["memory"] = "ctx-memory"
    return paths


def _is_used(folder: Path) -> bool:
    return folder.is_dir() and any(folder.iterdir())


def _folders(home: Path) -> list[Path]:
    """The shallowest first."""
    found, level = list[Path](), [home] if home.is_dir() else []
    for _ in range(_DEPTH):
        inside = (Path(each) for folder in level for each in os.scandir(folder) if _is_plain(each))
        level = sorted(folder for folder in inside if _word(folder) not in _SKIPPED)
        found += level
    return found


def _is_plain(entry: os.DirEntry[str]) -> bool:
    visible = not entry.name.startswith(".")
    return visible and entry.is_dir(follow_symlinks=False) and os.access(entry, os.R_OK)


def _word(folder: Path) -> str:
    return " ".join(re.findall(r"[a-z]+", markdown.fold(folder.name)))


def _named(folders: list[Path], key: str) -> Path | None:
    """A folder of source code may have such a name too, so it must be empty or hold Markdown."""
    candidates = (folder for name in _NAMES[key] for folder in folders if _word(folder) == name)
    if key == "inbox":
        return next(candidates, None)
    return next((f for f in candidates if not _is_used(f) or any(f.rglob("*.md"))), None)


def _contexts(folders: list[Path]) -> Path | None:
    signs = ("load_manifest.json", "00_mission", "01_active")
    return next((f.parent for f in folders if any((f / sign).exists() for sign in signs)), None)
