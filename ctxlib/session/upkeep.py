"""Keeping derived files in step from a hook: briefly, and never waiting for a lock."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from ctxlib.catalog.catalog import Catalog
from ctxlib.errors import Busy
from ctxlib.knowledge import indexes
from ctxlib.knowledge.cards import index as card_index
from ctxlib.session.hook import Hook
from ctxlib.vault.vault import Vault

SECONDS = 1.5  # what is not done by then is left for the next run
_BACKLINKED = 20  # files a turn; `ctx close` covers them all


def at_start(hook: Hook) -> None:
    """Notice what was changed by Bash or outside Claude Code."""
    hook.attempt(_sync_cards, _sync_golden)
    indexes.rebuild(hook.vault, seconds=SECONDS)
    hook.vault.touched.clear()


def after_writes(hook: Hook, written: list[str]) -> None:
    vault = hook.vault
    paths = [path for path in map(Path, written) if path.is_relative_to(vault.root)]
    if any(path.parent == vault.place("memory") for path in paths):
        hook.attempt(_sync_cards)
    indexes.rebuild(vault, {path.parent for path in paths}, SECONDS)
    _link_back(vault, paths)
    vault.touched.clear()


def _link_back(vault: Vault, written: list[Path]) -> None:
    from ctxlib.knowledge import backlinks

    with suppress(Busy), Catalog.open(vault, refresh=False) as catalog:
        for path in written[:_BACKLINKED]:
            backlinks.refresh_cited(catalog, path)


def _sync_cards(hook: Hook) -> None:
    with suppress(Busy):
        card_index.sync(hook.vault)


def _sync_golden(hook: Hook) -> None:
    if hook.vault.config["golden"]:
        from ctxlib.knowledge import golden

        golden.sync(hook.vault)
