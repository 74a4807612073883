"""Shows where the hooks around a tool call spend their time, in bare Python starts."""

import argparse
import ast
import random
import statistics
from collections import defaultdict

from common import BARE, EVENTS, NUMBERS, protected, read_cases, seconds, tool_call, traced
from latency import OUTPUT

# Runs the launcher with a stopwatch around the functions that mark each phase. Time in a nested
# phase counts for that one alone.
TRACER = """
import builtins, marshal, posix, sys, time
spent, phases, end = {}, ["logic"], posix._exit
def switch():
    global since
    now = time.perf_counter()
    spent[phases[-1]], since = spent.get(phases[-1], 0) + now - since, now
def watch(owner, name, phase):
    function = getattr(owner, name)
    def watched(*arguments, **keywords):
        switch()
        phases.append(phase)
        try:
            result = function(*arguments, **keywords)
        finally:
            switch()
            phases.pop()
        if name == "create_dynamic" and result.__name__ == "select":
            watch(result, "select", "git")
        return result
    setattr(owner, name, watched)
def report(status):
    switch()
    posix.write(2, repr(spent).encode())
    end(status)
for owner, name, phase in [
    (posix, "pread", "reading bytecode"), (marshal, "loads", "reading bytecode"),
    (builtins, "exec", "defining modules"), (sys.modules["_imp"], "create_dynamic", "C modules"),
    (posix, "posix_spawn", "git"), (posix, "waitpid", "git"),
]:
    watch(owner, name, phase)
posix._exit, __file__ = report, sys.argv.pop(1)
code = compile(open(__file__).read(), __file__, "exec")
since = time.perf_counter()
eval(code)
"""
PHASES = ("reading bytecode", "defining modules", "C modules", "git", "logic")


def idle_hook(made):
    """Return the stored command, for a bundle whose launcher ends at once."""
    bundle = made.home / "idle/.claude/guardpack"
    bundle.mkdir(parents=True)
    (bundle / "hook").write_bytes((made.project / ".claude/guardpack/hook").read_bytes())
    (bundle / "launch.py").write_text("import posix; posix._exit(42)")
    ((*shell, command),) = made.installed("PreToolUse", "Bash")
    return [*shell, f"CLAUDE_PROJECT_DIR={bundle.parents[1]}; {command}"]


def measure(made, idle, calls):
    """Return each event's phases as means, since medians would not add up."""
    bare, times = [], defaultdict(list)
    for call in calls:
        bare.append(seconds(made.fire, BARE, "PreToolUse", **call))
        floor = seconds(made.fire, idle, "PreToolUse", **call)
        call = {**call, "tool_use_id": f"toolu_{next(NUMBERS)}"}
        for event in EVENTS:
            spent = ast.literal_eval(made.fire(traced(made, TRACER, event), event, **call).stderr)
            times[event].append([floor, *(spent.get(phase, 0) for phase in PHASES)])
            call["tool_response"] = {"stdout": OUTPUT, "stderr": ""}
    unit = statistics.mean(bare)
    return {
        event: [statistics.mean(column) / unit for column in zip(*rows)]
        for event, rows in times.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", help="a file of agents' commands")
    cases = random.Random(0).sample(read_cases(parser.parse_args().commands), 500)
    with protected() as made:
        source, idle = str(made.project / "src/app.py"), idle_hook(made)
        edit = tool_call("Edit", file_path=source, old_string="import os", new_string="import sys")
        bash = [tool_call("Bash", **case["input"]) for case in cases]
        print(f"{'':18}" + "".join(f"{title:>18}" for title in ("an empty hook", *PHASES)))
        for tool, calls in {"Bash": bash, "Edit": [edit] * 200}.items():
            for event, shares in measure(made, idle, calls).items():
                print(f"{tool:5}{event:13}" + "".join(f"{share:18.2f}" for share in shares))


if __name__ == "__main__":
    main()
