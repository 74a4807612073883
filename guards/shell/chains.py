"""Commands joined by `;`, `&&` and `||`: the states and the conditions in which each runs."""

from __future__ import annotations

from ..model.commands import Branch
from .state import merge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.commands import Command
    from .state import Outcome, State


class Chain:
    def __init__(self, states: list[State], branch: Branch) -> None:
        self.succeeded = states
        self.failed: list[State] = []
        self.assured: list[Command] = []  # have succeeded if the statement so far has
        self._statement = branch  # the conditions of the next statement
        self._branch = branch  # and those of the next `&&`
        self._latest: Sequence[Command] = ()  # the last link's part of `assured`
        self._has_fallback = False
        self._dead: list[State] = []  # after a bare `exit`; what follows is judged all the same

    def enter(self, operator: str) -> tuple[list[State], Branch]:
        """Return the states in which the link after this operator runs, and its conditions."""
        if operator == "&&":
            entering, self.succeeded = merge(self.succeeded), []
            self._branch = Branch(self._branch, self._latest)
            self._branch.always_runs = self._cannot_have_failed()
            return entering, self._branch
        if operator == "||":
            entering, self.failed = merge(self.failed), []
            is_one_command = self._branch is self._statement and len(self.assured) == 1
            failed = self.assured[:] if is_one_command else ()
            self._branch, self._has_fallback = self._statement, True
            return entering, Branch(self._statement, failed=failed, is_fallback=True)
        after_failure = [_after_failure(state) for state in self.failed]
        if self.assured and self._branch is self._statement and _are_unlikely(after_failure):
            self._statement = Branch(self._statement, self.assured)
            self._statement.always_runs = self._cannot_have_failed()
        entering = merge(self.succeeded + after_failure) or self._dead
        self.succeeded, self.failed, self.assured = [], [], []
        self._branch, self._has_fallback = self._statement, False
        return entering, self._statement

    def _cannot_have_failed(self) -> bool:
        """Return whether the last link surely succeeded, as a `cd` into an existing folder does."""
        return not self._has_fallback and _are_unlikely(self.failed)

    def leave(
        self,
        operator: str,
        entering: list[State],
        assured: Sequence[Command],
        outcome: Outcome,
        is_simple: bool,
    ) -> None:
        succeeded, failed = outcome
        if operator != "||":
            self._latest = assured
            self.assured += assured
        elif not _are_unlikely(succeeded + failed):  # past `a || exit`, a has still succeeded
            self._latest, self.assured = (), []
        is_bare_exit = operator == ";" and is_simple and not succeeded and not failed
        self._dead = [state.but(unlikely=True) for state in entering] if is_bare_exit else []
        self.succeeded += succeeded
        # In `a && echo yes || b`, b runs only if a fails.
        if not (operator == "&&" and is_simple and assured and assured[0].name == "echo"):
            self.failed += failed


def _after_failure(state: State) -> State:
    return state.but(unlikely=True) if "errexit" in state.options else state


def _are_unlikely(states: list[State]) -> bool:
    return all(state.unlikely for state in states)
