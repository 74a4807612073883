"""Programs that bring a file here from elsewhere, and write over what has its name."""

from __future__ import annotations

import os

from ..base.paths import basename
from ..model.commands import Arg
from ..model.effects import Overwrite, Read
from ..model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..engine.scene import Scene
    from ..model.commands import Command
    from ..model.effects import Effect

VALUED = (
    "--namespace -c --container --context -f --file --profile --region --environment --token "
    "--scope --git-branch --endpoint-url --retries"
)


def is_remote(word: str) -> bool:
    return ":" in word.partition("/")[0]


def fetched(command: Command, source: str, target: Arg) -> Effect:
    into = os.path.isdir(command.path(target))
    name = basename(source.rpartition(":")[2])
    return Overwrite(command, target.like(f"{target}/{name}") if into else target)


def copy_subcommand(command: Command, _: Scene) -> Iterator[Effect]:
    """`docker cp`, `kubectl cp`, `aws s3 cp` and their kind."""
    verb = next((at for at, arg in enumerate(command.args) if arg in ("cp", "mv")), None)
    if verb is None:
        return
    has_namespaces = command.name in ("kubectl", "oc")
    options = Options(command.args[verb + 1 :], f"{VALUED} -n" if has_namespaces else VALUED)
    source, target = [*options.operands, Arg(), Arg()][:2]
    spares = "--dryrun --dry-run --no-clobber" + ("" if has_namespaces else " -n")
    if target and is_remote(source) and not is_remote(target) and not options.has(spares):
        yield fetched(command, source, target)


def vercel(command: Command, _: Scene) -> Iterator[Effect]:
    words = Options(command.args, VALUED).operands
    if words[:2] == ["env", "pull"]:
        yield Overwrite(command, (words[2:] or [Arg(".env.local")])[0])


def kubectl_manifest(command: Command, _: Scene) -> Iterator[Effect]:
    """`kubectl create secret … -o yaml` prints the files that it is made from."""
    if "create" in command.args:
        options = Options(command.args, "-o --output --from-file --from-env-file")
        if options.value("-o --output") in ("yaml", "json"):
            for word in options.values("--from-file --from-env-file"):
                yield Read(command, word.like(word.rpartition("=")[2]))
