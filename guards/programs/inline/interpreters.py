"""What all interpreters share: the code that they are given, or else the script that they run."""

from __future__ import annotations

from ...model.commands import Launch
from ...model.effects import RunsUnknown
from ...model.words import OPAQUE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from ...model.effects import Effect
    from ...model.words import Arg
    from ..program import Invocation


def code_and_script(
    run: Invocation, given: Arg | None, operands: list[Arg]
) -> Generator[Effect | Launch, None, tuple[Arg | None, list[Arg]]]:
    """Yield the script as a command of its own. Return the code to read, and its arguments.

    The code is `given` by a flag, or comes as input, or is in a script that this call has written.
    """
    command, code = run.command, given
    is_from_commands = given is not None
    if given is None and operands[:1] in ([], ["-"]):
        code, operands = command.input(), operands[1:]
        is_from_commands = bool(command.stdin and command.stdin.commands)
    elif given is None:
        yield Launch(argv=operands, is_all=False)
        script, operands = operands[0], operands[1:]
        is_from_commands = script.startswith("/dev/fd/") and bool(script.sources)
        if is_from_commands or (run.files.is_changed and _is_written(run, script)):
            code = run.reader.file_text(command, script)
    if code is not None and code.startswith(OPAQUE) and is_from_commands:
        yield RunsUnknown(command, code)
    return None if code is None or code.strip() == OPAQUE else code, operands


def _is_written(run: Invocation, script: Arg) -> bool:
    contents = run.files.contents(run.command.path(script))
    return any(write.text is not None for content in contents for write in content.writes)
