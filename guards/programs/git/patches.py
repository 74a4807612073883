"""The work tree's own diff applied backwards, as in `git diff | git apply -R`."""

from __future__ import annotations

from ...base import disk
from ...model.commands import OPAQUE
from ...model.options import Options
from .work_tree import discard_diff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ...engine.scene import Scene
    from ...model.commands import Command
    from ...model.effects import Effect
    from .invocation import Git


def apply(git: Git) -> Iterable[Effect]:
    options = git.options("-p -C --directory --exclude --include")
    only_reports = options.has("--check --stat --numstat --summary") and not options.has("--apply")
    if only_reports or options.has("--cached --directory"):
        return ()
    return _applied(git.command, git.scene, options, git.cwd)


def patch(command: Command, scene: Scene) -> Iterable[Effect]:
    options = Options(command.args, "-p --strip -d --directory -o --output -F --fuzz")
    keeps_files = options.has("--dry-run -o --output -b --backup -d --directory")
    folder = OPAQUE if OPAQUE in command.cwd or command.host else disk.real(command.cwd)
    return () if keeps_files else _applied(command, scene, options, folder)


def _applied(command: Command, scene: Scene, options: Options, folder: str) -> Iterator[Effect]:
    feeders = command.stdin.commands if command.stdin else ()
    for git in scene.git_commands:
        is_own_diff = git.command in feeders and git.subcommand == "diff" and git.cwd == folder
        if is_own_diff and git.options().has("-R") != options.has("-R --reverse"):
            for effect in discard_diff(git):
                effect.command = command
                yield effect
