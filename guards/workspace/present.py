"""The questions that a step may ask about the files, answered from the disk as it is now.

`Forecast` answers the same questions after earlier steps of the call have changed something.
"""

from __future__ import annotations

import stat

from ..base import disk, files
from ..model.effects import WORK, Edit
from ..model.words import Arg, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ..model.effects import Write
    from ..model.selection import Selection
    from . import Workspace
    from .repo import Repo

    # An area and an absolute path. The areas are the work tree, the index, HEAD and each stash.
    Place = tuple[str, str]

FILE, FOLDER, SYMLINK = "file", "folder", "symlink"
SNIFFED_BYTES = 8000


class Content:
    """One file's contents, which keep their `origin` wherever they are copied or moved."""

    def __init__(
        self,
        kind: str,
        origin: Place,
        *,
        target: str = "",
        written_by: Write | None = None,
        previous: Content | None = None,
    ) -> None:
        self.kind = kind
        self.origin = origin  # where it is before the call, or where the call makes it
        self.target = target  # of a symlink
        self.written_by = written_by
        self.previous = previous  # what it was before `written_by` edited it

    @property
    def disk_path(self) -> str | None:
        """The file that holds it now, before any edits. None if the call or git brings it."""
        area, path = self.origin
        return path if area == WORK else None

    @property
    def writes(self) -> list[Write]:
        """The effects that have written to it, oldest first."""
        found = []
        content: Content | None = self
        while content and content.written_by:
            found.append(content.written_by)
            content = content.previous
        return found[::-1]

    def text(self, most: int) -> Arg | None:
        """Return its text, with OPAQUE for what a program prints. None if nothing is known."""
        stored = files.read_text(self.disk_path, most) if self.disk_path else None
        text = None if stored is None else Arg(stored)
        for write in self.writes:
            if write.text is not None:
                appends = text is not None and isinstance(write, Edit) and write.appends
                text = joined([text or Arg(), write.text], "") if appends else write.text
            elif text is not None and (edited := write.result(text)) is not None:
                text = text.like(edited)
        return text


class Present:
    """Paths are absolute. Where a step may or may not have run, both outcomes count."""

    is_changed = False

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def exists(self, path: str) -> bool:
        return disk.exists(path)

    def is_file(self, path: str) -> bool:
        return disk.is_file(path)

    def is_folder(self, path: str) -> bool:
        return disk.is_folder(path)

    def is_link(self, path: str) -> bool:
        return disk.is_link(path)

    def is_real_folder(self, path: str) -> bool:
        return self.is_folder(path) and not self.is_link(path)

    def kinds(self, path: str, *, follow: bool = True) -> set[str]:
        """Return each kind of thing that may be at the path. An empty string is for nothing."""
        return {content.kind for content in self.contents(path, follow=follow)} or {""}

    def real_paths(self, path: str, *, follow: bool = True) -> list[str]:
        """Resolve symlinks. Without `follow`, a link at the end of the path stays that link."""
        return [disk.real(path, follow=follow)]

    def real(self, path: str, *, follow: bool = True) -> str:
        return self.real_paths(path, follow=follow)[0]

    def entries(self, folder: str) -> list[str]:
        return disk.names(folder)

    def walk(self, root: str, skip: Callable[[str], bool] | None = None) -> Iterator[disk.Folder]:
        return disk.walk(root, skip)

    def selected(
        self, selection: Selection, skip: Callable[[str], bool] | None = None
    ) -> Iterator[str]:
        for root in selection.roots:
            if root in selection:
                yield root
            for folder in self.walk(root, skip):
                names = folder.folders + folder.files + folder.links
                yield from filter(selection.__contains__, (folder.prefix + name for name in names))

    def contents(self, path: str, *, follow: bool = True) -> list[Content]:
        """Return all that the path may hold, the latest first."""
        content = on_disk(disk.real(path, follow=follow)) if disk.exists(path) else None
        return [content] if content else []

    def origin(self, path: str, *, follow: bool = True) -> str | None:
        """Return where the path's contents are now, or None if the call writes them."""
        contents = self.contents(path, follow=follow)
        return contents[0].disk_path if contents and not contents[0].written_by else None

    def text(self, path: str, most: int = -1) -> Arg | None:
        contents = self.contents(path)
        return contents[0].text(most) if contents else None

    def prose(self, path: str) -> str:
        """Return all of a file's text, or nothing if git would take it for a binary one."""
        return "" if "\0" in (self.text(path, SNIFFED_BYTES) or "") else self.text(path) or ""

    def is_untouched(self, place: Place) -> bool:
        return True

    def origins_under(self, place: Place) -> list[Place]:
        """Return the files and folders whose contents may be at or under this place by then."""
        return [place]

    def places(self, origin: Place) -> dict[Place, bool]:
        """Return each place that may hold these contents by then, and whether it surely does."""
        return {origin: True}

    def is_hard_linked(self, origin: Place) -> bool:
        """Return whether the call has hard-linked these contents, so that a write spoils both."""
        return False

    def written_under(self, path: str) -> list[str]:
        """Return the files and links under a real path that the call has made or edited."""
        return []

    def statuses(self, repo: Repo, path: str) -> list[str]:
        """Return each status that git may give a real path by then. That of a clean file is ""."""
        return [repo.status_of(path)]

    def is_ignored(self, path: str) -> bool:
        return self.workspace.is_ignored(path)

    def changes(
        self,
        repo: Repo,
        *,
        untracked: bool = True,
        ignored: bool = False,
    ) -> dict[str, list[str]]:
        """Return `git status`, with the statuses that each path may have."""
        listed = repo.changes(untracked=untracked, ignored=ignored)
        return {path: [status] for path, status in listed.items()}

    def stashes(self, repo: Repo) -> list[tuple[str, ...]]:
        """Return each list of stashes that there may be by then, as areas, newest first."""
        return [tuple(repo.stashes())]

    def stashed(self, repo: Repo, stash: str) -> dict[str, str]:
        """Return the files in a stash, each with the status that it had."""
        return repo.stashed(stash)


def on_disk(path: str) -> Content | None:
    status = disk.status(path)
    if status is None:
        return None
    if stat.S_ISLNK(status.st_mode):
        return Content(SYMLINK, (WORK, path), target=disk.link_target(path) or "")
    return Content(FOLDER if stat.S_ISDIR(status.st_mode) else FILE, (WORK, path))
