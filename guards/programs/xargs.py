"""`xargs` and GNU `parallel`: a command for the words that come in."""

from __future__ import annotations

from ..model.commands import OPAQUE, Arg, joined, made_from
from ..model.options import Options
from ..model.selection import summarise
from .wrappers import run_wrapped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.commands import Command
    from ..shell.state import Context, State
    from ..shell.walk import Walker

VALUED = (
    "-I -J -L -n -P -s -d -E -a -R -S -j -N --arg-file --delimiter --max-args --max-procs "
    "--max-chars --jobs --halt --joblog --timeout --delay --retries --colsep"
)


def follow(walker: Walker, command: Command, state: State, context: Context) -> None:
    options = Options(command.args, VALUED, in_order=True)
    argv = options.operands or [Arg("echo")]
    placeholder = options.value("-I -J --replace") or ("{}" if options.has("-i --replace") else "")
    listed = options.value("-a --arg-file")
    text = walker.outputs.input_of(command)
    if listed is not None:
        text = walker.outputs.file(command.path(listed)) or Arg(OPAQUE)
    if ":::" in argv:
        at = argv.index(Arg(":::"))
        argv, text = argv[:at], joined(argv[at + 1 :], "\n")
    is_parallel = command.name == "parallel"
    if is_parallel:
        if options.has("--dry-run"):
            return
        argv = argv if any("{}" in word for word in argv) else [*argv, Arg("{}")]
        placeholder = "{}"
    by_line = placeholder or options.has("-0 --null -d --delimiter")
    lines = text.replace(options.value("-d --delimiter") or "\0", "\n").replace("\0", "\n")
    items = [text.like(item) for item in (lines.split("\n") if by_line else lines.split()) if item]
    items = items or [text.like("")]
    for item in items:
        item.globbed = True  # the command does not name these itself
    command.wraps = True
    context = context.but(stdin=None)
    if not placeholder:
        run_wrapped(walker, command, argv + [item for item in items if item], state, context)
        return
    for item in summarise(items, state.cwd):
        filled = substitute(argv, placeholder, item)
        if is_parallel:
            walker.walk(joined(filled), state, context)
        else:
            run_wrapped(walker, command, filled, state, context)


def substitute(argv: list[Arg], placeholder: str, item: Arg) -> list[Arg]:
    return [
        made_from(word.replace(placeholder, item), [word, item]) if placeholder in word else word
        for word in argv
    ]
