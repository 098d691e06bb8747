"""Vault content that several tests need."""

import json

from ctxlib.vault import schemas

MAIN = "vault/contexts/main"
CORE = schemas.defaults("manifest")["always_load"]


def full_core(project, context=MAIN):
    """Twelve files, 1,200 lines and over 70 KB of French. Returns every line."""
    lines = []
    for number, name in enumerate(CORE):
        own = [f"Ligne {number}.{n} : l'équipe a déjà prévu où dîner cet été." for n in range(100)]
        project.write(f"{context}/{name}", "\n".join(own) + "\n")
        lines += own
    assert len("\n".join(lines).encode()) > 70_000
    return lines


def set_manifest(project, context=MAIN, **fields):
    path = f"{context}/load_manifest.json"
    project.write(path, json.dumps({**json.loads(project.read(path)), **fields}))


def two_missions(project):
    project.ctx("new", "alpha", "--mission", "Repaint the lighthouse")
    project.ctx("new", "beta", "--mission", "Dredge the harbour")


def journal(project, context=MAIN):
    return "".join(map(bytes.decode, project.snapshot(f"{context}/05_memory/journal").values()))
