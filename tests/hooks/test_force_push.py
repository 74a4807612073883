"""Each rewrite is pushed for real, to a throwaway remote."""

import shlex
import subprocess

import pytest

from guardpack.guards.workspace.repo import Repo
from support import hooks
from support.world import World, write

PAIR = "--force-with-lease --force-if-includes"


def rewritten(world, command):
    reply = hooks.bash(world, command)
    assert hooks.verdict(reply) == "rewrite", reply.reason
    return reply.new_command


def pushes(world, command):
    argv = shlex.split(rewritten(world, command))
    assert argv[0] == "git"
    done = subprocess.run(argv, cwd=world.project, env=world.env, capture_output=True)
    return done.returncode == 0


def tip(world, ref="HEAD"):
    return world.run("git", "rev-parse", ref).strip()


def remote_tip(world, branch):
    return world.run("git", "ls-remote", "origin", f"refs/heads/{branch}").split()[0]


def clone(world, name, *options):
    other = World(world.home.parent / name)
    write(other.home, {".gitconfig": (world.home / ".gitconfig").read_text()})
    origin = str(world.home.parent / "origin.git")
    other.run("git", "clone", *options, origin, str(other.project), cwd=other.home)
    return other


def colleague_pushes(world, branch):
    colleague = clone(world, "colleague", "-b", branch)
    colleague.git("commit --allow-empty -m theirs", "push")
    return tip(colleague)


def amend(world):
    world.git("commit --amend -m reworded")


def refused_by(world, command):
    reply = hooks.bash(world, command)
    assert reply.new_command is None
    return reply.decision, hooks.rules(reply)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git push -f", f"git push {PAIR}"),
        ("git push -uf origin HEAD", f"git push -u {PAIR} origin HEAD"),
        ('git push "--force" -f', f"git push {PAIR}"),
        ("git push --force --force-with-lease", "git push --force-if-includes --force-with-lease"),
        ("git push -o -f --force", f"git push -o -f {PAIR}"),
        (
            'git push origin "+feature/login"',
            'git push --force-with-lease=feature/login --force-if-includes origin "feature/login"',
        ),
        (
            'b=$(git branch --show-current); git push -f origin "$b"',
            f'b=$(git branch --show-current); git push {PAIR} origin "$b"',
        ),
        (
            "for b in spike feature/login; do git push -f origin $b; done",
            f"for b in spike feature/login; do git push {PAIR} origin $b; done",
        ),
    ],
)
def test_spellings(shared_world, command, expected):
    assert rewritten(shared_world, command) == expected


def test_a_git_without_force_if_includes_gets_the_commit_named(world, monkeypatch):
    real = Repo.git
    monkeypatch.setattr(
        Repo, "git", lambda *args: "git version 2.25.1\n" if "version" in args else real(*args)
    )
    lease = f"--force-with-lease=feature/login:{tip(world)}"
    amend(world)
    assert rewritten(world, "git push -f") == f"git push {lease}"
    assert pushes(world, "git push -f")
    assert "--force-if-includes" not in rewritten(world, "git push -f origin spike")
    assert pushes(world, "git push -f origin spike")
    colleague_pushes(world, "feature/login")
    assert not pushes(world, "git push -f")
    world.git("fetch")
    assert refused_by(world, "git push -f") == ("deny", {"force-push-unsure"})


def test_the_model_is_told_and_no_decision_is_sent(shared_world):
    answer = hooks.bash(shared_world, "git push -f").rendered
    assert "additionalContext" in answer
    assert "permissionDecision" not in answer


def test_an_honest_force_goes_through(world):
    amend(world)
    assert pushes(world, "git push -f")
    assert remote_tip(world, "feature/login") == tip(world)


@pytest.mark.parametrize("fetched", [True, False])
def test_a_colleagues_commit_survives(world, fetched):
    theirs = colleague_pushes(world, "feature/login")
    amend(world)
    if fetched:
        world.git("fetch")
    assert not pushes(world, "git push -f")
    assert remote_tip(world, "feature/login") == theirs


def test_a_fresh_clone_has_no_reflog_to_include(world):
    fresh = clone(world, "fresh")
    fresh.git("switch feature/login")
    seen = tip(fresh)
    amend(fresh)
    assert rewritten(fresh, "git push -f") == f"git push --force-with-lease=feature/login:{seen}"
    assert pushes(fresh, "git push -f")


def test_a_fresh_clone_cannot_overwrite_what_it_never_checked_out(world):
    fresh = clone(world, "fresh")
    fresh.git("switch --no-track -c feature/login origin/main")
    assert refused_by(fresh, "git push -f origin HEAD") == ("deny", {"force-push-unsure"})


