"""doctor's idea of which hooks fire, checked against the real client."""

import json

import pytest

from guardpack.installer.commands.doctor import events
from guardpack.installer.commands.doctor.sources import Source
from support.harness import tool
from support.world import write

BAD = {"hooks": [{"type": "command"}]}


def group(canary, **fields):
    return {"hooks": [{"type": "command", "command": f"touch fired-{canary}", **fields}]}


def fired(world, client, settings):
    write(world.project, {".claude/settings.json": json.dumps(settings)})
    client([tool("Bash", command="true"), "done"])
    return {path.name.removeprefix("fired-") for path in world.project.glob("fired-*")}


@pytest.mark.parametrize(
    ("top", "events"),
    [
        ({"model": 5}, {}),
        ({"permissions": {"allow": "Bash"}}, {}),
        ({"permissions": {"defaultMode": "yolo"}}, {}),
        ({"env": {"A": 1}, "unknownKey": 1}, {}),
        ({"PreToolUse": [group("top")]}, {}),
        ({}, {"PostToolUse": [BAD], "Stop": {}, "preBash": [BAD]}),
        ({}, {"preBash": group("unknown")}),
        ({}, {"PermissionRequest": [BAD]}),
        ({}, {"PreSkillShellCommand": [group("skill", timeout="5")]}),
    ],
)
def test_which_mistakes_void_a_file(client_world, client, top, events):
    loaded = fired(client_world, client, {**top, "hooks": {"PreToolUse": [group("ok")], **events}})
    assert bool(loaded) != bool(
        Source("project", client_world.project / ".claude/settings.json").rejection
    )


def test_which_matchers_fire(client_world, client):
    matchers = ["Bash", "bash", "^bash$", "Edit, Bash", "B.*", "*", "**", "Bash(true)", "ash|push"]
    groups = [{"matcher": matcher, **group(n)} for n, matcher in enumerate(matchers)]
    live = {str(n) for n, m in enumerate(matchers) if not events.matcher_problem("PreToolUse", m)}
    assert fired(client_world, client, {"hooks": {"PreToolUse": groups}}) == live


def test_the_events_are_the_clients(client_world, client):
    write(client_world.project, {".claude/settings.json": json.dumps({"hooks": {"x": [group(1)]}})})
    printed = client(prompt=None, args=["doctor"])["stdout"]
    valid = printed.partition("Valid events: ")[2].partition("\n")[0]
    assert set(valid.split(", ")) == set(events.EVENTS)
