"""Measures the masker: its speed, its cost to a hook, and what it masks in real code."""

import argparse
import base64
import json
import os
import random
import resource
import time
import uuid
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from unittest import mock

from common import ROOT, protected, tool_call, world

from guardpack.guards.base.limits import SETTLING_NANOSECONDS
from guardpack.guards.config.policy import Policy
from guardpack.guards.secrets.marker import merged
from guardpack.guards.secrets.mask import mask, recognised
from guardpack.guards.workspace import Workspace
from support.world import write

SIZE = 4_000_000
CHANCE = random.Random(0)


def noise(size):
    return base64.b64encode(CHANCE.randbytes(size)).decode()


def log_line():
    request = uuid.UUID(int=CHANCE.getrandbits(128))
    return f"2026-03-01T10:00:00Z INFO GET /api/v1/orders?page=2 200 12ms request={request}\n"


def lock_entry():
    url = f"https://registry.example.com/left-pad/-/left-pad-1.{CHANCE.randrange(99)}.0.tgz"
    return json.dumps({"resolved": url, "integrity": f"sha512-{noise(64)}"}, indent=2)


def commit_line():
    return f"commit {CHANCE.randbytes(20).hex()}\nAuthor: Dev <dev@example.com>\n\n    Fix it\n\n"


def leaking_line():
    return log_line() if CHANCE.randrange(100) else f"login with password={noise(18)} failed\n"


def repeated(line, size):
    return "".join(line() for _ in range(size // len(line()) + 1))


def throughput():
    source = "".join(path.read_text() for path in sorted(ROOT.glob("guards/**/*.py")))
    texts = {
        "source code": repeated(lambda: source, SIZE),
        "a log with ids": repeated(log_line, SIZE),
        "a log with a secret in 1% of lines": repeated(leaking_line, SIZE),
        "a lock file": repeated(lock_entry, SIZE),
        "base64": repeated(lambda: noise(57) + "\n", SIZE),
        "source code in base64": repeated(
            lambda: base64.encodebytes(source.encode()).decode(), SIZE
        ),
    }
    with world(Path.home()) as made, mock.patch.dict(os.environ, made.hook_env, clear=True):
        write(made.project, {".env.local": "".join(f"KEY_{n}={noise(24)}\n" for n in range(20))})
        for title, text in texts.items():
            times = []
            for _ in range(5):
                start = time.process_time()
                mask(text, Workspace(str(made.project), Policy({}, [])))
                times.append(time.process_time() - start)
            print(f"{title:36}{len(text) / 1e6 / min(times):5.0f} MB/s")


def monorepo():
    """Return the files of 100 packages, in 2,100 folders. Ten of them have a dotenv file."""
    files = {f"packages/p{p}/src/m{m}/index.ts": "" for p in range(100) for m in range(19)}
    settings = "PORT=3000\nHOST=localhost\nDEBUG=true\n"
    return files | {f"packages/p{p}/.env": f"{settings}API_KEY={noise(24)}\n" for p in range(10)}


def cpu_ms(function, *arguments, **keywords):
    """Return the CPU time of the processes that a function runs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    function(*arguments, **keywords)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def hook_cost(against):
    outputs = {
        "no output": "",
        "2 KB of test results": "tests/test_app.py::test_login PASSED        [ 12%]\n" * 40,
        "2 KB of git log": repeated(commit_line, 2000),
        "2 KB of a lock file": repeated(lock_entry, 2000),
        "2 KB with random ids": repeated(lambda: f"created {noise(18)}\n", 2000),
        "30 KB of source": Path(argparse.__file__).read_text()[:30_000],
    }
    for project, files in {"small": {}, "monorepo": monorepo()}.items():
        with ExitStack() as stack:
            made = stack.enter_context(protected("redact-output"))
            hooks = {"guardpack": made.installed("PostToolUse", "Bash")[0]}
            if against:
                other = stack.enter_context(world(Path.home()))
                other.protect(against, "redact-output")
                write(other.project, files)
                (*shell, command) = other.installed("PostToolUse", "Bash")[0]
                hooks["other"] = [*shell, f"CLAUDE_PROJECT_DIR={other.project}; {command}"]
            write(made.project, files)
            time.sleep(SETTLING_NANOSECONDS / 1e9)
            for title, output in outputs.items():
                call = {**tool_call("Bash", command="make"), "tool_response": {"stdout": output}}
                times = {name: [] for name in hooks}
                for name in [*hooks] * 200:
                    times[name].append(cpu_ms(made.fire, hooks[name], "PostToolUse", **call))
                figures = "".join(f"  {name} {median(times[name]):5.1f} ms" for name in hooks)
                print(f"{project:10}{title:26}{figures}")


def masks_in(folder):
    """Print each part of each text file that is masked, for a person to judge."""
    count = masked = 0
    for path in sorted(Path(folder).rglob("*")):
        data = path.read_bytes() if path.is_file() and not path.is_symlink() else b"\0"
        if b"\0" not in data[:8000]:
            text = data.decode("utf-8", "replace")
            found = merged(recognised(text))
            count, masked = count + 1, masked + bool(found)
            for start, end in found:
                print(f"{path}: {text[max(start - 30, 0) : start]!r} {text[start:end][:60]!r}")
    print(f"{masked} of {count} text files have a mask")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", help="another version's guardpack command, to compare")
    parser.add_argument("--code", help="a folder of real code, in which to list the masks instead")
    options = parser.parse_args()
    if options.code:
        masks_in(options.code)
    else:
        throughput()
        hook_cost(options.against)


if __name__ == "__main__":
    main()
