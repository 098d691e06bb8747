"""The `ctx` command, and its one error boundary."""

from __future__ import annotations

import importlib
import io
import json
import sys

import click

from ctxlib import __version__
from ctxlib.errors import CtxError

# Each module's commands. A module is imported only when one of them runs.
MODULES = {
    "setup": "install uninstall doctor statusline",
    "contexts": "new use list status load link archive",
    "entries": "add update done drop supersede",
    "memory": "set journal offline checkpoint tidy close",
    "cards": "card",
    "search": "search show index mcp",
    "sources": "source",
    "notes": "note map output relate",
    "evidence": "why review",
    "check": "check",
    "queue": "record queue",
    "claims": "claims",
    "candidates": "candidates",
    "skills": "skill",
    "view": "view",
}
COMMANDS = {name: module for module, names in MODULES.items() for name in names.split()}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = vars(importlib.import_module(f"ctxlib.cli.{COMMANDS[cmd_name]}"))
        found = module.get(f"{cmd_name}_command")
        return found if isinstance(found, click.Command) else None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ctx")
def ctx() -> None:
    """A memory for Claude Code, kept as Markdown in your repository."""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        ctx(arguments, prog_name="ctx")
    except (CtxError, OSError) as error:
        remedy = "" if isinstance(error, CtxError) else ". Check that path, then try again."
        if "--json" in arguments:
            click.echo(json.dumps({"error": f"{error}{remedy}"}, ensure_ascii=False))
        click.echo(f"ctx: {error}{remedy}", err=True)
        sys.exit(1)
