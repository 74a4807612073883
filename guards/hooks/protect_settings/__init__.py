"""Stops the agent from switching guardpack off."""

from __future__ import annotations

from ...model.effects import Create, FileEffect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...clients.claude import Reply
    from ...engine.call import Call

COMMAND_NAMES = ("guardpack", "launch.py", "run.py", "claude", "guardpack.installer.main")


def pre_tool_use(call: Call, reply: Reply) -> None:
    scene = call.scene
    changes = [e for e in scene.effects if isinstance(e, FileEffect) and not isinstance(e, Create)]
    if changes:
        from .own_files import findings

        reply.findings += findings(call, changes)
    for command in scene.commands:
        if command.name in COMMAND_NAMES and not command.host:
            from .subcommands import loosening

            reply.findings += loosening(call, command)
    scene.raise_if_unchecked()


pre_skill_shell_command = pre_tool_use
