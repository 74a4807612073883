"""What git's index says that `git status` does not: submodules, folders and overlooked files."""

from __future__ import annotations

from ..base import disk
from ..base.lazy import lazy
from ..base.paths import inside
from .repo import SUBMODULE_MODE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .repo import Repo

OVERLOOKED_TAGS = "hSs"
LIST_INDEX = ("ls-files", "-z", "-v", "--stage", "--")


class Index:
    """The entries that the pathspecs name, or all of them. Git starts to list them at once."""

    def __init__(self, repo: Repo, *pathspecs: str) -> None:
        self._repo, self._root, self._query = repo, repo.root, (*LIST_INDEX, *pathspecs)
        repo.start(*self._query)

    @lazy
    def _listed(self) -> str:
        return "\0" + self._repo.git(*self._query)

    @lazy
    def gitlinks(self) -> list[str]:
        """The paths that it has a commit of, whether `.gitmodules` has them or not."""
        rows = (row.partition("\0")[0] for row in self._listed.split(f" {SUBMODULE_MODE} ")[1:])
        return [self._root + "/" + row.partition("\t")[2] for row in rows if "\t" in row]

    @lazy
    def submodules(self) -> list[str]:
        """Those of them that are checked out."""
        roots = dict.fromkeys(map(disk.spelled, self.gitlinks))
        return [root for root in roots if self._repo.workspace.work_tree_at(root) == root]

    @lazy
    def _subfolders(self) -> dict[str, list[str]]:
        """The folders in each folder that holds tracked files."""
        start = self._listed.find("\t")  # of the name, in a row that follows a NUL
        names = {row[start:].rpartition("/")[0] for row in self._listed.split("\0")} - {""}
        found: dict[str, list[str]] = {self._root: []}
        found.update((f"{self._root}/{name}", []) for name in names)
        pending = list(found)[1:]
        for folder in pending:  # which grows
            if (above := folder.rpartition("/")[0]) not in found:
                pending.append(above)
            found.setdefault(above, []).append(folder)
        return found

    def tracked_folders(self, top: str) -> set[str]:
        """Return the folders at or under `top` that hold tracked files, but not the root."""
        found = [top] if top in self._subfolders else []
        for folder in found:  # which grows
            found += self._subfolders[folder]
        return set(found) - {self._root}

    @lazy
    def overlooked_tags(self) -> set[str]:
        if self._listed.count("\0H ") == self._listed.count("\0") - 1:
            return set()  # in half the time of three searches
        return {tag for tag in OVERLOOKED_TAGS if f"\0{tag} " in self._listed}

    def overlooked_edits(self, folder: str, tags: str = OVERLOOKED_TAGS) -> list[str]:
        """Return the changed files that `git status` skips, such as assume-unchanged ones."""
        if self.overlooked_tags.isdisjoint(tags):
            return []
        rows = (row.partition("\t") for row in self._listed.split("\0") if row[:1] in tags)
        blobs = {f"{self._root}/{name}": details.split()[2] for details, _, name in rows if name}
        paths = [path for path in blobs if inside(path, folder) and disk.is_file(path)]
        on_disk = self._repo.git("hash-object", "--", *paths).split() if paths else []
        return [path for path, blob in zip(paths, on_disk) if blob != blobs[path]]
