"""Where files are after the moves and copies earlier in the same call."""

from __future__ import annotations

import os

from ..base import disk
from ..base.paths import inside, upward
from ..model.effects import Move

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from ..model.commands import Command
    from ..model.effects import Copy
    from ..workspace.targets import Target
    from ..workspace.unsaved import Unsaved
    from .scene import Scene


class _Relocation:
    def __init__(self, effect: Copy, source: Target) -> None:
        self.command, self.source = effect.command, source
        self.place = disk.real(effect.destination, follow=False)


class Relocations:
    def __init__(self, scene: Scene, unsaved: Unsaved) -> None:
        self._scene, self._unsaved = scene, unsaved
        self._by_source: dict[str, list[_Relocation]] = {}
        # Moves, and copies whose original has gone since, under each folder that holds them.
        self._only_copies: dict[str, list[_Relocation]] = {}

    def add(self, effect: Copy, source: Target) -> None:
        if not source.is_here or source.is_guess or not effect.destination.startswith("/"):
            return
        new = _Relocation(effect, source)
        if isinstance(effect, Move):
            for earlier in list(self._only_copies.get(source.path, ())):
                if inside(earlier.place, source.path):
                    earlier.place = new.place + earlier.place[len(source.path) :]
                    self._mark_only_copy(earlier)
        if os.path.lexists(source.path):
            self._by_source.setdefault(source.path, []).append(new)
            if isinstance(effect, Move):
                self._mark_only_copy(new)

    def _mark_only_copy(self, relocation: _Relocation) -> None:
        for folder in upward(relocation.place):
            self._only_copies.setdefault(folder, []).append(relocation)

    def left(
        self, files: Iterable[tuple[str, str]], command: Command, target: Target | None = None
    ) -> Iterator[tuple[str, str]]:
        """Less those that are sure to be somewhere out of the command's reach by then."""
        return (row for row in files if not self._is_safe(row[0], command, target))

    def _is_safe(self, path: str, command: Command, target: Target | None) -> bool:
        for each in (each for above in upward(path) for each in self._by_source.get(above, ())):
            if not each.source.reaches(path) or (target and target.reaches(each.place)):
                continue
            folder = os.path.dirname(each.place)
            may_fail = not os.path.isdir(folder) and folder not in self._scene.walker.folders
            if each.command.is_done_by(command, may_fail):
                if each not in self._only_copies.get(each.place, ()):
                    self._mark_only_copy(each)
                return True
        return False

    def brought_to(
        self, top: str, takes: Callable[[str, Command], bool]
    ) -> Iterator[tuple[str, str]]:
        """The unsaved files whose only copy will be at or under `top`, by their present paths."""
        above = [
            each for up in upward(top) for each in self._only_copies.get(up, ()) if each.place == up
        ]
        for each in dict.fromkeys([*self._only_copies.get(top, ()), *above]):
            for path, status in self._unsaved.under(each.source.path, each.source.reaches):
                if takes(each.place + path[len(each.source.path) :], each.command):
                    yield path, status
