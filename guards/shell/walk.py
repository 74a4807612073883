"""Follows a script's control flow, and lists each simple command on every path through it."""

from __future__ import annotations

from ..base.lazy import lazy
from ..base.limits import COMMANDS, NESTING, LimitExceeded, Unchecked
from ..model.commands import OPAQUE, Arg, Branch, Command, Input, Output
from ..programs import wrappers
from . import builtins, nodes
from .expand import Expander
from .state import Context, State, merge
from .syntax import ParseError, Parser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..programs.outputs import Outputs
    from ..workspace import Workspace
    from .globbing import Globber
    from .state import Outcome

DECLARATIONS = ("export", "local", "declare", "typeset", "readonly")


class Walker:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.commands: list[Command] = []
        self.written: dict[str, Output] = {}  # the files that the script has written so far
        self.folders: set[str] = set()  # and the folders that it has made
        self.traps: list[tuple[Arg, State, Context]] = []
        self.words = self.characters = 0  # from expansion
        self._parser = Parser()
        self._visited = 0

    @lazy
    def globber(self) -> Globber:
        from .globbing import Globber

        return Globber()

    @lazy
    def outputs(self) -> Outputs:
        from ..programs.outputs import Outputs

        return Outputs(self)

    def walk(self, text: Arg, state: State, context: Context) -> None:
        """List the commands of a whole shell, from its start to its exit."""
        outer, self.traps = self.traps, []
        exits: list[State] = []
        succeeded, failed = self.script(text, state, context.but(leaving={"exit": exits}))
        for handler, when_set, trap_context in list(self.traps):
            for end in merge(succeeded + failed + exits):
                variables = {**when_set.variables, **end.variables}
                self.script(handler, end.but(variables=variables), trap_context)
        self.traps = outer

    def script(self, text: Arg, state: State, context: Context) -> Outcome:
        try:
            tree = self._parser.parse(text)
        except ParseError as error:
            where = self.workspace.display(context.script) if context.script else "the command"
            raise Unchecked(f"{where} does not parse as bash ({error})") from None
        return self.run(tree, [state], context.but(source=text, depth=context.depth + 1))

    def substitute(self, kind: str, tree: nodes.Node, state: State, context: Context) -> Arg:
        """`$(…)` gives what the commands print, and `<(…)` a path to read that from."""
        if kind == ">(":
            self.run(tree, [state], context.but(stdin=Input(text=Arg(OPAQUE))))
            return Arg("/dev/stdout")
        pipe = Output("pipe")
        self.run(tree, [state], context.but(stdout=pipe, leaving={}, depth=context.depth + 1))
        if kind == "command":
            printed = self.outputs.of(pipe.writers)
            return printed.like(printed.replace("\0", "").rstrip("\n"))
        path = Arg(f"/dev/fd/{100 + len(self.commands)}")
        path.sources = tuple(pipe.writers)
        self.written[path] = pipe
        return path

    def run(self, node: nodes.Node, states: list[State], context: Context) -> Outcome:
        if context.depth > NESTING:
            raise LimitExceeded(NESTING, "levels of nesting")
        if isinstance(node, nodes.Chain):
            return self._chain(node, states, context)
        succeeded: list[State] = []
        failed: list[State] = []
        for state in states:
            self._visited += 1
            if self._visited > COMMANDS:
                raise LimitExceeded(COMMANDS, "commands in one call")
            if isinstance(node, nodes.Simple):
                outcome = self._simple(node, state, context)
            else:
                outcome = self._compound(node, state, context)
            succeeded += outcome[0]
            failed += outcome[1]
        return succeeded, failed

    def _compound(self, node: nodes.Node, state: State, context: Context) -> Outcome:
        from .compound import run_compound

        inner = context.but(depth=context.depth + 1)
        if node.redirects:
            opener, inner = self._opened([], node, Expander(self, state, context), inner)
            opener.wraps = True
        return run_compound(self, node, state, inner)

    def _chain(self, chain: nodes.Chain, states: list[State], context: Context) -> Outcome:
        progress = _ChainProgress(states, context.branch)
        for operator, node in chain.links:
            entering, branch = progress.enter(operator)
            first = len(self.commands)
            outcome = self.run(node, entering, context.but(branch=branch))
            ran = self.commands[first:] if isinstance(node, nodes.Simple) else []
            progress.leave(operator, entering, ran, outcome)
        return progress.succeeded, progress.failed

    def _simple(self, node: nodes.Simple, state: State, context: Context) -> Outcome:
        expander = Expander(self, state, context)
        declares = bool(node.words) and node.words[0].plain in DECLARATIONS
        declared = [word for word in node.words if word.assignment()] if declares else []
        if node.keyword:
            argv = [expander.text(word.parts) for word in node.words]
        else:
            argv = expander.words([word for word in node.words if word not in declared])
        before = expander.state
        for word in node.assignments + declared:
            builtins.assign(word, expander)
        state = expander.state
        expander.state = before  # a prefix is not seen by the command's own redirections
        if not argv and not node.redirects:
            return [state], [state]
        command, context = self._opened(argv, node, expander, context)
        command.typed = node.words
        command.vanished, command.declares = expander.vanished, bool(declared)
        if not argv:
            return [state], [state]
        succeeded, failed = self.execute(command, state, context)
        if not node.assignments or declares:
            return succeeded, failed
        names = [assigned[0] for word in node.assignments if (assigned := word.assignment())]
        return builtins.restore(names, before, succeeded), builtins.restore(names, before, failed)

    def _opened(
        self, argv: list[Arg], node: nodes.Node, expander: Expander, context: Context
    ) -> tuple[Command, Context]:
        """The command, listed, and its context once its redirections are in place."""
        written: list[tuple[str, Arg]] = []
        if node.redirects:
            from .redirections import redirect

            context = redirect(node.redirects, expander, context, written)
        command = self.add(argv, expander.state, context)
        command.redirections = written
        return command, context

    def add(self, argv: list[Arg], state: State, context: Context) -> Command:
        command = Command(argv, state.cwd, context.stdout, context.branch)
        command.stdin, command.variables = context.stdin, state.variables
        command.host, command.mounts, command.script = context.host, context.mounts, context.script
        command.depth, command.is_traced = context.depth, "xtrace" in state.options
        self.commands.append(command)
        context.stdout.writers.append(command)
        return command

    def execute(self, command: Command, state: State, context: Context) -> Outcome:
        """Follow a listed command into the function, builtin or other commands that it runs."""
        name = command.argv[0]
        command.variables = state.variables
        if name in state.functions:
            return builtins.call_function(self, command, state, context)
        if name in builtins.BUILTINS:
            return builtins.BUILTINS[name](self, command, state, context)
        return wrappers.follow(self, command, state, context) or ([state], [state])

    def run_argv(self, argv: list[Arg], state: State, context: Context) -> Outcome:
        if context.depth > NESTING:
            raise LimitExceeded(NESTING, "levels of nesting")
        if len(self.commands) > COMMANDS:
            raise LimitExceeded(COMMANDS, "commands in one call")
        context = context.but(depth=context.depth + 1)
        return self.execute(self.add(argv, state, context), state, context)


