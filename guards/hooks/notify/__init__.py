"""Raises a desktop or terminal notification when Claude needs the user."""

from __future__ import annotations

import os

from ...engine.verdict import one_line
from ...state.once import first_layer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...clients.claude import Reply
    from ...engine.call import Call

METHODS = ("auto", "desktop", "terminal")


def notification(call: Call, reply: Reply) -> None:
    options = call.policy.options("notify")
    kind = call.text("notification_type")
    body = one_line(" ".join(call.text("message").split())) or "Claude needs your attention"
    if kind in options["ignore"] or not first_layer(call, f"notify {kind} {body}"):
        return
    from . import notifiers

    title = one_line(f"Claude Code in {os.path.basename(call.workspace.root) or '/'}", 80)
    # Over SSH, this machine's desktop is not the one that the user sits at.
    is_remote = options["method"] == "auto" and "SSH_CONNECTION" in os.environ
    tries_desktop = options["method"] != "terminal" and not is_remote and not call.is_sample
    if tries_desktop and notifiers.on_desktop(title, body, call.workspace):
        return
    if options["method"] == "desktop":
        reply.messages.append("guardpack: notify could not reach a desktop, so used the terminal.")
    reply.terminal_sequence = notifiers.terminal_sequence(title, body)


def check_options(options: dict[str, Any]) -> list[str]:
    if options["method"] in METHODS:
        return []
    return [f"method: `{options['method']}` is not one of {', '.join(METHODS)}"]
