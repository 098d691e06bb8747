"""Keeping derived files in step from a hook: briefly, and never waiting for a lock."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from ctxlib.errors import Busy
from ctxlib.knowledge import indexes
from ctxlib.knowledge.cards import index as card_index
from ctxlib.session.hook import Hook

SECONDS = 1.5  # what is not done by then is left for the next run


def at_start(hook: Hook) -> None:
    """Notice what was changed by Bash or outside Claude Code."""
    hook.attempt(_sync_cards, _sync_golden)
    indexes.rebuild(hook.vault, seconds=SECONDS)
    hook.vault.touched.clear()


def after_writes(hook: Hook, folders: list[str]) -> None:
    if hook.layout.place("memory") in folders:
        hook.attempt(_sync_cards)
    indexes.rebuild(hook.vault, map(Path, folders), SECONDS)
    hook.vault.touched.clear()


def _sync_cards(hook: Hook) -> None:
    with suppress(Busy):
        card_index.sync(hook.vault)


def _sync_golden(hook: Hook) -> None:
    if hook.vault.config["golden"]:
        from ctxlib.knowledge import golden

        golden.sync(hook.vault)
