"""JSON files that people edit by hand."""

from __future__ import annotations

import json
import os

from ctxlib.errors import CtxError
from ctxlib.files import decoding

TYPE_CHECKING = False  # importing `typing` would slow every hook
if TYPE_CHECKING:
    from typing import Any


def read(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The object in a file; empty when the file is missing or blank."""
    text = decoding.read(path)
    try:
        value = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        cause = "a merge conflict" if "<<<<<<< " in text else "often a comma or a quote"
        raise CtxError(
            f"{os.fspath(path)} is not valid JSON: {error.msg}, line {error.lineno}, "
            f"column {error.colno}. Mend that place ({cause})."
        ) from None
    except (RecursionError, ValueError):
        value = None
    if not isinstance(value, dict):
        raise CtxError(f"{os.fspath(path)} must hold one plain JSON object. Write it as {{...}}.")
    return value


def dumps(value: object, indent: int | str = 2) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False) + "\n"


def restyle(value: object, old: str) -> str:
    """`value` as JSON, indented as the text that it replaces."""
    second = [*old.split("\n"), ""][1]
    return dumps(value, second[: len(second) - len(second.lstrip())] or 2)
