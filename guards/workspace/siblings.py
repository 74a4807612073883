"""Asks git about many paths in one folder, such as a wildcard's, by naming that folder.

Git tries each pathspec on each entry of the index. With 100,000 entries, a hundred pathspecs take
as long as a status of the whole tree.
"""

from __future__ import annotations

from ..base import disk
from ..base.paths import parent, upward
from .repo import MANY_SIBLINGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

FILES_WORTH_A_PATHSPEC = 100  # git checks this many in less time than it tries one more pathspec


def covering(paths: Sequence[str], root: str) -> list[str]:
    """Return paths that hold all of these, and little else."""
    groups: dict[str, set[str]] = {}
    for path in paths:
        groups.setdefault(parent(path), set()).add(path)
    whole = {top for top, group in groups.items() if top != root and _is_about_all(group, top)}
    return [*dict.fromkeys(parent(path) if parent(path) in whole else path for path in paths)]


def _is_about_all(group: set[str], folder: str) -> bool:
    if len(group) < MANY_SIBLINGS:
        return False
    most = len(group) * FILES_WORTH_A_PATHSPEC
    entries = disk.entries(folder, most)
    others = (entry for entry in entries if entry.path not in group)
    return len(entries) < most and not any(each.is_dir(follow_symlinks=False) for each in others)


def bearing_on(paths: Sequence[str]) -> Callable[[str], bool]:
    """Return a test for git's rows that are at or under these paths, or name a folder of theirs."""
    asked = set(paths)
    around = {folder for top in {*map(parent, asked)} for folder in upward(top)}
    return lambda path: path in around or not asked.isdisjoint(upward(path))
