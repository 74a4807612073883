"""Scripts inside a command: `bash -c`, `eval`, `trap`, a shell's input, and files on disk."""

from __future__ import annotations

import os
import time

from ..base import disk, files
from ..base.limits import Unchecked
from ..model.commands import OPAQUE, Arg, Branch, Output, joined, upstream
from ..model.options import Options
from .builtins import SET_LETTERS, returned, returning
from .state import Context, State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from ..model.commands import Command
    from .state import Outcome
    from .walk import Walker

SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish")
# Outside any repository, only its age can tell that a script is the agent's own.
NEW_SECONDS = 86400
LONGEST_SKIMMED = 20_000


def run_text(
    walker: Walker, command: Command, text: Arg, state: State, context: Context
) -> Outcome:
    command.wraps = True
    if text.lstrip().startswith(OPAQUE):
        command.unseen_code = text
    if command.name in ("eval", "source", "."):
        return walker.script(text, state, context)
    walker.walk(text, state, context)
    return [state], [state]


def evaluate(walker: Walker, command: Command, state: State, context: Context) -> Outcome:
    text = joined(command.args)
    return run_text(walker, command, text, load_secrets_behind(walker, text, state), context)


def trap(walker: Walker, command: Command, state: State, context: Context) -> Outcome:
    """The handler is judged where the script ends, with the variables that it has by then."""
    operands = [arg for arg in command.args if arg not in ("--", "-p", "-l")]
    if len(operands) > 1 and operands[0] != "-":
        walker.traps.append((operands[0], state, context.but(branch=Branch(context.branch))))
    return [state], [state]


def source(walker: Walker, command: Command, state: State, context: Context) -> Outcome:
    if not command.args:
        return [state], [state]
    path = command.args[0].like(command.path(command.args[0]))
    if walker.workspace.secrets.named(path) and not context.host:
        state = load_secrets(walker, path, state)
        command.loaded = [value for value in state.variables.values() if path in value.origins]
        return [state], [state]
    inner = load_secrets_behind(walker, path, state)
    if command.args[1:]:
        inner = inner.assign_array("@", command.args[1:])
    context = returning(context)
    outcome = _run_file(walker, command, path, inner.assign({"0": path}), context)
    return returned(outcome or _skim(walker, path, inner, context), state, context)


def shell(walker: Walker, command: Command, state: State, context: Context) -> None:
    flags, args = _shell_flags(command)
    if "n" in flags:
        return
    child = _child(state, {SET_LETTERS.get(letter, letter) for letter in flags})
    if "c" in flags:
        if args:
            child = child.assign_array("@", args[2:]).assign({"0": (args[1:] or command.argv)[0]})
            run_text(walker, command, args[0], child, context)
    elif args and "s" not in flags and args[0] != "/dev/stdin":
        run_program(walker, command, args, child, context)
    elif command.stdin and command.stdin.path:
        _run_file(walker, command, command.stdin.path, child.assign_array("@", args), context)
    elif command.stdin:
        text = walker.outputs.input_of(command)
        run_text(walker, command, text, child.assign_array("@", args), context.but(stdin=None))


def _shell_flags(command: Command) -> tuple[str, list[Arg]]:
    """A shell's one-letter flags and its operands. `--help` runs nothing, so it counts as `-n`."""
    args, flags = list(command.args), ""
    while args and args[0].startswith(("-", "+")):
        flag = args.pop(0)
        if flag in ("-", "--"):
            break
        if flag in ("--version", "--help"):
            return "n", []
        if not flag.startswith("--"):
            flags += flag
        if flag in ("--rcfile", "--init-file") or (flag[1:2] != "-" and flag[-1] in "oO"):
            args = args[1:]
    return flags, args


