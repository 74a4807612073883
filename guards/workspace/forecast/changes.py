"""The changes that a call's effects make, indexed by the paths that they reach."""

from __future__ import annotations

from ...base.paths import upward
from ...model.commands import Branch
from ...model.effects import WORK, FileEffect
from ..present import FOLDER, Content
from .certainty import Knowledge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...model.commands import Command
    from ...model.effects import Effect
    from ..present import Place
    from ..timeline import Timeline
    from .view import Forecast

    # What a path may hold after a change, given its part below the changed path. None is nothing.
    Gives = Callable[[str], Sequence[Content | None]]

# Among the things that a change gives: whatever was there before.
UNCHANGED = Content("unchanged", ("", ""))


class Change:
    def __init__(self, step: Step, place: Place, gives: Gives, source: Place | None) -> None:
        self.step, self.place, self.gives = step, place, gives
        self.source = source  # where it brings files from
        self.order = (step.position, step.change_count)


class Step:
    """One effect while it is being turned into changes, and afterwards."""

    def __init__(self, log: Changes, effect: Effect, position: int) -> None:
        self.log, self.effect, self.position = log, effect, position
        self.before = log.forecast(position, effect.command.conditions)
        self.may_fail = self.effect.command.has_unknown_variable
        self.may_be_idle = False  # it may find nothing to do, as a stash may
        self.change_count = 0

    def change(
        self, place: Place, gives: Gives, *, source: Place | None = None, is_sure: bool = True
    ) -> None:
        def maybe(below: str) -> Sequence[Content | None]:
            return [*gives(below), UNCHANGED]

        self.change_count += 1
        self.log.add(Change(self, place, gives if is_sure else maybe, source))

    def put(self, path: str, contents: Sequence[Content | None], *, is_sure: bool = True) -> None:
        """Replace whatever is at a path of the work tree, and so all that is under it."""
        self.change((WORK, path), lambda below: [None] if below else contents, is_sure=is_sure)
        made = (each for each in contents if each and each.kind != FOLDER)
        self.log.written += ((self.position, content) for content in made)

    def make_folder(self, path: str, *, is_sure: bool = True) -> None:
        """Make a folder in the work tree unless something is there."""
        there = self.before.lookup((WORK, path))
        if None in there:
            after = [each or self.new_content(FOLDER, path) for each in there]
            self.set_entry(path, after, is_sure=is_sure)

    def set_entry(
        self, path: str, contents: Sequence[Content | None], *, is_sure: bool = True
    ) -> None:
        """Change what is at a path of the work tree, and nothing under it."""
        self.change((WORK, path), lambda below: [UNCHANGED] if below else contents, is_sure=is_sure)

    def mirror(self, source: Place | None, place: Place, *, is_sure: bool = True) -> None:
        """Make a place hold just what the source does. With no source, it holds nothing."""

        def gives(below: str) -> Sequence[Content | None]:
            return self.before.lookup((source[0], source[1] + below)) if source else [None]

        self.change(place, gives, source=source, is_sure=is_sure)

    def so_far(self) -> Forecast:
        """Return the files with this step's changes so far, on the condition that it succeeds."""
        from .view import Forecast

        command = self.effect.command
        return Forecast(self.log, self.position + 1, Branch(command.conditions, [command]))

    def new_content(self, kind: str, path: str, target: str = "") -> Content:
        return Content(kind, self.new_origin(path), target=target)

    def new_origin(self, path: str) -> Place:
        return f"step {self.position}", path


class Changes:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.steps: dict[int, Step] = {}
        self.first_changes: dict[str, int] = {}  # each path, and the first step to change it
        self.written: list[tuple[int, Content]] = []  # each with the position of its step
        self.stashes: dict[str, dict[str, str]] = {}  # those that the call makes, with their files
        self.ignore_file_changes: list[int] = []  # the positions of their steps
        self.hard_linked: list[Place] = []
        self.originals: dict[Place, Content | None] = {}
        self._at: dict[Place, list[Change]] = {}
        self._below: dict[Place, list[Change]] = {}
        self._from: dict[Place, list[Change]] = {}
        self._by_command: dict[Command, list[Step]] = {}
        self._lineages: dict[str, list[str]] = {}
        self._done = {"files": 0, "index": 0}
        self._forecasts: dict[tuple[int, Branch], Forecast] = {}
        self._knowledge: dict[Branch, Knowledge] = {}

    def forecast(self, position: int, conditions: Branch) -> Forecast:
        if (position, conditions) not in self._forecasts:
            from .view import Forecast

            self._forecasts[position, conditions] = Forecast(self, position, conditions)
        return self._forecasts[position, conditions]

    def knowledge(self, conditions: Branch) -> Knowledge:
        if conditions not in self._knowledge:
            self._knowledge[conditions] = Knowledge(conditions, self._cannot_fail)
        return self._knowledge[conditions]

    def _cannot_fail(self, command: Command) -> bool:
        steps = self._by_command.get(command, [])
        is_predictable = command in self.timeline.predictable and bool(steps)
        return is_predictable and not any(step.may_fail for step in steps)

    def is_only_change(self, step: Step) -> bool:
        return len(self._by_command[step.effect.command]) == 1

    def work_out(self, position: int, area: str) -> None:
        """Turn the effects before a position into changes, as far as this area needs them.

        Staging and committing need a `git status`, so they wait for a question about git.
        """
        for kind in ("files",) if area == WORK else ("files", "index"):
            while self._done[kind] < position:
                at = self._done[kind]
                self._done[kind] += 1
                effect = self.timeline.effects[at]
                if effect.changes == kind and not effect.command.host:
                    self._take_step(Step(self, effect, at))

    def _take_step(self, step: Step) -> None:
        self.steps[step.position] = step
        self._by_command.setdefault(step.effect.command, []).append(step)
        if isinstance(step.effect, FileEffect):
            from .file_steps import take
        else:
            from .git_steps import take
        try:
            take(step)
        except BaseException:
            self._done[step.effect.changes] = step.position  # so that each later question fails too
            raise

    def add(self, change: Change) -> None:
        area, path = change.place
        first = self.first_changes.get(path, change.step.position)
        self.first_changes[path] = min(first, change.step.position)
        self._at.setdefault(change.place, []).append(change)
        for folder in list(upward(path))[1:]:
            self._below.setdefault((area, folder), []).append(change)
        if area == WORK and path.endswith("/.gitignore"):
            self.ignore_file_changes.append(change.step.position)
        if change.source:
            self._from.setdefault(change.source, []).append(change)

    def reaching(self, place: Place, position: int) -> list[Change]:
        """Return the earlier changes to this path or a folder above it, the latest first."""
        found = self._at_or_above(self._at, place, position)
        return found and sorted(found, key=lambda change: change.order, reverse=True)

    def below(self, place: Place, position: int) -> list[Change]:
        self.work_out(position, place[0])
        return [each for each in self._below.get(place, ()) if each.step.position < position]

    def taking_from(self, place: Place, position: int) -> list[Change]:
        """Return the earlier changes that bring this path, or a folder above it, elsewhere."""
        self.work_out(position, "")
        return self._at_or_above(self._from, place, position)

    def _at_or_above(
        self, index: dict[Place, list[Change]], place: Place, position: int
    ) -> list[Change]:
        area, path = place
        self.work_out(position, area)
        if not index:
            return []
        if path not in self._lineages:
            self._lineages[path] = list(upward(path))
        lists = [index[area, above] for above in self._lineages[path] if (area, above) in index]
        return [change for each in lists for change in each if change.step.position < position]
