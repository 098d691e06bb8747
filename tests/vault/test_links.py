import random

import pytest

from ctxlib.vault import items, links
from ctxlib.vault.items import Shelf


def mentions(text, name="a.md", shelf=Shelf("library", "note")):  # noqa: B008
    return [each for item in items.read(name, text, shelf) for each in links.find(item, text)]


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("[[b|label]] [[c#h]] [[d#^x]] [[#h]]", ["b", "c", "d"]),
        ("| [[b\\|label]] |", ["b"]),
        (
            "![[p.png]] [t](a%20b.md#h) [t](<c d.md>) [t](e(1).md 'T')",
            ["p.png", "a b.md", "c d.md", "e(1).md"],
        ),
        ("[t](https://example.com/DEC-001) [t](mailto:a@example.com) [t](#h)", []),
        ("`[[x]]` ``a ` [[y]]``\n```\n[[z]] DEC-001\n```\n<!--\n[[w]]\n-->", []),
        (
            "DEC-001/DEC-002, `T-003` and pm016/NOTE-0022.",
            ["DEC-001", "DEC-002", "T-003", "pm016/NOTE-0022"],
        ),
        ("[[other/NOTE-0001-x|NOTE-0001]]", ["other/NOTE-0001-x"]),
    ],
)
def test_links_are_found_in_prose_only(text, targets):
    assert [each.target for each in mentions(text)] == targets


def test_a_link_knows_its_line_and_field():
    text = '---\nid: NOTE-0001\nrefs:\n  - "[[b]]"\nmetadata:\n  superseded_by: DEC-002\n---\n[[c]]'
    assert [each[-2:] for each in mentions(text)] == [(4, "refs"), (6, "superseded_by"), (8, "")]


def test_an_entry_cites_its_fields_and_not_itself():
    text = "- DEC-001 (2026-01-05) Go\n  refs: NOTE-0003\n"
    found = mentions(text, "decisions.md", Shelf("main", "page", "01_active/"))
    assert found == [links.Mention("id", "NOTE-0003", "", 2, "refs")]


def test_a_transcription_has_no_links():
    assert mentions("The T-1000 [[sic]]", "SRC-001.md") == []


def test_no_text_makes_the_readers_fail():
    draw = random.Random(4)
    bits = [*'[]()|#`\\%: \n-"', "[[", "]]", "---\n", "DEC-001", "<!--", "-->", "é", "tags: "]
    for _ in range(2000):
        text = "".join(draw.choices(bits, k=40))
        assert all(1 <= each.line <= text.count("\n") + 1 for each in mentions(text))
