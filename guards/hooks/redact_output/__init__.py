"""Masks the secrets in a tool's result, and keeps the mask from being written back to a file."""

from __future__ import annotations

from ...model.reply import Finding
from ...secrets.marker import MASK_START

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.call import Call
    from ...model.reply import Reply
    from ...workspace import Workspace

BINARY_KEYS = ("base64", "blob")
EXPLANATION = (
    "Secrets in this result were replaced by a mask. The real values are intact. "
    "Do not copy the mask into a file, or try to see what it hides."
)


def after_tool(call: Call, reply: Reply) -> None:
    masked = _masked(call.request.result, call.workspace)
    if masked != call.request.result:
        reply.findings.append(Finding("secret-in-output", EXPLANATION, new_result=masked))


def _masked(value: object, workspace: Workspace) -> object:
    """Mask each string in a result, and keep its shape: the client drops a result of any other."""
    if isinstance(value, str) and value:
        from ...secrets.mask import mask

        return mask(value, workspace)
    if isinstance(value, list):
        return [_masked(item, workspace) for item in value]
    if not isinstance(value, dict) or value.get("isImage") or value.get("type") == "image":
        return value
    return {k: v if k in BINARY_KEYS else _masked(v, workspace) for k, v in value.items()}


def before_tool(call: Call, reply: Reply) -> None:
    if MASK_START in str(call.request.arguments):
        from .write_back import findings

        reply.findings += findings(call)
