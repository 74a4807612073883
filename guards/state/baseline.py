"""The files and stashes that were unsaved before a session began, and so are the user's."""

from __future__ import annotations

import os

from ..base import cpython, disk, files
from ..base.paths import inside, upward
from . import storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..workspace import Workspace
    from .session import Session

FORMAT = 1
MOST_LISTED_WITHOUT_GIT = 20_000


class Baseline:
    def __init__(self, stored: dict[str, Any], worktrees: list[str]) -> None:
        self.root: str = stored["root"]
        self.head: str | None = stored["head"]
        self.stashes: list[str] = stored["stashes"]
        self._paths = set(stored["paths"])
        self._new_worktrees = set(worktrees) - set(stored["worktrees"])

    def had(self, path: str) -> bool:
        """Return whether the path was unsaved at the start, as all outside the project is."""
        if not self._new_worktrees.isdisjoint(upward(path)):
            return False
        return not inside(path, self.root) or not self._paths.isdisjoint(upward(path))


def record(session: Session) -> None:
    """Make the list unless the session has one, as it does on resume and after compaction."""
    if not session.request.session or session.request.dry_run:
        return
    path = storage.session_folder(session) + "/baseline.json"
    if not disk.resolves(path):
        files.replace(path, cpython.to_json(_survey(session.workspace)).encode())
    os.utime(os.path.dirname(path))
    storage.prune_sessions(session)


def load(session: Session) -> Baseline | None:
    try:
        text = files.read_text(storage.session_folder(session, create=False) + "/baseline.json")
        stored = cpython.from_json(text or "")
        repo = session.workspace.repo
        return (
            Baseline(stored, repo.linked_worktrees() if repo else [])
            if stored["format"] == FORMAT
            else None
        )
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _survey(workspace: Workspace) -> dict[str, Any]:
    repo = workspace.repo
    paths = list(repo.changes(ignored=True)) if repo else _without_git(workspace.root)
    return {
        "format": FORMAT,
        "root": workspace.root,
        "head": repo.commit("HEAD") if repo else None,
        "stashes": repo.stashes() if repo else [],
        "worktrees": repo.linked_worktrees() if repo else [],
        "paths": paths,
    }


def _without_git(root: str) -> list[str]:
    """List each file, nearest first. Past a limit, list the remaining folders instead."""
    paths: list[str] = []
    pending = [root]
    for folder in pending:
        if len(paths) + len(pending) > MOST_LISTED_WITHOUT_GIT:
            paths.append(folder)
            continue
        for entry in disk.entries(folder):
            (pending if entry.is_dir(follow_symlinks=False) else paths).append(entry.path)
    return paths
