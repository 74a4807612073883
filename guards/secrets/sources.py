"""Finds the files that hold a project's own secrets, however deep they lie.

An index of its folders and settings files is cached, and each is read again only once it changes.
It has each path's time, and each file's hints. A hint is up to four characters of a secret, and at
most half of it, so that a file need not be read for a text that has none of its hints.
"""

from __future__ import annotations

import marshal
import os
import time

from .. import VERSION
from ..base import disk, files
from ..base.paths import IS_WINDOWS, inside, upward

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..workspace import Workspace

    Hints = dict[str, list[str]]

ANY_TEXT = "*"  # the hint for a secret with no letter or digit
SWEEP_SECONDS = 300


def sources(workspace: Workspace, needs_all: Callable[[], bool]) -> Hints:
    """Map each file to its hints. All folders are checked now and then, or if `needs_all`."""
    found: Hints = {}
    for root in _roots(workspace):
        found.update(_index(root, workspace, needs_all))
    return found


def expire(workspace: Workspace) -> None:
    """Have all folders checked the next time, since a person may have added a file anywhere."""
    for root in _roots(workspace) if workspace.keeps_state else ():
        try:
            os.utime(_cache_for(root, workspace)[0], (0, 0))
        except OSError:
            continue  # with no index, they are checked anyway


def _roots(workspace: Workspace) -> list[str]:
    is_worktree = disk.is_file(workspace.root + "/.git") and workspace.git_dir.endswith("/.git")
    main_checkout = [os.path.dirname(workspace.git_dir)] if is_worktree else []
    return [workspace.root, *main_checkout]


def _cache_for(root: str, workspace: Workspace) -> tuple[str, str]:
    """Return the path of an index, and the words that say what it covers."""
    owner = f"{VERSION} {workspace.cwd if inside(workspace.home, root) else ''} {root}"
    return f"{workspace.home}/.cache/guardpack/folders/{files.checksum(os.fsencode(owner))}", owner


def _index(root: str, workspace: Workspace, needs_all: Callable[[], bool]) -> Hints:
    """Return the hints of the files under a root, after bringing its index up to date.

    The `near` paths are checked on every call. The `far` ones are seldom needed and must load at
    once, so they are one string of relative paths, each between NULs, and one array of times.
    """
    cache, owner = _cache_for(root, workspace)
    prefix = root.rstrip("/") + "/"
    here = [folder for folder in upward(workspace.cwd) if inside(folder, root)]
    hints: Hints
    try:
        stored_owner, hints, near, far, packed = marshal.loads(files.read(cache) or b"")
        times = memoryview(packed).cast("q")
    except (EOFError, ValueError, TypeError):
        stored_owner = None
    if stored_owner != owner or not near:
        hints, near, far, times = {}, dict.fromkeys([root, *here], 0), "", memoryview(b"")
    for folder in here[:-1]:
        if (at := far.find(f"\0{folder[len(prefix) :]}\0")) >= 0:
            near[folder] = times[far.count("\0", 0, at)]
    stale = [path for path, then in near.items() if then != changed_at(path)]
    status = far and disk.status(cache)
    is_due = status and time.time() - status.st_mtime > SWEEP_SECONDS
    if far and (stale or is_due or needs_all()):
        stale += _changed(prefix, far.split("\0")[1:-1], times.tolist())
    if stale or is_due:
        from .survey import packed_index, refresh

        known = {**{prefix + path: then for path, then in zip(far.split("\0")[1:], times)}, **near}
        # A home folder is no project, and is too much to look through.
        refresh(known, hints, stale, files_only=inside(workspace.home, root))
        if workspace.keeps_state:
            from ..workspace.folder_index import store

            store(cache, marshal.dumps((owner, hints, *packed_index(known, hints, prefix))))
    return hints


def changed_at(path: str) -> int:
    status = disk.status(path, follow=True)
    return status.st_ctime_ns if status else -1


def _changed(prefix: str, paths: list[str], times: list[int]) -> list[str]:
    """Return the paths that no longer have these times. None of them was a link."""
    now = _times_within(prefix, paths) or [changed_at(prefix + path) for path in paths]
    if now == times:
        return []
    return [prefix + path for path, old, new in zip(paths, times, now) if old != new]


def _times_within(folder: str, paths: list[str]) -> list[int] | None:
    """Do only the system calls, and spare each the way down to the folder. None if one fails."""
    if IS_WINDOWS:
        return None
    status = disk.status_or_error
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            return [status(path, dir_fd=descriptor).st_ctime_ns for path in paths]
        finally:
            os.close(descriptor)
    except OSError:
        return None
