"""`find` and `fd`: which paths they print, delete, or run a command on."""

from __future__ import annotations

import os

from ..base.paths import basename, inside, join
from ..model.commands import Arg
from ..model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.commands import Command
    from ..model.selection import Selection
    from ..shell.state import Context, State
    from ..shell.walk import Walker

RUNS = ("-exec", "-execdir", "-ok", "-okdir")
FD_RUNS = ("-x", "--exec", "-X", "--exec-batch")
FD_VALUED = (
    "-t --type -e --extension -E --exclude -d --max-depth --min-depth -S --size -c --color -j "
    "--changed-within --changed-before --search-path --base-directory --owner --maxdepth "
    "--exact-depth --max-results --newer --older --threads --ignore-file"
)


def follow(walker: Walker, command: Command, state: State, context: Context) -> None:
    is_fd = command.name.startswith("fd")
    if not any(arg in (FD_RUNS if is_fd else RUNS) for arg in command.args):
        return
    from .xargs import substitute

    context = context.but(stdin=None)
    for action, selection, argv in actions(command, walker):
        if action in (*RUNS, *FD_RUNS) and argv:
            if is_fd and not any("{" in word for word in argv):
                argv = [*argv, selection.word()]
            walker.run_argv(substitute(argv, "{}", selection.word()), state, context)


def actions(command: Command, walker: Walker) -> list[tuple[str, Selection, list[Arg]]]:
    """Each action, the paths that may reach it, and the command that it runs."""
    if command.name.startswith("fd"):
        return [_fd(command, walker)]
    from .find_expression import Expression

    return Expression(command).actions()


def _fd(command: Command, walker: Walker) -> tuple[str, Selection, list[Arg]]:
    from ..base import wildcards
    from ..model.selection import Selection
    from . import regex

    args = command.args
    end = next((at for at, arg in enumerate(args) if arg in FD_RUNS), len(args))
    options = Options(args[:end], FD_VALUED)
    wanted, *folders = options.operands or [Arg()]
    base = command.path(options.value("--base-directory") or ".")
    folders += options.values("--search-path")
    roots = {join(base, folder): str(folder) for folder in folders} or {base: ""}
    depth = options.value("-d --max-depth --maxdepth --exact-depth") or ""
    ignores_case = options.has("-i --ignore-case") or wanted.islower()
    types = {kind[0] for kind in options.values("-t --type") if kind}
    endings = tuple("." + ending.lstrip(".") for ending in options.values("-e --extension"))
    visible = walker.workspace.visibility(
        roots,
        hidden=options.has("-H --hidden -u --unrestricted"),
        ignored=options.has("-I --no-ignore --no-ignore-vcs -u --unrestricted"),
    )

    def accepts(path: str) -> bool:
        name = path if options.has("-p --full-path") else basename(path)
        if options.has("-g --glob"):
            named = wildcards.matches(wanted, name)
        else:
            flavour = "fixed" if options.has("-F --fixed-strings") else "extended"
            named = regex.finds(wanted, name, flavour, ignore_case=ignores_case)
        excluded = options.values("-E --exclude")
        return (
            named
            and path not in roots
            and (not depth.isdecimal() or _depth(path, roots) <= int(depth[:9]))
            and (not endings or path.endswith(endings))
            and (not types & {"f", "d"} or ("d" if os.path.isdir(path) else "f") in types)
            and ("e" not in types or not os.path.isfile(path) or not os.path.getsize(path))
            and not any(wildcards.matches_any(excluded, step) for step in path.split("/"))
            and visible(path)
        )

    argv = [arg for arg in args[end + 1 :] if arg != ";"]
    return (args[end] if args[end:] else "-print"), Selection(roots, accepts), argv


def _depth(path: str, roots: dict[str, str]) -> int:
    return min(path[len(root) :].count("/") for root in roots if inside(path, root))
