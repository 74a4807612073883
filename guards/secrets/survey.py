"""Reads the folders that have changed, for the index of the files that hold a project's secrets."""

from __future__ import annotations

import sys
import time

from ..base import disk
from ..base.limits import SETTLING_NANOSECONDS
from ..base.text import words
from ..config.policy import RecipeData
from .candidates import in_file
from .paths import kind_of
from .sources import ANY_TEXT, changed_at
from .values import DATA

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .sources import Hints

LONGEST_HINT = 4
NEAREST_PATHS = 64
MOST_PATHS = 50_000
SKIPPED = {*RecipeData("destructive-commands")["dependency_folders"], *DATA["foreign_folders"]}
SETTINGS_SUFFIXES = tuple(DATA["settings_suffixes"])


def refresh(times: dict[str, int], found: Hints, stale: list[str], *, files_only: bool) -> None:
    """Read the stale paths again, and all that is new below them, into `times` and `found`."""
    settled = time.time_ns() - SETTLING_NANOSECONDS
    pending = list(dict.fromkeys(stale))
    for path in pending:  # which grows
        found.pop(path, None)
        if not disk.exists(path):
            del times[path]
            continue
        changed = changed_at(path)
        times[path] = changed if changed < settled else 0
        # A link is listed even with no secret, since only what is listed is followed when checked.
        if (own := hints(path)) or disk.is_link(path):
            found[path] = own
        if len(times) < MOST_PATHS:
            new = [each for each in paths_in(path, files_only) if each not in times]
            times.update(dict.fromkeys(new, 0))
            pending += new


def packed_index(
    times: dict[str, int], found: Hints, prefix: str
) -> tuple[dict[str, int], str, bytes]:
    """Return the near paths with their times, the far paths, and the far paths' times."""
    others = sorted((path for path in times if path not in found), key=lambda path: path.count("/"))
    near, far = [*found, *others[:NEAREST_PATHS]], others[NEAREST_PATHS:]
    return (
        {path: times[path] for path in near},
        "\0".join(["", *(path[len(prefix) :] for path in far), ""]) if far else "",
        b"".join(times[path].to_bytes(8, sys.byteorder, signed=True) for path in far),
    )


def hints(path: str) -> list[str]:
    """Return a few characters of each secret in a file, which any text that shows it must have."""
    secrets = (candidate for candidate in in_file(path) if candidate.is_secret)
    ends = (each.anchor[-min(LONGEST_HINT, len(each.value) // 2) :] for each in secrets)
    return sorted({end if end.isalnum() else ANY_TEXT for end in ends})


def paths_in(path: str, files_only: bool) -> list[str]:
    """Return a folder's files that may hold secrets, and its subfolders that are the project's."""
    if not disk.is_real_folder(path):
        return []
    folder = disk.read_folder(path)
    found = list(filter(_may_be_source, (folder.prefix + n for n in folder.files + folder.links)))
    # Build tools tag their output, and a virtual environment may have any name.
    if files_only or "CACHEDIR.TAG" in folder.files or "pyvenv.cfg" in folder.files:
        return found
    return found + [folder.prefix + name for name in folder.folders if name not in SKIPPED]


def _may_be_source(path: str) -> bool:
    name = path.rpartition("/")[2]
    if kind_of(path) in ("dotenv", "config", "key"):
        return ".tfstate" not in name  # too large to read for every result
    if name.endswith(SETTINGS_SUFFIXES):
        parts = words(name)
        if parts[0] in DATA["settings_stems"]:
            return {"example", "sample", "template", "dist"}.isdisjoint(parts)
    return name in DATA["settings_names"]