class _ChainProgress:
    """Where commands joined by `;`, `&&` and `||` stand, between one link and the next."""

    def __init__(self, states: list[State], branch: Branch) -> None:
        self.succeeded = states
        self.failed: list[State] = []
        self._trunk = branch  # the conditions of the next statement
        self._branch = branch  # and those of the next `&&`
        self._latest: Sequence[Command] = ()  # have succeeded if the chain so far has
        self._dead: list[State] = []  # what follows a bare `exit` cannot run, but was meant to

    def enter(self, operator: str) -> tuple[list[State], Branch]:
        """The states in which the link after this operator runs, and its conditions."""
        if operator == "&&":
            entering, self.succeeded = merge(self.succeeded), []
            self._branch = Branch(self._branch, self._latest)
            return entering, self._branch
        if operator == "||":
            entering, self.failed = merge(self.failed), []
            self._branch = self._trunk
            return entering, Branch(self._trunk, is_fallback=True)
        failed = [builtins.after_failure(state) for state in self.failed]
        if self._latest and self._branch is self._trunk and _all_unlikely(failed):
            self._trunk = Branch(self._trunk, self._latest)
        entering = merge(self.succeeded + failed) or self._dead
        self.succeeded, self.failed, self._branch = [], [], self._trunk
        return entering, self._trunk

    def leave(
        self, operator: str, entering: list[State], ran: list[Command], outcome: Outcome
    ) -> None:
        succeeded, failed = outcome
        if operator != "||":
            self._latest = ran
        elif not _all_unlikely(succeeded + failed):  # past `a || exit`, a has still succeeded
            self._latest = ()
        is_bare_exit = operator == ";" and ran and not succeeded and not failed
        self._dead = [state.but(unlikely=True) for state in entering] if is_bare_exit else []
        self.succeeded += succeeded
        # In `a && echo yes || b`, b runs only if a fails.
        cannot_fail = operator == "&&" and ran and ran[0].name == "echo"
        if not cannot_fail:
            self.failed += failed


def _all_unlikely(states: list[State]) -> bool:
    return all(state.unlikely for state in states)
