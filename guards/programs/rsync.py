"""What rsync sends, writes over and deletes."""

from __future__ import annotations

from ..base import ignore_rules
from ..base.paths import join
from ..model.effects import Copy, Delete, RuleHit
from ..model.selection import Selection
from .copies import everything, fetched, in_folder, is_folder, is_remote, overwrites, transfer
from .program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ..model.effects import Effect
    from ..model.words import Arg
    from .program import Invocation


VALUED = (
    "-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from --port "
    "--rsync-path --chmod --chown --bwlimit --timeout --link-dest --backup-dir --suffix --log-file "
    "--info --max-size --min-size --max-delete --partial-dir --compress-level --password-file -T "
    "--out-format --copy-dest --compare-dest --temp-dir -B -M"
)
SWITCHES = (
    "-a -b -c -d -g -h -i -l -m -n -o -p -q -r -t -u -v -x -z -A -C -D -H -L -P -R -S -W -X "
    "--archive --backup --checksum --compress --delete --delete-after --delete-before "
    "--delete-during --delete-excluded --dry-run --force --human-readable --ignore-existing "
    "--inplace --links --no-perms --partial --progress --quiet --recursive --stats --update "
    "--verbose"
)


def _rsync(run: Invocation) -> Iterator[Effect]:
    command, options = run.command, run.options
    if len(options.operands) < 2:
        return
    *sources, target = options.operands
    is_sent = _filter(run)
    takes = is_sent if options.has("-r -a --recursive --archive") else None
    deletes = any(_is_delete_flag(flag) for flag, _ in options.flags)
    keeps_old = options.has("-b --backup --backup-dir")
    lands_elsewhere = is_remote(target) or command.host
    if deletes and lands_elsewhere and not keeps_old:
        yield RuleHit(
            command, "remote-delete", f"delete the files in {target} that the source lacks"
        )
    for source in sources:
        as_contents = source.endswith(("/", "/.")) or source == "."
        is_one_file = len(sources) == 1 and run.files.is_file(command.path(source))
        renamed = as_contents or (is_one_file and not is_folder(run, target))
        destination = target if renamed else in_folder(target, source)
        if not is_remote(source):
            yield transfer(command, source, destination, takes)
        if lands_elsewhere or keeps_old:
            continue
        if not options.has("--ignore-existing"):
            if is_remote(source):
                yield fetched(run, source, target)
            else:
                yield from overwrites(run, source, destination, takes)
        if not is_remote(source):
            replaces = not options.has("--ignore-existing -u --update")
            yield Copy(
                command,
                source,
                command.path(destination),
                recursive=bool(takes),
                takes=takes,
                replaces=replaces,
            )
        if deletes:
            may_go = everything if options.has("--delete-excluded") else is_sent
            yield _extraneous(run, source, destination, may_go)


def _is_delete_flag(flag: str) -> bool:
    return flag.startswith("--del") and flag != "--delay-updates"


def _extraneous(
    run: Invocation, source: Arg, destination: Arg, may_go: Callable[[str], bool]
) -> Effect:
    command = run.command
    origin, path = command.path(source), command.path(destination)

    def is_extra(old: str) -> bool:
        below = old[len(path.rstrip("/")) :]
        in_source = not is_remote(source) and run.files.exists(join(origin, below.lstrip("/")))
        return old != path and may_go(below) and not in_source

    word = Selection({path: destination}, is_extra).word()
    return Delete(
        command, word.like(word, unset=destination.unset, starts_unset=destination.starts_unset)
    )


def _filter(run: Invocation) -> Callable[[str], bool]:
    """Whether a path below a source is sent. The first rule that fits decides."""
    command, rules = run.command, list(_ignore_rules(run))
    listing = run.options.value("--files-from")
    listed = run.listed_in(listing) if listing else None

    def is_sent(below: str) -> bool:
        relative = below.lstrip("/")
        if listed and listed.selection and command.path(relative) not in listed.selection:
            return False
        if listed and listed.known and not ignore_rules.ignores(listed.splitlines(), relative):
            return False
        return not ignore_rules.ignores(reversed(rules), relative)

    return is_sent


def _ignore_rules(run: Invocation) -> Iterator[str]:
    """The filter flags, as the lines of a .gitignore."""
    for flag, value in run.options.flags:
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
            yield from (run.file_text(value.removeprefix(":-").strip()) or "").splitlines()


PROGRAMS = {
    "rsync": Program(
        VALUED, SWITCHES, effects=_rsync, has_positions=True, idle="-n --dry-run --list-only"
    )
}
