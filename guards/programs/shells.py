"""Programs that start a shell: on a text, on their input, or on a script file."""

from __future__ import annotations

from ..base.paths import basename
from ..model.commands import Launch
from ..model.words import OPAQUE, Arg, joined
from .program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .program import Invocation


SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish")


def _shell(run: Invocation) -> Iterator[Launch]:
    command = run.command
    flags, args = _flags_and_operands(run.args)
    if "n" in flags:
        return
    if "c" in flags:
        if args:
            yield Launch(script=args[0], arguments=args[1:] or command.argv[:1], shell_flags=flags)
    elif args and "s" not in flags and args[0] != "/dev/stdin":
        yield Launch(file=args[0].like(command.path(args[0])), arguments=args, shell_flags=flags)
    elif command.stdin:
        shared = {"arguments": [Arg(OPAQUE), *args], "shell_flags": flags}
        if command.stdin.path:
            yield Launch(file=command.stdin.path, **shared)
        else:
            yield Launch(script=command.input(), keeps_input=False, **shared)


def _flags_and_operands(words: list[Arg]) -> tuple[str, list[Arg]]:
    """Split off the flags, which may start with `+`. `--help` counts as `-n`: it runs nothing."""
    args, flags = list(words), ""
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


def _script(run: Invocation) -> Iterator[Launch]:
    command = run.command
    path = command.path(command.argv[0])
    first_line = (run.files.text(path, 200) or "").partition("\n")[0]
    is_for_a_shell = path.endswith((".sh", ".bash"))
    if first_line.startswith("#!"):
        is_for_a_shell = any(basename(word) in SHELLS for word in first_line[2:].split())
    if is_for_a_shell:
        yield Launch(file=command.argv[0].like(path), arguments=command.argv)


def _tmux_window(run: Invocation) -> Iterator[Launch]:
    folder = run.command.path(run.options.value("-c") or ".")
    yield Launch(script=joined(run.options.operands), cwd=folder, is_shown=False)


# A program that is given by its path and is not known may be a shell script.
SCRIPT = Program(runs=_script)
PROGRAMS = {
    "|".join(SHELLS): Program(runs=_shell),
    "tmux": Program("-L -S -f -c -T", "-2 -u -v -l -C"),
    "tmux new|new-session|new-window|neww|split-window": Program(
        "-s -t -n -c -e -x -y -l -F",
        "-d -A -D -P -a -b -h -v -k -E",
        runs=_tmux_window,
        in_order=True,
    ),
}
