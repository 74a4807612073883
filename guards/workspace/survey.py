"""Lists all the unsaved files in some folders, within a bounded effort.

Git names the edited files, and the untracked and ignored folders. Those are then walked in turns,
so that one crowded folder cannot use up the effort that the others need.
"""

from __future__ import annotations

import os
import time

from ..base import disk, files
from ..base.limits import SETTLING_NANOSECONDS, Unchecked
from ..base.paths import common_top, inside, parent, upward
from .repo import MOST_PARTIAL_ANSWERS, SUBMODULE_MODE, Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Sequence
    from typing import Any

    from . import Workspace

MOST_FILES = 10_000
MOST_IN_A_CROWD = 500  # of a folder that does not fit, since each file slows every call
MOST_OVERLOOKED = 1000  # with more, it is a sparse checkout, and they are absent
MOST_WATCHED = 300
LIST_INDEX = "ls-files -z -v --stage"
LIST_FOLDERS = "ls-files -z --others --directory --exclude-standard"
TOO_MANY = "it has too many unsaved files"
OPEN_TO_ALL = 0o755


class _Walk:
    """An untracked or ignored folder, read from the top down."""

    def __init__(self, top: str, is_litter: Callable[[str], bool], most: int) -> None:
        self.top, self.is_litter, self.most = top, is_litter, most
        self.left, self.found = [top], [top]


