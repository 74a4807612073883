"""Finds the files at or under a path that neither git nor a build could bring back."""

from __future__ import annotations

import os

from ..base import disk, files, ignore_rules
from ..base.paths import inside
from .repo import IGNORED, UNTRACKED, Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

    from . import Workspace

    Wanted = Callable[[str], bool]

BACKUP_ENDINGS = (".bak", ".backup", ".orig", ".old", ".tmp", "~")


def ignores_without_git(project: str) -> Callable[[str], bool]:
    """Return a test for ignored paths: a .gitignore tells what is built, even with no git."""
    rules = (files.read_text(project + "/.gitignore") or "").splitlines()

    def is_ignored(place: str) -> bool:
        below = place[len(project) + 1 :] + ("/any" if disk.is_folder(place) else "")
        return inside(place, project) and ignore_rules.ignores(rules, below)

    return is_ignored


def _is_git_data(folder: str) -> bool:
    return folder.endswith(("/objects", "/refs", "/logs"))


def _is_all_that_holds_commits(repo: Repo) -> bool:
    """Return whether it is a detached worktree with commits that are on no branch."""
    if repo.git_dir == repo.common_dir or repo.branch is not None:
        return False
    from . import history

    return history.commits_only_on(repo, "HEAD", []) > 0


def _git_folders_among_tracked(repo: Repo, path: str) -> Iterator[str]:
    """Git says nothing of a repository in a folder whose files it tracks itself."""
    for folder in repo.index(path).tracked_folders(path) if disk.is_real_folder(path) else ():
        if disk.is_real_folder(folder + "/.git"):
            yield folder + "/.git"


