"""Programs that run another command: seen through once here, for every recipe and rule."""

from __future__ import annotations

from ..base.lazy import find
from ..model.commands import OPAQUE, Arg, family, joined
from ..model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.commands import Command
    from ..shell.state import Context, Outcome, State
    from ..shell.walk import Walker

_NPX = "-p --package -c --call -w --workspace --prefix --registry --cache --loglevel"
_UV = (
    "--with --with-editable --with-requirements -p --python --extra --group --only-group --package "
    "--from --project --directory --env-file --index --index-url --no-group --config-file "
    "-w --color --cache-dir --only-package --no-extra --default-index --exclude-newer"
)
_PNPM = "-C --dir -F --filter --cwd --package --env-file"
_CONDA = "-n --name -p --prefix --cwd"
_PROJECT = "-C --directory -P -p --project -e --env"
_SECRETS = "-p --project --projectId -c --config -e --env -t --token --path --command"
_DOTENV = "-e -f -c -v --file --env-file"
# The words that start a wrapper, to the flags that take a value before the command that it runs.
PREFIXES = {
    **dict.fromkeys(("builtin", "busybox", "chronic", "cross-env", "nocorrect", "noglob"), ""),
    **dict.fromkeys(("command", "nohup", "setsid", "unbuffer", "xcrun", "shx", "arch"), ""),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "hatch run", "rye run"), _PROJECT),
    **dict.fromkeys(("bundle exec", "asdf exec", "rbenv exec", "pyenv exec", "composer exec"), ""),
    **dict.fromkeys(("npx", "npm exec", "npm x", "bunx", "bun x", "pnpx"), _NPX),
    **dict.fromkeys(("pnpm", "pnpm exec", "pnpm dlx", "bun", "bun run"), _PNPM),
    **dict.fromkeys(("yarn", "yarn exec", "yarn dlx", "yarn run", "yarn workspace"), "--cwd -p"),
    **dict.fromkeys(("uv run", "uv tool run", "uvx"), _UV),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), _CONDA),
    **dict.fromkeys(("dotenv", "dotenv-cli", "dotenv run", "dotenvx run", "env-cmd"), _DOTENV),
    **dict.fromkeys(("timeout", "gtimeout"), "-s --signal -k --kill-after"),
    **dict.fromkeys(("doppler run", "infisical run"), _SECRETS),
    "aws-vault exec": "-d --duration --region",
    "caffeinate": "-t -w",
    "chrt": "",
    "direnv exec": "",
    "doas": "-u -C",
    "env": "-u --unset -C --chdir -S --split-string",
    "exec": "-a",
    "flock": "-w --timeout -E -c --command",
    "ionice": "-c -n --class --classdata",
    "mise exec": "-C --cd -c --command",
    "mise x": "-C --cd -c --command",
    "nice": "-n --adjustment",
    "nix develop": "",
    "nix-shell": "-p --run --command",
    "op run": "--env-file --account",
    "pipx run": "--spec --python",
    "pixi run": "-e --environment --manifest-path",
    "railway run": "-s --service -e --environment",
    "runuser": "-u --user -g -s -c --command",
    "sail": "",
    "script": "-c --command",
    "spring": "",
    "sshpass": "-p -f -d",
    "stdbuf": "-i -o -e",
    "strace": "-e -o -p -s -u",
    "su": "-c --command -s --shell -g",
    "sudo": "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -r -t -T -U",
    "taskset": "",
    "time": "-f --format -o --output",
    "watch": "-n --interval",
    "xvfb-run": "-n -s --server-args -f -e",
}
# Each one's flags that take a value, and those that give the code itself.
INTERPRETERS = {
    "python": ("-W -X -m -c", "-c"),
    "node": (
        "-r --require --import --loader --env-file -e --eval -p --print",
        "-e --eval -p --print",
    ),
    "php": ("-d -c -r", "-r"),
    "ruby": ("-I -r -e", "-e"),
    "perl": ("-I -e -E", "-e -E"),
}
# The module and the function that see through each of these.
FOLLOWERS = {
    **dict.fromkeys(
        ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish"), ("shell.scripts", "shell")
    ),
    **dict.fromkeys(("xargs", "gxargs", "parallel"), ("programs.xargs", "follow")),
    **dict.fromkeys(("find", "gfind", "fd", "fdfind"), ("programs.find", "follow")),
    **dict.fromkeys(("docker", "podman", "nerdctl"), ("programs.remote", "container")),
    **dict.fromkeys(("docker-compose", "podman-compose"), ("programs.remote", "container")),
    **dict.fromkeys(("kubectl", "oc"), ("programs.remote", "pod")),
    **dict.fromkeys(
        ("heroku", "fly", "flyctl", "gcloud", "vagrant"), ("programs.remote", "platform")
    ),
    "ssh": ("programs.remote", "ssh"),
    "tmux": ("shell.scripts", "tmux"),
}
_FIRST_WORDS = {prefix.partition(" ")[0] for prefix in PREFIXES}


def follow(walker: Walker, command: Command, state: State, context: Context) -> Outcome | None:
    """List what the command runs. Returns an outcome only if that ran in the same shell."""
    name = family(command.name)
    if name in _FIRST_WORDS:
        from . import prefixes

        return prefixes.follow(walker, command, state, context)
    if name in FOLLOWERS:
        module, function = FOLLOWERS[name]
        find(f"guardpack.guards.{module}", function)(walker, command, state, context)
    elif name in INTERPRETERS:
        _follow_interpreter(walker, command, state, context)
    elif name == "tee" and not context.host:
        walker.outputs.note_tee(command)
    elif name == "git" and "foreach" in command.args:
        script = Options(command.args[command.args.index(Arg("foreach")) + 1 :], in_order=True)
        for folder in walker.workspace.submodules(state.cwd):
            walker.walk(joined(script.operands), state.but(cwd=folder), context)
    elif "/" in command.argv[0] and not context.host:
        from ..shell import scripts

        if scripts.is_shell_script(walker, command.path(command.argv[0])):
            scripts.run_program(walker, command, command.argv, state, context)
    return None


def run_wrapped(
    walker: Walker, wrapper: Command, argv: list[Arg], state: State, context: Context
) -> Outcome:
    first = len(walker.commands)
    outcome = walker.run_argv(argv, state.but(functions={}), context)
    walker.commands[first].vanished = wrapper.vanished
    succeeded, failed = ([each.but(functions=state.functions) for each in side] for side in outcome)
    return succeeded, failed


def _follow_interpreter(walker: Walker, command: Command, state: State, context: Context) -> None:
    """`python -m pytest` and `php artisan` are commands of their own."""
    valued, inline = INTERPRETERS[family(command.name)]
    if "-m" in command.args[:3]:
        argv = command.args[command.args.index(Arg("-m")) + 1 :]
    else:
        options = Options(command.args, valued, in_order=True)
        code, argv = options.value(inline), []
        if code is None:
            argv = options.operands
            code = _piped_code(walker, command, argv[0] if argv else Arg("-"))
        if code is not None and code.startswith(OPAQUE):
            command.unseen_code = code
    if argv and argv[0] != "-":
        walker.add(argv, state, context)


def _piped_code(walker: Walker, command: Command, script: Arg) -> Arg | None:
    """The code that other commands hand to an interpreter, by a pipe or by `<(…)`."""
    if script == "-" and command.stdin and command.stdin.commands:
        return walker.outputs.input_of(command)
    if script.sources and script.startswith("/dev/fd/"):
        return script.like(OPAQUE)
    return None
