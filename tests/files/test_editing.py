import pytest

from ctxlib.errors import CtxError
from ctxlib.files import decoding, editing


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_an_edit_keeps_encoding_and_line_ends(tmp_path, encoding, end):
    path = tmp_path / "a.md"
    path.write_bytes(f"l’œuf d'été{end}".encode(encoding))
    assert decoding.read(path) == "l’œuf d'été\n"
    editing.edit(path, lambda text: text + "déjà\n")
    assert path.read_bytes() == f"l’œuf d'été{end}déjà{end}".encode(encoding)


def test_mixed_line_ends_stay_where_they_were(tmp_path):
    path = tmp_path / "a.md"
    path.write_bytes(b"a\r\nb\nc\r\n")
    editing.edit(path, lambda text: text.replace("c", "new"))
    assert path.read_bytes() == b"a\r\nb\nnew\r\n"


def test_text_that_the_old_encoding_cannot_hold_turns_the_file_to_utf8(tmp_path):
    path = tmp_path / "a.md"
    path.write_bytes("été".encode("cp1252"))
    editing.edit(path, lambda text: text + " 🙂")
    assert path.read_bytes() == "été 🙂".encode()


def test_a_file_that_two_editors_wrote_is_read_whole():
    assert decoding.decode("été ".encode() + "déjà".encode("cp1252")) == "été déjà"


def test_a_save_by_an_editor_during_an_edit_is_not_lost(tmp_path):
    def change(text):
        if text == "old\n":
            path.write_text("old\ntheirs\n")
        return text + "ours\n"

    path = tmp_path / "a.md"
    path.write_text("old\n")
    editing.edit(path, change)
    assert path.read_text() == "old\ntheirs\nours\n"


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "a.md", "wb") as file:
        file.truncate(decoding.MAX_BYTES + 1)
    with pytest.raises(CtxError, match="limit of 20 MB"):
        decoding.read(tmp_path / "a.md")
