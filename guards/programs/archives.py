"""Programs that pack files."""

from __future__ import annotations

import os

from ..base import wildcards
from ..model.commands import Arg
from ..model.effects import Move, Overwrite, Read
from ..model.options import Options
from ..model.selection import Selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..engine.scene import Scene
    from ..model.commands import Command
    from ..model.effects import Effect

TAR_VALUED = "-f --file -C --directory --exclude -X --exclude-from -T --files-from -I --transform"
ENDINGS = {"gzip": ".gz", "bzip2": ".bz2", "xz": ".xz"}


def tar(command: Command, scene: Scene) -> Iterator[Effect]:
    args = _with_dashes(command.args)
    options = Options(args, TAR_VALUED)
    if not options.has("-c --create -r --append -u --update"):
        return
    archive = options.value("-f --file") or Arg("-")
    if archive != "-" and options.has("-c --create"):
        yield Overwrite(command, archive)
    words = list(options.operands)
    if listing := options.value("-T --files-from"):
        text = scene.walker.outputs.listed_in(command, listing) or Arg()
        words += map(text.like, text.splitlines())
    skips_ignored = options.has("--exclude-vcs-ignores -X --exclude-from")
    for word in words:
        folder = _folder_of(word, args)
        source = word if word.startswith("/") or not word.known else word.like(f"{folder}/{word}")
        tree = tree_without(command, source, word, options.values("--exclude"))
        if skips_ignored:
            tree = tree.without(scene.workspace.is_ignored)
        read = _packs(command, source, archive, tree)
        read.follows_links = options.has("-h --dereference")
        yield read


def _folder_of(word: Arg, args: list[Arg]) -> str:
    """Each `-C` applies to the operands after it, and starts from the one before."""
    if not any(arg.startswith(("-C", "--directory")) for arg in args):
        return "."
    place = next((at for at, arg in enumerate(args) if arg is word), len(args))
    return os.path.join(".", *Options(args[:place], TAR_VALUED).values("-C --directory"))


def _with_dashes(args: list[Arg]) -> list[Arg]:
    """tar's old form, which has all the letters and then their values, as ordinary flags."""
    if not args or args[0].startswith("-"):
        return args
    flags, rest = [], iter(args[1:])
    for letter in args[0]:
        flags.append(Arg("-" + letter))
        if letter in "fCXT":
            flags.append(next(rest, Arg()))
    return [*flags, *rest]


def zip_archive(command: Command, scene: Scene) -> Iterator[Effect]:
    args = command.args
    if command.name != "zip":
        args = args[1:] if args[:1] in (["a"], ["u"]) else []
    args, included, excluded = _zip_patterns(command, args, scene)
    options = Options(args, "-P -b -n")
    if not options.operands or options.has("-d --delete -sf"):
        return
    archive, *words = options.operands
    if options.has("-@"):
        listed = scene.walker.outputs.input_of(command)
        words += map(listed.like, listed.splitlines())
    recursive = command.name != "zip" or options.has("-r -R --recurse-paths")
    for word in words:
        if not wildcards.matches_any(excluded, word):
            tree = tree_without(command, word, word, excluded)
            if included:
                tree = tree.narrowed(lambda name: wildcards.matches_any(included, name))
            read = _packs(command, word, archive, tree if recursive else None)
            read.follows_links = not options.has("-y --symlinks")
            yield read


def _zip_patterns(
    command: Command, args: list[Arg], scene: Scene
) -> tuple[list[Arg], list[str], list[str]]:
    """The other words, and the patterns to take and to leave. A list runs up to the next flag."""
    others: list[Arg] = []
    included: list[str] = []
    excluded: list[str] = []
    open_list: list[str] | None = None
    for arg in args:
        if arg in ("-i", "--include", "-x", "--exclude"):
            open_list = included if arg in ("-i", "--include") else excluded
        elif arg.startswith("-x@"):
            excluded += (scene.read_file(command.path(arg[3:])) or "").split()
        elif arg.startswith(("--exclude=", "-x!", "-xr!")):
            excluded.append(arg.partition("=" if arg[1] == "-" else "!")[2])
        elif open_list is not None and not arg.startswith("-"):
            open_list.append(arg)
        else:
            open_list = None
            others.append(arg)
    return others, included, excluded


def compressor(command: Command, _: Scene) -> Iterator[Effect]:
    options = Options(command.args, "-o -S")
    if output := options.value("-o"):
        if options.has("-f --force"):
            yield Overwrite(command, output)
        yield from (_packs(command, word, output, None) for word in options.operands)
    elif not options.operands or options.has("-c --stdout"):
        yield from (Read(command, word) for word in options.operands or [Arg("-")])
    elif not options.has("-d -k -l -t --decompress --keep") and command.name in ENDINGS:
        for word in options.operands:
            yield Move(command, word, command.path(word) + ENDINGS[command.name])


def _packs(command: Command, word: Arg, archive: Arg, tree: Selection | None) -> Read:
    if archive == "-":
        return Read(command, word, tree=tree)
    return Read(command, word, to="archive", destination=command.path(archive), tree=tree)


def tree_without(
    command: Command, source: Arg, stored_as: str, excluded: Sequence[str]
) -> Selection:
    """The files under a source, less those with a pattern that fits any stretch of their names."""

    def is_excluded(name: str) -> bool:
        steps = name.split("/")
        tails = ("/".join(steps[start:]) for start in range(len(steps)))
        globs = [glob.rstrip("/") + end for glob in excluded for end in ("", "/*")]
        return any(wildcards.matches_any(globs, tail) for tail in tails)

    everything = Selection({command.path(source): stored_as}, bool)
    return everything.narrowed(lambda name: not is_excluded(name))
