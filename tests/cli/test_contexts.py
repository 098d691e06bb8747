import json

import pytest

from tests.support import missions
from tests.support.missions import MAIN
from tests.support.project import SAMPLES, Project


def names(project, *flags):
    return [each["name"] for each in project.json("list", *flags)["contexts"]]


def test_a_new_context_is_active_and_isolated(project):
    project.ctx("add", "todo", "In main")
    created = project.json("new", "pm016", "--mission", "Open on Saturdays")
    assert created == {"id": "pm016", "path": "vault/contexts/pm016"}
    assert project.json("add", "todo", "In pm016")["id"] == "T-001"
    assert "In main" not in project.ctx("load")
    assert "In main" in project.ctx("load", "--context", "main")
    assert "pm016 (active)  Open on Saturdays" in project.ctx("list")


@pytest.mark.parametrize("name", ["../out", "a/b", "..", ".hidden", "library", "nul", "a b", ""])
def test_a_name_that_is_no_plain_folder_is_refused(project, name):
    assert "cannot name a context" in project.refusal("new", name)
    assert "no context named" in project.refusal("use", name)


def test_an_existing_name_is_refused_whatever_its_case(project):
    assert "ctx use main" in project.refusal("new", "MAIN")


def test_a_mistyped_name_gets_a_suggestion(project):
    project.ctx("new", "pm016")
    assert project.refusal("use", "pm16") == (
        "ctx: no context named 'pm16'. Did you mean 'pm016'? `ctx list` shows them all.\n"
    )
    assert "pm016" in json.loads(project.run("use", "pm16", "--json").out)["error"]


def test_outside_a_project_the_remedy_is_to_install(tmp_path):
    assert "ctx install" in Project(tmp_path / "nowhere").refusal("status")


def test_set_keeps_the_header_and_the_old_text(project):
    project.write(
        f"{MAIN}/01_active/focus.md", "---\nmine: 010\n---\n# My focus\n\nThe east wall\n"
    )
    saved = project.json("set", "focus", "The lantern")
    assert project.read(saved["path"]) == "---\nmine: 010\n---\n\n# My focus\n\nThe lantern\n"
    assert "The east wall" in project.read(saved["previous"])


def test_two_saves_on_one_day_are_both_in_the_journal_once(project):
    for text in ("Morning", "Evening", "Evening"):
        project.ctx("journal", text)
    assert [missions.journal(project).count(text) for text in ("Morning", "Evening")] == [1, 1]


def test_a_link_lets_one_context_search_and_cite_another(project):
    project.ctx("note", "add", "Lime breathes", "--body", "It does.", "--own")
    project.ctx("new", "other")
    missions.set_manifest(project, "vault/contexts/other", mine="kept")
    cite = ("add", "decision", "Lime", "--refs", "main/NOTE-0001")
    assert "ctx link main" in project.refusal(*cite)
    assert project.json("search", "breathes")["results"] == []

    project.ctx("link", "main")

    project.ctx(*cite)
    assert project.json("search", "breathes")["results"][0]["id"] == "main/NOTE-0001"
    assert '"mine": "kept"' in project.read("vault/contexts/other/load_manifest.json")
    assert project.json("link", "main", "--remove")["links"] == []


def test_archiving_hides_a_context_and_moves_no_file(project):
    assert "only context" in project.refusal("archive", "main")
    project.ctx("new", "old")
    files = project.snapshot("vault/contexts/old").keys()
    project.ctx("archive", "old")
    assert (names(project), names(project, "--all")) == (["main"], ["main", "old"])
    assert project.json("status")["context"] == "main"
    assert "--restore" in project.refusal("use", "old")
    assert project.snapshot("vault/contexts/old").keys() == files
    project.ctx("archive", "old", "--restore")
    assert names(project) == ["main", "old"]


def test_status_shows_the_mission_and_what_each_file_costs(project):
    project.ctx("set", "mission", "Repaint the lighthouse")
    project.ctx("set", "focus", "The lantern")
    project.ctx("set", "resume", "First action: buy glass")
    project.ctx("add", "todo", "Sand")
    project.ctx("queue", "add", "other", "call the mayor")
    shown = project.ctx("status")
    for words in ("Repaint", "The lantern", "buy glass", "T-001 open    Sand", "call the mayor"):
        assert words in shown
    assert f"     9  {MAIN}/00_mission/mission.md" in shown
    assert "/context_push" not in shown


def test_status_suggests_a_push_when_the_core_nears_its_budget(project):
    project.write(f"{MAIN}/01_active/current_state.md", "line\n" * 1000)
    assert "83% of its budget: run /context_push" in project.ctx("status")


def test_the_status_line_shows_context_focus_and_distance_to_compaction(project):
    project.ctx("set", "focus", "The lantern")
    payload = (SAMPLES / "statusline.json").read_text()
    assert project.ctx("statusline", stdin=payload) == "main · The lantern · 106k to compaction\n"
    assert project.ctx("statusline", stdin="") == "main · The lantern\n"


@pytest.mark.parametrize(("words", "offered"), [("ctx sta", "status"), ("ctx use ma", "main")])
def test_the_shell_completes_commands_and_contexts(project, monkeypatch, words, offered):
    monkeypatch.setenv("_CTX_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", words)
    monkeypatch.setenv("COMP_CWORD", str(words.count(" ")))
    assert f"plain,{offered}\n" in project.spawn().communicate()[0]
