"""The verdicts that a target's place settles, with no look at what is in it."""

from __future__ import annotations

import os

from ..base import disk
from ..model.effects import Delete, Overwrite
from ..workspace.places import is_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import Move
    from ..workspace import Workspace
    from ..workspace.targets import Target

# On another machine, a redirection most likely writes a new file. These are meant for old ones.
EMPTIES_FILES = ("truncate", "dd")


def destroy(
    effect: Delete | Overwrite, target: Target, workspace: Workspace
) -> tuple[str, str] | None:
    """The rule that this runs into, and the path at fault."""
    places, path = workspace.places, target.path
    if not target.is_here:
        is_meant = isinstance(effect, Delete) or (
            target.elsewhere and (effect.command.name in EMPTIES_FILES or is_disk(path))
        )
        if not is_meant or places.is_temporary_elsewhere(path):
            return None
        return "remote-delete" if target.elsewhere else "unresolved-target", path
    if isinstance(effect, Overwrite) and (is_disk(path) or is_disk(effect.path)):
        return "wipe-disk", path
    whole = None if effect.spares_unsaved else _destroyed_whole(effect, target, workspace)
    if whole and (rule := places.critical(whole)):
        return rule, whole
    reached = filter(target.reaches, disk.files_under(path)) if places.protects_any else ()
    protected = next(filter(places.is_protected, reached), None)
    return ("protected-path", protected) if protected else None


def _destroyed_whole(
    effect: Delete | Overwrite, target: Target, workspace: Workspace
) -> str | None:
    path = target.path
    if target.is_guess:
        return None
    if target.selection:
        vital = [workspace.home, workspace.root] if target.recursive else []
        if workspace.repo and target.reaches(workspace.repo.common_dir + "/HEAD"):
            return next(filter(target.reaches, vital), workspace.repo.common_dir)
        return next(filter(target.reaches, vital), None)
    if isinstance(effect, Overwrite):
        return path if os.path.isfile(path) and not path.startswith("/dev/") else None
    if target.recursive or (os.path.lexists(path) and not disk.is_folder(path)):
        return path
    return None


def move(effect: Move, source: Target, workspace: Workspace) -> str | None:
    """A move loses nothing, unless it takes away what all else stands on."""
    places, path = workspace.places, source.path
    if not source.is_here or source.selection or not os.path.lexists(path):
        return None
    rule = places.critical(path)
    is_whole = rule == "delete-home" or os.path.dirname(path) == "/"
    if rule and (is_whole or places.is_temporary(disk.real(effect.destination))):
        return rule
    return "protected-path" if places.is_protected(path) else None


def is_too_wide_for_permissions(target: Target, workspace: Workspace) -> bool:
    path = target.path
    if not target.is_here or target.selection or workspace.in_project(path):
        return False
    places = workspace.places
    return not places.is_temporary(path) and (bool(places.critical(path)) or os.path.isdir(path))
