"""Turns a force push into one with a lease, and denies it on protected branches."""

from __future__ import annotations

from ...model.effects import Push

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.call import Call
    from ...model.reply import Reply


def before_tool(call: Call, reply: Reply) -> None:
    if pushes := [effect for effect in call.analysis.effects if isinstance(effect, Push)]:
        from .findings import findings

        reply.findings += findings(call, pushes)
