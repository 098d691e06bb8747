"""Text to search terms, in French and English alike. A hook uses this, so imports are few."""

from __future__ import annotations

import functools
import os
import re
import unicodedata

import Stemmer  # type: ignore[import-not-found]

_ENGLISH = Stemmer.Stemmer("english", 0)
_FRENCH = Stemmer.Stemmer("french", 0)
_ACCENT = re.compile("[\u0300-\u036f\u00ad]")  # and the soft hyphen
_SEPARATOR = re.compile(r"[\W_]")
_LONGEST_WORD = 40
_UNSPACED = "\u2e80"  # from here on come the scripts written without spaces


def word_list(name: str) -> list[list[str]]:
    """The words on each line of a file in `words/`."""
    with open(os.path.join(os.path.dirname(__file__), "words", name), encoding="utf-8") as file:
        return [line.split() for line in file if line.strip() and line[0] != "#"]


_STOP_WORDS = frozenset(word for line in word_list("stop.txt") for word in line)
_REGULAR = {form: base for base, *forms in word_list("irregular.txt") for form in forms}


def of(text: str) -> list[str]:
    """The terms of a text, in order, without the words that say nothing."""
    return joined(text).split()


def joined(text: str) -> str:
    return " ".join(filter(None, map(_of_token, text.split())))


def plain(text: str) -> str:
    """Every word, in lower case, without accents or punctuation."""
    return " ".join(filter(None, map(_plain_token, text.split())))


def unaccented(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold()
    return _ACCENT.sub("", letters).replace("œ", "oe").replace("æ", "ae")


@functools.lru_cache(maxsize=200_000)
def _plain_token(token: str) -> str:
    word = unaccented(token)
    return word if word.isalnum() else " ".join(_SEPARATOR.sub(" ", word).split())


@functools.lru_cache(maxsize=200_000)
def _of_token(token: str) -> str:
    found = _plain_token(token).split()
    acronym = len(token) > 1 and token.isupper()  # "IT", "CA" and "US" are no stop words
    return " ".join(stem(word) for word in found if acronym or word not in _STOP_WORDS)


def stem(word: str) -> str:
    if max(word) >= _UNSPACED:
        return " ".join(word[at : at + 2] for at in range(max(len(word) - 1, 1)))
    # Both stemmers in turn, because a few keywords do not tell their language.
    return str(_FRENCH.stemWord(_ENGLISH.stemWord(_REGULAR.get(word, word)[:_LONGEST_WORD])))
