"""Search by meaning: embeddings, fused with the lexical score. It needs the `semantic` extra."""

from __future__ import annotations

import itertools

import numpy as np

from ctxlib.catalog import encoder, passages, ranking, terms, vectors
from ctxlib.catalog.catalog import Catalog
from ctxlib.catalog.encoder import Vectors
from ctxlib.catalog.ranking import Filter, Passage
from ctxlib.vault.vault import Vault

_WINDOW_CHARS = 500  # a sentence model blurs a longer text
_SAMPLE_WORDS = 1000
# The model's share of the score falls as its tokenizer needs more pieces for the vault's words.
_PIECES_PER_WORD = (1.2, 1.6)
_SHARE = (0.65, 0.35)


class Meaning:
    def __init__(self, vault: Vault, download: bool = False) -> None:
        name = vault.config["semantic_model"]
        self._encoder = encoder.load(name, vault.root, download)
        self._cache = vectors.Cache(str(vault.place("cache")), name)
        self._spaces: dict[str, tuple[list[Passage], Vectors, float]] = {}

    def embed_all(self, catalog: Catalog) -> int:
        """Compute what searches will need, and say how many vectors that is."""
        return len(self._space(catalog, Filter("status != 'dropped'", []))[0])

    def fuse(
        self, catalog: Catalog, query: str, among: Filter, lexical: dict[Passage, float]
    ) -> dict[Passage, float]:
        owners, matrix, share = self._space(catalog, among)
        if not owners or not terms.plain(query):
            return lexical
        cosines = matrix @ self._encoder.encode(query[: ranking.MAX_QUERY_CHARS])
        scaled = (cosines - cosines.min()) / (np.ptp(cosines) or 1)
        fused: dict[Passage, float] = {}
        for owner, closeness in zip(owners, scaled.tolist(), strict=True):
            score = share * closeness + (1 - share) * lexical.get(owner, 0)
            fused[owner] = max(fused.get(owner, 0), score)
        return fused

    def _space(self, catalog: Catalog, among: Filter) -> tuple[list[Passage], Vectors, float]:
        """Each window's passage, the windows' vectors, and the model's share of the score."""
        key = f"{catalog.store.file} {among}"
        if key not in self._spaces:
            owners, texts = _windows(catalog, among)
            matrix = self._cache.get(texts, self._encoder.encode) if texts else np.zeros(0, "f")
            self._spaces[key] = owners, matrix, self._share(texts)
        return self._spaces[key]

    def _share(self, texts: list[str]) -> float:
        spread = texts[:: len(texts) // 50 + 1]
        words = (word for text in spread for word in text.split()[:30] if word.isalpha())
        common = list(itertools.islice(filter(str.islower, words), _SAMPLE_WORDS))
        return float(np.interp(self._encoder.pieces_per_word(common), _PIECES_PER_WORD, _SHARE))


def _windows(catalog: Catalog, among: Filter) -> tuple[list[Passage], list[str]]:
    select = "SELECT number, title, text FROM items JOIN contents USING (number)"
    owners, texts = [], []
    for number, title, text in catalog.rows(f"{select} WHERE {among.condition}", *among.values):
        for start, end in passages.spans(text):
            for first, last in passages.spans(text[start:end], _WINDOW_CHARS):
                window = text[start + first : start + last].strip()
                owners.append(Passage(number, start, end))
                texts.append(window if title in window else f"{title}\n{window}")
    return owners, texts
