"""Commands sent to another machine or a container, where paths mean something else."""

from __future__ import annotations

from ..base.text import quote
from ..model.commands import OPAQUE, Arg, joined
from ..model.options import Options
from ..shell.scripts import load_secrets, run_text
from ..shell.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.commands import Command
    from ..shell.state import Context
    from ..shell.walk import Walker

SSH_VALUED = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
DOCKER_VALUED = (
    "-H --host --context -c --config -l --log-level -f --file -p --project-name --profile "
    "--project-directory --env-file --ansi --progress"
)
# Of the long flags of `run` and `exec`, all but these take a value.
RUN_SWITCHES = (
    "--rm --detach --interactive --tty --no-tty --no-TTY --privileged --init --read-only --quiet "
    "--publish-all --sig-proxy --no-healthcheck --oom-kill-disable --no-deps --build --quiet-pull "
    "--service-ports --use-aliases --remove-orphans --replace --help --dry-run"
).split()
KUBECTL_VALUED = (
    "-n --namespace -c --container --context --kubeconfig --cluster --user --image -s --server "
    "--as --as-group --token --request-timeout --pod-running-timeout"
)


def _send(
    walker: Walker, command: Command, host: str, argv: list[Arg], state: State, context: Context
) -> None:
    if argv:
        command.wraps = True
        walker.run_argv(argv, state, context.but(host=host or "another machine"))


def _send_script(
    walker: Walker, command: Command, host: str, script: Arg, context: Context
) -> None:
    run_text(walker, command, script, State(OPAQUE), context.but(host=host or "another machine"))


def ssh(walker: Walker, command: Command, _: State, context: Context) -> None:
    operands = Options(command.args, SSH_VALUED, in_order=True).operands
    if not operands:
        return
    words = Options(operands[1:], SSH_VALUED, in_order=True).operands
    if words:
        _send_script(walker, command, operands[0], joined(words), context)
    elif command.stdin:
        _send(walker, command, operands[0], [Arg("sh")], State(OPAQUE), context)


def container(walker: Walker, command: Command, _: State, context: Context) -> None:
    words = Options(command.args, DOCKER_VALUED, in_order=True).operands
    composed = command.name.endswith("-compose") or words[:1] == ["compose"]
    if words[:1] in (["compose"], ["container"]):
        words = Options(words[1:], DOCKER_VALUED, in_order=True).operands
    if words[:1] not in (["exec"], ["run"]):
        return
    long_flags = [word for word in words if word.startswith("--") and word not in RUN_SWITCHES]
    options = Options(
        words[1:], "-e -u -w -v -p -l -h -m -a -c " + " ".join(long_flags), in_order=True
    )
    if not options.operands:
        return
    name, *argv = options.operands
    inside = State(options.value("-w --workdir") or OPAQUE)
    for path in options.values("--env-file"):
        inside = load_secrets(walker, command.path(path), inside)
    is_new = words[0] == "run" and not composed and not options.has("--volumes-from")
    if is_new and not context.host:
        context = context.but(mounts=_mounts(command, options))
    if argv[:1] == ["--"]:
        argv = argv[1:]
    argv = [*options.values("--entrypoint"), *argv]
    _send(walker, command, f"the container {name}", argv, inside, context)


def _mounts(command: Command, options: Options) -> dict[str, str]:
    """Each writable folder in the container, to our folder behind it, or to "" for a volume."""
    pairs = []
    for volume in options.values("-v --volume"):
        source, *rest = volume.split(":")
        if rest and "ro" not in ",".join(rest[1:]).split(","):
            pairs.append((rest[0], source))
    for mount in options.values("--mount"):
        settings = (field.partition("=") for field in mount.split(","))
        fields = {key: value for key, _, value in settings}
        if fields.get("readonly", fields.get("ro", "false")) in ("false", "0"):
            target = fields.get("target") or fields.get("dst") or fields.get("destination", "")
            pairs.append((target, fields.get("source") or fields.get("src", "")))
    return {
        target.rstrip("/"): command.path(source) if source.startswith((".", "/")) else ""
        for target, source in pairs
    }


def pod(walker: Walker, command: Command, _: State, context: Context) -> None:
    options = Options(command.args, KUBECTL_VALUED)
    if options.operands[:1] in (["exec"], ["run"], ["debug"], ["rsh"]) and options.operands[1:]:
        argv = options.operands[2 if options.separator is None else options.separator :]
        _send(walker, command, f"the pod {options.operands[1]}", argv, State(OPAQUE), context)


def platform(walker: Walker, command: Command, _: State, context: Context) -> None:
    """`heroku run`, `fly ssh console -C`, `gcloud compute ssh --command`, `vagrant ssh -c`."""
    options = Options(command.args, "-a --app -r --remote -C -c --command --zone --project")
    script = options.value("-C -c --command") if "ssh" in options.operands else None
    if "ssh" in options.operands and options.separator is not None and script is None:
        script = joined(
            Options(options.operands[options.separator :], SSH_VALUED, in_order=True).operands
        )
    elif command.name == "heroku" and command.args[:1] in (["run"], ["run:detached"]):
        words = Options(
            command.args[1:], "-a --app -r --remote -s --size -e --env", in_order=True
        ).operands
        script = words[0] if len(words) == 1 else joined(word.like(quote(word)) for word in words)
    if script:
        _send_script(walker, command, command.name, script, context)
