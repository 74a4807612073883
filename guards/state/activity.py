"""Notes on what each session did, to tell its changes from another session's or a person's.

A change is this session's unless the notes show otherwise.
"""

from __future__ import annotations

import os
import time

from ..base import cpython, disk, files
from . import storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from .session import Session

NOTES = "activity-1.jsonl"
# A file's time comes from a coarser clock, which can be this far behind.
CLOCK_LAG_NANOSECONDS = 20 * 10**6


def note_writes(session: Session, paths: Sequence[str]) -> None:
    real = [disk.real(path) for path in paths]
    _append(session, [["wrote", path, _changed_at(path)] for path in real])


def note_idle(session: Session) -> None:
    _append(session, [["idle", "", time.time_ns()]])


def note_busy(session: Session) -> None:
    _append(session, [["busy", "", time.time_ns() - CLOCK_LAG_NANOSECONDS]])


class Authorship:
    def __init__(self, session: Session) -> None:
        own = storage.session_folder(session, create=False)
        self.written: set[str] = set()  # by this session, by name
        self._idle: list[tuple[int, int]] = []
        idle_since = None
        for kind, path, moment in _read(own):
            if kind == "wrote":
                self.written.add(path)
            elif kind == "busy" and idle_since is not None:
                self._idle.append((idle_since, moment))
            idle_since = moment if kind == "idle" else None
        began = _changed_at(own + "/baseline.json")
        self._by_others: dict[str, set[int]] = {}
        for entry in disk.entries(os.path.dirname(own)):
            if entry.path != own and _changed_at(f"{entry.path}/{NOTES}") >= began:
                for _, path, moment in _read(entry.path):
                    self._by_others.setdefault(path, set()).add(moment)

    def is_own(self, path: str) -> bool:
        if path in self.written or not (self._idle or path in self._by_others):
            return True
        moment = _changed_at(path)
        while_idle = any(start < moment < end for start, end in self._idle)
        return not while_idle and moment not in self._by_others.get(path, ())


def _changed_at(path: str) -> int:
    """Return the file's ctime, which no program can set back, or zero if it is gone."""
    status = disk.status(path)
    return status.st_ctime_ns if status else 0


def _append(session: Session, notes: list[list[Any]]) -> None:
    if session.request.dry_run or not session.workspace.work_tree_at(session.workspace.root):
        return
    lines = "".join(cpython.to_json(note) + "\n" for note in notes)
    try:
        path = f"{storage.session_folder(session)}/{NOTES}"
        with open(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "wb", 0) as file:
            file.write(lines.encode())
    except OSError:
        pass  # not worth a message on every call: the reminder is only less exact


def _read(folder: str) -> Iterator[tuple[str, str, int]]:
    for line in (files.read_text(f"{folder}/{NOTES}") or "").splitlines():
        try:
            kind, path, moment = cpython.from_json(line)
        except ValueError:
            continue  # cut short by a full disk
        yield kind, path, moment
