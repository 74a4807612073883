"""What rsync sends, writes over and deletes."""

from __future__ import annotations

import os

from ..base import wildcards
from ..base.paths import join
from ..model.effects import Delete, Match
from ..model.options import Options
from ..model.selection import Selection
from .copies import everything, in_folder, is_folder, transfer, writes
from .fetches import fetched, is_remote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ..engine.scene import Scene
    from ..model.commands import Arg, Command
    from ..model.effects import Effect

VALUED = (
    "-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from --port "
    "--rsync-path --chmod --chown --bwlimit --timeout --link-dest --backup-dir --suffix --log-file "
    "--info --max-size --min-size --max-delete --partial-dir --compress-level --password-file -T "
    "--out-format --copy-dest --compare-dest --temp-dir -B -M"
)


def describe(command: Command, scene: Scene) -> Iterator[Effect]:
    options = Options(command.args, VALUED)
    if len(options.operands) < 2 or options.has("-n --dry-run --list-only"):
        return
    *sources, target = options.operands
    is_sent = _filter(command, options, scene)
    takes = is_sent if options.has("-r -a --recursive --archive") else None
    deletes = any(_is_delete_flag(flag) for flag, _ in options.flags)
    keeps_old = options.has("-b --backup --backup-dir")
    lands_elsewhere = is_remote(target) or command.host
    if deletes and lands_elsewhere and not keeps_old:
        yield Match(command, "remote-delete", f"delete the files in {target} that the source lacks")
    for source in sources:
        as_contents = source.endswith(("/", "/.")) or source == "."
        is_one_file = len(sources) == 1 and os.path.isfile(command.path(source))
        renamed = as_contents or (is_one_file and not is_folder(command, target, scene))
        destination = target if renamed else in_folder(target, source)
        if not is_remote(source):
            yield transfer(command, source, destination, takes)
        if lands_elsewhere or keeps_old:
            continue
        if not options.has("--ignore-existing"):
            if is_remote(source):
                yield fetched(command, source, target)
            else:
                yield from writes(command, source, destination, scene, takes)
        if deletes:
            may_go = everything if options.has("--delete-excluded") else is_sent
            yield _extraneous(command, source, destination, may_go)


def _is_delete_flag(flag: str) -> bool:
    return flag.startswith("--del") and flag != "--delay-updates"


def _extraneous(
    command: Command, source: Arg, destination: Arg, may_go: Callable[[str], bool]
) -> Effect:
    origin, path = command.path(source), command.path(destination)

    def is_extra(old: str) -> bool:
        below = old[len(path.rstrip("/")) :]
        in_source = not is_remote(source) and os.path.lexists(join(origin, below.lstrip("/")))
        return old != path and may_go(below) and not in_source

    word = Selection({path: destination}, is_extra).word()
    word.unset, word.starts_unset = destination.unset, destination.starts_unset
    return Delete(command, word)


def _filter(command: Command, options: Options, scene: Scene) -> Callable[[str], bool]:
    """Whether a path below a source is sent. The first rule that fits decides."""
    rules = list(_ignore_rules(command, options, scene))
    listing = options.value("--files-from")
    listed = scene.walker.outputs.listed_in(command, listing) if listing else None

    def is_sent(below: str) -> bool:
        relative = below.lstrip("/")
        if listed and listed.selection and command.path(relative) not in listed.selection:
            return False
        if listed and listed.known and not wildcards.ignores(listed.splitlines(), relative):
            return False
        return not wildcards.ignores(reversed(rules), relative)

    return is_sent


def _ignore_rules(command: Command, options: Options, scene: Scene) -> Iterator[str]:
    """The filter flags, as the lines of a .gitignore."""
    for flag, value in options.flags:
        if not value:
            continue
        kind = value[:2] if flag in ("-f", "--filter") else ""
        if flag == "--exclude":
            yield value
        elif flag == "--include":
            yield "!" + value
        elif kind == "- ":
            yield value[2:]
        elif kind == "+ ":
            yield "!" + value[2:]
        elif kind == ":-" or flag == "--exclude-from":
            path = command.path(value.removeprefix(":-").strip())
            yield from (scene.read_file(path) or "").splitlines()
