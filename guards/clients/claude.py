"""The client's JSON, in and out."""

from __future__ import annotations

from ..base.cpython import from_json, to_json
from ..base.limits import PAYLOAD_BYTES, LimitExceeded, Unchecked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from ..engine.verdict import Finding

# The events at which a guard decides. A failure at any other event must let the work go on.
GUARD_EVENTS = ("PreToolUse", "PreSkillShellCommand")
SHELL_TOOLS = ("Bash", "Monitor")
EDIT_TOOLS = ("Edit", "Write", "NotebookEdit")


def read_payload(stream: BinaryIO) -> dict[str, Any]:
    data = stream.read(PAYLOAD_BYTES + 1)
    if len(data) > PAYLOAD_BYTES:
        raise LimitExceeded(PAYLOAD_BYTES, "bytes of input")
    text = data.decode("utf-8", "surrogateescape")
    del data
    try:
        payload = from_json(text)
    except ValueError:
        raise Unchecked("the hook's input is not valid JSON") from None
    if not isinstance(payload, dict):
        raise Unchecked("the hook's input is not a JSON object")
    return payload


class Reply:
    """What the recipes of one handler have to say. An untouched reply prints nothing."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []  # settled into `decision` and `reason` by the policy
        self.decision = ""  # "deny" or "ask"; at a prompt or a stop, either one blocks
        self.reason = ""
        self.context: list[str] = []  # for the model
        self.messages: list[str] = []  # for the user
        self.updated_input: dict[str, Any] | None = None
        self.updated_output: object = None
        self.terminal_sequence = ""
        self.has_crashed = False

    def render(self, event: str) -> str:
        answer: dict[str, object] = {}
        specific: dict[str, object] = {}
        if self.decision and event == "PreToolUse":
            specific.update(permissionDecision=self.decision, permissionDecisionReason=self.reason)
        elif self.decision:
            answer.update(decision="block", reason=self.reason)
        if self.updated_input is not None:
            specific["updatedInput"] = self.updated_input
        if self.updated_output is not None:
            specific["updatedToolOutput"] = self.updated_output
        if self.context:
            specific["additionalContext"] = "\n".join(self.context)
        if specific:
            answer["hookSpecificOutput"] = {"hookEventName": event, **specific}
        if self.messages:
            answer["systemMessage"] = "\n".join(self.messages)
        if self.terminal_sequence:
            answer["terminalSequence"] = self.terminal_sequence
        return to_json(answer) if answer else ""
