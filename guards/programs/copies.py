"""Programs that copy, move or link files, and so may write over others."""

from __future__ import annotations

import os

from ..base import disk
from ..base.paths import basename
from ..model.commands import EACH, Arg, upstream
from ..model.effects import Copy, Create, Delete, Edit, Move, Overwrite, Read
from ..model.options import Options
from ..model.selection import Selection
from .fetches import fetched, is_remote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ..engine.scene import Scene
    from ..model.commands import Command
    from ..model.effects import Effect

VALUED = "-t --target-directory -S --suffix"
INSTALL_VALUED = VALUED + " -m --mode -o -g"
CAUTIOUS = ("-n", "--no-clobber", "-i", "--interactive")


def copy(command: Command, scene: Scene) -> Iterator[Effect]:
    """cp, mv and install."""
    name = command.name.removeprefix("g")
    options = Options(command.args, INSTALL_VALUED if name == "install" else VALUED)
    if name == "install" and options.has("-d") and options.value("-t --target-directory") is None:
        return iter(())
    keeps_old = options.has("-b --backup") or _declines(command, options)
    return relocate(command, options, scene, moves=name == "mv", keeps_old=keeps_old)


def _declines(command: Command, options: Options) -> bool:
    """Whether it leaves an existing file alone. For mv, the last flag decides."""
    forcing = ("-f", "--force") if command.name.endswith("mv") else ()
    last = next((flag for flag, _ in reversed(options.flags) if flag in (*CAUTIOUS, *forcing)), "")
    is_answered = last in ("-i", "--interactive") and command.stdin is not None
    return (last in CAUTIOUS and not is_answered) or options.value("--update") in (
        "none",
        "none-fail",
    )


def relocate(
    command: Command, options: Options, scene: Scene, *, moves: bool, keeps_old: bool
) -> Iterator[Effect]:
    takes = everything if moves or options.has("-r -R -a --recursive --archive") else None
    for source, target, destination in _placements(command, options, scene):
        if not source:
            if not keeps_old and destination == target:
                yield Overwrite(command, destination)
        elif moves and target == "/dev/null":
            yield Delete(command, source, recursive=True)
        else:
            if keeps_old:
                yield Create(command, destination)
            else:
                yield from writes(command, source, destination, scene, takes)
            yield transfer(command, source, destination, takes)
            kind = Move if moves else Copy
            yield kind(command, source, command.path(destination))


def link(command: Command, scene: Scene) -> Iterator[Effect]:
    options = Options(command.args, VALUED)
    forces = options.has("-f --force")
    for source, target, destination in _placements(command, options, scene):
        if source:
            effect = Delete(command, destination) if forces else Create(command, destination)
            effect.spares_unsaved = os.path.islink(effect.path)  # one link in place of another
            yield effect
        elif forces and destination == target:
            yield Overwrite(command, destination)


def _placements(command: Command, options: Options, scene: Scene) -> Iterator[tuple[Arg, Arg, Arg]]:
    """Each source, the target as it is typed, and the path that the source gets.

    An empty source is an unknown variable, which most likely names a file.
    """
    words, folder = options.operands, options.value("-t --target-directory")
    if folder is None and len(words) < 2:
        return
    *sources, target = words if folder is None else [*words, folder]
    is_link = command.name == "ln" and os.path.islink(command.path(target))
    as_file = options.has("-T --no-target-directory") or (is_link and options.has("-n -h"))
    must_be_folder = len(sources) > 1 or folder is not None
    into = must_be_folder or (is_folder(command, target, scene) and not as_file)
    for source in sources:
        destination = in_folder(target, source) if into else target
        if not source or command.path(source) != command.path(destination):
            yield source, target, destination


def everything(_: str) -> bool:
    return True


def in_folder(folder: Arg, source: Arg) -> Arg:
    """The path that a source gets in a folder. For many sources, the folder stands in."""
    name = "." if EACH in source or basename(source) == ".." else basename(source)
    return folder.like(f"{folder}/{name}")


def is_folder(command: Command, word: Arg, scene: Scene) -> bool:
    path = command.path(word)
    return word.endswith("/") or path in scene.walker.folders or os.path.isdir(path)


def transfer(
    command: Command, source: Arg, destination: Arg, takes: Callable[[str], bool] | None
) -> Read:
    if destination in ("/dev/stdout", "/dev/stderr", "/dev/tty"):
        return Read(command, source)
    path = command.path(source)
    tree = Selection({path: source}, lambda below: takes(below[len(path) :])) if takes else None
    if is_remote(destination):
        return Read(command, source, to="network", tree=tree)
    return Read(command, source, to="file", destination=command.path(destination), tree=tree)


def writes(
    command: Command,
    source: Arg,
    destination: Arg,
    scene: Scene,
    takes: Callable[[str], bool] | None,
) -> Iterator[Effect]:
    """What is written over. `takes` says which paths below a folder are copied."""
    origin, path = command.path(source), command.path(destination)
    if command.host or EACH in source:
        return
    if not os.path.isdir(origin):
        text = scene.walker.outputs.file(origin)
        if text is not None and any(each.names(path) for each in upstream(text.sources)):
            yield Edit(command, destination)
        elif text is None or not disk.same_contents(origin, path):
            yield Overwrite(command, destination, text if text is not None and text.known else None)
    elif takes and os.path.isdir(path):

        def replaced(old: str) -> bool:
            below = old[len(path) :]
            new = origin + below
            return takes(below) and os.path.isfile(new) and not disk.same_contents(new, old)

        yield Overwrite(command, Selection({path: destination}, replaced).word())
    elif takes:
        yield Create(command, destination)


def scp(command: Command, _: Scene) -> Iterator[Effect]:
    options = Options(command.args, "-c -F -i -J -l -o -P -S")
    *sources, target = options.operands or [Arg()]
    for source in sources:
        if is_remote(target) and not is_remote(source):
            yield transfer(command, source, target, everything if options.has("-r") else None)
        elif not is_remote(target):
            yield fetched(command, source, target)
