"""Markdown as a tree of plain data. The page never parses vault text, so none of it can run."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ctxlib.vault import ids, links

MAX_DEPTH = 30

Node = str | dict[str, Any]  # text, or {"tag", "children"} and perhaps an "item" or a "url"
Names = Mapping[str, str]  # see `Selection.names`

_PARSER = MarkdownIt("js-default")
_WIKILINK = re.compile(r"!?\[\[([^\[\]]+)\]\]")
_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)


def blocks(text: str, names: Names) -> list[Node]:
    return _tree(_PARSER.parse(text), names)


def inline(text: str, names: Names) -> list[Node]:
    return _tree(_PARSER.parseInline(text), names)


def _tree(tokens: list[Token], names: Names) -> list[Node]:
    stack: list[list[Node]] = [[]]
    for token in _flat(tokens):
        if token.nesting < 0:
            stack.pop()
        elif token.nesting == 0:
            stack[-1] += _leaves(token, names)
        elif len(stack) > MAX_DEPTH:
            stack.append(stack[-1])
        else:
            children: list[Node] = []
            stack[-1].append({**_opening(token, names), "children": children})
            stack.append(children)
    return stack[0]


def _flat(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type == "inline":
            yield from token.children or []
        elif not token.hidden:
            yield token


def _opening(token: Token, names: Names) -> dict[str, str]:
    if token.type == "heading_open":
        return {"tag": "h3"}
    if token.type != "link_open":
        return {"tag": token.tag}
    address = str(token.attrs["href"])
    if _WEB.match(address):
        return {"tag": "a", "url": address}
    key = names.get(links.key(unquote(address.partition("#")[0])))
    return {"tag": "a", "item": key} if key else {"tag": "span"}


def _leaves(token: Token, names: Names) -> list[Node]:
    match token.type:
        case "text":
            return [node for node in _with_wikilinks(token.content, names) if node]
        case "softbreak":
            return [" "]
        case "hardbreak" | "hr":
            return [{"tag": token.tag, "children": []}]
        case "image":
            return [f"[{token.content or token.attrs['src']}]"]
        case "code_inline":
            return [{"tag": "code", "children": [token.content]}]
        case _:
            return [{"tag": "pre", "children": [token.content]}]


def _with_wikilinks(text: str, names: Names) -> Iterator[Node]:
    for index, piece in enumerate(_WIKILINK.split(text)):
        if index % 2:
            address, _, label = piece.partition("|")
            target = links.key(address.partition("#")[0].strip())
            yield _link(label or address, names.get(target) or names.get(links.comparable(label)))
        else:
            yield from _with_ids(piece, names)


def _with_ids(text: str, names: Names) -> Iterator[Node]:
    done = 0
    for match in ids.IN_TEXT.finditer(text):
        yield text[done : match.start()]
        yield _link(match[0], names.get(links.comparable(str(ids.to_ref(match)))))
        done = match.end()
    yield text[done:]


def _link(label: str, key: str | None) -> Node:
    return {"tag": "a", "item": key, "children": [label]} if key else label
