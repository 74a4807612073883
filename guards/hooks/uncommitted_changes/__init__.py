"""Blocks a stop, once, when this session has left changes uncommitted."""

from __future__ import annotations

from ...model.request import COMPACT, RESUME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.call import Call
    from ...model.reply import Reply


def session_start(call: Call, reply: Reply) -> None:
    from ...state import activity, baseline

    if call.workspace.repo:
        baseline.record(call)
    # A compaction can come in the middle of a turn. Before a resume, the last stop still stands.
    if call.request.start not in (COMPACT, RESUME):
        activity.note_idle(call)


def prompt(call: Call, reply: Reply) -> None:
    from ...state.activity import note_busy

    note_busy(call)


def after_tool(call: Call, reply: Reply) -> None:
    if paths := [call.path] if call.request.edit else call.request.changed_files:
        from ...state.activity import note_writes

        note_writes(call, paths)


def stop(call: Call, reply: Reply) -> None:
    if call.request.is_waiting:
        return
    from ...state.activity import note_idle

    if not call.request.is_repeat and not call.request.is_planning:
        from .reminder import remind

        remind(call, reply)
    note_idle(call)
