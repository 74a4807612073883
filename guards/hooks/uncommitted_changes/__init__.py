"""Blocks a stop, once, when this session has left changes uncommitted."""

from __future__ import annotations

from ...clients.claude import EDIT_TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...clients.claude import Reply
    from ...engine.call import Call


def session_start(call: Call, reply: Reply) -> None:
    from ...state import activity, baseline

    if call.workspace.repo:
        baseline.record(call)
    # A compaction can come in the middle of a turn. Before a resume, the last stop still stands.
    if call.text("source") not in ("compact", "resume"):
        activity.note_idle(call)


def user_prompt_submit(call: Call, reply: Reply) -> None:
    from ...state.activity import note_busy

    note_busy(call)


def post_tool_use(call: Call, reply: Reply) -> None:
    response = call.payload.get("tool_response")
    diff = response.get("bashEditDiff", {}) if isinstance(response, dict) else {}
    if paths := [call.file_path] if call.tool in EDIT_TOOLS else diff.get("changedFiles"):
        from ...state.activity import note_writes

        note_writes(call, paths)


def stop(call: Call, reply: Reply) -> None:
    if call.payload.get("background_tasks"):
        return
    from ...state.activity import note_idle

    if not call.payload.get("stop_hook_active") and call.text("permission_mode") != "plan":
        from .reminder import remind

        remind(call, reply)
    if not reply.decision:
        note_idle(call)
