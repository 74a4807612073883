"""`sed`: what it prints of a file, or makes of it in place."""

from __future__ import annotations

from ..model.effects import Copy, Edit, LineFilter, Read
from ..model.words import Arg
from .program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..model.commands import Command
    from ..model.effects import Effect
    from ..model.options import Options
    from .program import Invocation


def _sed(run: Invocation) -> Iterator[Effect]:
    command = run.command
    # `-i.bak` holds its suffix, and macOS takes an empty one as the next word.
    suffix = next((arg[2:] for arg in run.args if arg.startswith("-i")), "")
    options = run.program.parse([Arg("-i") if arg[:2] == "-i" else arg for arg in run.args if arg])
    scripts, words = options.values("-e --expression"), options.operands
    if not scripts and not options.has("-f --file"):
        scripts, words = words[:1], words[1:]
    if suffix := suffix or options.value("--in-place") or "":
        yield from (Copy(command, word, command.path(word) + suffix) for word in words)
    yield from substitutions(command, "\n".join(scripts) or "?", options, words)


def substitutions(
    command: Command, script: str, options: Options, words: Sequence[Arg]
) -> Iterator[Effect]:
    """Yield the effects of a sed script, with sed's own flags in `options`."""

    def edit_line(line: str) -> list[str] | None:
        from . import sed_script

        return sed_script.run(script, options, line)

    def printed(line: str) -> list[str]:
        lines = edit_line(line)
        return [line] if lines is None else lines

    if options.has("-i --in-place"):
        return (Edit(command, word, edit_line=edit_line) for word in words)
    return (Read(command, word, filter=LineFilter(printed)) for word in words or [Arg("-")])


PROGRAMS = {"sed|gsed": Program("-e --expression -f --file", effects=_sed)}