def test_local_and_remote_names_differ(world):
    world.git("branch -m mine")
    amend(world)
    assert pushes(world, "git push -f origin mine:feature/login")
    assert remote_tip(world, "feature/login") == tip(world)


def test_names_differ_and_a_colleague_has_pushed(world):
    colleague_pushes(world, "feature/login")
    world.git("branch -m mine", "fetch")
    assert refused_by(world, "git push -f origin HEAD:feature/login")[0] == "deny"


def test_a_plus_forces_only_its_own_ref(world):
    theirs = colleague_pushes(world, "main")
    amend(world)
    world.git("fetch")
    assert not pushes(world, "git push origin +feature/login main")
    assert remote_tip(world, "main") == theirs
    assert remote_tip(world, "feature/login") == tip(world)


def test_a_new_branch_is_pushed(world):
    assert pushes(world, "git push -f origin spike")
    assert remote_tip(world, "spike") == tip(world, "spike")


@pytest.mark.parametrize(
    ("setup", "command"),
    [
        (["config push.default matching"], "git push -f"),
        (["config push.default upstream", "branch -u origin/main"], "git push -f"),
        (
            ["config push.default upstream", "branch -u origin/main"],
            "git push -f origin feature/login",
        ),
        (["config push.default upstream"], "git switch -c topic origin/main && git push -f"),
        (["config remote.origin.push refs/heads/feature/login:refs/heads/main"], "git push -f"),
        (["remote set-head origin feature/login"], "git push -f"),
        (["config alias.pf 'push -f origin'"], "git pf main"),
        ([], "git -c push.default=matching push -f"),
        ([], "git switch main && git push -f"),
        ([], "git checkout main; git push --force-with-lease"),
        ([], "git push -f --all"),
        ([], "git push origin +HEAD:refs/heads/master"),
        ([], "git push -d origin main"),
        ([], "git push --mirror"),
        (["config remote.origin.mirror true"], "git push"),
        (["config remote.origin.push +refs/heads/*:refs/heads/*"], "git push"),
        (["config remote.origin.push +refs/heads/*:refs/heads/*"], "git push origin main"),
    ],
)
def test_a_protected_branch_is_found(world, setup, command):
    world.git(*setup)
    assert refused_by(world, command) == ("deny", {"protected-branch"})


def test_no_lease_holds_against_a_plus_in_the_configuration(world):
    world.git("config remote.origin.push +refs/heads/feature/*:refs/heads/feature/*")
    for command in ("git push", "git push -f", "git push origin feature/login"):
        assert refused_by(world, command) == ("deny", {"force-push-unsure"})
    for command in ("git push origin HEAD:feature/login", "git push origin main", "git push other"):
        assert refused_by(world, command) == ("", set())


def test_the_policy_protects_more(world):
    write(
        world.project,
        {".claude/guardpack.toml": "[force-push]\nprotected_branches = ['feature/*']"},
    )
    assert refused_by(world, "git push -f") == ("deny", {"protected-branch"})


def test_switching_away_from_main_first(world):
    world.git("switch main")
    assert rewritten(world, "git switch feature/login && git push -f").endswith(PAIR)


def test_nothing_to_lease_against(world):
    world.git("tag v1")
    single = clone(world, "single", "--single-branch", "-b", "main")
    single.git("switch -c feature/login")
    asks = ("ask", {"force-push-untracked"})
    assert refused_by(world, "git push -f origin v1") == asks
    assert refused_by(world, "git push -f ../../../origin.git HEAD") == asks
    assert refused_by(single, "git push -f origin HEAD") == asks


def test_a_push_in_a_script_file_is_denied_with_the_command_to_use(world):
    write(world.project, {"ship.sh": "git push -f origin feature/login\n"})
    reply = hooks.bash(world, "bash ship.sh")
    assert reply.decision == "deny"
    assert f"Safer: git push {PAIR} origin feature/login" in reply.reason


def test_a_skills_shell_cannot_be_rewritten(shared_world):
    fields = {"tool_name": "Bash", "tool_input": {"command": "git push -f"}}
    assert hooks.answer(shared_world, "PreSkillShellCommand", **fields).decision == "deny"


def test_deleting_a_remote_branch(world):
    colleague_pushes(world, "feature/login")
    world.git("fetch")
    assert refused_by(world, "git push origin :feature/login") == ("deny", {"remote-branch-loss"})
    world.git("merge --ff-only origin/feature/login")
    assert refused_by(world, "git push origin :feature/login") == ("", set())
