"""Turns a force push into one with a lease, and denies it on protected branches."""

from __future__ import annotations

from ...model.effects import Push

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...clients.claude import Reply
    from ...engine.call import Call


def pre_tool_use(call: Call, reply: Reply) -> None:
    if pushes := [effect for effect in call.scene.effects if isinstance(effect, Push)]:
        from .findings import findings

        reply.findings += findings(call, pushes)
    call.scene.raise_if_unchecked()


pre_skill_shell_command = pre_tool_use
