"""Formats the one file that was just changed, with the formatter that its project has set up."""

from __future__ import annotations

import os

from ...clients.claude import EDIT_TOOLS
from ...config.policy import recipe_data

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...clients.claude import Reply
    from ...engine.call import Call


def post_tool_use(call: Call, reply: Reply) -> None:
    if call.tool not in EDIT_TOOLS:
        return
    path = os.path.realpath(call.file_path)
    suffix = os.path.splitext(path)[1]
    formatters = recipe_data("auto-format")["formatters"]
    names = [name for name in formatters if suffix in formatters[name]["suffixes"].split()]
    if names or call.policy.options("auto-format")["formatters"]:
        from .choice import format_if_set_up

        format_if_set_up(call, reply, path, names)


def check_options(options: dict[str, Any]) -> list[str]:
    from .options import problems

    return problems(options)
