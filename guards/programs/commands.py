"""The effects of one shell command: its redirections, its program, and the rules that it fits."""

from __future__ import annotations

from ..config.rulebook import BY_PROGRAM
from ..model.commands import OPAQUE, Arg, upstream
from ..model.effects import Edit, Overwrite, Print, Read
from .registry import describers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..engine.scene import Scene
    from ..model.commands import Command
    from ..model.effects import Effect


def command_effects(command: Command, scene: Scene) -> Iterator[Effect]:
    for operator, word in command.redirections:
        yield _redirection(command, operator, word, scene)
    if not command.argv and not command.wraps and command.stdout.kind == "pipe":
        yield Read(command)  # $(<file)
    for describe in describers(command.name):
        yield from describe(command, scene)
    if command.is_traced:
        yield Print(command, [*command.args, *command.loaded], to="terminal")
    if command.name in BY_PROGRAM or scene.policy.own_rules:
        from ..config.patterns import matches

        yield from matches(command, scene.policy)
    if command.unseen_code is not None:
        from .network import unseen_code

        yield from unseen_code(command)


def _redirection(command: Command, operator: str, word: Arg, scene: Scene) -> Effect:
    is_stdout = command.stdout.path == command.path(word)
    printed = scene.walker.outputs.of(command.stdout.writers) if is_stdout else Arg(OPAQUE)
    text = printed if printed.known else None
    if operator.endswith(">>"):
        return Edit(command, word, text, appends=True)
    if is_stdout and _is_made_from(command.stdout.writers, command.path(word), scene):
        return Edit(command, word)
    return Overwrite(command, word, text)


def _is_made_from(writers: Sequence[Command], path: str, scene: Scene) -> bool:
    """Whether they print what an earlier step, now finished, has read from this file."""
    written = scene.walker.written
    for command in upstream(writers):
        for word in command.args:
            through = written.get(command.path(word)) if command.path(word) != path else None
            sources = through.writers if through else word.sources
            if any(each.names(path) for each in upstream(sources)):
                return True
    return False
