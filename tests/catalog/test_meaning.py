import json
import sqlite3
from contextlib import closing

import pytest
from filelock import FileLock

from tests.support.catalog import found, note

pytest.importorskip("onnxruntime")


@pytest.fixture
def semantic(bare, monkeypatch, pytestconfig):
    """The default model, downloaded once for all runs."""
    home = pytestconfig.cache.mkdir("ctx-models")
    monkeypatch.setenv("CTX_HOME", str(home))
    bare.configure(semantic=True)
    note(bare, 1, "The physician prescribed antibiotics")
    note(bare, 2, "Quarterly revenue grew in Spain")
    with FileLock(home / "lock"):
        result = bare.run("index")
    if "cannot download" in result.err:
        pytest.skip(result.err)
    return bare


def vector_count(project):
    with closing(sqlite3.connect(project.root / "vault/.cache/vectors.sqlite")) as db:
        return db.execute("SELECT count(*) FROM vectors").fetchone()[0]


def test_a_note_is_found_by_meaning_with_no_word_in_common(semantic):
    assert found(semantic, "doctor and medicine", "--lexical") == []
    assert found(semantic, "doctor and medicine")[0] == "NOTE-0001"
    assert found(semantic, "sales figures")[0] == "NOTE-0002"


def test_meaning_respects_the_contexts_isolation(semantic):
    note(semantic, 1, "A doctor gave medicine", context="other")
    assert "other/NOTE-0001" not in found(semantic, "doctor and medicine")


def test_a_text_is_embedded_once_wherever_it_moves(semantic):
    note(semantic, 3, "Quarterly revenue grew in Spain")
    semantic.ctx("index")
    assert vector_count(semantic) == 2
    note(semantic, 3, "Something new")
    semantic.ctx("index")
    assert vector_count(semantic) == 3


def test_a_damaged_vector_file_is_rebuilt(semantic):
    semantic.write("vault/.cache/vectors.sqlite", "damaged" * 100)
    assert found(semantic, "doctor")[0] == "NOTE-0001"
    assert vector_count(semantic) == 2


def test_the_model_may_be_a_folder(semantic, pytestconfig):
    [folder] = pytestconfig.cache.mkdir("ctx-models").glob("models/*")
    semantic.configure(semantic_model=str(folder))
    assert found(semantic, "doctor")[0] == "NOTE-0001"


@pytest.mark.parametrize("files", [["README"], ["tokenizer.json", "model.onnx"]])
def test_without_a_usable_model_search_says_so_and_stays_lexical(bare, files):
    for name in files:
        bare.write(f"model/{name}", "not a model")
    bare.configure(semantic=True, semantic_model="model")
    note(bare, 1, "Herons")
    result = bare.run("search", "heron", "--json")
    assert "lexical only" in result.err
    assert [each["id"] for each in json.loads(result.out)["results"]] == ["NOTE-0001"]
