"""Puts an entry's files back, and logs that as an entry which can be undone in its turn."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import count

from ...base import disk, files
from ...base.limits import Unchecked
from ...base.paths import parent, upward
from ...base.text import one_line, quote
from ...state import history
from ...state.history import contents
from ...state.history.calls import BUNDLE, name_of_ref
from ...state.history.record import Record
from ...state.history.versions import (
    DATABASE_LOG,
    SOMEONE_ELSE,
    SQLITE,
    STAGED,
    Version,
    signature_of,
)
from ...workspace import Workspace
from .entries import RESTORE, Change, Entry

DATABASE_SIDE_FILES = (DATABASE_LOG, "-shm", "-journal")
ALL_BRANCHES = "'refs/heads/*:refs/heads/restored/*'"
MOST_LINES = 40  # past this, only the files that need a look are named


def restore(entry: Entry, here: Workspace, prog: str) -> set[str]:
    """Return the outcomes that came up, such as "restored", "unchanged" and "failed"."""
    with Record(here, entry.store) as record:
        restorer = _Restorer(entry, record, here)
        restorer.restore_all()
        try:
            record.save()
        except OSError as error:
            record.is_changed = False
            restorer.report("failed", f"to log this, so it cannot be undone: {error.strerror}")
    if restorer.unnamed:
        print(f"And {restorer.unnamed:,} more, which are all in place.")
    if not restorer.lines:
        print("This entry has nothing to restore.")
    if restorer.changes and "failed" not in restorer.outcomes:
        print(f"\nTo take this back: {prog} undo {history.short_id(restorer.id)}")
    return restorer.outcomes


class _Restorer:
    def __init__(self, entry: Entry, record: Record, here: Workspace) -> None:
        self._entry, self._record, self._here = entry, record, here
        self.id = history.new_id()
        self.changes: dict[str, list[list[str] | None]] = {}
        self.lines = self.unnamed = 0
        self.outcomes: set[str] = set()
        self._databases: dict[str, str] = {}  # where each one came back, for its log to follow
        self._made_folders: dict[str, int] = {}  # with the modes that they get once they are full

    def restore_all(self) -> None:
        changes = self._entry.to_restore
        # A removal goes first and from the inside out, since it may make room for the rest.
        for path in reversed([path for path, change in changes.items() if not change.before]):
            self._attempt(self._here.display(path), partial(self._remove, path, changes[path]))
        for key, change in changes.items():
            if copy := change.before:
                step = self._bring_back_folder if copy.is_folder else self._bring_back_file
                name = self._here.display(key.removesuffix(STAGED))
                self._attempt(name, partial(step, key, copy, change))
        for folder, mode in reversed(self._made_folders.items()):
            self._attempt(self._here.display(folder), partial(os.chmod, folder, mode))
        for ref in self._entry.refs:
            self._attempt(name_of_ref(ref), partial(self._bring_back_ref, ref))
        if self.changes:
            fields = {"time": time.time(), "command": f"undo {self._entry.id}"}
            self._record.event(self.id, kind=RESTORE, changes=self.changes, **fields)

    def report(self, outcome: str, subject: str, *, needs_a_look: bool = False) -> None:
        self.outcomes.add(outcome)
        if self.lines < MOST_LINES or needs_a_look or outcome == "failed":
            self.lines += 1
            print(one_line(f"{outcome:<10} {subject}", 1000))
        else:
            self.unnamed += 1

    def _attempt(self, name: str, step: Callable[[], None]) -> None:
        try:
            step()
        except (OSError, Unchecked) as error:
            self.report("failed", f"{name}: {getattr(error, 'strerror', None) or error}")

    def _remove(self, path: str, change: Change) -> None:
        if change.after.is_folder:
            with suppress(OSError):
                os.rmdir(path)
        elif self._holds(path, path, change.after):
            old = self._keep_present(path)
            os.unlink(path)
            self._note(path, old, Version(""))
            self.report("removed", self._here.display(path))
        elif disk.exists(path):
            self.report("left", f"{self._here.display(path)}, which is newer", needs_a_look=True)

    def _bring_back_file(self, key: str, copy: Version, change: Change) -> None:
        path = key.removesuffix(STAGED)
        if not copy.is_kept:
            raise OSError("no copy was kept")
        first = f"{self._folder_for(parent(path))}/{os.path.basename(path)}"
        if database := self._databases.get(path.removesuffix(DATABASE_LOG)):
            first = database + DATABASE_LOG
        if key != path and disk.exists(first):
            first += ".staged"
        for target in _with_spares(first):
            if self._holds(target, path, copy):
                if Version(signature_of(target)).mode == copy.mode:
                    self.report("unchanged", self._here.display(target))
                    return
            elif disk.exists(target) and not (target == path and self._is_as_left(path, change)):
                continue
            self._write(target, path, copy)
            if files.read(target, len(SQLITE)) == SQLITE:
                self._clear_database_logs(target, path)
            why = "its staged version" if key != path else "it has newer work, and was left alone"
            note = "" if target == path else f" (for {self._here.display(path)}: {why})"
            self.report("restored", self._here.display(target) + note, needs_a_look=bool(note))
            return

    def _clear_database_logs(self, target: str, path: str) -> None:
        """SQLite would replay a newer log over a database that has come back."""
        self._databases[path] = target
        for log in filter(disk.is_file, (target + ending for ending in DATABASE_SIDE_FILES)):
            old = self._keep_present(log)
            os.unlink(log)
            self._note(log, old, Version(""))

    def _bring_back_folder(self, path: str, copy: Version, change: Change) -> None:
        if disk.is_real_folder(path):
            return
        if self._is_as_left(path, change):
            self._remove(path, change)
        target = self._folder_for(path)
        if target in self._made_folders:
            self._made_folders[target] = stat.S_IMODE(copy.mode)
            self.report("restored", self._here.display(target) + "/")

    def _folder_for(self, folder: str) -> str:
        """Make a folder. If a file or a link stands in its way, make one beside that instead."""
        if folder == "/":
            return ""
        wanted = f"{self._folder_for(parent(folder))}/{os.path.basename(folder)}"
        free = (p for p in _with_spares(wanted) if disk.is_real_folder(p) or not disk.exists(p))
        if not disk.exists(target := next(free)):
            os.mkdir(target)
            made = Version(signature_of(target))
            self._made_folders[target] = stat.S_IMODE(made.mode)
            self._note(target, None, made)
        return target

    def _is_as_left(self, path: str, change: Change) -> bool:
        """Return whether the file holds what the call left, and nobody's work beyond that."""
        if change.after.is_folder or not self._holds(path, path, change.after):
            return False
        if change.is_certain or not Version(signature_of(path)).size:
            return True
        repo = self._here.repo_at(parent(path))
        return repo is not None and not repo.status_of(path)

    def _holds(self, target: str, path: str, version: Version) -> bool:
        """Return whether the file at `target` has the contents of this version of `path`."""
        present = Version(signature_of(target))
        if not present.signature or stat.S_IFMT(present.mode) != stat.S_IFMT(version.mode):
            return False
        if present.signature == version.signature:
            return True
        with suppress(OSError):
            kept = version.is_kept and contents.name_of(self._read(path, version))
            return kept == contents.name_of(contents.pieces_of_file(target))
        return False

    def _read(self, path: str, version: Version) -> Iterator[bytes]:
        return self._entry.read(path, version.content, self._here)

    def _write(self, target: str, path: str, copy: Version) -> None:
        old = self._keep_present(target) if disk.exists(target) else None
        if copy.is_link:
            destination = b"".join(self._read(path, copy))
            if old:
                os.unlink(target)
            os.symlink(destination, target)
        else:
            files.replace(target, self._read(path, copy), stat.S_IMODE(copy.mode), durable=True)
        # What a person has asked for is theirs, whoever wrote it.
        new = Version(signature_of(target), owner=SOMEONE_ELSE)
        new.content = self._record.copier.keep(target, new)
        self._note(target, old, new)

    def _keep_present(self, path: str) -> Version:
        present, copier = Version(signature_of(path)), self._record.copier
        present.content = copier.keep(path, present)
        if not present.is_kept:
            present.content = copier.contents.keep_in_place(path, will_be_unlinked=True)
        return present

    def _note(self, path: str, old: Version | None, new: Version) -> None:
        self.changes.setdefault(path, [old.stored() if old else None, None])[1] = new.stored()
        self._record.put(path, new)

    def _bring_back_ref(self, ref: Mapping[str, str]) -> None:
        repo, commit, branch = self._here.repo_at(ref["root"]), ref["commit"], ref["branch"]
        if ref.get("kind") or not repo or repo.root != ref["root"] or not repo.commit(commit):
            self._write_patch(ref)
        elif branch:
            tips = ((name, repo.commit("refs/heads/" + name)) for name in _with_spares(branch))
            name, tip = next((name, tip) for name, tip in tips if tip in (None, commit))
            if tip is None:
                repo.git("branch", "--", name, commit)
            self.report("unchanged" if tip else "restored", f"the branch {name}")
        elif commit in repo.stashes():
            self.report("unchanged", "the stash")
        else:
            repo.git("stash", "store", "-m", "restored by guardpack", commit)
            self.report("restored", "stash@{0}")

    def _write_patch(self, ref: Mapping[str, str]) -> None:
        if not ref["patch"]:
            raise OSError("git no longer has it, and there is no copy")
        folder = next(filter(disk.is_folder, upward(ref["root"])))
        kind = ref.get("kind", "patch")
        spares = _with_spares(f"{folder}/{ref['commit'][:12]}.{kind}")
        path = next(each for each in spares if not disk.exists(each))
        files.replace(path, self._entry.read(path, ref["patch"], self._here))
        how = f"git {'am' if ref['branch'] else 'apply'} {quote(path)}"
        if kind == BUNDLE:
            how = f"in a new clone, or after `git init`, run git fetch {quote(path)} {ALL_BRANCHES}"
        self.report("restored", f"{name_of_ref(ref)} as a {kind}: {how}", needs_a_look=True)


def _with_spares(name: str) -> Iterator[str]:
    yield from (name, name + ".restored")
    yield from (f"{name}.restored{number}" for number in count(2))