class Survey:
    def __init__(
        self, workspace: Workspace, *, wait: float | None, finds_empty_folders: bool = False
    ) -> None:
        self._workspace, self._wait = workspace, wait
        self._finds_empty_folders = finds_empty_folders  # beside tracked files, which git skips
        self._pending: list[tuple[Repo | None, list[str]]] = []
        self._walks: list[_Walk] = []
        self._answers: list[tuple[str, str]] = []  # each repository's root, and what git said
        self._watched: list[str] = []  # the folders that were read, and what was taken for litter
        self.has_new_index = False
        self.most_files = MOST_FILES
        self.crowded: Collection[str] = ()  # the folders that are known not to fit
        self.scopes: list[str] = []
        self.unsaved: set[str] = set()
        self.began = time.time_ns()
        # The mode and the blob of changed files: in HEAD, and in the index if it is only there.
        self.committed: dict[str, list[str]] = {}
        self.staged: dict[str, list[str]] = {}
        self.uncovered: dict[str, str] = {}  # the folders that are not listed in full, and why

    def start(self, scopes: Iterable[str]) -> None:
        """Add files and folders to look at. Git starts on them at once."""
        by_repo: dict[Repo | None, list[str]] = {}
        for scope in scopes:
            self.scopes.append(scope)
            by_repo.setdefault(self._repo_for(scope), []).append(scope)
        for repo, paths in by_repo.items():
            self._add(repo, paths)

    def _repo_for(self, scope: str) -> Repo | None:
        workspace = self._workspace
        repo = workspace.repo_at(scope if disk.is_real_folder(scope) else parent(scope))
        if repo is None or inside(workspace.home, repo.root):  # as one for dotfiles is
            return None
        return repo if repo.root == scope or workspace.in_project(scope) else None

    def _add(self, repo: Repo | None, scopes: list[str]) -> None:
        try:
            if repo:
                repo.overview(scopes)
                self.began = min(self.began, *repo.overviews.values())  # a guard may have begun it
        except (Unchecked, OSError):
            repo = None
        self._pending.append((repo, scopes))

    def wait_for_git(self) -> None:
        for repo, scopes in self._pending:
            if repo:
                repo.overview(scopes).wait(None)

    def finish(self, known: Collection[str], indexes: dict[str, Any]) -> None:
        """`known` files are not tested for litter again, and `indexes` is a cache to fill."""
        self._known, self._indexes = known, indexes
        while self._pending or self._walks:
            while self._pending:
                repo, scopes = self._pending.pop(0)
                if repo is None or not self._ask(repo, scopes):
                    self._answers.append(("", ""))
                    self._take_without_git(scopes)
            self._walks = [walk for walk in self._walks if self._read_next_folder(walk)]
        if len(self._answers) == 1 and self._is_of_just(self._answers[0][0]) and not self.uncovered:
            self._remember(*self._answers[0])

    def _is_of_just(self, root: str) -> bool:
        return self.scopes == [root] and not self._finds_empty_folders

    def _fingerprint(self, answer: str, watched: Sequence[str], unsaved: Iterable[str]) -> str:
        """Sum up a survey's result and all that it rests on, unless that is too new to rely on."""
        statuses = [disk.status(path, follow=True) for path in watched]
        times = [(each.st_ctime_ns, each.st_ino) if each else (0, 0) for each in statuses]
        if max(times, default=(0, 0))[0] > self.began - SETTLING_NANOSECONDS:
            return ""
        parts = [answer, str(self._workspace.policy.settings), str(times), *sorted(unsaved)]
        return files.checksum(os.fsencode("\0".join(parts)))

    def _remember(self, root: str, answer: str) -> None:
        watched = sorted(self._watched)
        if len(watched) <= MOST_WATCHED and (
            mark := self._fingerprint(answer, watched, self.unsaved)
        ):
            self.has_new_index |= self._indexes[root][2:] != [watched, mark]
            self._indexes[root][2:] = watched, mark

    def _repeats(self, root: str, answer: str, last: Sequence[Any]) -> bool:
        """Take the known files for the result, if the last survey found just those, as they are."""
        if not last or not self._is_of_just(root):
            return False
        known = {path for path in self._known if path.startswith(root + "/") and path[-1] != "\0"}
        if self._fingerprint(answer, last[0], known) == last[1]:
            self.unsaved = known
            return True
        return False

    def _ask(self, repo: Repo, scopes: list[str]) -> bool:
        """Take in what git says, and return False if it fails."""
        stamp = repo.index_stamp()
        is_whole, cached = repo.root in scopes, self._indexes.get(repo.root, [None])
        queries = [LIST_INDEX] if cached[0] != stamp else []
        queries += [LIST_FOLDERS] if self._finds_empty_folders else []
        # Git tries each pathspec on each entry, and a guard may have listed this part already.
        are_many = repo.is_large and len(scopes) > MOST_PARTIAL_ANSWERS
        asked = {LIST_INDEX: [common_top(scopes)] if are_many else scopes, LIST_FOLDERS: scopes}
        running = [repo.start(*_arguments(query, repo, asked[query])) for query in queries]
        running.append(repo.overview(scopes))
        if not all(process.wait(self._wait) for process in running):
            self.uncovered.update(dict.fromkeys(scopes, f"git took over {self._wait:g} seconds"))
            return True
        status = repo.overview_text(scopes)
        if status is None or any(process.result[0] for process in running):
            return False
        output = {query: os.fsdecode(each.result[1]) for query, each in zip(queries, running)}
        if LIST_INDEX in output:
            cached = [stamp, _unusual_entries(repo.root, output[LIST_INDEX])]
            if is_whole:
                self._indexes[repo.root], self.has_new_index = cached, True
        loose, ignored = self._read_status(repo.root, status)
        if self._repeats(repo.root, status, cached[2:]):
            return True
        self._answers.append((repo.root, status))
        self._watched += cached[1]
        places = self._workspace.places
        listed = output.get(LIST_FOLDERS, "").split("\0")
        loose += [f"{repo.root}/{name[:-1]}" for name in listed if name.endswith("/")]

        def is_ignored(place: str) -> bool:
            if not ignored.isdisjoint(upward(place)):
                return True
            # A rule such as `build/*` ignores all that is in a folder, but not the folder.
            holds_ignored = any(parent(path) == place for path in ignored)
            return holds_ignored and repo.is_ignored(place + "/any")

        def is_litter(path: str) -> bool:
            is_rebuildable = places.is_rebuildable(path, repo.root, is_ignored)
            self._watched += [path] if is_rebuildable else []
            return is_rebuildable

        for path in dict.fromkeys([*loose, *ignored, *cached[1]]):
            # For a path in an ignored folder, git names that folder.
            narrowed = [scope for scope in scopes if inside(scope, path)]
            for each in [path] if any(inside(path, scope) for scope in scopes) else narrowed:
                self._take(each, is_litter)
        # Git does not name a folder that holds only ignored files, and its mode may guard them.
        for folder in {parent(path) for path in ignored & self.unsaved} - {repo.root}:
            self._watched.append(folder)
            found = disk.status(folder)
            is_private = found is not None and found.st_mode & OPEN_TO_ALL != OPEN_TO_ALL
            self.unsaved.update([folder] if is_private else [])
        return True

    def _read_status(self, root: str, status: str) -> tuple[list[str], set[str]]:
        """Note the changed tracked files, and return the untracked and the ignored paths."""
        loose, ignored = [], set()
        for row in status.split("\0"):
            kind = row[:1]
            if kind == "?":
                loose.append(f"{root}/{row[2:].rstrip('/')}")
            elif kind == "!":
                ignored.add(f"{root}/{row[2:].rstrip('/')}")
            elif kind == "u":
                self.unsaved.add(f"{root}/{row.split(' ', 10)[10]}")
            elif kind == "1":
                _, letters, _, old_mode, mode, _, old_blob, blob, name = row.split(" ", 8)
                self.unsaved.add(path := f"{root}/{name}")
                if old_blob.strip("0") and old_mode != SUBMODULE_MODE:
                    self.committed[path] = [old_mode, old_blob]
                if blob.strip("0") and mode != SUBMODULE_MODE and "." not in letters:
                    self.staged[path] = [mode, blob]
        return loose, ignored

    def _take_without_git(self, scopes: list[str]) -> None:
        from .unsaved import ignores_without_git

        workspace = self._workspace
        is_ignored = ignores_without_git(workspace.root)

        def is_litter(path: str) -> bool:
            top = workspace.root if inside(path, workspace.root) else parent(path)
            return workspace.places.is_rebuildable(path, top, is_ignored)

        for scope in scopes:
            is_project = scope == workspace.root or disk.exists(scope + "/.git")
            names = [name for name in disk.names(scope) if name != ".git"] if is_project else []
            for path in [f"{scope}/{name}" for name in names] if is_project else [scope]:
                self._take(path, is_litter)

    def _take(self, path: str, is_litter: Callable[[str], bool]) -> None:
        if path in self.unsaved and not disk.is_real_folder(path):
            return
        if len(self.unsaved) >= self.most_files and path not in self._known:
            self.uncovered[parent(path)] = TOO_MANY
        elif path in self._known or (disk.exists(path) and not _is_disposable(path, is_litter)):
            if disk.is_real_folder(path):
                most = MOST_IN_A_CROWD if path in self.crowded else self.most_files
                self._walks.append(_Walk(path, is_litter, most))
            self.unsaved.add(path)

    def _read_next_folder(self, walk: _Walk) -> bool:
        """Return whether the walk goes on."""
        self._watched.append(folder := walk.left.pop(0))
        repo = self._workspace.repo_at(folder) if disk.exists(folder + "/.git") else None
        if repo and repo.root == folder:
            self._add(repo, [folder])
            return bool(walk.left)
        room = min(walk.most - len(walk.found), self.most_files - len(self.unsaved))
        entries = disk.entries(folder, max(room, 0) + 1)
        if len(entries) > room:
            self.uncovered[walk.top] = TOO_MANY
            self.unsaved.difference_update(walk.found[MOST_IN_A_CROWD:])
            del walk.found[MOST_IN_A_CROWD:]
            walk.most = MOST_IN_A_CROWD
            return bool(walk.left) and len(walk.found) < walk.most
        known = self._known
        kept = [each for each in entries if each.path in known or not walk.is_litter(each.path)]
        walk.found += (paths := [each.path for each in kept])
        walk.left += [each.path for each in kept if each.is_dir(follow_symlinks=False)]
        self.unsaved.update(paths)
        return bool(walk.left)


def _is_disposable(path: str, is_litter: Callable[[str], bool]) -> bool:
    return is_litter(path) and not disk.exists(path + "/.git")


def _arguments(query: str, repo: Repo, scopes: list[str]) -> list[str]:
    pathspecs = [] if repo.root in scopes else [":(literal)" + scope for scope in scopes]
    return [*query.split(), "--", *pathspecs]


def _unusual_entries(root: str, listing: str) -> list[str]:
    """Return the submodules, and the files that `git status` is told not to look at."""
    listing, found = "\0" + listing, []
    for start in ("\0h ", "\0s ", "\0S ", f"\0H {SUBMODULE_MODE} "):
        rows = listing.split(start)[1:]
        if len(rows) <= MOST_OVERLOOKED:
            found += [row[row.index("\t") + 1 : (row + "\0").index("\0")] for row in rows]
    return [f"{root}/{name}" for name in found]
