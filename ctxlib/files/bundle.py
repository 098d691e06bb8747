"""The files that ship with ctx: hooks, skills, schemas and templates."""

from __future__ import annotations

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
TEMPLATES = PACKAGE / "templates"


def folder(name: str) -> Path:
    """`hooks`, `skills` or `schemas`: at the top of a checkout, inside the package in a wheel."""
    checkout = PACKAGE.parent / name
    return PACKAGE / "bundled" / name if (PACKAGE / "bundled").is_dir() else checkout


def template(name: str, /, **fields: object) -> str:
    """A template's text, with each `{{field}}` filled in."""
    first, *rest = (TEMPLATES / name).read_text(encoding="utf-8").split("{{")
    pieces = (piece.split("}}", 1) for piece in rest)
    return first + "".join(f"{fields[field]}{text}" for field, text in pieces)
