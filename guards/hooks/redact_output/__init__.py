"""Masks the secrets in a tool's result, and keeps the mask from being written back to a file."""

from __future__ import annotations

from ...clients.claude import EDIT_TOOLS, SHELL_TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...clients.claude import Reply
    from ...engine.call import Call
    from ...workspace import Workspace

OUTPUT_RULE = "secret-in-output"
READING_TOOLS = ("Bash", "Read", "Grep")
BINARY_KEYS = ("base64", "blob")


def post_tool_use(call: Call, reply: Reply) -> None:
    if call.tool not in READING_TOOLS and not call.tool.startswith("mcp__"):
        return
    response = call.payload.get("tool_response")
    masked = _masked(response, call.workspace)
    if masked != response and _is_enforced(call):
        from ...state import once

        reply.updated_output = masked
        if not once.for_this_call(call, OUTPUT_RULE):
            return
        reply.context.append(
            f"guardpack [{OUTPUT_RULE}]: Secrets in this result were replaced by a mask. The real "
            "values are intact. Do not copy the mask into a file, or try to see what it hides."
        )


def _masked(value: object, workspace: Workspace) -> object:
    """The same shape, since the client drops a replacement of any other."""
    if isinstance(value, str) and value:
        from ...secrets.mask import mask

        return mask(value, workspace)
    if isinstance(value, list):
        return [_masked(item, workspace) for item in value]
    if not isinstance(value, dict) or value.get("isImage") or value.get("type") == "image":
        return value
    return {k: v if k in BINARY_KEYS else _masked(v, workspace) for k, v in value.items()}


def _is_enforced(call: Call) -> bool:
    from ...engine.verdict import Finding
    from ...state import grants, journal

    finding = Finding(OUTPUT_RULE, f"Masked a secret in the result of {call.tool}.")
    if call.policy.verdict(OUTPUT_RULE) == "off":
        return False
    excepted = grants.covers(call, finding)
    journal.record(call, "excepted" if excepted else "rewrite", finding.rule, finding.message)
    return not excepted and call.policy.mode != "monitor"


def pre_tool_use(call: Call, reply: Reply) -> None:
    if call.tool in EDIT_TOOLS or call.tool in SHELL_TOOLS or call.tool.startswith("mcp__"):
        from ...secrets.marker import MASK_START

        if MASK_START in str(call.tool_input):
            from .write_back import findings

            reply.findings += findings(call)
