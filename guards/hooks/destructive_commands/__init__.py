"""Stops commands that would lose work, data or infrastructure."""

from __future__ import annotations

from ...model.effects import DESTRUCTIVE
from ...model.effects import Match as Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.call import Call
    from ...model.reply import Reply


def before_tool(call: Call, reply: Reply) -> None:
    scene = call.scene
    if any(isinstance(effect, DESTRUCTIVE) for effect in scene.effects):
        from .findings import findings

        reply.findings += findings(call)


def session_start(call: Call, _: Reply) -> None:
    from ...state import baseline

    baseline.record(call)
