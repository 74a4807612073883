"""Looks at the disk that end, whatever is on it."""

from __future__ import annotations

import os

from . import files
from .limits import FILES_JUDGED, LimitExceeded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

MOST_BYTES_COMPARED = 4 << 20


def entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            return list(listing)
    except (OSError, ValueError):
        return []


class Folder:
    def __init__(self, path: str) -> None:
        self.prefix = path.rstrip("/") + "/"
        self.files: list[str] = []
        self.folders: list[str] = []
        self.links: list[str] = []  # and FIFOs, sockets and devices
        for entry in entries(path):
            if entry.is_file(follow_symlinks=False):
                self.files.append(entry.name)
            elif entry.is_dir(follow_symlinks=False):
                self.folders.append(entry.name)
            else:
                self.links.append(entry.name)


def walk(
    root: str, skip: Callable[[str], bool] | None = None, most: int = FILES_JUDGED
) -> Iterator[Folder]:
    """The folder and those below it, nearest first. Follows no symlink."""
    pending, seen = [root], 0
    for path in pending:
        folder = Folder(path)
        seen += len(folder.files) + len(folder.folders) + len(folder.links)
        if seen > most:
            raise LimitExceeded(most, f"files looked through under {root}")
        below = (folder.prefix + name for name in folder.folders)
        pending += [path for path in below if not (skip and skip(path))]
        yield folder


def files_under(path: str, skip: Callable[[str], bool] | None = None) -> Iterator[str]:
    """The path itself if it is no folder, else all the files and links below it."""
    if not is_folder(path):
        if os.path.lexists(path):
            yield path
        return
    for folder in walk(path, skip):
        yield from (folder.prefix + name for name in folder.files + folder.links)


def is_folder(path: str) -> bool:
    """A folder itself, not a link to one."""
    return os.path.isdir(path) and not os.path.islink(path)


def real(path: str, *, follow: bool = True) -> str:
    """The path with symlinks resolved. Without `follow`, a link at its end stays that link."""
    if follow or path == "/":
        return os.path.realpath(path)
    folder, _, name = path.rpartition("/")
    return os.path.join(os.path.realpath(folder or "/"), name)


def same_contents(one: str, other: str) -> bool:
    """False also for files too large to compare in passing."""
    try:
        size = os.path.getsize(one)
        if size != os.path.getsize(other) or size > MOST_BYTES_COMPARED:
            return False
    except (OSError, ValueError):
        return False
    contents = files.read(one)
    return contents is not None and contents == files.read(other)
