"""What a command prints, where that is known without running it. The rest is OPAQUE."""

from __future__ import annotations

import os

from ..base import disk, files
from ..base.limits import COMMAND_CHARACTERS, NESTING, LimitExceeded
from ..base.paths import basename
from ..model.commands import OPAQUE, Arg, Output, joined, made_from
from ..model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..model.commands import Command
    from ..shell.walk import Walker

SILENT = ("cd", "pushd", "popd", "set", "true", ":", "test", "[", "[[", "export", "local", "exit")
# These print some or all of their input's lines, so the input stands for their output.
LINE_FILTERS = ("cat", "sort", "uniq", "tac", "tee", "head", "tail", "shuf")


class Outputs:
    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._printed: dict[Command, Arg] = {}
        self._depth = 0

    def of(self, writers: Sequence[Command]) -> Arg:
        """All that these commands print. Of `a || b`, only `a` counts."""
        speaking = [each for each in writers if not each.wraps and each.name not in SILENT]
        texts = [
            self._of(each)
            for each in speaking
            if each is speaking[0] or not each.branch.is_fallback
        ]
        whole = joined(texts, "")
        if len({text.selection for text in texts if text.selection}) > 1:
            whole = made_from(OPAQUE, texts)
        whole.sources = tuple(writers)
        return whole

    def input_of(self, command: Command) -> Arg:
        stdin = command.stdin
        if stdin is None:
            return Arg(OPAQUE)
        if stdin.path is None:
            return self.of(stdin.commands) if stdin.text is None else stdin.text
        return self._file_for(command, stdin.path)

    def file(self, path: str) -> Arg | None:
        """A file's text once the script so far has run. A secret is known only by its origin."""
        output = self._walker.written.get(path)
        if output is not None:
            parts = []
            while output is not None:
                parts.append(self.of(output.writers))
                output = output.after
            return joined(reversed(parts), "")
        from ..secrets.paths import kind_of

        if kind_of(path) or kind_of(disk.real(path)):
            secret = Arg(OPAQUE)
            secret.origins = (path,)
            return secret
        text = files.read_text(path, COMMAND_CHARACTERS + 1)
        return None if text is None else Arg(text)

    def note_tee(self, command: Command) -> None:
        for operand in Options(command.args).operands:
            output = self._walker.written[command.path(operand)] = Output("file")
            output.writers.append(command)

    def listed_in(self, command: Command, word: Arg) -> Arg | None:
        """The text of the file that a flag such as `--files-from` names. `-` is the input."""
        return self.input_of(command) if word == "-" else self.file(command.path(word))

    def _file_for(self, command: Command, word: Arg) -> Arg:
        text = self.file(command.path(word)) if word.known and not command.host else None
        return Arg(OPAQUE) if text is None else text

    def _of(self, command: Command) -> Arg:
        if command not in self._printed:
            if self._depth > 2 * NESTING:
                raise LimitExceeded(2 * NESTING, "stages in a pipeline that feeds a command")
            self._printed[command] = Arg(OPAQUE)  # for a command that reads its own output
            self._depth += 1
            text = self._work_out(command)
            self._depth -= 1
            if text is not None:
                self._printed[command] = text if isinstance(text, Arg) else Arg(text)
        return self._printed[command]

    def _work_out(self, command: Command) -> str | None:
        name = command.name
        if not command.argv:  # $(<file)
            return self.input_of(command) if command.stdin else ""
        if name in LINE_FILTERS:
            return self._filter(command)
        if name in PRINTERS:
            return PRINTERS[name](command)
        if name == "mktemp":
            return self._mktemp(command)
        if name in ("find", "gfind", "fd", "fdfind", "ls", "git", "grep", "egrep", "rg", "tr"):
            from .listings import listing

            return listing(command, self._walker)
        return None

    def _filter(self, command: Command) -> Arg:
        operands = [] if command.name == "tee" else Options(command.args, "-n -c -k -t").operands
        texts = [
            self.input_of(command) if word == "-" else self._file_for(command, word)
            for word in operands or [Arg("-")]
        ]
        return joined(texts, "")

    def _mktemp(self, command: Command) -> str:
        options = Options(command.args, "-p --suffix")
        template = options.operands[0] if options.operands else ""
        is_in_place = template and not options.has("-t --tmpdir")
        folder = options.value("-p --tmpdir") or ("" if is_in_place else "/tmp")
        name = f"{template or 'tmp.'}{len(self._printed)}.new"
        path = command.path(os.path.join(folder, name))
        self._walker.folders.add(path)
        return path + "\n"


def _echo(command: Command) -> str:
    args, flags = list(command.args), ""
    while args and len(args[0]) > 1 and args[0][0] == "-" and not args[0][1:].strip("neE"):
        flags += args.pop(0)
    text = joined(args)
    if "e" in flags:
        from ..shell.escapes import unescape

        text = text.like(unescape(text))
    return text if "n" in flags else text.like(text + "\n")


def _printf(command: Command) -> str | None:
    from ..shell.escapes import unescape

    args = command.args[1:] if command.args[:1] == ["--"] else command.args
    if not args or args[0] == "-v":
        return None
    first, *pieces = unescape(args[0]).replace("%%", "\1").split("%")
    if not all(piece[:1] in ("s", "d", "b") for piece in pieces):
        return made_from(OPAQUE, args)
    if not pieces:
        return made_from(first.replace("\1", "%"), args)
    values, text = args[1:], []
    for start in range(0, max(len(values), 1), len(pieces)):  # the format repeats while values last
        given = values[start : start + len(pieces)]
        padded = [*given, *[""] * (len(pieces) - len(given))]
        text += [first, *(value + piece[1:] for value, piece in zip(padded, pieces))]
    return made_from("".join(text).replace("\1", "%"), args)


def _path_tool(change: Callable[[Command, str], str]) -> Callable[[Command], str | None]:
    def printed(command: Command) -> str | None:
        operands = Options(command.args).operands
        if not operands or not operands[0].known or command.host:
            return None
        return operands[0].like(change(command, operands[0]) + "\n")

    return printed


def _basename(command: Command, path: str) -> str:
    suffix = command.args[-1] if command.args[-1] != path else ""
    return basename(path).removesuffix(suffix)


def _user(command: Command) -> str | None:
    return None if command.host else os.environ.get("USER")


PRINTERS: dict[str, Callable[[Command], str | None]] = {
    "basename": _path_tool(_basename),
    "dirname": _path_tool(lambda _, path: os.path.dirname(path.rstrip("/") or path) or "."),
    "echo": _echo,
    "printf": _printf,
    "pwd": lambda command: command.cwd + "\n",
    "readlink": _path_tool(lambda command, path: disk.real(command.path(path))),
    "realpath": _path_tool(lambda command, path: disk.real(command.path(path))),
    "whoami": _user,
}
