"""Times whole processes. Needs Linux or macOS, for their peak memory."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent.absolute()
CACHE = Path(os.environ.get("BENCHMARK_CACHE", HERE / "cache")).absolute()
PROGRAMS = {"python": sys.executable, "vocabtool": str(Path(sys.executable).with_name("vocabtool"))}

# A child's peak memory starts at that of its parent, so a small process does the forking.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[2], sys.argv[2:]), 0)
seconds = time.perf_counter() - start
with open(sys.argv[1], "w") as file:
    print(seconds, usage.ru_maxrss, os.waitstatus_to_exitcode(status), file=file)
"""


class Result(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def once(command, output=os.devnull):
    words = shlex.split(command) if isinstance(command, str) else list(map(str, command))
    with tempfile.NamedTemporaryFile("r") as facts, Path(output).open("wb") as out:
        launch = [sys.executable, "-S", "-c", LAUNCHER, facts.name, PROGRAMS[words[0]], *words[1:]]
        errors = subprocess.run(
            launch, stdout=out, stderr=subprocess.PIPE, text=True, check=True
        ).stderr
        seconds, peak, status = facts.read().split()
    if int(status) > (words[1] == "check") or int(status) < 0:
        raise SystemExit(f"{command} failed:\n{errors}")
    return Result(float(seconds), int(peak) / (1 << 20 if sys.platform == "darwin" else 1 << 10))


class Job(NamedTuple):
    command: str | list[str]
    before: Callable[[], object] = lambda: None
    output: str = os.devnull


def measure(*jobs, runs=7, budget=60):
    """Each job's median. They take turns, so that a change in the machine's speed meets all alike.

    There are up to `runs` rounds: as many as start within the budget of seconds.
    """
    jobs, rounds, start = (
        [job if isinstance(job, Job) else Job(job) for job in jobs],
        [],
        time.monotonic(),
    )
    while len(rounds) < runs and (not rounds or time.monotonic() - start < budget):
        rounds.append([])
        for job in jobs:
            job.before()
            rounds[-1].append(once(job.command, job.output))
    return [sorted(results)[(len(results) - 1) // 2] for results in zip(*rounds, strict=True)]


def python(code):
    return ["python", "-c", f"import vocabtool as vt\n{code}"]


def peer(kind, arguments):
    return f"python {shlex.quote(str(HERE / 'peers' / kind))}.py {arguments}"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
