"""Saves what a summary tends to lose before a compaction, and gives it back afterwards."""

from __future__ import annotations

from ...base.limits import Unchecked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...clients.claude import Reply
    from ...engine.call import Call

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


def pre_compact(call: Call, reply: Reply) -> None:
    from . import store

    if not call.text("agent_id"):
        store.save(call, store.take(call))


def session_start(call: Call, reply: Reply) -> None:
    if call.text("source") != "compact" or call.text("agent_id"):
        return
    from ...state.once import first_layer
    from . import store, wording

    if not first_layer(call, "checkpoint"):
        return
    # The client writes its transcript late, so the last request may have arrived only now.
    checkpoint = store.take(call)
    others = "\n".join([*reply.context, INTRODUCTION, *_still_to_come(call), ""])
    text = wording.render(checkpoint, wording.CLIENT_LIMIT - wording.size(others) - SPARE)
    if text:
        reply.context += [INTRODUCTION, text]
    store.save(call, checkpoint)


def _still_to_come(call: Call) -> list[str]:
    """`session-context` answers in the same handler, and the client's limit is for both."""
    if "session-context" not in call.recipes:
        return []
    from ..session_context import briefing

    try:
        return [*briefing.about_layers(call), *briefing.about_git(call)]
    except Unchecked:
        return [*briefing.about_layers(call)]
