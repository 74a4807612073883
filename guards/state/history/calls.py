"""The recent tool calls that may have changed files, each in a file of JSON lines that add up."""

from __future__ import annotations

import os

from ...base import cpython, disk, files
from ...base.paths import inside, upward
from .versions import SOMEONE_ELSE, Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

# A file's times come from a coarser clock, which can be this far behind.
CLOCK_LAG_NANOSECONDS = disk.TICK_NANOSECONDS
LOG = "/log.jsonl"  # in a store
# In a session's folder: when its calls ran. A line with no span marks a resume.
SPANS = "calls.jsonl"
# Where a client gives calls no id, each repeat of a command adds to the same file.
MOST_LINES = 8
# The kind of a lost ref that stands for all of a repository's unpushed commits.
BUNDLE = "bundle"
STASH = "a stash"
NOT_STORED = ("path", "id", "_lines")


class Run:
    """One tool call, from the hook before it until all its changes are on record."""

    session = ""
    is_subagent = False
    command = ""
    start = end = 0  # in nanoseconds; `end` is zero while it may still be running
    scopes: tuple[str, ...] = ()  # the files and folders that it may change
    # Whatever comes about in these is not the agent's: they were not looked through in full, or
    # the call moves someone's work there.
    foreign: tuple[str, ...] = ()
    moves: tuple[tuple[str, str], ...] = ()  # each source and its destination
    refs: tuple[dict[str, str], ...] = ()  # the stashes and branches that it would drop
    # By root: its `stashes`, the path and signature of their `stash_log`, and its `branches`' tips.
    repositories: Mapping[str, Mapping[str, Any]] = {}
    is_by_editor = False  # it only writes files with an editing tool, `sed -i` or `>>`
    only_edits = False  # and replaces none of them whole
    keeps = False  # whether every new version gets a copy
    speaks = False  # whether a loss is announced
    permitted: tuple[str, ...] = ()  # the files whose loss the user knows of already

    def __init__(self, path: str) -> None:
        self.path, self.id = path, os.path.basename(path)
        # For each path, the stored versions before the call and after it.
        self.changes: dict[str, list[Any]] = {}
        self._lines = 0
        for fields in read_lines(path):
            self._take(fields)

    def note(self, **fields: Any) -> None:
        self._take(fields)
        if self._lines <= MOST_LINES:
            append_line(self.path, fields)
        else:
            self.rewrite()

    def rewrite(self) -> None:
        """Replace its file with one line that has every field."""
        whole = {key: value for key, value in vars(self).items() if key not in NOT_STORED}
        files.replace(self.path, cpython.to_json(whole).encode())
        self._lines = 1

    def _take(self, fields: Mapping[str, Any]) -> None:
        self._lines += 1
        vars(self).update({key: value for key, value in fields.items() if key != "changes"})
        for path, (before, after) in fields.get("changes", {}).items():
            self.changes.setdefault(path, [before, after])[1] = after

    @property
    def heading(self) -> dict[str, Any]:
        """The fields that describe it in the log."""
        when = self.start / 1e9
        return {
            "id": self.id,
            "kind": "call",
            "time": when,
            "session": self.session,
            "command": self.command,
        }

    def reaches(self, path: str) -> bool:
        return any(inside(path, scope) for scope in self.scopes)

    def is_plain_edit(self, path: str) -> bool:
        """Return whether an editor has changed the agent's own file, or not shortened another."""
        before, after = self.changes[path]
        if not before or not self.is_by_editor:
            return not before
        old, new = Version(*before), Version(*after)
        return old.owner != SOMEONE_ELSE or (self.only_edits and new.size >= old.size > 0)

    def may_own(self, path: str) -> bool:
        return set(self.foreign).isdisjoint(upward(path))

    def was_running(self, moment: int) -> bool:
        return self.start - CLOCK_LAG_NANOSECONDS <= moment and (not self.end or moment <= self.end)


def name_of_ref(ref: Mapping[str, str]) -> str:
    if ref.get("kind") == BUNDLE:
        return f"the unpushed commits in {os.path.basename(ref['root'])}/.git"
    return f"the branch {ref['branch']}" if ref["branch"] else STASH


def load_all(store: str) -> dict[str, Run]:
    # A killed hook leaves a dotted temporary file, and a file manager may leave one of its own.
    names = (name for name in disk.names(store + "/calls") if name[0] != ".")
    return {name: Run(f"{store}/calls/{name}") for name in names}


def append_line(path: str, fields: Mapping[str, Any]) -> None:
    # The line end goes first, so that a line which a full disk cut short spoils no later one.
    with open(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "wb") as file:
        file.write(b"\n" + cpython.to_json(fields).encode())


def read_log(store: str) -> list[dict[str, Any]]:
    """Raise OSError if it cannot be read: an empty log would mean that no copy is needed."""
    return list(_parsed(files.read_if_there(store + LOG)))


def read_lines(path: str) -> Iterator[dict[str, Any]]:
    return _parsed(files.read(path))


def _parsed(lines: bytes | None) -> Iterator[dict[str, Any]]:
    for line in filter(None, (lines or b"").split(b"\n")):
        try:
            yield cpython.from_json(line.decode())
        except ValueError:
            continue
