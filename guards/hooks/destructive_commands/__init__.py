"""Stops commands that would lose work, data or infrastructure."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.call import Call
    from ...model.reply import Reply


def before_tool(call: Call, reply: Reply) -> None:
    if call.losses:
        from .findings import findings

        reply.findings += findings(call)


def session_start(call: Call, _: Reply) -> None:
    from ...state import baseline

    baseline.record(call)
