"""A vault written by a release must open whole in every later one."""

import shutil

from tests.support.project import CHECKOUT


def test_a_vault_in_format_1_opens_whole(repo):
    shutil.copytree(CHECKOUT / "tests/formats/1", repo.root, dirs_exist_ok=True)
    repo.ctx("use", "demo")

    status = repo.json("status")

    assert [each for each in repo.problems() if each["severity"] == "error"] == []
    assert status["counts"] == {
        "todos": 2,
        "decisions": 2,
        "directives": 2,
        "risks": 2,
        "contradictions": 1,
        "sources": 3,
        "notes": 9,
        "maps": 1,
        "outputs": 1,
        "cards": 2,
    }
    assert status["tasks"] == ["Q-001 reduce: SRC-003"]
    assert "A message that waits" in repo.ctx("load")
    assert "(checked)" in repo.ctx("why", "OUT-001")
    assert "done" in repo.ctx("show", "T-002")
    assert repo.json("claims", "list")["claims"][0]["quote"] == "about four minutes"
    assert repo.json("add", "todo", "Another")["id"] == "T-004"
