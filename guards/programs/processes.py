"""Programs that end processes or containers, or replace the scheduled jobs."""

from __future__ import annotations

from ..base.paths import basename
from ..config.patterns import fits
from ..config.policy import RecipeData
from ..model.commands import upstream
from ..model.effects import RuleHit
from ..model.options import Options
from ..model.words import readable
from .program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.commands import Command
    from .program import Invocation

PGREP_VALUED = "-u -U -G -d --signal --euid --uid --group --delimiter"
# With one of these, a name picks only a few processes.
NARROWING = "-P --parent -g --pgroup -s --session -F --pidfile -t --terminal"
SEARCHERS = ("grep", "egrep", "rg", "awk")
LISTS_CONTAINERS = ("docker|podman|nerdctl ps", "docker|podman|nerdctl container ls|list|ps")


def _is_broad(pattern: str) -> bool:
    """Return whether a name or pattern fits processes that have nothing to do with the project."""
    shared = RecipeData("destructive-commands").words("shared_processes")
    for choice in pattern.lower().split("|"):
        bare = "".join(c for c in choice if c not in "[]()^$\\*").strip(". ")
        name = basename(bare) if "/bin/" in bare else bare
        if (
            len(name) < 2
            or name.removesuffix(".exe").rstrip("0123456789.").replace(" ", "-") in shared
        ):
            return True
    return False


def _picked_by(command: Command) -> list[str]:
    """Return the broad names among those that `pkill`, `killall`, `pgrep` or `pidof` is given."""
    # A signal's name, as in `-TERM`, is no cluster of flags.
    args = [word for word in command.args if not (word[2:] and word[0] == "-" and word.isupper())]
    is_by_name = command.name in ("killall", "pidof")
    options = Options(
        args, "-u --user -s --signal" if is_by_name else f"{PGREP_VALUED} {NARROWING}"
    )
    if options.has("-0" if is_by_name else f"-0 -n --newest {NARROWING}"):
        return []
    if not options.operands and options.has("-u -U --user --euid --uid"):
        return [""]
    return [name for name in options.operands if _is_broad(name) and not name.unset]


def _searched_for(searcher: Command) -> list[str]:
    options = Options(searcher.args, "-e -F" if searcher.name == "awk" else "-e")
    patterns = options.values("-e") or options.operands[:1]
    if searcher.name == "awk":
        return [part for program in patterns for part in program.split("/")[1::2]]
    return [] if options.has("-v --invert-match") else [*patterns]


def _hit(command: Command, names: list[str]) -> Iterator[RuleHit]:
    if names and not command.host.startswith("the container "):
        which = f"that matches `{readable(names[0])}`" if names[0] else "of the user's"
        yield RuleHit(command, "broad-kill", f"end every process {which}, whoever started it")


def _kill(run: Invocation) -> Iterator[RuleHit]:
    command, args = run.command, run.command.args
    if args[:1] in (["-0"], ["-l"]):
        return
    feeders = upstream([command])[1:]
    names = [""] if "-1" in args[1:] else []
    for lister in (each for each in feeders if each.name in ("pgrep", "pidof")):
        names += _picked_by(lister)
    searched = [_searched_for(each) for each in feeders if each.name in SEARCHERS]
    if all(any(map(_is_broad, patterns)) for patterns in searched if patterns):
        for lister in (each for each in feeders if each.name == "ps"):
            names += [pattern for patterns in searched for pattern in patterns]
            names += [""] if not searched and fits(lister, ["ps -u|-U|-e|-A"]) else []
        yield from _hit(command, names)


def container_sweep(run: Invocation) -> Iterator[RuleHit]:
    feeders = upstream([run.command])[1:]
    takes_all = any(
        fits(each, LISTS_CONTAINERS, ["-f|--filter|-l|--latest|-n"]) for each in feeders
    )
    if run.options.has("-a --all") or (takes_all and not any(f.name in SEARCHERS for f in feeders)):
        yield RuleHit(run.command, "container-sweep")


def _crontab(run: Invocation) -> Iterator[RuleHit]:
    command, operands = run.command, run.options.operands
    if not (operands or command.stdin) or command.host.startswith("the container "):
        return
    paths = [*map(command.path, operands), command.stdin.path if command.stdin else None]
    earlier = (each for each in run.reader.commands if each.stdout.path)
    writers = [each for each in earlier if each.stdout.path in paths]
    if not any(fits(each, ["crontab -l"]) for each in upstream([command, *writers])):
        yield RuleHit(command, "crontab-replace")


PROGRAMS = {
    "pkill|killall": Program(
        effects=lambda run: _hit(run.command, _picked_by(run.command)), idle="--help --version"
    ),
    "kill": Program(effects=_kill),
    "crontab": Program("-u", effects=_crontab, idle="-l -e -r -T -n -V", rule_valued="-u"),
}
