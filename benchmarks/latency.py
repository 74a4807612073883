"""Times hooks as whole processes, in multiples of a Python that does nothing."""

import argparse
import json
import random
import re
import shutil
import statistics

from common import (
    BARE,
    EVENTS,
    NUMBERS,
    ROOT,
    beside_bare,
    median_seconds,
    over_bare,
    peak_mib,
    protected,
    read_cases,
    seconds,
    settle,
    tool_call,
)

from guardpack.guards.config import recipe_files

NEEDS_GIT = [
    "rm -rf src",
    "rm -rf dist",
    "git reset --hard",
    "git checkout -- README.md",
    "git push -f",
]
POWERSHELL = [
    "git status --short; git log --oneline -5",
    "Get-Content -Raw src\\app.py",
    "Get-ChildItem src -Recurse -File | Select-Object -ExpandProperty Name",
    'rg -n "def main|import" src\\app.py tests',
    "Set-Location src && npm run build 2>&1 | Select-Object -Last 20",
    "$i=0; Get-Content src\\app.py | ForEach-Object { $i++; '{0,5}: {1}' -f $i, $_ }",
    "New-Item -ItemType Directory -Force tests\\unit",
    "if (Test-Path .venv) { .\\.venv\\Scripts\\python.exe -m pytest } else { python -m pytest }",
    "Select-String -Path docs\\*.md -Pattern 'Log in'",
]
OUTPUT = "tests/test_app.py::test_login PASSED                      [ 12%]\n" * 30


def report(title, results):
    for name, (median, tail, taken) in results.items():
        print(f"{title:34}{name:14}median {median:5.2f}x  p95 {tail:5.2f}x {taken * 1000:6.1f} ms")


def whole_calls(made, calls, peers, hooks=None):
    """Return the times of the baseline, of each peer, and of the hooks before and after a call.

    `hooks` has a command for each of the two events, in place of the project layer's.
    """
    times = {name: [] for name in ("bare", "before", "after", *peers)}
    for call in calls:
        call = {**call, "tool_use_id": f"toolu_{next(NUMBERS)}"}
        for name, argv in {"bare": BARE, **peers}.items():
            times[name].append(seconds(made.fire, argv, "PreToolUse", **call))
        for name, event in zip(("before", "after"), EVENTS):
            (argv,) = [hooks[event]] if hooks else made.installed(event, call["tool_name"])
            times[name].append(seconds(made.fire, argv, event, **call))
            call["tool_response"] = {"stdout": OUTPUT, "stderr": ""}
    times["both"] = list(map(sum, zip(times["before"], times["after"])))
    return times


def guards(made, everyday, python, peers):
    source = str(made.project / "src/app.py")
    edit = tool_call("Edit", file_path=source, old_string="import os", new_string="import sys")
    workloads = {
        "everyday Bash": everyday,
        "everyday PowerShell": [tool_call("PowerShell", command=text) for text in POWERSHELL] * 12,
        "Read": [tool_call("Read", file_path=source)] * 100,
        "Edit": [edit] * 100,
        "Write": [tool_call("Write", file_path=source + "x", content="x = 1\n" * 500)] * 100,
        "a verdict that needs git": [tool_call("Bash", command=text) for text in NEEDS_GIT] * 10,
    }
    peers = {name: ["/bin/sh", "-c", line] for name, _, line in (p.partition("=") for p in peers)}
    for title, calls in workloads.items():
        report(title, over_bare(whole_calls(made, calls, peers)))
    times = [whole_calls(made, [call] * 3, {}) for call in python]
    bare = statistics.median(taken for each in times for taken in each["bare"])
    slowest = max(statistics.median(each["before"]) for each in times)
    print(f"{f'the slowest of {len(python)} with Python':34}{'before':14}{slowest / bare:12.2f}x")
    (own,) = made.installed("PreToolUse", "Bash")
    payloads = [json.dumps(made.payload("PreToolUse", **call)).encode() for call in everyday[:40]]
    peak = max(peak_mib(made, own, payload)[0] for payload in payloads)
    print(f"{'peak memory, everyday Bash':34}{peak:.1f} MiB")


