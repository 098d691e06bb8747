"""The JSON fields that docs/api.md promises are the ones that the commands print."""

import json
import re
import shlex

from tests.support.project import CHECKOUT

# What each command of the table is given on the demo, in an order that works.
ARGUMENTS = {
    "add": "todo Sand",
    "update": "T-001 --status doing",
    "done": "T-001",
    "drop": "RISK-001",
    "supersede": "NOTE-0001 NOTE-0002",
    "set": "focus Sanding",
    "checkpoint --daily": "'All is sanded.'",
    "search": "tools",
    "show": "NOTE-0002",
    "why": "OUT-001",
}


def promises():
    """Each command of the table, with the names in its row."""
    text = (CHECKOUT / "docs/api.md").read_text(encoding="utf-8")
    table = text.partition("| Command | Fields |")[2].partition("\n\n")[0]
    for commands, fields in re.findall(r"^\| (.+) \| (.+) \|$", table, re.MULTILINE):
        for command in re.findall(r"`(.+?)`", commands):
            yield command, set(re.findall(r"`(\w+)`", fields))


def names(answer):
    """Its keys, and those of the objects in its lists."""
    rows = [row for value in answer.values() if isinstance(value, list) for row in value]
    return {key for each in [answer, *rows] if isinstance(each, dict) for key in each}


def test_every_documented_field_is_printed(repo):
    repo.ctx("install", ".", "--demo")
    repo.write("vault/library/notes/loose.md", "[[nowhere]]\n")
    repo.ctx("queue", "add", "other", "Call the joiner")
    missing = {}
    for command, fields in promises():
        line = shlex.split(f"{command} {ARGUMENTS.get(command, '')} --json")
        missing[command] = fields - names(json.loads(repo.run(*line).out))
    assert missing.keys() > ARGUMENTS.keys()
    assert {command: fields for command, fields in missing.items() if fields} == {}
