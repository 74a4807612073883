"""Answers the guards from local history's `git status`, so that a large tree is read only once.

That listing leaves out submodules, and names an untracked folder but not its files. A second
status of just those takes a tenth of the time.
"""

from __future__ import annotations

from ..base.paths import common_top, inside
from .repo import IGNORED, MOST_PATHSPECS, UNTRACKED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .repo import Repo

FIELDS_BEFORE_NAME = {"1": 8, "u": 10}


def changes(
    repo: Repo, scopes: Sequence[str], paths: Sequence[str], *, untracked: bool, ignored: bool
) -> dict[str, str] | None:
    """Return the changes in `paths`, which include the scopes. None if git must be asked afresh."""
    # The index is read first, while git is still at the status.
    gitlinks = repo.index(common_top(scopes)).gitlinks
    unopened = [path for path in gitlinks if _is_in(path, scopes)]
    unopened += [path for path in paths if not _is_in(path, scopes)]
    listing = repo.overview_text(scopes)
    if listing is None:
        return None
    tracked, loose = {}, {}
    for row in listing.split("\0"):
        kind, path = row[:1], _path_in(row, repo.root)
        if kind in FIELDS_BEFORE_NAME:
            tracked[path] = row[2:4].replace(".", " ")
        elif kind == "?" and untracked and row.endswith("/"):
            unopened.append(path)
        elif (kind == "?" and untracked) or (kind == "!" and ignored):
            loose[path] = kind * 2
    if len(unopened) > MOST_PATHSPECS or not all(_is_in(path, paths) for path in unopened):
        return None
    if unopened:
        pathspecs = (":(literal)" + path for path in unopened)
        for path, code in repo.changes(*pathspecs, untracked=untracked, ignored=ignored).items():
            (loose if code in (UNTRACKED, IGNORED) else tracked)[path] = code
    in_gits_order = sorted(loose.items(), key=lambda each: (each[1] == IGNORED, each[0]))
    return dict([*sorted(tracked.items()), *in_gits_order])


def narrowed(listing: str, root: str, scopes: Sequence[str]) -> str:
    """Leave out the rows of other files that lie beside the scopes."""
    from .siblings import bearing_on

    bears = bearing_on(scopes)
    return "".join(row + "\0" for row in listing.split("\0")[:-1] if bears(_path_in(row, root)))


def _path_in(row: str, root: str) -> str:
    name = row.split(" ", FIELDS_BEFORE_NAME.get(row[:1], 1))[-1]
    return f"{root}/{name.rstrip('/')}"


def _is_in(path: str, folders: Sequence[str]) -> bool:
    return any(inside(path, folder) for folder in folders)
