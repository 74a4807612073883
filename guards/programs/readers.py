"""Programs that print files, words or the environment as they are."""

from __future__ import annotations

from ..model.commands import Arg
from ..model.effects import Overwrite, Print, PrintEnvironment, Read
from ..model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..engine.scene import Scene
    from ..model.commands import Command
    from ..model.effects import Effect

VALUED = {
    "base64": "-w -o --output",
    "diff": "-x --exclude -I -U -L --label",
    "head": "-n -c --lines --bytes",
    "iconv": "-f -t -o --output",
    "shuf": "-n -o --output",
    "sort": "-o --output -k -t",
    "tail": "-n -c --lines --bytes",
    "uniq": "-f -s -w",
}
PRINT_ONLY_INPUT = ("tr", "dos2unix", "unix2dos")


def read(command: Command, _: Scene) -> Iterator[Effect]:
    options = Options(command.args, VALUED.get(command.name, ""))
    words = [] if command.name in PRINT_ONLY_INPUT else options.operands
    if command.name.endswith("diff") and options.has("-q --brief"):
        return
    output = options.value("-o --output")
    if command.name == "uniq" and len(words) == 2:
        words, output = words[:1], words[1]
    if output and output not in words:
        yield Overwrite(command, output)
    destination = command.path(output) if output else ""
    for word in words or [Arg("-")]:
        read = Read(command, word, to="file" if output else "stdout", destination=destination)
        if command.name.endswith("diff") and options.has("-N --new-file"):
            from ..model.selection import Selection

            read.tree = Selection({command.path(word): word}, bool)
        yield read


def echo(command: Command, _: Scene) -> Iterator[Effect]:
    if command.args[:1] != ["-v"] and any(arg.sources or arg.origins for arg in command.args):
        yield Print(command, command.args)


def environment(command: Command, scene: Scene) -> Iterator[Effect]:
    options = Options(command.args, "-u --unset")
    if command.wraps or (command.name == "set" and command.args):
        return
    names = [] if command.name == "env" else options.operands
    if command.name == "envsubst":
        template = scene.input_text(command) or ""
        yield Read(command)
        yield Print(command, [v for name, v in command.variables.items() if name in template])
    elif names and (command.name == "printenv" or options.has("-p")):
        values = (command.variable(name) for name in names)
        yield Print(command, [value for value in values if value is not None])
    elif not names and not command.declares and not command.vanished and not options.has("-f -F"):
        yield PrintEnvironment(command)
