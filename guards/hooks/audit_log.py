"""Logs each tool call before it runs, in the process that the guards have started anyway."""

from __future__ import annotations

from ..state import log_records, once

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..engine.call import Call
    from ..model.reply import Reply


def before_tool(call: Call, reply: Reply) -> None:
    problem = log_records.record(call, "call")
    if problem and once.for_this_session(call, "audit-log-problem"):
        from ..base.text import one_line

        reply.messages.append(f"guardpack: audit-log: {one_line(problem)}")
