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
    def _folders(self) -> list[str]:
        rows = self._listed.split("\0")
        start = self._listed.find("\t")  # of the name, in each row
        names = {row[start : row.rfind("/") + 1] for row in rows} - {""}
        pending = list(names)
        for name in pending:  # which grows
            if (above := name[: name.rfind("/", 0, -1) + 1]) and above not in names:
                names.add(above)
                pending.append(above)
        return [f"{self._root}/{name}" for name in pending]

    def tracked_folders(self, top: str) -> set[str]:
        """Return the folders at or under `top` that hold tracked files, but not the root."""
        start = top.rstrip("/") + "/"
        return {folder[:-1] for folder in self._folders if folder.startswith(start)}

    @lazy
    def overlooked_tags(self) -> set[str]:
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
