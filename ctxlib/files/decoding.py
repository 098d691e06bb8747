"""Bytes to text, whichever editor saved them."""

from __future__ import annotations

import codecs
import os

from ctxlib.errors import CtxError

MAX_BYTES = 20_000_000

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """A text file's bytes; none when there is no such file."""
    if not os.path.isfile(path):
        return b""
    try:
        if os.path.getsize(path) > MAX_BYTES:
            raise CtxError(
                f"{os.fspath(path)} is over the limit of {MAX_BYTES // 10**6} MB for a text file. "
                "Split it, or move it out of the vault."
            )
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise CtxError(
            f"cannot read {os.fspath(path)}: {error.strerror}. Check its permissions."
        ) from error


def read(path: str | os.PathLike[str]) -> str:
    """A file's text with plain newlines; empty when there is no such file."""
    return decode(read_bytes(path))


def decode(data: bytes) -> str:
    return plain_newlines(sniff(data)[0])


def plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def sniff(data: bytes) -> tuple[str, str, bytes]:
    """The text as saved, its encoding, and its byte order mark."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            body = data[len(mark) :]
            text = _utf8(body) if encoding == "utf-8" else body.decode(encoding, "replace")
            return text, encoding, mark
    head = data[:400]
    if head.count(0) * 4 > len(head):
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
        return data.decode(encoding, "replace"), encoding, b""
    text = _utf8(data)
    # No valid UTF-8 sequence among the accents: every byte stood for one character.
    single_byte = not data.isascii() and len(text) == len(data)
    return text, "cp1252" if single_byte else "utf-8", b""


def _utf8(data: bytes) -> str:
    return data.decode("utf-8", "ctx-cp1252")


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    """Read a stray byte as Windows-1252, so that a file that two editors wrote is whole too."""
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    return byte.decode("cp1252", "ignore") or byte.decode("latin-1"), error.start + 1


codecs.register_error("ctx-cp1252", _as_cp1252)
