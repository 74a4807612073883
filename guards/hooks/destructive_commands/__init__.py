"""Stops commands that would lose work, data or infrastructure."""

from __future__ import annotations

from ...model.effects import DESTRUCTIVE, Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...clients.claude import Reply
    from ...engine.call import Call


def pre_tool_use(call: Call, reply: Reply) -> None:
    if call.tool.startswith("mcp__"):
        return
    scene = call.scene
    if any(isinstance(effect, (*DESTRUCTIVE, Match)) for effect in scene.effects):
        from .findings import findings

        reply.findings += findings(call)
    scene.raise_if_unchecked()


pre_skill_shell_command = pre_tool_use


def session_start(call: Call, _: Reply) -> None:
    from ...state import baseline

    baseline.record(call)
