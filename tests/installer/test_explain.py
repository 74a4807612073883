import json
import subprocess

import pytest

from support.installing import refusal
from support.world import write


def explain(world, *arguments):
    return world.run("guardpack", "explain", *arguments)


def test_it_shows_commands_effects_verdict_and_rule(shared_world):
    printed = explain(shared_world, "cd src && sudo rm wip.py")
    assert f"$ rm wip.py    (in {shared_world.project}/src)\n    delete: src/wip.py\n" in printed
    assert "Verdict: deny (unsaved-work)" in printed
    assert (shared_world.project / "src/wip.py").exists()


def test_json(shared_world):
    report = json.loads(explain(shared_world, "--json", "ssh box cat x; git push -f"))
    assert [(each["argv"], each["host"]) for each in report["commands"]] == [
        (["ssh", "box", "cat", "x"], None),
        (["cat", "x"], "box"),
        (["git", "push", "-f"], None),
    ]
    assert (report["verdict"], report["rule"]) == ("rewrite", "force-push")
    assert report["rewritten"].endswith("git push --force-with-lease --force-if-includes")


def test_the_policy_applies_and_nothing_is_recorded(world):
    write(world.project, {".claude/guardpack.toml": '[verdicts]\nunsaved-work = "ask"\n'})
    assert "Verdict: ask" in explain(world, "rm -rf notes")
    assert not list(world.home.rglob("*.jsonl"))


def test_it_says_why_a_call_with_a_finding_passes(world):
    policy = '[[allow]]\nrule = "unsaved-work"\npaths = ["notes/**"]\n'
    write(world.project, {".claude/guardpack.toml": policy})
    passes = "Verdict: pass, as the policy or an exception lets it through (unsaved-work)"
    assert passes in explain(world, "rm notes/ideas.md")
    assert "Verdict: deny (unsaved-work)" in explain(world, "rm src/wip.py")


def test_in_a_subfolder_it_says_where_a_session_must_start(world):
    def printed(folder):
        return world.run("guardpack", "explain", "git reset --hard", cwd=world.project / folder)

    world.run("guardpack", "install")
    assert "only for a session that starts in" in printed("src")
    assert "only for a session" not in printed(".")
    world.run("guardpack", "install", "--layer", "local")
    assert "only for a session" not in printed("src")


def test_no_secret_and_no_control_character_is_printed(shared_world):
    printed = explain(shared_world, ". ./.env; echo $API_KEY $'\\e[31m'")
    assert "secret-show" in printed
    assert "made-up" not in printed
    assert "\x1b" not in printed


def test_it_answers_as_the_installed_layers_do(world):
    assert "No guard is installed here" in explain(world, "cat .env")
    world.run("guardpack", "install", "force-push")
    assert "Verdict: pass" in explain(world, "cat .env")
    world.run("guardpack", "install", "--layer", "user", "secret-files")
    assert "Verdict: deny (secret-show), from the user layer" in explain(world, "cat .env")
    assert "Verdict: pass" in explain(world, "--layer", "project", "cat .env")


def test_without_git_a_subfolder_belongs_to_the_protected_folder_above(world):
    (world.project / ".git").rename(world.home / "elsewhere")
    world.run("guardpack", "install")
    printed = world.run("guardpack", "explain", "rm ../notes/ideas.md", cwd=world.project / "src")
    assert "Verdict: deny (unsaved-work), from the project layer" in printed


def test_a_git_command_whose_answer_is_not_needed_ends_quietly(shared_world):
    argv = ["guardpack", "explain", "git push --mirror origin"]
    done = subprocess.run(argv, cwd=shared_world.project, env=shared_world.env, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("arguments", "argv"),
    [
        (["--json", "rm", "-rf", "my notes"], ["rm", "-rf", "my notes"]),
        (["git", "checkout", "--", ".", "--json"], ["git", "checkout", "--", "."]),
        (["mysql", "-h", "db", "--json", "--layer", "user"], ["mysql", "-h", "db"]),
        (["rm -rf src", "--layer=user", "--json"], ["rm", "-rf", "src"]),
        (["--json", "--", "npm", "ls", "--json"], ["npm", "ls", "--json"]),
        (["--json", "echo", "$(rm x); *"], ["echo", "$(rm x); *"]),
    ],
)
def test_a_command_need_not_be_quoted(shared_world, arguments, argv):
    assert [each["argv"] for each in json.loads(explain(shared_world, *arguments))["commands"]] == [
        argv
    ]


@pytest.mark.parametrize(
    ("arguments", "rule"),
    [
        (["Read", ".env"], "secret-show"),
        (["Read ~/.ssh/id_ed25519"], "secret-show"),
        (["Read", "README.md"], None),
        (["Write", ".env"], "secret-overwrite"),
        (["Edit", ".env"], "secret-overwrite"),
        (["Edit", ".env", "3000", "80"], None),
        (["Grep", "KEY", ".env"], "secret-show"),
        (["mcp__files__read_file", '{"path": ".env"}'], "secret-show"),
    ],
)
def test_a_tool_call(shared_world, arguments, rule):
    report = json.loads(explain(shared_world, "--json", *arguments))
    assert report["rule"] == rule
    assert report["commands"][0]["effects"]


def test_a_tool_is_not_shown_as_a_command(shared_world):
    assert explain(shared_world, "Read", "README.md").startswith("The Read tool\n    ")


@pytest.mark.parametrize("arguments", [["Read"], ["Read", "a", "b"], ["mcp__a__b", "[1"]])
def test_words_that_do_not_fit_a_tool_are_an_error(shared_world, arguments):
    assert "Read PATH" in refusal(shared_world, "explain", *arguments)
