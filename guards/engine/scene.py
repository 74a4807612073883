"""All that one tool call would run and do, worked out once for every recipe."""

from __future__ import annotations

from ..base.lazy import lazy
from ..base.limits import Unchecked
from ..base.paths import usable
from ..model.commands import OPAQUE, Arg
from ..model.effects import Match
from ..model.request import SHELL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..model.commands import Command
    from ..model.effects import Effect
    from ..programs.git.invocation import Git
    from ..shell.state import Context, State
    from ..shell.walk import Walker
    from ..workspace import Workspace
    from .call import Call
    from .losses import Loss

MOST_JUDGED_AFTER_A_FAULT = 2000


class PowerShellCall(Unchecked):
    rule = "powershell"


class Scene:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.policy = workspace.policy
        self.effects: list[Effect] = []
        self.commands: list[Command] = []
        self.git_commands: list[Git] = []
        self.typed = 0  # how many come from the shell itself, and not from a program that it runs
        self.unchecked: Exception | None = None  # what cut the reading short

    @classmethod
    def of(cls, call: Call) -> Scene:
        scene = cls(call.workspace)
        if call.request.tool == SHELL and call.request.shell == "bash":
            scene.read(call.request.command)
        elif call.request.tool == SHELL:
            scene.unchecked = PowerShellCall("guardpack does not parse PowerShell")
        else:
            from .tools import tool_effects

            scene.effects += tool_effects(call, scene)
        return scene

    def read(self, script: str) -> None:
        """Add a script's commands and effects. What was found before a fault still counts."""
        from ..shell.state import Context, State

        self.commands = self.walker.commands
        try:
            self.walker.walk(Arg(usable(script)), State(self.workspace.cwd), Context())
        except Unchecked as error:
            self.unchecked = error
            del self.commands[MOST_JUDGED_AFTER_A_FAULT:]
        self.typed = len(self.commands)
        try:
            for effect in self._effects_from(0):
                self.effects.append(effect)
        except Unchecked as error:
            self.unchecked = error

    @lazy
    def walker(self) -> Walker:
        from ..shell.walk import Walker

        return Walker(self.workspace)

    @lazy
    def losses(self) -> list[Loss]:
        from .losses import Ledger

        return Ledger(self).losses()

    def matches(self, recipe: str) -> list[Match]:
        found = (effect for effect in self.effects if isinstance(effect, Match))
        return [match for match in found if self.policy.rule(match.rule)["recipe"] == recipe]

    def earlier(self, command: Command) -> list[Command]:
        return self.commands[: self.commands.index(command)] if self.commands else []

    def input_text(self, command: Command) -> str | None:
        text = self.walker.outputs.input_of(command)
        return None if text.strip() == OPAQUE else text

    def read_file(self, path: str) -> str | None:
        """A file's text once the script has written it. None if absent, unknown or a secret."""
        text = self.walker.outputs.file(path)
        return None if text is None or text.strip() == OPAQUE else text

    def glob(self, command: Command, pattern: str) -> list[Arg]:
        return self.walker.globber.expand(pattern, command.cwd)

    def run_script(self, text: str, parent: Command, cwd: str | None = None) -> Iterator[Effect]:
        """The effects of a script that a program hands to a shell."""
        first = len(self.commands)
        self.walker.walk(text if isinstance(text, Arg) else Arg(text), *self._child(parent, cwd))
        return self._effects_from(first)

    def run_argv(
        self, argv: Sequence[Arg], parent: Command, cwd: str | None = None
    ) -> Iterator[Effect]:
        first = len(self.commands)
        self.walker.run_argv(list(argv), *self._child(parent, cwd))
        return self._effects_from(first)

    def _child(self, parent: Command, cwd: str | None) -> tuple[State, Context]:
        from ..shell.state import Context, State

        context = Context().but(
            stdout=parent.stdout,
            branch=parent.branch,
            host=parent.host,
            mounts=parent.mounts,
            script=parent.script,
            depth=parent.depth + 1,
        )
        return State(cwd or parent.cwd).but(variables=parent.variables), context

    def _effects_from(self, first: int) -> Iterator[Effect]:
        from ..programs.commands import command_effects

        for command in self.commands[first:]:
            yield from command_effects(command, self)