def other_events(made):
    edit = tool_call("Edit", file_path=str(made.project / "docs/guide.md"))
    ran = {**tool_call("Bash", command="pytest"), "tool_response": {"stdout": OUTPUT, "stderr": ""}}
    notice = {"message": "Claude is waiting", "notification_type": "idle_prompt"}
    calls = {
        "a prompt, no freeze": ("UserPromptSubmit", "", {"prompt": "Fix the login test"}),
        "2 KB of output, no secret": ("PostToolUse", "Bash", ran),
        "an edit, no formatter": ("PostToolUse", "Edit", {**edit, "tool_response": {}}),
        "Stop": ("Stop", "", {"stop_hook_active": False}),
        "SessionStart": ("SessionStart", "startup", {"source": "startup"}),
        "PreCompact": ("PreCompact", "auto", {"trigger": "auto"}),
        "Notification": ("Notification", "idle_prompt", notice),
    }
    for title, (event, subject, fields) in calls.items():
        turns = [{**fields, "prompt_id": f"p{number}"} for number in range(60)]
        for argv in made.installed(event, subject):
            report(title, beside_bare(made, {"guardpack": argv}, event, turns))


def layers(made, everyday):
    staged = made.home / "staged"
    made.run("guardpack", "install", "--layer", "user")
    made.run("guardpack", "install", "--layer", "local")
    made.run("guardpack", "install", "--layer", "plugin", "--root", str(staged / "plugin"))
    made.run("guardpack", "install", "--layer", "managed", "--root", str(staged))
    settle(made)
    settings = {
        "user": made.home / ".claude/settings.json",
        "local": made.project / ".claude/settings.local.json",
        "plugin": staged / "plugin/hooks/hooks.json",
        "managed": next(staged.rglob("50-guardpack.json")),
    }
    managed = settings["managed"].parents[1]
    for layer, path in settings.items():
        hooks = {}
        for event in EVENTS:
            ((*shell, command),) = made.installed(event, "Bash", path)
            command = command.replace("$CLAUDE_PLUGIN_ROOT", str(staged / "plugin"))
            hooks[event] = [
                *shell,
                command.replace(f"/{managed.relative_to(staged)}", str(managed)),
            ]
        leak = tool_call("Bash", command="cat .env")
        assert "deny" in made.fire(hooks["PreToolUse"], "PreToolUse", **leak).stdout
        report(f"everyday Bash, {layer} layer", over_bare(whole_calls(made, everyday, {}, hooks)))


def first_calls(made, everyday):
    (own,) = made.installed("PreToolUse", "Bash")
    shutil.rmtree(made.home / ".cache/guardpack")
    taken = seconds(made.fire, own, "PreToolUse", **everyday[0])
    print(f"{'the first call on a machine':34}{taken:.2f} s")
    shim = next((each for each in made.env["PATH"].split(":") if each.endswith("/shims")), None)
    if shim:
        (made.home / ".cache/guardpack/python").unlink()
        hooks = {
            event: [*shell, f"PATH={shim}:$PATH; {command}"]
            for event in EVENTS
            for *shell, command in made.installed(event, "Bash")
        }
        report("everyday Bash, python3 a shim", over_bare(whole_calls(made, everyday, {}, hooks)))


def subcommands(made):
    lines = [
        "--help",
        "list",
        "show force-push",
        "explain ls",
        "undo",
        "log",
        "allow --list",
        "freeze status",
        "doctor",
    ]
    for line in lines:
        taken = median_seconds(lambda line=line: made.run("guardpack", *line.split()), 5)
        print(f"{'guardpack ' + line:34}{taken:.2f} s")
    print(f"{'guardpack uninstall':34}{seconds(made.run, 'guardpack', 'uninstall'):.2f} s")
    shutil.rmtree(made.home / ".cache/guardpack")
    print(f"{'guardpack install, no cache':34}{seconds(made.run, 'guardpack', 'install'):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--commands", default=ROOT / "tests/data/files.jsonl", help="everyday calls"
    )
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--seed", type=int, default=0, help="picks the everyday commands")
    options = parser.parse_args()
    cases = [
        c for c in read_cases(options.commands) if (c["tool"], c["expect"]) == ("Bash", "pass")
    ]
    sample = random.Random(options.seed).sample(cases, min(len(cases), 500))
    everyday = [tool_call("Bash", **case["input"]) for case in sample]
    python = [
        tool_call("Bash", **case["input"])
        for case in cases
        if re.search(r"python3? (-c|- |<<)|<<.*\.py\b|\.py\b.*<<", case["input"]["command"])
    ]
    print("The default recipes")
    with protected() as made:
        guards(made, everyday, python, options.peer)
        other_events(made)
        first_calls(made, everyday)
        subcommands(made)
        layers(made, everyday)
    print("All recipes")
    with protected(*recipe_files.load()) as made:
        report("everyday Bash", over_bare(whole_calls(made, everyday, {})))
        other_events(made)


if __name__ == "__main__":
    main()
