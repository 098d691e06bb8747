import unicodedata

import pytest

from ctxlib.catalog.catalog import Catalog
from ctxlib.errors import CtxError
from tests.support.catalog import DECISIONS, MAIN, card, get, note


def targets(project, path):
    with Catalog.open(project.vault) as catalog:
        return [link.target for item in catalog.in_file(path) for link in catalog.links_from(item)]


@pytest.mark.parametrize(
    ("link", "path"),
    [
        ("[[ÉTÉ]]", "Été.md"),
        (unicodedata.normalize("NFD", "[[été]]"), "Été.md"),
        ("[[Été.md#h|x]]", "Été.md"),
        ("[t](../%C3%89t%C3%A9.md)", "Été.md"),
        ("[[802.1Q]]", "far/802.1Q.md"),
        ("[[twin]]", "near/twin.md"),
        ("[[far/twin]]", "far/twin.md"),
        ("[[deep/twin]]", "far/deep/twin.md"),
        ("[[top]]", "top.md"),
        ("[t](top.md)", "near/top.md"),
        ("[[./top]]", "near/top.md"),
    ],
)
def test_links_resolve_as_in_obsidian(bare, link, path):
    for name in ("Été", "far/802.1Q", "near/twin", "far/twin", "far/deep/twin", "top", "near/top"):
        bare.write(f"vault/{name}.md", "")
    source = bare.write("vault/near/source.md", link)
    assert [item.path for item in targets(bare, source)] == [f"vault/{path}"]


def test_an_id_means_its_own_context_unless_it_names_another(bare):
    note(bare, 1, "Here")
    note(bare, 1, "There", context="other")
    source = note(bare, 2, "Citing", "NOTE-0001 and other/NOTE-0001")
    assert [item.title for item in targets(bare, source)] == ["Here", "There"]


def test_a_link_may_lead_to_an_entry_and_is_seen_from_it(bare):
    bare.write(DECISIONS, "- DEC-001 One\n- DEC-002 Two\n")
    note(bare, 1, "Citing", "[[decisions|DEC-002]]", refs=["DEC-002"])
    with Catalog.open(bare.vault) as catalog:
        cited = catalog.links_to(catalog.get("DEC-002", "main"))
        assert [(link.source.id, link.field) for link in cited] == [
            ("NOTE-0001", "refs"),
            ("NOTE-0001", ""),
        ]
        assert catalog.links_to(catalog.get("DEC-001", "main")) == []
        assert catalog.links() == cited


def test_a_card_is_linked_by_its_name_whatever_its_file(bare):
    bare.write("vault/memory/feedback_tests.md", "---\nname: real-database\n---\n")
    source = card(bare, "other", "Other", "See [[real-database]].")
    assert [item.id for item in targets(bare, source)] == ["feedback_tests"]


@pytest.mark.parametrize(
    "typed",
    [
        "NOTE-0001",
        "note-1",
        "main/NOTE-0001",
        "NOTE-0001-a-claim",
        "[[NOTE-0001-a-claim|x]]",
        "sales fell",
        f"{MAIN}/04_notes/atomic/NOTE-0001-a-claim.md",
    ],
)
def test_an_item_answers_to_its_id_name_title_and_path(bare, typed):
    note(bare, 1, "Sales fell")
    note(bare, 1, "Sales fell", context="other")
    assert get(bare, typed).name == "main/NOTE-0001"


def test_every_items_name_finds_it_from_another_context(bare):
    note(bare, 1, "Claim")
    note(bare, 1, "Claim", context="other")
    card(bare, "tabs", "Use tabs")
    bare.write(DECISIONS, "- DEC-001 One\n- typed by hand\n")
    for name in (
        "05_memory/journal/2026-01-05",
        "02_checkpoints/2026-01-05",
        "05_memory/synthesis",
    ):
        bare.write(f"{MAIN}/{name}.md", "Text")
    bare.write(f"{MAIN}/05_memory/archive.md", "- [x] T-001 Old\n")
    with Catalog.open(bare.vault) as catalog:
        everything = catalog.items()
        assert len(everything) == 9
        assert [catalog.find(item.name, "other") for item in everything] == everything


def test_an_unknown_name_is_refused_with_a_hint(bare):
    note(bare, 4, "Elsewhere", context="other")
    card(bare, "use-tabs", "Use tabs")
    with pytest.raises(CtxError, match="Did you mean 'other/NOTE-0004'"):
        get(bare, "NOTE-0004")
    with pytest.raises(CtxError, match="Did you mean 'use-tabs'"):
        get(bare, "use-tab")
