"""Terraform and OpenTofu: a saved plan destroys what the command that made it said it would."""

from __future__ import annotations

from ..config.patterns import fits
from ..model.effects import Match
from ..model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..engine.scene import Scene
    from ..model.commands import Command
    from ..model.effects import Effect


def apply_saved_plan(command: Command, scene: Scene) -> Iterator[Effect]:
    if not fits(command, [f"{command.name} apply *"]):
        return
    plan = command.args[-1]
    for other in scene.commands:
        saved = Options(other.args, "-out --out", clusters=False).value("-out --out")
        if saved == plan and fits(other, [f"{command.name} plan -destroy"]):
            yield Match(command, "terraform-destroy", "apply a plan that destroys infrastructure")
            return