def tmux(walker: Walker, command: Command, state: State, context: Context) -> None:
    words = Options(command.args, "-L -S -f", in_order=True).operands
    if words[:1] and words[0] in ("new", "new-session", "new-window", "neww", "split-window"):
        options = Options(words[1:], "-s -t -n -c -e -x -y -l -F", in_order=True)
        inner = state.but(cwd=command.path(options.value("-c") or "."))
        unseen = context.but(stdout=Output("null"))
        run_text(walker, command, joined(options.operands), inner, unseen)


def run_program(
    walker: Walker, command: Command, argv: list[Arg], state: State, context: Context
) -> None:
    """Judge a shell script on disk by its contents, if it is new or changed."""
    child = _child(state, state.options if command.name in SHELLS else ()).assign({"0": argv[0]})
    path = argv[0].like(command.path(argv[0]))
    _run_file(walker, command, path, child.assign_array("@", argv[1:]), context)


def is_shell_script(walker: Walker, path: str) -> bool:
    start = walker.outputs.file(path) if path in walker.written else files.read_text(path, 200)
    first_line = (start or "").partition("\n")[0]
    if first_line.startswith("#!"):
        return any(word.rpartition("/")[2] in SHELLS for word in first_line[2:].split())
    return path.endswith((".sh", ".bash"))


def _child(state: State, options: Collection[str]) -> State:
    return State(state.cwd).but(
        variables=state.variables, functions=state.functions, options=frozenset(options)
    )


def _run_file(
    walker: Walker, command: Command, path: Arg, state: State, context: Context
) -> Outcome | None:
    if path in context.calling or not (path in walker.written or _is_new(walker, path, context)):
        return None
    text = walker.outputs.file(path)
    if text is None or (path not in walker.written and not text.known):
        return None
    name = context.script if path.startswith("/dev/fd/") else path
    inner = context.but(script=name, calling=(*context.calling, path))
    return run_text(walker, command, text.like(text.replace("\r\n", "\n")), state, inner)


def _is_new(walker: Walker, path: str, context: Context) -> bool:
    if context.host or not os.path.isfile(path):
        return False
    workspace, path = walker.workspace, disk.real(path)
    if any(map(workspace.places.is_dependency_folder, path.split("/"))):
        return False
    repo = workspace.repo_at(path)
    if repo is None:
        is_fresh = time.time() - os.stat(path).st_mtime < NEW_SECONDS
        return is_fresh or workspace.in_project(path) or workspace.places.is_temporary(path)
    return bool(repo.status_of(path))


def _skim(walker: Walker, path: str, state: State, context: Context) -> Outcome:
    """A trusted script's commands are not judged, but the variables that it sets are wanted."""
    text = None if context.host else files.read_text(path, LONGEST_SKIMMED)
    if not text or len(text) == LONGEST_SKIMMED or path in context.calling:
        return [state], [state]
    aside = type(walker)(walker.workspace)
    try:
        inner = Context().but(
            leaving=context.leaving, calling=(*context.calling, path), depth=context.depth + 1
        )
        succeeded, failed = aside.script(Arg(text), state.assign({"0": Arg(path)}), inner)
    except Unchecked:
        return [state], [state]
    states = [each.but(functions=state.functions) for each in succeeded + failed]
    return states, states


def load_secrets(walker: Walker, path: str, state: State) -> State:
    """Set a secret file's variables. A value that looks secret is known only by its origin."""
    from ..secrets.values import looks_secret, parse_dotenv

    values = {}
    for name, value in parse_dotenv(files.read_text(path, 1 << 20) or "").items():
        is_secret = looks_secret(name, value)
        values[name] = Arg(OPAQUE if is_secret or "$" in value else value)
        if is_secret:
            values[name].origins = (path,)
    return state.assign(values)


def load_secrets_behind(walker: Walker, text: Arg, state: State) -> State:
    """For `export $(grep -v '^#' .env | xargs)` and its kind."""
    for command in upstream(text.sources):
        read = [command.stdin.path] if command.stdin and command.stdin.path else []
        for path in (*read, *map(command.path, command.args)):
            if walker.workspace.secrets.named(path) and not command.host:
                state = load_secrets(walker, path, state)
    return state
