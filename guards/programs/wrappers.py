"""What a wrapper such as `sudo`, `timeout 5` or `uv run` runs, going by the keys of its table."""

from __future__ import annotations

from ..model.commands import Launch
from ..model.words import OPAQUE, joined
from ..shell.nodes import is_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.options import Options
    from ..model.words import Arg
    from .program import Invocation


def launches(run: Invocation) -> Iterator[Launch]:
    command, facts = run.command, run.program.facts
    options = _after_own_operand(run)
    words = options.operands
    if words and facts.get("package_scripts"):
        from .tasks.packages import scripts

        if found := scripts(run, words[0], words[1:]):
            yield from found
            return
    if facts.get("listed_tasks"):
        from .tasks.listed import steps

        if found := steps(run, list(words)):
            yield from found
            return
    if words and words[0] in facts.get("own_subcommands", "").split():
        return
    if facts["runs"] == "after_separator":
        words = _after_separator(run.args)
    if facts["runs"] == "scripts":
        yield from (Launch(script=word) for word in words)
        return
    variables, argv = take_assignments(run, words)
    folders = list(filter(None, run.all_values(facts.get("folder", ""))))
    cwd = command.path(folders[-1]) if folders else None
    script = options.value(facts.get("script", ""))
    is_joined = facts["runs"] == "script" or run.has_anywhere(facts.get("shell_mode", ""))
    if argv and is_joined:
        script = joined(argv)
    if script is not None:
        yield Launch(script=script, cwd=cwd, variables=variables)
    elif argv and facts["runs"] != "flag":
        if facts.get("versioned"):
            argv = [argv[0].like(_without_version(argv[0])), *argv[1:]]
        if facts.get("python_files") and argv[0].endswith(".py"):
            argv = [argv[0].like("python"), *argv]
        yield Launch(argv=argv, cwd=cwd, variables=variables)


def _after_own_operand(run: Invocation) -> Options:
    facts, options = run.program.facts, run.options
    if not facts.get("own_operand") or options.has(facts.get("script", "")):
        return options
    return run.program.parse(options.operands[1:])


def _after_separator(args: list[Arg]) -> list[Arg]:
    at = next((at for at, arg in enumerate(args) if arg in ("--", "-c", "--command")), len(args))
    return args[at + 1 :]


def take_assignments(run: Invocation, words: list[Arg]) -> tuple[dict[str, Arg], list[Arg]]:
    """Return the variables that the wrapper hands on, and the words after its `NAME=value` ones."""
    command, facts = run.command, run.program.facts
    variables = dict(command.variables)
    env_files = run.options.values(facts.get("env_files", ""))
    for word in env_files or facts.get("default_env_file", "").split():
        from ..shell.dotenv import loaded_from

        variables.update(loaded_from(run.reader, command, command.path(word)))
    for at, word in enumerate(words):
        name, equals, value = word.partition("=")
        if equals and is_name(name) and not (facts.get("versioned") and value[:1] == "="):
            variables[name] = word.like(value)
        elif run.name == "env" and word.startswith(OPAQUE):
            from ..shell.dotenv import loaded_behind

            variables.update(loaded_behind(run.reader, word))
        elif word != "-":
            return variables, words[at:]
    return variables, []


def _without_version(package: str) -> str:
    name = package.partition("==")[0]
    return name[:1] + name[1:].partition("@")[0]
