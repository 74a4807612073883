"""Path arithmetic, with no look at the disk. On Windows too, a path is like `/c/Users/ann`."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3", ".duckdb", ".rdb")
IS_WINDOWS = sys.platform == "win32"

# `inner` takes a path from outside, `native` is for a library or program that opens one, and
# `for_people` respells those in a message.
if sys.platform == "win32":
    from .windows.edges import for_people, inner, native
else:

    def inner(path: str) -> str:
        return path

    native = for_people = inner


def inside(path: str, folder: str) -> bool:
    """Return whether the path is the folder or lies below it."""
    return path == folder or path.startswith(folder if folder == "/" else folder + "/")


def join(folder: str, path: str) -> str:
    joined = os.path.normpath(os.path.join(folder, path))
    return joined[1:] if joined.startswith("//") else joined


def usable(text: str) -> str:
    """Remove what no path can hold: NUL, and the lone surrogates that JSON lets through."""
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        text = text.encode("utf-8", "replace").decode()
    return text.replace("\0", "")


def basename(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def upward(path: str) -> Iterator[str]:
    """Yield an absolute path, then each folder above it."""
    while path not in ("", "/"):
        yield path
        path = path.rpartition("/")[0]
    yield "/"


def common_top(paths: Sequence[str]) -> str:
    """Return the longest absolute path that all of these are at or under."""
    return next(top for top in upward(paths[0]) if all(inside(path, top) for path in paths))
