"""A path's status by the time a git command runs, given the earlier commands of the same call."""

from __future__ import annotations

import os

from ...base import files, wildcards
from ...model.commands import Arg
from ...model.effects import FileEffect
from ...workspace.repo import IGNORED, UNTRACKED
from . import pathspec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...workspace.repo import Repo
    from .invocation import Git


def is_tracked(status: str) -> bool:
    return status not in (UNTRACKED, IGNORED)


def staged_by(add: Git) -> tuple[list[Arg], Callable[[str], bool]] | None:
    """The pathspecs of a `git add`, and the statuses that it takes."""
    options = add.options("--chmod --pathspec-from-file")
    everything = options.has("-A --all -u --update")
    if options.has("-n --dry-run -N --intent-to-add") or not (everything or options.operands):
        return None

    def takes(status: str) -> bool:
        if status == IGNORED:
            return options.has("-f --force")
        return bool(status) and (is_tracked(status) or not options.has("-u --update"))

    return options.operands or [Arg(":/")], takes


def after_staging(git: Git, path: str, status: str) -> str:
    """Where an earlier `git add` may not have run, the file counts as both staged and not."""
    for removal in git.earlier_of("rm"):
        options = removal.options()
        untracks = options.has("--cached") and is_tracked(status)
        if untracks and pathspec.matcher(options.operands, removal.cwd, git.top)(path):
            status = UNTRACKED
    for add in git.earlier_of("add"):
        staged = staged_by(add)
        if staged and staged[1](status) and pathspec.matcher(staged[0], add.cwd, git.top)(path):
            is_sure = add.command.ran_before(git.command)
            return ("M" if is_tracked(status) else "A") + (" " if is_sure else "M")
    return status


def popped(git: Git, repo: Repo) -> dict[str, str]:
    """The files that an earlier `git stash pop` will have taken out of the stash."""
    actions = [each.args[:1] for each in git.earlier_of("stash")]
    if actions[:1] != [["pop"]] or not repo.stashes():
        return {}
    from ...workspace.history import stashed_files

    tracked, untracked = stashed_files(repo, repo.stashes()[0])
    statuses = {**dict.fromkeys(tracked, " M"), **dict.fromkeys(untracked, UNTRACKED)}
    return {f"{repo.root}/{name}": status for name, status in statuses.items()}


def status_of(git: Git, path: str) -> str:
    """For a file that may be yet to be made, under a .gitignore that may be yet to change."""
    repo, relative = git.repo, os.path.relpath(path, git.top)
    if repo is None:
        status = UNTRACKED
    elif os.path.lexists(path):
        status = repo.status_of(path)
    else:
        status = IGNORED if repo.is_ignored(path) else UNTRACKED
    old, new = _ignore_rules(git)
    if is_tracked(status) or (repo and new == old):
        return status
    if wildcards.ignores(new.splitlines(), relative):
        return IGNORED
    return UNTRACKED if wildcards.ignores(old.splitlines(), relative) else status


def _ignore_rules(git: Git) -> tuple[str, str]:
    """The text of the top .gitignore now, and once the earlier commands have run."""
    path = git.top + "/.gitignore"
    old = new = files.read_text(path) or ""
    earlier = set(git.scene.earlier(git.command))
    for effect in git.scene.effects:
        if effect.command in earlier and isinstance(effect, FileEffect) and effect.path == path:
            changed = effect.result(new)
            if changed is not None:
                new = changed
    return old, new
