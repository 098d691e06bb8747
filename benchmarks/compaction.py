"""What the compaction hooks cost, and what the checkpoint keeps.

    python -m benchmarks.compaction

Times are medians, as ratios to `python -I -S -c "import json"` run just before each hook. The hooks
are the registered commands, run through the shell. Memory needs a POSIX system.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support import scenarios
from tests.support.project import SAMPLES, Project
from tests.support.transcripts import Transcript

RUNS = 11
MB = 1_000_000
AS_THE_CLIENT = 3  # gives the 12 KB a tool call that it writes in the end-to-end tests
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CTX_HOME"] = f"{folder}/home"
        project = Project(Path(folder, "project"))
        project.git("init", "-q")
        project.ctx("install", ".")
        for measure in (recall, turns, compactions, huge):
            for name, figure in measure(project):
                print(f"{name:<62}{figure}", flush=True)


def recall(project):
    for name in scenarios.NAMES:
        scenario, transcript = scenarios.load(name), Transcript(project.transcript(name))
        for cycle in scenario.cycles:
            scenarios.play(cycle, transcript, project.root)
            project.hook("PreCompact.auto", name)
            transcript.compacted()
        lost = scenario.missing(project.hook("SessionStart.compact", name).model)
        totals = (len(scenario.rules), len(scenario.facts))
        kept = [f"{total - len(each)}/{total}" for each, total in zip(lost, totals, strict=True)]
        yield f"Rules and facts kept, {name}", "  ".join(kept)


def turns(project):
    transcript, turn = Transcript(project.transcript("turns")), work(project, 40_000)
    transcript.raw(turn)
    yield "PostToolUse, nothing to do", ratio(project, "PostToolUse.Bash", lambda _: "turns")
    yield "Stop, nothing new", ratio(project, "Stop", lambda _: "turns")
    yield "Stop after a turn", ratio(project, "Stop", lambda _: transcript.raw(turn) and "turns")

    def after_a_crash(run):
        project.hook("SessionStart.startup", f"crashed{run}")
        Transcript(project.transcript(f"crashed{run}")).raw(turn)
        return f"next{run}"

    yield "SessionStart", ratio(project, "SessionStart.startup", lambda run: f"first{run}")
    yield "SessionStart after a crash", ratio(project, "SessionStart.startup", after_a_crash)


def compactions(project):
    for bookkeeping in (AS_THE_CLIENT, 1, 0):
        data = work(project, 5 * MB, bookkeeping)

        def fresh(run, data=data):
            session = f"fresh-{len(data)}-{run}"
            Transcript(project.transcript(session)).raw(data)
            return session

        calls = data.count(b'"tool_result"')
        title = f"PreCompact, 5 MB new and not logged yet, {calls} tool calls"
        yield title, ratio(project, "PreCompact.auto", fresh)


def huge(project):
    transcript, data = Transcript(project.transcript("huge")), work(project, 5 * MB)
    for _ in range(18):
        transcript.raw(data)
    transcript.bash("cat dump.sql", "INSERT INTO t VALUES ('é');\n" * 150_000)
    yield "PreCompact, 100 MB all new with a 10 MB line: peak memory", peak(project, "huge")
    grown = ratio(project, "PreCompact.auto", lambda _: transcript.raw(data) and "huge")
    yield "PreCompact, 5 MB new after those 100 MB", grown
    yield "PreCompact, nothing new after them", ratio(project, "PreCompact.auto", lambda _: "huge")


def work(project, size, bookkeeping=AS_THE_CLIENT):
    """The scenarios again and again. Each step has that many sets of the client's own rows."""
    rows = (SAMPLES / "transcript.jsonl").read_bytes().splitlines(keepends=True)
    kinds = ("api-request", "call-started", "last-prompt", "api-request-blob", "attachment")
    own_rows = b"".join(next(r for r in rows if json.loads(r)["type"] == k) for k in kinds)
    scratch = Transcript(project.transcript("scratch"))
    scratch.path.write_bytes(b"")
    for seed in range(1000):
        name = scenarios.NAMES[seed % len(scenarios.NAMES)]
        for step in (step for cycle in scenarios.load(name, seed).cycles for step in cycle):
            scenarios.play([step], scratch, project.root)
            scratch.raw(own_rows * bookkeeping)
            if scratch.path.stat().st_size >= size:
                return scratch.path.read_bytes()
    raise ValueError(f"the scenarios cannot fill {size} bytes")


def ratio(project, sample, prepare):
    """`prepare` sets a run up and gives its session. The first run only warms the caches."""
    ratios = []
    for run in range(RUNS + 1):
        session = prepare(run)
        baseline = seconds(subprocess.run, [sys.executable, "-I", "-S", "-c", "import json"])
        ratios.append(seconds(project.hook, sample, session) / baseline)
    return f"{statistics.median(ratios[1:]):.1f}"


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def peak(project, session):
    payload = project.payload("PreCompact.auto", session)
    done = subprocess.run(
        [sys.executable, "-S", "-c", PEAK, "sh", "-c", *project.commands(payload)],
        input=json.dumps(payload).encode(),
        env={**os.environ, "CLAUDE_PROJECT_DIR": str(project.root)},
        capture_output=True,
        check=True,
    )
    return f"{int(done.stdout) * (1 if sys.platform == 'darwin' else 1024) / MB:.0f} MB"


if __name__ == "__main__":
    main()
