"""Text to search terms, in French and English alike. The prompt hook imports this: no regex."""

from __future__ import annotations

import functools
import os
import unicodedata

import Stemmer  # type: ignore[import-not-found]

_ENGLISH = Stemmer.Stemmer("english", 0)
_FRENCH = Stemmer.Stemmer("french", 0)
_LONGEST_WORD = 40
_UNSPACED = "\u2e80"  # from here on come the scripts written without spaces

with open(os.path.join(os.path.dirname(__file__), "stopwords.txt"), encoding="utf-8") as _file:
    _STOP_WORDS = frozenset(word for line in _file if line[0] != "#" for word in line.split())


def of(text: str) -> list[str]:
    """The terms of a text, in order, without the words that say nothing."""
    return joined(text).split()


def joined(text: str) -> str:
    return " ".join(filter(None, map(_of_token, text.split())))


def words(text: str) -> list[str]:
    """Every word, in lower case and without accents."""
    plain = text.casefold()
    if not plain.isascii():
        letters = unicodedata.normalize("NFKD", plain.replace("œ", "oe").replace("æ", "ae"))
        plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return "".join(letter if letter.isalnum() else " " for letter in plain).split()


@functools.lru_cache(maxsize=200_000)
def _of_token(token: str) -> str:
    found = [token.lower()] if token.isascii() and token.isalnum() else words(token)
    acronym = len(token) > 1 and token.isupper()  # "IT", "CA" and "US" are no stop words
    return " ".join(_stem(word) for word in found if acronym or word not in _STOP_WORDS)


def _stem(word: str) -> str:
    if max(word) >= _UNSPACED:
        return " ".join(word[at : at + 2] for at in range(max(len(word) - 1, 1)))
    return str(_FRENCH.stemWord(_ENGLISH.stemWord(word[:_LONGEST_WORD])))
