"""What all interpreters share: the code that they are given, or else the script that they run."""

from __future__ import annotations

from ...base.limits import Unchecked
from ...base.paths import basename
from ...model.commands import Launch
from ...model.effects import RunsUnknown
from ...model.words import OPAQUE, Arg

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator

    from ...model.effects import Effect
    from ..program import Invocation

SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".mts")
LONGEST_FILE = 100_000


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
        if operands != command.argv:  # as it is for a script that is started by its path
            yield Launch(argv=operands, is_all=False)
        script, operands = operands[0], operands[1:]
        is_from_commands = script.startswith("/dev/fd/") and bool(script.sources)
        if is_from_commands or (run.files.is_changed and _is_written(run, script)):
            code = run.reader.file_text(command, script)
    if code is not None and code.startswith(OPAQUE) and is_from_commands:
        yield RunsUnknown(command, code)
    return None if code is None or code.strip() == OPAQUE else code, operands


def changed_file(
    run: Invocation,
    operands: list[Arg],
    read: Callable[[Arg, str], list[Effect | Launch]],
    suffixes: tuple[str, ...] = SUFFIXES,
) -> Iterator[Effect | Launch]:
    """Yield what a new or changed program surely does. Local history covers the rest.

    `read` gives the effects of a file's code, from that and its path.
    """
    path = run.command.path(operands[0]) if operands and run.is_local else ""
    if not path.endswith(suffixes) or (code := new_code(run, path)) is None:
        return
    try:
        steps = read(code, path)
    except (Unchecked, RecursionError):
        return
    for step in steps:
        if isinstance(step, Launch):
            yield step.within(basename(path))
        elif not step.is_a_guess:
            yield step


def new_code(run: Invocation, path: str) -> Arg | None:
    """Return a file's code if it is new or changed."""
    from ...shell.scripts import is_new

    code = run.files.text(path, LONGEST_FILE)
    if not code or len(code) >= LONGEST_FILE:
        return None
    origins = (each.disk_path for each in run.files.contents(path))
    if _is_written(run, Arg(path)) or any(is_new(run.workspace, each) for each in origins):
        return code.like(code.removeprefix("\ufeff"))
    return None


def _is_written(run: Invocation, script: Arg) -> bool:
    contents = run.files.contents(run.command.path(script))
    return any(write.text is not None for content in contents for write in content.writes)
