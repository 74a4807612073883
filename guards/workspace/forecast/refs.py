"""A repository's branches and tags, as the earlier git commands of a call leave them."""

from __future__ import annotations

from ...model.git_effects import (
    Commit,
    CreateRef,
    DeleteRef,
    FoundClean,
    GitEffect,
    Init,
    KeepCommits,
    Switch,
)
from ...model.words import OPAQUE
from .certainty import NEVER, SURELY, Knowledge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from ...model.commands import Command
    from ..timeline import Timeline


class Refs:
    def __init__(self, timeline: Timeline, command: Command, root: str) -> None:
        known = Knowledge(command.conditions, lambda _: False)
        earlier = timeline.effects[: command.steps_before]
        ours = (each for each in earlier if isinstance(each, GitEffect) and each.root == root)
        judged = ((effect, known.of(effect.command, may_fail=True)) for effect in ours)
        # Each earlier effect that may have happened, and whether it surely has.
        self._effects = {effect: has == SURELY for effect, has in judged if has != NEVER}

    @property
    def is_changed(self) -> bool:
        return bool(self._effects)

    @property
    def is_new_repository(self) -> bool:
        return any(isinstance(effect, Init) for effect in self._effects)

    @property
    def may_have_switched(self) -> bool:
        return any(isinstance(effect, Switch) for effect in self._effects)

    @property
    def created(self) -> list[CreateRef]:
        return [effect for effect in self._effects if isinstance(effect, CreateRef)]

    @property
    def deleted(self) -> list[str]:
        return [effect.ref for effect in self._effects if isinstance(effect, DeleteRef)]

    def checked_out(self, now: str, is_branch: Callable[[str], bool]) -> list[str]:
        """Return the branches that may be checked out. OPAQUE stands for one that is not known."""
        possible = [now]
        for effect, is_sure in self._effects.items():
            if isinstance(effect, Switch) and (not effect.if_exists or is_branch(effect.name)):
                possible = (
                    [effect.name] if is_sure or effect.name == OPAQUE else [*possible, effect.name]
                )
        return [name for name in dict.fromkeys(possible) if name]

    def is_kept_elsewhere(self, branch: str, going: Collection[str]) -> bool:
        """Return whether the branch is surely merged, pushed, or on a new ref that is not going."""
        return any(
            (isinstance(effect, KeepCommits) and effect.name == branch)
            or (
                isinstance(effect, CreateRef) and effect.start == branch and effect.ref not in going
            )
            for effect, is_sure in self._effects.items()
            if is_sure
        )

    def starts_of(self, branch: str) -> list[str]:
        """Return the names that a new branch was made or renamed from, directly or not."""
        names = [branch]
        for made in reversed(self.created):
            if made.start and made.ref.removeprefix("refs/heads/") in names:
                names.append(made.start)
        return names[1:]

    def commits_made_on(self, branch: str) -> int:
        count, is_on_it = 0, False
        for effect in self._effects:
            if isinstance(effect, Switch):
                is_on_it = effect.name == branch
            elif is_on_it and isinstance(effect, Commit) and not isinstance(effect, FoundClean):
                count += 1
        return count
