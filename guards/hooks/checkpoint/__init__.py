"""Saves what a summary tends to lose before a compaction, and gives it back afterwards."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...engine.call import Call
    from ...model.reply import Reply

INTRODUCTION = (
    "guardpack checkpoint: the conversation was compacted, and this is a record from before. "
    "Requests are word for word. The summary says which of them are already done.\n"
)
SPARE = 200  # for masks in the other text, which may be longer than what they hide
MOST_REQUESTS = 50


def check_options(options: dict[str, Any]) -> list[str]:
    if 1 <= options.get("latest_requests", 1) <= MOST_REQUESTS:
        return []
    return [f"latest_requests: must be from 1 to {MOST_REQUESTS}"]


def before_compaction(call: Call, reply: Reply) -> None:
    from . import store

    if not call.request.is_subagent:
        store.save(call, store.take(call))


def session_start(call: Call, reply: Reply) -> None:
    if call.request.is_subagent:
        return
    from ...base.text import utf16_length
    from ...state.once import first_layer
    from . import store, wording

    if not first_layer(call, "checkpoint"):
        return
    # The client writes its transcript late, so the last request may have arrived only now.
    checkpoint = store.take(call)

    def fill(room: int) -> str:
        text = wording.render(checkpoint, room - utf16_length(INTRODUCTION) - SPARE)
        return text and f"{INTRODUCTION}\n{text}"

    reply.fill_context = fill
    store.save(call, checkpoint)
