"""Writes guards/runtime/profile.txt, which says what code everyday calls load and run."""

import argparse
import ast
import importlib.util
import random
import sys
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

from common import EVENTS, NUMBERS, ROOT, protected, read_cases, tool_call, traced
from latency import OUTPUT

from guardpack.guards.runtime.bytecode_cache import LOADER, PRECOMPUTED, PROFILE

HEADER = """\
# `benchmarks/hot_code.py` writes this file. It changes only how fast the hooks load.
# Each paragraph has modules that load together. After each module come the globals that it usually
# needs, and as `name()` the functions that usually run.
"""
# A definition that is loaded on its own costs about five times as much as with its module.
HOT_SHARE = 0.2
SHARE_FOR_AN_IMPORT = 0.9
FEWEST_LOADS = 5
# Runs the launcher, and then lists each module's globals and the functions that ran.
TRACER = """
import sys, posix
seen, end = set(), posix._exit
def report(status):
    sys.setprofile(None)
    posix.write(2, repr(({k: [*vars(v)] for k, v in sys.modules.items()}, [*seen])).encode())
    end(status)
posix._exit = report
__file__ = sys.argv.pop(1)
def note(frame, *_):
    seen.add((frame.f_code.co_filename, frame.f_code.co_qualname, frame.f_code.co_flags & 1))
sys.setprofile(note)
exec(open(__file__).read())
"""


def calls(made, commands):
    """Return tool calls in about the mix of a real session, each with its output."""
    source = str(made.project / "src/app.py")
    code = Path(argparse.__file__).read_text()[:8000]
    edit = tool_call("Edit", file_path=source, old_string="import os", new_string="import sys")
    write = tool_call("Write", file_path=source + "x", content=code)
    others = [(tool_call("Read", file_path=source), code)] * 4 + [(edit, code)] * 2 + [(write, "")]
    shell = [(tool_call("Bash", command=command), OUTPUT) for command in commands]
    return shell + others * (len(shell) // 10)


def make_all_cold(archive):
    """Give a bundle a profile in which nothing is hot, so that it loads only what it uses."""
    with zipfile.ZipFile(archive) as old:
        members = {name: old.read(name) for name in old.namelist()}
    paths = (name for name in members if name.startswith("guardpack/guards/"))
    modules = {module_at(path) for path in paths if path.endswith(".py")} - {LOADER}
    members[PROFILE] = "\n\n".join(modules)
    with zipfile.ZipFile(archive, "w") as new:
        for name, data in members.items():
            new.writestr(name, data)


def module_at(path):
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def traces(made, commands):
    bundle = made.project / ".claude/guardpack"
    make_all_cold(bundle / "runtime.zip")
    made.git("commit -m cold .claude")
    made.run(sys.executable, "-IS", str(bundle / "launch.py"), "warm", "project")
    for call, output in calls(made, commands):
        call = {**call, "tool_use_id": f"toolu_{next(NUMBERS)}"}
        for event in EVENTS:
            done = made.fire(traced(made, TRACER, event), event, **call)
            yield by_module(*ast.literal_eval(done.stderr))
            call["tool_response"] = {"stdout": output, "stderr": ""}


def by_module(modules, functions):
    """Map each of the runtime's modules that was loaded to the names that it used."""
    ran = defaultdict(set)
    for path, name, is_function in functions:
        ran[module_at(path)] |= {name + "()"} if is_function and "<" not in name else set()
    for module, names in modules.items():
        ran[module].update(name for name in names if name[:2] != "__" and module not in PRECOMPUTED)
    return {
        module: names
        for module, names in ran.items()
        if module.startswith(("guardpack", "bashlex")) and module != LOADER
    }


def imports_of(module, modules):
    """Yield each name that a module imports at its top level, with the module that it is from."""
    spec = importlib.util.find_spec(module)
    text = Path(spec.origin).read_text() if spec.origin else ""
    for node in ast.parse(text).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            source = importlib.util.resolve_name(
                "." * node.level + (node.module or ""), spec.parent
            )
            for alias in node.names:
                inner = f"{source}.{alias.name}"
                yield alias.asname or alias.name, inner if inner in modules else source


def profile(traces):
    groups, modules = defaultdict(list), set().union(*traces)
    for module in sorted(modules):
        loads = tuple(at for at, trace in enumerate(traces) if module in trace)
        runs = Counter(name for at in loads for name in traces[at][module])
        # A hot import loads its module in every call, so it must be one that they load anyway.
        costly = {
            name
            for name, source in imports_of(module, modules)
            if sum(source in traces[at] for at in loads) < SHARE_FOR_AN_IMPORT * len(loads)
        }
        hot = {name for name in runs if runs[name] >= HOT_SHARE * len(loads)} - costly
        hot = sorted(name for name in hot if name + "()" not in hot)
        groups[loads].append(" ".join([module, *hot]) + "\n")
    common = sorted(
        (loads for loads in groups if len(loads) >= FEWEST_LOADS), key=len, reverse=True
    )
    return "\n".join([HEADER, *("".join(groups[loads]) for loads in common)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", help="a file of agents' commands")
    cases = read_cases(parser.parse_args().commands)
    commands = [case["input"]["command"] for case in random.Random(-1000).sample(cases, 300)]
    with protected() as made:
        text = profile(list(traces(made, commands)))
    (ROOT / "guards/runtime/profile.txt").write_text(text)


if __name__ == "__main__":
    main()
