"""Whether a copy of a secret is as safe as the original."""

from __future__ import annotations

import os

from ...base import disk
from ...base.paths import inside
from ...model.git_effects import AddWorktree
from ...secrets.paths import Secrets
from ...workspace.repo import IGNORED, UNTRACKED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.call import Call
    from ...model.effects import Effect
    from .leak import Leak


def stays_guarded(leak: Leak, destination: str, effect: Effect, call: Call) -> bool:
    """Return whether the copy is named like a secret too, is untracked, and stays close by."""
    workspace = call.workspace
    if not destination.startswith("/"):
        return False
    copy = call.timeline.before(effect.command).real(destination + leak.below)
    repo = workspace.repo_at(copy)
    is_tracked = repo and disk.resolves(copy) and repo.status_of(copy) not in (UNTRACKED, IGNORED)
    if is_tracked or not workspace.shared(Secrets).named(copy):
        return False
    original = leak.path.removesuffix(leak.below)
    if not original.startswith("/") or os.path.dirname(original) == os.path.dirname(destination):
        return True
    is_ours = workspace.in_project(disk.real(leak.path))
    if workspace.in_project(copy):
        return is_ours or workspace.is_ignored(copy)
    worktrees = (each for each in call.analysis.effects if isinstance(each, AddWorktree))
    return is_ours and any(inside(copy, worktree.path) for worktree in worktrees)