class Unsaved:
    """Yields each file with its git status. Outside the workspace, even committed files count."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._places = workspace.places

    def _repo_for(self, path: str) -> Repo | None:
        """Return the repository to ask about a path. For a nested clone, that is its parent."""
        is_clone = path != self._workspace.root and disk.is_folder(path + "/.git")
        is_parents = is_clone or disk.is_link(path)
        return self._workspace.repo_at(os.path.dirname(path) if is_parents else path)

    def expect(self, paths: Iterable[str]) -> None:
        """Have the first `git status` cover all of these, so that it is the only one."""
        repo = self._workspace.repo
        if repo is None:
            return
        for path in paths:
            is_ordinary = "/.git/" not in path + "/" and not self._places.is_dependency_folder(path)
            if is_ordinary and disk.exists(path) and self._repo_for(path) is repo:
                repo.expect(path)

    def under(
        self, path: str, wanted: Wanted = bool, *, disposable: Collection[str] = ()
    ) -> Iterator[tuple[str, str]]:
        """The caller may know that all wanted files with these statuses are `disposable`."""
        if not disk.exists(path):
            return
        workspace, repo = self._workspace, self._repo_for(path)
        # A worktree may be anywhere, in a temporary or a rebuildable folder too.
        for tree in workspace.repo.linked_worktrees() if workspace.repo else ():
            if tree != path and inside(tree, path):
                yield from self._work_tree(tree, wanted, disposable)
        in_git_dir = repo is not None and inside(path, repo.root + "/.git")
        if self._places.is_temporary(path) or (UNTRACKED in disposable and not repo):
            return
        if not workspace.is_workplace(path):
            yield from self._files(path, UNTRACKED, None if in_git_dir else repo, wanted)
            if inside(workspace.root, path):
                yield from self.under(workspace.root, wanted)
        elif in_git_dir:
            yield from self._in_git_folder(path, wanted)
        elif repo is None:
            yield from self._loose(path, UNTRACKED, None, wanted)
        else:
            yield from self._in_repo(repo, path, wanted, disposable)

    def _in_repo(
        self, repo: Repo, path: str, wanted: Wanted, disposable: Collection[str]
    ) -> Iterator[tuple[str, str]]:
        if self._places.is_dependency_folder(path):
            yield from self.among(repo, repo.changes(":(literal)" + path, untracked=False), wanted)
            return
        nested: Iterable[str] = _git_folders_among_tracked(repo, path)
        if repo.is_large and repo.overviews:
            nested = list(nested)  # while git is still at the status
        entries = {
            p: code for p, code in self._entries(repo, path).items() if code not in disposable
        }
        yield from self.among(repo, entries, wanted, disposable)
        if path == repo.root and _is_all_that_holds_commits(repo) and wanted(path + "/.git"):
            yield path + "/.git", UNTRACKED
        # A build folder is not looked through, but someone may have cloned into it.
        for folder in (each for each, status in entries.items() if status == IGNORED):
            for tree in self._places.clones_near_top_of(folder):
                yield from self._work_tree(tree, wanted)
        for git_dir in nested:
            yield from self._in_git_folder(git_dir, wanted)

    def _entries(self, repo: Repo, path: str) -> dict[str, str]:
        index = repo.index(path)
        if status := repo.status_of(path):
            return {path: status}
        listed = dict.fromkeys(index.overlooked_edits(path), " M")
        if disk.is_real_folder(path):
            # One that git calls clean may still hold ignored files, and commits of its own.
            listed.update((root, " M") for root in index.submodules if inside(root, path))
            listed.update(repo.status_under(path))
        return listed

    def among(
        self,
        repo: Repo,
        entries: Mapping[str, str],
        wanted: Wanted = bool,
        disposable: Collection[str] = (),
    ) -> Iterator[tuple[str, str]]:
        for path, status in entries.items():
            is_loose = status in (UNTRACKED, IGNORED)
            if disk.is_file(path + "/.git") or (not is_loose and disk.exists(path + "/.git")):
                yield from self._work_tree(path, wanted, disposable)
            elif is_loose and disk.exists(path):
                yield from self._loose(path, status, repo, wanted)
            elif (status[1] != "D" or status[0] in "AM") and wanted(path):
                yield path, status

    def _loose(
        self, path: str, status: str, repo: Repo | None, wanted: Wanted
    ) -> Iterator[tuple[str, str]]:
        """Yield the files of a path that git does not track, and ask each repository in it."""
        if self._is_work_tree(path) and not self._places.is_in_dependencies(path):
            yield from self._work_tree(path, wanted)
            return
        trees: list[str] = []
        yield from self._files(path, status, repo, wanted, trees)
        for tree in trees:
            yield from self._work_tree(tree, wanted)

    def _is_work_tree(self, path: str) -> bool:
        return disk.exists(path + "/.git") and self._workspace.work_tree_at(path) == path

    def _work_tree(
        self, root: str, wanted: Wanted, disposable: Collection[str] = ()
    ) -> Iterator[tuple[str, str]]:
        """Yield what is unsaved in all of a clone, a worktree or a submodule."""
        repo = self._workspace.repo_at(root)
        if repo is None or repo.root != root or disk.is_link(root):
            return
        if not disk.exists(repo.git_dir):  # its repository is gone, so nothing in it is saved
            yield from self._files(root, UNTRACKED, None, wanted)
            return
        yield from self._in_repo(repo, root, wanted, disposable)
        if disk.is_real_folder(root + "/.git"):
            yield from self._in_git_folder(root + "/.git", wanted)

    def _in_git_folder(self, path: str, wanted: Wanted) -> Iterator[tuple[str, str]]:
        from . import git_folder

        git_dir = git_folder.holding(path)
        if git_dir is None:  # the `.git` file of a worktree or a submodule, which git can repair
            return
        is_projects = git_dir == self._workspace.git_dir
        if not is_projects and not self._has_own_history(git_dir):
            return

        def is_litter(place: str) -> bool:
            return git_folder.is_litter(place, git_dir)

        reached = filter(wanted, disk.files_under(path))
        yield from ((file, UNTRACKED) for file in reached if not is_litter(file))

    def _has_own_history(self, git_dir: str) -> bool:
        """Return whether it has unpushed commits, or any of its submodules may have."""
        from . import git_folder

        inner = (each.prefix[:-1] for each in disk.walk(git_dir + "/modules", _is_git_data))
        return any(
            Repo(each, self._workspace, given_git_dir=each).has_unpushed_commits()
            for each in (git_dir, *filter(git_folder.is_git_folder, inner))
        )

    def twin_of(self, path: str) -> str | None:
        """Return the identical file that this one is a backup, or a worktree's copy, of."""
        twins = [path.removesuffix(ending) for ending in BACKUP_ENDINGS if path.endswith(ending)]
        repo = self._workspace.repo_at(os.path.dirname(path))
        if repo and repo.git_dir != repo.common_dir:
            twins.append(os.path.dirname(repo.common_dir) + path[len(repo.root) :])
        return next((twin for twin in twins if disk.same_contents(path, twin)), None)

    def _files(
        self,
        path: str,
        status: str,
        repo: Repo | None,
        wanted: Wanted,
        trees: list[str] | None = None,
    ) -> Iterator[tuple[str, str]]:
        """Given `trees`, add the work trees on the way to that list, and leave their files out."""
        project = self._workspace.root
        top = project if inside(path, project) else "/"
        if repo:
            top = repo.root

        def is_ignored(place: str) -> bool:
            if repo is None:
                return ignores_without_git(project)(place)
            if repo.status_of(path) != IGNORED:
                return False
            if inside(place, path) or repo.status_of(place) == IGNORED:
                return True
            # A rule such as `build/*` ignores all that is in a folder, but not the folder.
            return repo.is_ignored(place + "/any")

        def is_disposable(place: str) -> bool:
            return self._places.is_rebuildable(place, top, is_ignored)

        def skip(folder: str) -> bool:
            if folder == project or is_disposable(folder) or self._places.is_temporary(folder):
                return True
            if trees is not None and self._is_work_tree(folder):
                trees.append(folder)
                return True
            return False

        if not is_disposable(path):
            reached = filter(wanted, disk.files_under(path, skip))
            if not inside(path, project):  # as a temp folder that holds the project is
                reached = filter(lambda file: not self._places.is_temporary(file), reached)
            yield from ((file, status) for file in reached if not is_disposable(file))
