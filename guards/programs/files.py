"""Programs that delete, empty or make files."""

from __future__ import annotations

import os

from ..model.commands import Arg, unknown, upstream
from ..model.effects import Create, Delete, Edit, Overwrite, Read, SetPermissions
from ..model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..engine.scene import Scene
    from ..model.commands import Command
    from ..model.effects import Effect

ONLY_TELLS = "--help --version"
DISKUTIL_ERASES = (
    "erase",
    "zerodisk",
    "randomdisk",
    "secureerase",
    "partitiondisk",
    "reformat",
    "delete",
)
PARTED_CHANGES = ("mklabel", "mktable", "mkpart", "rm", "resizepart")


def _targets(command: Command, options: Options) -> list[Arg]:
    if options.has(ONLY_TELLS):
        return []
    return options.operands + ([unknown(command.vanished)] if command.vanished else [])


def remove(command: Command, scene: Scene) -> Iterator[Effect]:
    options = Options(command.args)
    from_npm = command.name in ("rimraf", "del-cli", "del")
    if from_npm and options.has("--dry-run -d"):
        return
    recursive = from_npm or options.has("-r -R") or options.abbreviates("--recursive")
    for word in _targets(command, options):
        is_glob = from_npm and "*" in word and word.known and not command.host
        for target in scene.glob(command, word) if is_glob else [word]:
            yield Delete(command, target, recursive=recursive)


def shred(command: Command, _: Scene) -> Iterator[Effect]:
    for word in _targets(command, Options(command.args, "-n --iterations -s --size")):
        yield Overwrite(command, word) if word.startswith("/dev/") else Delete(command, word)


def find(command: Command, scene: Scene) -> Iterator[Effect]:
    if "-delete" not in command.args:
        return
    from .find import actions

    for action, selection, _ in actions(command, scene.walker):
        if action == "-delete":
            word = selection.word()
            # With no folder left to start from, GNU find starts from here.
            word.unset = command.vanished
            word.starts_unset = bool(command.vanished) and command.args[0].startswith("-")
            yield Delete(command, word)


def truncate(command: Command, _: Scene) -> Iterator[Effect]:
    options = Options(command.args, "-s --size -r --reference")
    if not (options.value("-s --size") or "").startswith(("+", ">")):
        yield from (Overwrite(command, word, "") for word in options.operands)


def tee(command: Command, scene: Scene) -> Iterator[Effect]:
    options = Options(command.args)
    for word in options.operands:
        if word in ("/dev/stderr", "/dev/tty", "/dev/stdout"):
            yield Read(command, to="terminal")
        elif word != "/dev/null":
            text = scene.walker.outputs.input_of(command)
            known = text if text.known else None
            if options.has("-a --append"):
                yield Edit(command, word, known, appends=True)
            elif command.name == "sponge" and _is_fed_from(command, command.path(word)):
                yield Edit(command, word)
            else:
                yield Overwrite(command, word, known)
            yield Read(command, to="file", destination=command.path(word))
    if command.name == "tee":
        yield Read(command)


def _is_fed_from(command: Command, path: str) -> bool:
    return any(feeder.names(path) for feeder in upstream([command])[1:])


def dd(command: Command, _: Scene) -> Iterator[Effect]:
    given = {arg.partition("=")[0]: arg.like(arg.partition("=")[2]) for arg in command.args}
    source, target = given.get("if"), given.get("of")
    if target is None or target == "/dev/stdout":
        yield Read(command, source)
    elif target != "/dev/null":
        appends = "append" in given.get("oflag", "") and not target.startswith("/dev/")
        yield Edit(command, target, appends=True) if appends else Overwrite(command, target)
        yield Read(command, source, to="file", destination=command.path(target))


def format_disk(command: Command, _: Scene) -> Iterator[Effect]:
    name, options = command.name, Options(command.args, "-t --type -L -U -b")
    words = options.operands
    if name == "diskutil":
        if any(word.lower().startswith(DISKUTIL_ERASES) for word in words[:2]):
            yield Overwrite(command, Arg("/dev/" + words[-1].rpartition("/")[2]))
        return
    if not _only_looks(name, options) and not options.has(ONLY_TELLS):
        for word in words:
            if word.startswith("/dev/") or os.path.isfile(command.path(word)):
                yield Overwrite(command, word)


def _only_looks(name: str, options: Options) -> bool:
    if name == "wipefs":
        return not options.has("-a --all -o --offset") or options.has("-n --no-act")
    if name == "sgdisk":
        return not options.has("-Z -z --zap --zap-all -o --clear -d --delete -n --new")
    if name == "sfdisk":
        return options.has("-l --list -d --dump -J --json -n --no-act -s -V -F")
    if name == "parted":
        return not any(word in PARTED_CHANGES for word in options.operands)
    return options.has("-n") and (name == "mke2fs" or "ext" in name + (options.value("-t") or ""))


def virtual_environment(command: Command, _: Scene) -> Iterator[Effect]:
    options = Options(command.args, "-p --python --prompt")
    folders = options.operands
    if command.name == "uv":
        folders = folders[1:] if folders[:1] == ["venv"] else []
    if options.has("--clear"):
        yield from (Delete(command, word, recursive=True) for word in folders)


def create(command: Command, _: Scene) -> Iterator[Effect]:
    for word in Options(command.args, "-m --mode -d -t -r").operands:
        yield Create(command, word)


def permissions(command: Command, _: Scene) -> Iterator[Effect]:
    # A mode may look like a flag, as in `chmod -x`.
    flags = [a for a in command.args if a[:2] == "--" or (a[:1] == "-" and a[1:2] in "RcfvhHLP")]
    options, words = Options(flags), [arg for arg in command.args if arg not in flags]
    starts_with_mode = not options.has("--reference") and not command.vanished
    for word in words[1:] if starts_with_mode else words:
        yield SetPermissions(command, word, recursive=options.has("-R --recursive"))
