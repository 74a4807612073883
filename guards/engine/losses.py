"""Goes through a call's effects in order, and finds what each would lose for good."""

from __future__ import annotations

from ..base.limits import Unchecked
from ..base.paths import upward
from ..model.effects import Copy, Delete, Discard, Move, Overwrite, Save, SetPermissions, Unstash
from ..workspace.targets import resolve
from ..workspace.unsaved import Unsaved
from . import by_place
from .relocations import Relocations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ..model.effects import Effect
    from ..workspace.targets import Target
    from .scene import Scene

MOST_FILES_LISTED = 5000


class Loss:
    def __init__(
        self, effect: Effect, rule: str, target: str, files: dict[str, str] | None = None
    ) -> None:
        self.effect = effect
        self.rule = rule
        self.target = target  # a path, or the cause where it could not be checked
        self.files = files or {}  # each with its git status; at most MOST_FILES_LISTED


class Ledger:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._workspace = scene, scene.workspace
        self._unsaved = Unsaved(scene.workspace)
        self._relocations = Relocations(scene, self._unsaved)
        self._has_given_up = False  # on looking into folders, once one look has failed
        self._saves: list[Save] = []
        self._targets: list[Target] = []

    def losses(self) -> list[Loss]:
        effects = self._scene.effects
        targets = {
            effect: resolve(effect, follow=isinstance(effect, Overwrite))
            for effect in effects
            if isinstance(effect, (Delete, Overwrite))
        }
        self._targets = [target for each in targets.values() for target in each if target.is_here]
        self._unsaved.expect(target.path for target in self._targets)
        found: list[Loss] = []
        for effect in effects:
            try:
                if isinstance(effect, (Delete, Overwrite)):
                    found += self._destroy(effect, targets[effect])
                else:
                    found += self._enter(effect)
            except Unchecked as error:
                found.append(Loss(effect, error.rule, str(error)))
                self._has_given_up = True
        return found

    def _enter(self, effect: Effect) -> Iterator[Loss]:
        if isinstance(effect, Save):
            self._saves.append(effect)
        elif isinstance(effect, Unstash):
            self._saves = [save for save in self._saves if save.may_fail]
        elif isinstance(effect, Discard):
            if files := self._discarded(effect):
                yield Loss(effect, effect.rule, effect.repo.root, files)
        elif isinstance(effect, Copy):
            for source in resolve(effect, follow=False):
                self._relocations.add(effect, source)
                if not isinstance(effect, Move):
                    continue
                if rule := by_place.move(effect, source, self._workspace):
                    yield Loss(effect, rule, source.path)
        elif isinstance(effect, SetPermissions) and effect.recursive:
            for target in resolve(effect, follow=True):
                if by_place.is_too_wide_for_permissions(target, self._workspace):
                    yield Loss(effect, "recursive-permissions", target.path)

    def _discarded(self, effect: Discard) -> dict[str, str]:
        unsaved = self._unsaved.among(effect.repo, effect.entries)
        files = self._not_saved(effect, self._relocations.left(unsaved, effect.command))
        if effect.takes_moved:
            moved = self._relocations.brought_to(effect.repo.root, effect.takes_moved)
            files.update(self._not_saved(effect, moved))
        return files

    def _destroy(self, effect: Delete | Overwrite, targets: list[Target]) -> list[Loss]:
        found = []
        for target in targets:
            if decided := by_place.destroy(effect, target, self._workspace):
                found.append(Loss(effect, *decided))
            elif not self._has_given_up and (loss := self._contents(effect, target)):
                found.append(loss)
                if loss.rule == "delete-outside-project":
                    break
        if not found and isinstance(effect, Delete) and effect.word.starts_unset:
            return [Loss(effect, "unresolved-target", "$" + effect.word.unset)]
        return found

    def _contents(self, effect: Delete | Overwrite, target: Target) -> Loss | None:
        deletes = isinstance(effect, Delete)
        # A name with a date or a process id in it is a new one.
        if not target.is_here or effect.spares_unsaved or (target.is_guess and not deletes):
            return None
        reached = self._unsaved.under(target.path, target.reaches) if target.may_reach_files else ()
        files = self._not_saved(effect, self._relocations.left(reached, effect.command, target))
        moved = self._relocations.brought_to(target.path, lambda path, _: target.reaches(path))
        files.update(self._not_saved(effect, moved))
        if not files:
            return None
        if target.is_guess:
            return Loss(effect, "unresolved-target", effect.path)
        if all(map(self._workspace.in_project, files)):
            return Loss(effect, "unsaved-work", target.path, files)
        rule = "delete-outside-project" if deletes else "overwrite-outside-project"
        return Loss(effect, rule, target.path, files)

    def _not_saved(self, effect: Effect, files: Iterable[tuple[str, str]]) -> dict[str, str]:
        """Less those that an earlier commit or stash is sure to have saved."""
        drops_stash = isinstance(effect, Discard) and effect.rule == "git-stash"
        left = {}
        for path, status in files:
            if self._has_a_twin(path, effect):
                continue
            saves = (s for s in self._saves if s.command.is_done_by(effect.command, s.may_fail))
            if drops_stash or not any(save.keeps(path, status) for save in saves):
                left[path] = status
            if len(left) == MOST_FILES_LISTED:
                break
        return left

    def _has_a_twin(self, path: str, effect: Effect) -> bool:
        twin = self._unsaved.twin_of(path)
        if twin is None or any(target.reaches(twin) for target in self._targets):
            return False
        return not isinstance(effect, Discard) or effect.entries.keys().isdisjoint(upward(twin))
