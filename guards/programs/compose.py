"""`docker compose config` prints a project's model, with its dotenv files' values filled in."""

from __future__ import annotations

import os

from ..config.patterns import fits
from ..model.commands import Arg
from ..model.effects import Read
from ..model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..engine.scene import Scene
    from ..model.commands import Command
    from ..model.effects import Effect

PRINTS_MODEL = ("docker|podman compose config|convert", "docker-compose|podman-compose config")
PRINTS_NO_VALUES = (
    "-q|--quiet|--services|--volumes|--networks|--profiles|--images|--hash|-o|--output",
    "--no-interpolate --no-env-resolution",
)
USUAL_FILES = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
SECRET_NAME = r"\$\{?\w*(?:KEY|SECRET|TOKEN|PASS|DATABASE_URL)"
# The value of `env_file:`, on its line and in the list items below it.
ENV_FILES = r"(?m)^[ \t]*env_file:(.*(?:\n[ \t]*(?:- |required:).*)*)"


def print_model(command: Command, scene: Scene) -> Iterator[Effect]:
    if command.host or not fits(command, PRINTS_MODEL, PRINTS_NO_VALUES):
        return
    import re

    options = Options(command.args, "-f --file --env-file")
    for name in options.values("-f --file") or USUAL_FILES:
        path = command.path(name)
        folder, text = os.path.dirname(path), scene.read_file(path) or ""
        for listed in re.findall(ENV_FILES, text):
            for word in re.findall(r"[\w./-]+", listed):
                yield Read(command, Arg(os.path.join(folder, word)))
        if re.search(SECRET_NAME, text) and not options.has("--no-interpolate"):
            for dotenv in options.values("--env-file") or [Arg(folder + "/.env")]:
                yield Read(command, dotenv)
