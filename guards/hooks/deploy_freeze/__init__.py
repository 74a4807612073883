"""During a freeze, rejects prompts that ask for a deployment and denies the commands for one."""

from __future__ import annotations

from ...clients.claude import SHELL_TOOLS
from ...state import freeze

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...clients.claude import Reply
    from ...engine.call import Call


def user_prompt_submit(call: Call, reply: Reply) -> None:
    if in_force := freeze.describe(call):
        from .gate import judge_prompt

        reply.findings += judge_prompt(call, in_force)


def pre_tool_use(call: Call, reply: Reply) -> None:
    if call.tool in (*SHELL_TOOLS, "PowerShell") and (in_force := freeze.describe(call)):
        from .gate import judge_commands

        reply.findings += judge_commands(call, in_force)


pre_skill_shell_command = pre_tool_use


def check_options(options: dict[str, Any]) -> list[str]:
    from ...config.freeze_schedule import problems

    return problems(options)
