"""`xargs` and GNU `parallel`: a command for the words that come in."""

from __future__ import annotations

from ..model.commands import Launch
from ..model.selection import summarise
from ..model.words import OPAQUE, Arg, joined, made_from
from .program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.options import Options
    from .program import Invocation


VALUED = (
    "-I -J -L -n -P -s -d -E -a -R -S -j -N --arg-file --delimiter --max-args --max-procs "
    "--max-chars --jobs --halt --joblog --timeout --delay --retries --colsep"
)
SWITCHES = (
    "-0 -r -t -p -x -o -i -k -q -u --null --no-run-if-empty --verbose --interactive --exit "
    "--replace --keep-order --bar --eta --progress --dry-run --will-cite"
)


def _launches(run: Invocation) -> Iterator[Launch]:
    command, options = run.command, run.options
    argv = options.operands or [Arg("echo")]
    placeholder = options.value("-I -J --replace") or ("{}" if options.has("-i --replace") else "")
    text = run.listed_in(options.value("-a --arg-file") or Arg("-"))
    if ":::" in argv:
        at = argv.index(Arg(":::"))
        argv, text = argv[:at], joined(argv[at + 1 :], "\n")
    is_parallel = command.name == "parallel"
    if is_parallel:
        argv = argv if any("{}" in word for word in argv) else [*argv, Arg("{}")]
        placeholder = "{}"
    items = _items(Arg(OPAQUE) if text is None else text, options, by_line=bool(placeholder))
    if not placeholder:
        yield Launch(argv=argv + [item for item in items if item], keeps_input=False)
        return
    # With no input it runs nothing, but an unknown variable may have given it some.
    for item in summarise([item for item in items if item or item.unset], command.cwd):
        filled = substitute(argv, placeholder, item)
        what = {"script": joined(filled)} if is_parallel else {"argv": filled}
        yield Launch(**what, keeps_input=False)


def _items(text: Arg, options: Options, *, by_line: bool) -> list[Arg]:
    lines = text.replace(options.value("-d --delimiter") or "\0", "\n").replace("\0", "\n")
    is_split_by_line = by_line or options.has("-0 --null -d --delimiter")
    items = list(filter(None, lines.split("\n") if is_split_by_line else lines.split()))
    return [text.like(item, globbed=True) for item in items or [""]]


def substitute(argv: list[Arg], placeholder: str, item: Arg) -> list[Arg]:
    return [
        made_from(word.replace(placeholder, item), [word, item]) if placeholder in word else word
        for word in argv
    ]


PROGRAMS = {
    "xargs|gxargs|parallel": Program(
        VALUED, SWITCHES, runs=_launches, in_order=True, idle="--dry-run"
    )
}
