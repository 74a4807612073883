"""The cmdlets for variables, processes, the web and databases."""

from __future__ import annotations

import time

from ....config.policy import RecipeData
from ....model.commands import Branch, Output
from ....model.words import OPAQUE, Arg
from ...windows.words import Verbatim
from ..values import (
    UNKNOWN,
    Block,
    CommandInfo,
    Given,
    Item,
    Printed,
    Processes,
    Table,
    date_at,
    table,
    unknown_from,
)
from .locations import provider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..binding import Bound
    from ..calls import Caller
    from ..expressions import Evaluator
    from ..values import Values


def date(_: Caller, given: Bound) -> Values:
    return [UNKNOWN] if given.values else date_at(time.time())


def command(run: Caller, given: Bound) -> Values:
    return [CommandInfo(name) for name in run.words(given["name"])] or [UNKNOWN]


def new_object(run: Caller, given: Bound) -> Values:
    from .. import dotnet

    kind = run.text(given["typename"]).lower().removeprefix("system.")
    args = run.words(given["argumentlist"])
    for block in run.state.arrays.get("method:" + kind, []):  # a class's constructors
        if isinstance(block, Block):
            run.call_block(block, [Given(each, values=[each]) for each in args], None)
    made = dotnet.new_object(run, kind, args)
    return given["property"] or unknown_from(args) if made is None else made


def set_item(run: Caller, given: Bound) -> Values:
    word = run.text(given["path literalpath"])
    if provider(word) == "env":
        name = word.partition(":")[2].lstrip("\\/") or run.text(given["name"])
        run.set_environment(name, run.text(given["value"]))
    return []


def set_variable(run: Caller, given: Bound) -> Values:
    for name in run.words(given["name"]):
        run.set_variable(name.lower(), given["value"] or given.piped or [])
    return []


def get_variable(run: Caller, given: Bound) -> Values:
    values = [value for name in given["name"] for value in run.variable(name.lower())]
    return values if given.has("valueonly") else unknown_from(values)


def set_alias(run: Caller, given: Bound) -> Values:
    run.set_variable("alias:" + run.text(given["name"]).lower(), [run.text(given["value"])])
    return []


def import_module(run: Caller, given: Bound) -> Values:
    for word in run.words(given["name"]):
        if word.lower().endswith((".psm1", ".ps1", ".psd1")):
            run.dot_source(word.like(word.replace(".psd1", ".psm1")), [])
        else:
            run.program(Arg(given.name), [Given(word, values=[word])], None)
    return []


def new_drive(run: Caller, given: Bound) -> Values:
    root = run.text(given["root"])
    path = root if provider(root) else root.like(run.paths.absolute(run.paths.inner(root)))
    run.set_variable("drive:" + run.text(given["name"]).lower(), [path])
    return []


def invoke(run: Caller, given: Bound) -> Values:
    words = given["scriptblock"] + given.surplus
    hosts = given["computername session hostname vmname"] or [
        word for word in words if not isinstance(word, Block)
    ]
    state, context = run.state, run.context
    if hosts:
        run.state = state.but(cwd=OPAQUE, variables={})
        run.context = context.but(host=hosts[0] if hosts[0].known else "another machine")
    for block in (word for word in words if isinstance(word, Block)):
        run.call_block(block, [Given(each, values=[each]) for each in given["argumentlist"]], None)
    run.state, run.context = state if hosts else run.state, context
    return []


def start(run: Evaluator, given: Bound) -> Values:
    """`Start-Process` joins its arguments with spaces, and quotes none of them."""
    state, context = run.state, run.context
    line = run.text(given["argumentlist"] + given.surplus)
    if given["workingdirectory"]:
        run.change_folder("cd", run.text(given["workingdirectory"]))
    if not given.has("wait"):
        run.context = context.but(branch=Branch(context.branch))
    pipe = Output("pipe")
    argv = [run.text(given["filepath"]), *([Verbatim(line, **vars(line))] if line else [])]
    is_shown = given.has("nonewwindow") and not given["redirectstandardoutput"]
    run.run_program(argv, stdout=Output("terminal") if is_shown else pipe)
    run.state, run.context, run.failed = state, context, None
    run.assured = run.assured if given.has("wait") else []
    for name in ("redirectstandardoutput", "redirectstandarderror"):
        if given[name]:
            from .contents import write

            printed = Printed(OPAQUE, sources=tuple(pipe.writers))
            write(run, run.text(given[name]), [printed], appends=False)
    return [UNKNOWN] if given.has("passthru") else []


def processes(run: Caller, given: Bound) -> Values:
    if given["id"]:
        return [UNKNOWN]
    return [Processes(OPAQUE, names=tuple(run.words(given["name"])) or (Arg(),))]


def instances(run: Caller, given: Bound) -> Values:
    """Return the processes that a WMI filter picks by their name alone."""
    if run.text(given["classname"]).lower() != "win32_process" or given["computername"]:
        return [UNKNOWN]
    words = run.text(given["filter"]).replace("=", " = ").split()
    if not words:
        return [Processes(OPAQUE, names=(Arg(),), ending=".exe")]
    if len(words) != 3 or words[0].lower() != "name":
        return [UNKNOWN]
    name = Arg(words[2].strip("'\"%").removesuffix(".exe"))
    return [Processes(OPAQUE, names=(name,), ending=".exe")]


def passing(all_of: Processes, passes: Callable[[Arg], bool | None]) -> Arg:
    """Return the processes that pass a test by their name alone."""
    shared = RecipeData("destructive-commands").words("shared_processes")
    names = map(Arg, shared) if all_of.names == ("",) else all_of.names
    kept = [
        name
        for name in names
        if passes(table({key: [Arg(name + all_of.ending)] for key in ("name", "processname")}))
    ]
    return Processes(OPAQUE, names=tuple(kept), ending=all_of.ending) if kept else UNKNOWN


def stop(run: Caller, given: Bound) -> Values:
    names = run.words(given["name"])
    for value in given["id inputobject"] + (given.piped or []):
        names += value.names if isinstance(value, Processes) else ()
    run.run(["killall", "--", *names] if names else ["kill", *run.words(given["id"])])
    return []


def request(run: Caller, given: Bound) -> Values:
    argv: list[str] = ["curl", run.text(given["uri"])]
    if given["method"]:
        argv += ["-X", run.text(given["method"]).upper()]
    for value in given["body form"] + (given.piped or []):
        fields = value.fields.values() if isinstance(value, Table) else [[value]]
        for part in (part for values in fields for part in values):
            if isinstance(part, Item):
                argv += ["-T", part.like(part.path)]
            else:
                argv += ["--data-raw", run.text([part], "\n")]
    for flag, name in (("-T", "infile"), ("-o", "outfile")):
        if given[name]:
            argv += [flag, run.paths.inner(run.text(given[name]))]
    return run.output(argv)


def sql(run: Caller, given: Bound) -> Values:
    argv: list[str] = ["sqlcmd"]
    flags = {"-S": "serverinstance connectionstring", "-d": "database", "-Q": "query"}
    for flag, names in flags.items():
        argv += [flag, run.text(given[names])] if given[names] else []
    if given["inputfile"]:
        argv += ["-i", run.paths.inner(run.text(given["inputfile"]))]
    return run.output(argv)
