"""The work tree's own diff applied backwards, as in `git diff | git apply -R`."""

from __future__ import annotations

from ...base import disk
from ...model.words import OPAQUE
from ..program import Invocation, Program
from .discards import discard, is_changed, is_path, is_unstaged
from .invocation import Git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ...model.commands import Command
    from ...model.effects import Effect


def _apply(run: Invocation) -> Iterable[Effect]:
    options = run.options
    only_reports = options.has("--check --stat --numstat --summary") and not options.has("--apply")
    return () if only_reports else _applied(run, Git.of(run).cwd)


def _patch(run: Invocation) -> Iterable[Effect]:
    return _applied(run, disk.real(run.command.cwd) if run.is_local else OPAQUE)


def _applied(run: Invocation, folder: str) -> Iterator[Effect]:
    feeders = run.command.stdin.commands if run.command.stdin else ()
    for feeder in (
        each for command in feeders if command.argv for each in run.reader.readings(command)
    ):
        if isinstance(feeder, Invocation) and feeder.name == "git diff":
            diff = Git.of(feeder)
            if diff.cwd == folder and diff.options.has("-R") != run.options.has("-R --reverse"):
                yield from _undone(diff, run.command)


def _undone(diff: Git, command: Command) -> Iterable[Effect]:
    """Return what goes if this `git diff` is undone. A diff of commits is saved in them."""
    options = diff.options
    start = 1 if options.operands[:1] in (["HEAD"], ["@"]) else 0
    specs, revisions = options.operands[start:], options.operands[start : options.separator]
    if options.has("--cached --staged --no-index") or not all(is_path(diff, w) for w in revisions):
        return ()
    return discard(diff, specs, is_changed if start else is_unstaged, command=command)


PROGRAMS = {
    "git apply": Program(
        "-p -C --directory --exclude --include --whitespace --build-fake-ancestor",
        effects=_apply,
        idle="--help --cached --directory",
    ),
    "patch|gpatch": Program(
        "-p --strip -d --directory -o --output -F --fuzz",
        effects=_patch,
        idle="--dry-run -o --output -b --backup -d --directory",
    ),
}
