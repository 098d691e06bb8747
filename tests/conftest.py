import os

import pytest

from tests.support import standin
from tests.support.project import Project


@pytest.fixture(autouse=True)
def scratch_environment(tmp_path, monkeypatch):
    """No test sees the developer's own session, git identity or ctx."""
    for name in [name for name in os.environ if name.startswith(("CLAUDE", "CTX_", "GIT_DIR"))]:
        monkeypatch.delenv(name)
    (tmp_path / "tmp").mkdir()
    (tmp_path / "gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
    )
    monkeypatch.setenv("CTX_HOME", str(tmp_path / "ctx-home"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "home" / ".claude"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture
def repo(tmp_path):
    """An empty git repository, on a path that needs quoting."""
    made = Project(tmp_path / "l'été à deux")
    made.git("init", "-q")
    return made


@pytest.fixture
def bare(repo):
    """A project with a config and nothing else."""
    repo.configure()
    return repo


@pytest.fixture
def project(repo):
    """A project with ctx installed."""
    repo.ctx("install", ".")
    return repo


@pytest.fixture
def claude(tmp_path):
    """Run the real client in a folder, against the scripted API."""

    def run(folder, prompts, replies=(), **options):
        options = {"home": tmp_path / "home", "isolate": standin.can_isolate(), **options}
        return standin.run_claude(folder, prompts, replies, **options)

    return run
