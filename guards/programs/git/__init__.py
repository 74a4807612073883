"""What git's subcommands would lose, save, show or push."""

from __future__ import annotations

from ...base.lazy import find
from ...model.effects import Save
from .invocation import Git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ...engine.scene import Scene
    from ...model.commands import Command
    from ...model.effects import Effect

# The module that describes each subcommand, in a function of the subcommand's name.
MODULES = {
    **dict.fromkeys(("reset", "checkout", "switch", "restore", "rm", "mv", "clean"), "work_tree"),
    **dict.fromkeys(("checkout-index", "read-tree", "worktree", "submodule"), "work_tree"),
    "apply": "patches",
    **dict.fromkeys(("stash", "branch", "update-ref", "reflog", "filter-repo"), "refs"),
    **dict.fromkeys(("add", "stage", "commit", "show", "cat-file", "grep"), "contents"),
    **dict.fromkeys(("diff", "log", "blame", "push", "update-index", "archive"), "contents"),
}
# Git's own commands cannot be aliased, so these need no look at the configuration.
HARMLESS = (
    "status fetch pull merge rebase cherry-pick revert tag remote config init clone rev-parse "
    "rev-list ls-files ls-tree ls-remote merge-base describe shortlog am bisect gc help "
    "check-ignore symbolic-ref for-each-ref show-ref diff-tree notes version count-objects fsck"
).split()


def describe(command: Command, scene: Scene) -> Iterable[Effect]:
    git = Git(command, scene)
    name = git.subcommand
    if not name or name in HARMLESS or {"--help", "-h"} & set(git.args[:1]):
        return ()
    if name not in MODULES:
        return git.alias_effects()
    effects: Iterable[Effect] = find(f"{__package__}.{MODULES[name]}", name.replace("-", "_"))(git)
    return effects


def tested_clean(command: Command, _: Scene) -> Iterable[Effect]:
    """Once `[ -z "$(git status --porcelain)" ]` has succeeded, nothing is uncommitted."""
    asked = command.args[1].sources if command.args[:1] == ["-z"] and command.args[1:] else ()
    if any(str(each) in ("git status --porcelain", "git status -s") for each in asked):
        from ...workspace.repo import IGNORED

        yield Save(command, lambda _, status: status != IGNORED, may_fail=True)
