"""Logs each tool call before it runs, in the process that the guards have started anyway."""

from __future__ import annotations

from ..state import journal, once

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..clients.claude import Reply
    from ..engine.call import Call


def pre_tool_use(call: Call, reply: Reply) -> None:
    problem = journal.record(call, "call")
    if problem and once.for_this_session(call, "audit-log-problem"):
        from ..engine.verdict import one_line

        reply.messages.append(f"guardpack: audit-log: {one_line(problem)}")


pre_skill_shell_command = pre_tool_use
