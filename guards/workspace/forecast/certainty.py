"""Whether an earlier command has done its work by the time a later one runs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ...model.commands import Branch, Command

NEVER, MAYBE, SURELY = range(3)


class Knowledge:
    """What follows from the conditions under which the later command runs."""

    def __init__(self, conditions: Branch, cannot_fail: Callable[[Command], bool]) -> None:
        self._cannot_fail = cannot_fail
        branches = list(_lineage(conditions))
        self._has_run = dict.fromkeys(branches, SURELY)
        self._forks = {branch.fork for branch in branches if branch.fork}
        self._succeeded = {command for branch in branches for command in branch.succeeded}
        self._failed = {command for branch in branches for command in branch.failed}

    def of(self, command: Command, *, may_fail: bool, is_only_change: bool = True) -> int:
        """Return how sure it is that the command has done its work.

        A command that fails is taken to have changed nothing, if it had just one thing to do.
        """
        has_run = self._of_branch(command.conditions)
        if has_run == NEVER:
            return NEVER
        if command in self._failed:
            return NEVER if is_only_change else MAYBE
        if command in self._succeeded:
            return SURELY
        return MAYBE if may_fail else has_run

    def _of_branch(self, start: Branch) -> int:
        unsettled, verdict = [], MAYBE
        for branch in _lineage(start):
            if branch in self._has_run:
                verdict = self._has_run[branch]
                break
            unsettled.append(branch)
        for branch in reversed(unsettled):
            if branch.fork in self._forks or branch.is_repeat:
                verdict = NEVER
            elif verdict == SURELY and not self._follows_its_parent(branch):
                verdict = MAYBE
            self._has_run[branch] = verdict
        return verdict

    def _follows_its_parent(self, branch: Branch) -> bool:
        needed = branch.succeeded
        return branch.always_runs or (bool(needed) and all(map(self._cannot_fail, needed)))


def _lineage(branch: Branch | None) -> Iterator[Branch]:
    while branch is not None:
        yield branch
        branch = branch.parent
