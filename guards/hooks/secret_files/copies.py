"""Whether a copy of a secret is as safe as the original."""

from __future__ import annotations

import os

from ...base import disk
from ...base.paths import inside
from ...workspace.repo import IGNORED, UNTRACKED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.scene import Scene
    from .leak import Leak


def stays_guarded(leak: Leak, destination: str, scene: Scene) -> bool:
    """It is, if its name marks it as a secret too, git does not track it, and it stays close by."""
    workspace = scene.workspace
    if not destination.startswith("/"):
        return False
    copy = disk.real(destination + leak.below)
    repo = workspace.repo_at(copy)
    is_tracked = repo and os.path.exists(copy) and repo.status_of(copy) not in (UNTRACKED, IGNORED)
    if is_tracked or not workspace.secrets.named(copy):
        return False
    original = leak.path.removesuffix(leak.below)
    if not original.startswith("/") or os.path.dirname(original) == os.path.dirname(destination):
        return True
    is_ours = workspace.in_project(disk.real(leak.path))
    if workspace.in_project(copy):
        return is_ours or workspace.is_ignored(copy)
    adds = (each for each in scene.commands if each.name == "git" and "worktree" in each.args)
    return is_ours and any(inside(copy, add.path(word)) for add in adds for word in add.args[2:])
