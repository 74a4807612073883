import json

import pytest

from support import hooks
from support.lifecycle import set_policy
from support.world import write


def context(world, **fields):
    reply = hooks.answer(world, "SessionStart", ["session-context"], source="startup", **fields)
    assert not reply.messages
    return "\n".join(reply.context)


def settings(layer, recipes):
    command = f'python3 "/a/guardpack/launch.py" hook {layer} PreToolUse {recipes}; true'
    return json.dumps({"hooks": {"PreToolUse": [{"hooks": [{"command": command}]}]}})


def test_describes_the_repository(world):
    world.git("commit --allow-empty -m ahead")
    lines = context(world, cwd=str(world.project / "docs")).split("\n")
    assert lines[:3] == [
        "Branch feature/login, 1 ahead of and 0 behind origin/feature/login as last fetched.",
        "Uncommitted: src/wip.py (modified), notes/ideas.md (untracked).",
        "Recent commits:",
    ]
    assert [line.split()[1] for line in lines[3:]] == ["ahead", "login", "start"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("status", "level with origin/feature/login"),
        ("reset HEAD~", "0 ahead of and 1 behind"),
        ("switch -c topic", "Branch topic, no upstream."),
        ("update-ref -d refs/remotes/origin/feature/login", "Branch feature/login, no upstream."),
        ("switch --detach", "Detached HEAD at "),
        ("checkout --orphan fresh", "Branch fresh, no commits yet."),
        ("merge --no-commit --no-ff spike", "in the middle of a merge."),
    ],
)
def test_where_the_branch_stands(world, command, expected):
    world.git(command)
    assert expected in context(world)


def test_in_a_linked_worktree(world):
    world.git("worktree add ../linked")
    text = context(world, cwd=str(world.project.with_name("linked")))
    assert "Branch linked, no upstream, in a linked worktree.\nUncommitted: nothing." in text


def test_outside_git(world):
    (world.project / ".git").rename(world.home / "moved")
    assert context(world) == "This project is not in a git repository."


def test_stays_short_and_masks_secrets(world):
    set_policy(world, "[session-context]\nfiles = 1\ncommits = 1")
    world.git("commit --allow-empty -m 'Use made-up-0123456789 \x1b[2J'")
    text = context(world)
    assert "src/wip.py (modified), 2 more." in text
    assert len(text.split("\n")) == 4
    assert "made-up-0123456789" not in text and "\x1b" not in text


def test_names_every_layers_guards_and_the_freeze(world):
    write(world.home, {".claude/settings.json": settings("user", "secret-files notify")})
    write(world.project, {".claude/settings.json": settings("project", "force-push deploy-freeze")})
    set_policy(world, 'mode = "monitor"\n[deploy-freeze]\nfrozen = true\nreason = "Audit"')
    text = context(world)
    assert "guardpack's user layer enforces secret-files.\n" in text
    assert "guardpack's project layer only logs with force-push, deploy-freeze.\n" in text
    assert "Deployments are frozen until further notice. Reason: Audit.\n" in text


def test_two_layers_say_it_once_at_each_start(world):
    for _ in range(2):
        assert [bool(context(world, layer=name)) for name in ("user", "project")] == [True, False]
    assert context(world, layer="project", session_id="another-session")
