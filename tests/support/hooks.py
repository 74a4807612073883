"""Runs recipes on a payload inside the test's own process, which is far quicker than a hook."""

import os
from unittest import mock

from guardpack.guards.config import recipe_files
from guardpack.guards.engine.call import Call, Layer
from guardpack.guards.engine.dispatch import dispatch


def defaults_for(event):
    return [
        name
        for name, recipe in recipe_files.load().items()
        if recipe["default"] and any(hook["event"] == event for hook in recipe["hooks"])
    ]


def answer(world, event, recipes=None, layer="project", env=None, **fields):
    """The Reply of the named recipes, or of the default ones, under the project's policy."""
    call = Call(
        event,
        world.payload(event, **fields),
        Layer(layer, str(world.project / ".claude/guardpack")),
    )
    with mock.patch.dict(os.environ, {**world.hook_env, **(env or {})}, clear=True):
        return dispatch(call, defaults_for(event) if recipes is None else recipes)


def tool(world, name, tool_input, recipes=None, **fields):
    fields = {"tool_name": name, "tool_input": world.fill(tool_input), **fields}
    return answer(world, "PreToolUse", recipes, **{"tool_use_id": "toolu_1", **fields})


def bash(world, command, recipes=None, **fields):
    """Judge a command. It is never run."""
    return tool(world, "Bash", {"command": command}, recipes, **fields)


def verdict(reply):
    return reply.decision or ("pass" if reply.updated_input is None else "rewrite")


def rules(reply):
    return {finding.rule for finding in reply.findings}
