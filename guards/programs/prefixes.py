"""Wrappers that are typed in front of a command, such as `sudo`, `timeout 5` and `uv run`."""

from __future__ import annotations

from ..model.commands import OPAQUE, Arg, joined
from ..model.options import Options
from ..shell.nodes import is_name
from ..shell.scripts import load_secrets, load_secrets_behind, run_text
from .wrappers import PREFIXES, run_wrapped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.commands import Command
    from ..shell.state import Context, Outcome, State
    from ..shell.walk import Walker

# These take one operand of their own before the command.
ONE_OPERAND = (
    "timeout",
    "gtimeout",
    "flock",
    "taskset",
    "chrt",
    "direnv exec",
    "aws-vault exec",
    "yarn workspace",
    "script",
)
# The flag that gives these a script may follow their operands: a user, a file or packages.
ANY_ORDER = ("su", "runuser", "nix-shell")
SAME_SHELL = ("command", "builtin")
# With one of these flags, the wrapper runs nothing.
IDLE_FLAGS = {"command": "-v -V", "sudo": "-l -v -e -V --list --edit"}
SCRIPT_FLAGS = {
    **dict.fromkeys(("npx", "npm exec", "npm x"), "-c --call"),
    **dict.fromkeys(("su", "runuser", "flock", "script", "mise exec", "mise x"), "-c --command"),
    **dict.fromkeys(("doppler run", "infisical run"), "--command"),
    "env": "-S --split-string",
    "nix-shell": "--run --command",
}
FOLDER_FLAGS = {
    "env": "-C --chdir",
    "sudo": "-D --chdir",
    "uv": "--directory",
    "pnpm": "-C --dir",
    "yarn": "--cwd",
}
# `yarn prisma` runs a program, but `yarn rm` is yarn's own.
OWN_SUBCOMMANDS = ("rm", "unlink", "link", "install", "patch", "env", "ls", "set", "cat", "test")
PACKAGE_MANAGERS = ("yarn", "pnpm", "bun")
PACKAGE_RUNNERS = (*PACKAGE_MANAGERS, "npx", "npm", "bunx", "pnpx", "uvx", "uv", "pipx")


def follow(walker: Walker, command: Command, state: State, context: Context) -> Outcome | None:
    prefix, options, folders = _longest_prefix(command)
    if _runs_nothing(prefix, options):
        return None
    if prefix in ONE_OPERAND and not options.has(SCRIPT_FLAGS.get(prefix, "")):
        options = Options(options.operands[1:], PREFIXES[prefix], in_order=True)
    if folders:
        state = state.but(cwd=command.path(folders[-1]))
    for path in _env_files(command, options):
        state = load_secrets(walker, command.path(path), state)
    state, argv = _take_assignments(walker, command, state, _wrapped(command, prefix, options))

    script = _script(command, prefix, options, argv)
    if script is not None:
        run_text(walker, command, script, state, context)
        return None
    if not argv or prefix in ("su", "nix-shell"):
        command.variables = state.variables
        return None
    if command.name in PACKAGE_RUNNERS:
        argv[0] = argv[0].like(_without_version(argv[0]))
    command.wraps = True
    outcome = run_wrapped(walker, command, argv, state, context)
    return outcome if prefix in SAME_SHELL else None


def _longest_prefix(command: Command) -> tuple[str, Options, list[Arg]]:
    """The wrapper's words, the options after the last of them, and the folders that any names."""
    prefix, args = command.name, command.args
    folders: list[Arg] = []
    while True:
        options = Options(args, _valued(prefix), in_order=prefix not in ANY_ORDER)
        folders += filter(None, options.values(FOLDER_FLAGS.get(command.name, "")))
        longer = f"{prefix} {options.operands[0]}" if options.operands else ""
        if longer not in PREFIXES and longer != "uv tool":
            return prefix, options, folders
        prefix, args = longer, options.operands[1:]


def _valued(prefix: str) -> str:
    """Flags may also come before the subcommand, as in `uv --directory app run`."""
    subcommand = "exec" if prefix == "npm" else "run"
    return PREFIXES.get(prefix) or PREFIXES.get(f"{prefix} {subcommand}", "")


def _runs_nothing(prefix: str, options: Options) -> bool:
    if prefix not in PREFIXES or options.has(IDLE_FLAGS.get(prefix, "") + " --help --version"):
        return True
    words = options.operands
    return prefix in PACKAGE_MANAGERS and bool(words) and words[0] in OWN_SUBCOMMANDS


def _wrapped(command: Command, prefix: str, options: Options) -> list[Arg]:
    if not prefix.startswith(("mise ", "nix ")):
        return options.operands
    for at, arg in enumerate(command.args):
        if arg in ("--", "-c", "--command"):
            return command.args[at + 1 :]
    return []


def _env_files(command: Command, options: Options) -> list[Arg]:
    if command.name in ("dotenv", "dotenv-cli", "dotenvx", "env-cmd"):
        return options.values("-e -f --file --env-file") or [Arg(".env")]
    return options.values("--env-file")


def _take_assignments(
    walker: Walker, command: Command, state: State, words: list[Arg]
) -> tuple[State, list[Arg]]:
    """The state after the leading `NAME=value` words, and the words that are left."""
    for at, word in enumerate(words):
        name, equals, value = word.partition("=")
        if equals and is_name(name):
            state = state.assign({name: word.like(value)})
        elif command.name == "env" and word.startswith(OPAQUE):
            state = load_secrets_behind(walker, word, state)
        elif word != "-":
            return state, words[at:]
    return state, []


def _script(command: Command, prefix: str, options: Options, argv: list[Arg]) -> Arg | None:
    """The text that the wrapper hands to a shell, if it works that way."""
    is_shell_mode = prefix.startswith("pnpm ") and command.args[0] in ("-c", "--shell-mode")
    if argv and (prefix == "watch" or is_shell_mode):
        return joined(argv)
    script = options.value(SCRIPT_FLAGS.get(prefix, ""))
    if script is not None and prefix == "env":
        return joined([script, *argv])
    return script


def _without_version(package: str) -> str:
    name = package.partition("==")[0]
    return name[:1] + name[1:].partition("@")[0]
