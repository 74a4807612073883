"""What the benchmarks share: a protected world, and timing beside a Python that does nothing."""

import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))
os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"

from support.world import world  # noqa: E402

NUMBERS = count()
EVENTS = ("PreToolUse", "PostToolUse")
BARE = ["/bin/sh", "-c", f"{shlex.quote(os.path.realpath(sys.executable))} -I -S -c pass"]


@contextmanager
def protected(*recipes):
    # Not in the temp folder, where other guards take everything as disposable.
    with world(Path.home()) as made:
        made.protect("guardpack", *recipes)
        settle(made)
        yield made


def settle(made):
    """Refresh the index. git reads a file on each status if it is as new as the index, or newer."""
    time.sleep(2)
    made.git("status")


def traced(made, tracer, event):
    """Return a command that runs a script with the project layer's launcher and its arguments."""
    bundle = made.project / ".claude/guardpack"
    recipes = dict(re.findall(r"(\w+)\) recipes='(.*)'", (bundle / "hook").read_text()))
    python, launcher = made.home / ".cache/guardpack/python", bundle / "launch.py"
    arguments = [launcher, "hook", "project", event, *recipes[event].split()]
    return [str(word) for word in (python, "-IS", "-c", tracer, *arguments)]


def read_cases(path):
    """A line with only `command` is an everyday Bash call, expected to pass."""
    rows = [json.loads(line) for line in Path(path).read_text().split("\n") if line]
    everyday = {"tool": "Bash", "expect": "pass"}
    return [
        row if "tool" in row else {**everyday, "input": {"command": row["command"]}} for row in rows
    ]


def tool_call(tool, **given):
    return {"tool_name": tool, "tool_input": given, "tool_use_id": "toolu_1"}


def seconds(function, *arguments, **keywords):
    start = time.perf_counter()
    function(*arguments, **keywords)
    return time.perf_counter() - start


def median_seconds(function, runs=7):
    return statistics.median(seconds(function) for _ in range(runs))


def beside_bare(made, contestants, event, calls):
    """Each contestant's median and 95th percentile over the baseline's. They take turns."""
    times = {name: [] for name in ("bare", *contestants)}
    for fields in calls:
        for name, argv in {"bare": BARE, **contestants}.items():
            times[name].append(seconds(made.fire, argv, event, **fields))
    return over_bare(times)


def over_bare(times):
    cuts = {name: statistics.quantiles(each, n=20) for name, each in times.items()}
    bare = cuts.pop("bare")
    return {name: (own[9] / bare[9], own[18] / bare[18], own[9]) for name, own in cuts.items()}


def peak_mib(made, argv, payload):
    """A child's peak starts at its parent's, so a small Python in between measures it."""
    script = (
        "import os, sys; child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ);"
        "print(os.wait4(child, 0)[2].ru_maxrss, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", script, *argv],
        input=payload,
        env=made.hook_env,
        cwd=made.project,
        capture_output=True,
    )
    return int(done.stderr.split()[-1]) / 2 ** (20 if sys.platform == "darwin" else 10), done.stdout
