"""Tells the model the state of the repository, any freeze, and which guards are on."""

from __future__ import annotations

from ...secrets.mask import mask
from ...state.once import first_layer
from . import briefing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.call import Call
    from ...model.reply import Reply


def session_start(call: Call, reply: Reply) -> None:
    moment = f"session-context {call.request.start}"
    # Line by line, because a layer may know of a freeze that another cannot see.
    reply.context += [
        mask(line, call.workspace)
        for line in dict.fromkeys(briefing.about_layers(call))
        if first_layer(call, f"{moment} {line}")
    ]
    if first_layer(call, moment):
        reply.context.append(mask("\n".join(briefing.about_git(call)), call.workspace))
