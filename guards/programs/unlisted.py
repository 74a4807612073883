"""Judges by its words a command that no rule describes: a service's CLI, or the project's own."""

from __future__ import annotations

from ..base.paths import basename
from ..base.text import words
from ..config.patterns import fits, is_described
from ..config.policy import RecipeData
from ..model.commands import Launch
from ..model.effects import RuleHit
from . import verbs
from .aims import SCRIPT_SUFFIXES, names_a_throwaway, production_in_settings
from .program import Program
from .registry import OFTEN_WRAPPED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.commands import Command
    from .program import Invocation

MOST_SUBCOMMANDS = 4
IDLE = (
    "--dry-run|--dryrun|--dry|--pretend|--preview|--plan|--what-if|--local|--list",
    "RAILS_ENV=test",
    "MIX_ENV=test",
)
TAKES_A_NAME = "add new create install i uninstall require update view info why search".split()
RECREATING_FLAGS = "--drop|--drop-*|--reset|--wipe|--fresh|--recreate|--truncate"
# The cmdlets for Azure, Microsoft 365, Active Directory, AWS, Google Cloud and SQL Server.
HOSTED_REMOVALS = tuple(
    f"remove-{service}" for service in "az mg pnp mailbox ad s3 ec2 rds ddb cfn gc dba sql".split()
)
PROJECT_RUNNERS = ("python", "python3", "poetry", "pipenv", "pdm", "hatch")
DATA = RecipeData("destructive-commands")


def hits(command: Command, valued: str) -> Iterator[RuleHit]:
    if command.is_cmdlet:  # whose name says all that it does
        if command.name.startswith(HOSTED_REMOVALS):
            yield RuleHit(command, "service-delete")
        return
    is_task = command.name in DATA.words("task_runners")
    for name in _names(command, is_task):
        said = words(name)
        if said[-2:-1] == ["seed"] and name.endswith(SCRIPT_SUFFIXES):
            yield RuleHit(command, "production-write")
        if verbs.destroys_a_database(said) or _recreates_a_database(command, said):
            rule = "" if names_a_throwaway(name) else "reset-script"
        elif name != command.name and verbs.destroys(said):
            is_own = is_task or _runs_source(command) or _is_the_projects(command)
            rule = "" if is_own and not production_in_settings(command) else "service-delete"
        else:
            continue
        unless = (*IDLE, "-n") if is_task else IDLE
        if rule and fits(command, [command.name], unless) and not is_described(command, valued):
            yield RuleHit(command, rule)
            return


def _names(command: Command, is_task: bool) -> list[str]:
    """Return each phrase that may say what it does: a task, its subcommands, or a script's name."""
    if _runs_source(command):
        return [" ".join(basename(word) for word in command.args if word[:1] != "-")]
    if command.name in DATA.words("local_tools"):
        return []
    subcommands = _subcommands(command, is_task)
    return [*(subcommands if is_task else [" ".join(subcommands)]), command.name]


def _runs_source(command: Command) -> bool:
    """Return whether it is like `go run ./cmd/admin` or `bash admin.sh`."""
    first = "".join(command.args[:1])
    return command.name in DATA.words("source_runners") and (
        first == "run" or first.endswith(".sh")
    )


def _subcommands(command: Command, is_task: bool) -> list[str]:
    """Return the leading words that say what it does, without the names of what it acts on."""
    found: list[str] = []
    for before, word in zip(["", *command.args], command.args):
        may_be_a_value = before.startswith("-") and "=" not in before and before != "--"
        if word.startswith("-") or "=" in word or (may_be_a_value and not is_task):
            continue
        is_plain = all(c.isalnum() or c in "-_:" for c in word)
        if word in TAKES_A_NAME or (is_task and word == "remove") or not (is_plain or is_task):
            break
        is_noun = word.removesuffix("s") in verbs.STORES | verbs.TRIFLES
        if not is_task and not is_noun and not verbs.DESTROYING.isdisjoint(found):
            break
        found += [word] if is_plain else []
    return found[:MOST_SUBCOMMANDS]


def _recreates_a_database(command: Command, said: list[str]) -> bool:
    if verbs.DATABASES.isdisjoint(said) and not {"initdb", "seed"}.intersection(said):
        return False
    flags = RECREATING_FLAGS + ("|--force" if {"init", "initdb"}.intersection(said) else "")
    return fits(command, [f"{command.name} {flags}"])


def _is_the_projects(command: Command) -> bool:
    """Return whether it is the program under development, whose `delete` the agent may try out."""
    path = command.argv[0]
    is_installed = path.startswith(("/usr/", "/opt/")) or "/.bin/" in path or "venv/" in path
    if command.name.endswith(SCRIPT_SUFFIXES) or ("/" in path and not is_installed):
        return True
    runner = command.launchers[-1] if command.launchers else None
    if runner is None or command.name in DATA.words("services"):
        return False
    return runner.name in PROJECT_RUNNERS or (runner.name != "pipx" and "run" in runner.args[:1])


def _wrapped(run: Invocation) -> Iterator[Launch]:
    """Yield the command among the words of a program that may be a wrapper."""
    command, args = run.command, run.command.args
    if command.name in DATA.words("local_tools"):
        return
    for at, (word, after) in enumerate(zip(args, args[1:])):
        # `rm` is also a common subcommand, which seldom takes the real one's flags.
        is_rm = basename(word) == "rm" and (
            after.startswith(("-r", "-f", "-R")) or "--" in args[:at]
        )
        if is_rm or basename(word) in OFTEN_WRAPPED - {"rm"}:
            yield Launch(argv=args[at:], is_all=False)
            return


MAYBE_A_WRAPPER = Program(runs=_wrapped)
