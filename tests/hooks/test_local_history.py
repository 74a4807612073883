"""What is kept before a call, and when a loss is announced after it."""

import json
import random
import shutil
from unittest import mock

import pytest

from guardpack.guards.config.policy import RecipeData
from guardpack.guards.engine import reach
from guardpack.guards.workspace import survey
from support import hooks
from support.agent import PROSE, Agent, listed, pause, picture, store, undo
from support.lifecycle import set_policy
from support.world import write

WORK = {"notes/essay.md": PROSE, "src/app.py": "import os\n" + PROSE.upper()}


@pytest.fixture
def busy(session):
    """An agent in a project with longer unsaved files."""
    write(session.project, WORK)
    return Agent(session).start()


@pytest.mark.parametrize(
    ("steps", "named"),
    [
        ("git clean -qfdx", "notes/essay.md"),
        ("git checkout -q .", "src/app.py"),
        ("git archive HEAD | tar -x", "src/wip.py"),
        ("git stash -q; git stash drop -q", "src/app.py"),
        (": >notes/essay.md", "notes/essay.md"),
        ("sed -i '3,$d' notes/essay.md", "notes/essay.md"),
        ("echo other >data/app.sqlite3", "data/app.sqlite3"),
        ("mv notes/ideas.md notes/essay.md", "notes/essay.md"),
        ("ln -sf nowhere notes/essay.md", "notes/essay.md"),
        ("rm .env", ".env"),
        ("cp .env.example .env", ".env"),
        ("git rm -qf src/app.py; git commit -qm gone", "src/app.py"),
    ],
)
@pytest.mark.parametrize("event", ["PostToolUse", "PostToolUseFailure"])
def test_a_loss_is_announced_to_both_and_can_be_undone(busy, session, steps, named, event):
    wanted = picture(session.project)[named]
    answer = json.loads(busy.run(steps, event=event).rendered)
    told = answer["hookSpecificOutput"]
    assert told["hookEventName"] == event
    assert named in told["additionalContext"]
    assert named in answer["systemMessage"]
    assert undo(session, answer["systemMessage"].split()[-1])[0] == 0
    assert picture(session.project)[named] == wanted


@pytest.mark.parametrize(
    "steps",
    [
        "sed -i s/Thought/Idea/ notes/essay.md",
        "sed -i 1,10d notes/essay.md",
        "sed -i s/2/3/ src/wip.py",
        "sort -r -o notes/essay.md notes/essay.md",
        "fmt -w 30 notes/essay.md >t; mv t notes/essay.md",
        "sed -i 's/$/\\r/' notes/essay.md",
        "chmod +x src/app.py",
        "git add -A; git commit -qm all",
        "git add -A; git commit -qm all; git switch -q main",
        "git stash -qu",
        "git switch -q spike",
        "mv notes archive",
        "mkdir docs/new; cp notes/* docs/new; rm -r notes",
        "git mv src/app.py src/main.py",
        "mv notes/essay.md docs; echo more >>docs/essay.md",
        "rm -r node_modules dist build .venv __pycache__ coverage",
        "rm README.md docs/guide.md",
        "echo 1 >run.pid; rm run.pid",
        "gzip notes/essay.md",
        "split -l 14 notes/essay.md notes/part; rm notes/essay.md",
        "git stash -q; git stash pop -q",
        "git stash pop -q",
    ],
)
def test_ordinary_work_sets_nothing_off(busy, session, steps):
    assert busy.run(steps).rendered == ""
    assert "loss" not in [row["kind"] for row in listed(session)]


def test_its_own_files_come_back_but_raise_no_alarm(agent, session):
    agent.run("echo 1 >made.txt")
    agent.write({"written.txt": PROSE})
    assert agent.run("rm made.txt written.txt").rendered == ""
    undo(session, "last")
    assert [(session.project / n).exists() for n in ("made.txt", "written.txt")] == [True, True]


def test_the_write_tool_is_watched_too(busy, session):
    assert busy.write({"notes/essay.md": PROSE + "More.\n"}).rendered == ""
    assert "notes/essay.md" in busy.write({"notes/essay.md": "# Another\n"}).rendered
    assert busy.write({"notes/essay.md": "# A third\n"}).rendered == ""


@pytest.mark.parametrize(
    "shown",
    [
        "./test",
        "python3 -c 'import tidy'",
        "npm run clean",
        "bash ./tidy.sh",
        "sed -i d notes/essay.md",
        "perl -i -ne 0 notes/essay.md",
        "awk -i inplace 0 notes/essay.md",
        "find . -name '*.md' -exec tidy {} +",
        "ls | xargs tidy",
        "git -c alias.t='!tidy' t",
        "git commit -m 'a hook runs'",
        "git pull",
        "docker run -v .:/app tidy",
        "echo $(tidy)",
        "cat README.md | tidy",
        "rg --pre tidy x docs",
        "unzip -o old.zip",
    ],
)
def test_whatever_may_change_files_is_preceded_by_a_copy(agent, session, shown):
    write(session.project, {"tidy.sh": "echo tidy\n"})
    session.git("add tidy.sh", "commit -m script tidy.sh")
    write(session.project, WORK)  # in an editor, during the turn
    assert "notes/essay.md" in agent.run(": >notes/essay.md", shown=shown).rendered


def test_an_mcp_tool_is_such_a_call(busy, session):
    _, call = busy.begin("mcp__ide__execute", code="tidy()")
    (session.project / "notes/essay.md").unlink()
    assert "notes/essay.md" in busy.end(call).rendered


@pytest.mark.parametrize(
    "command",
    ["ls -la", "git status && git log", "grep -n x README.md | head", "echo 1 >/dev/null"],
)
def test_a_call_that_only_looks_leaves_the_store_alone(agent, session, command):
    write(session.project, WORK)
    before = picture(store(session))
    agent.run("true", shown=command)
    assert picture(store(session)) == before


@pytest.mark.parametrize(
    ("setup", "name"),
    [
        ("git worktree add -q trees/a spike", "trees/a/README.md"),
        ("git clone -q ../other vendor/lib", "vendor/lib/main.go"),
        ("git clone -q ../other lib; echo lib >>.git/info/exclude", "lib/new.go"),
        ("git -c protocol.file.allow=always submodule -q add ~/code/other sub", "sub/main.go"),
        ("git update-index --assume-unchanged README.md", "README.md"),
        ("git update-index --skip-worktree README.md", "README.md"),
        ("rm -rf .git", "README.md"),
        ("rm -rf .git; git init -q", "README.md"),
        ("echo damaged >.git/index", "README.md"),
        ("true", "src/build/notes.md"),
    ],
)
def test_wherever_the_work_lies(session, setup, name):
    session.run("bash", "-ec", "sed -i s,^build,/build, .gitignore;" + setup)
    write(session.project, {name: PROSE})
    agent = Agent(session, ["local-history"]).start()
    assert name in agent.run(f"echo spoilt >{name}").rendered
    undo(session, "last")
    assert (session.project / name).read_text() == PROSE


@pytest.mark.parametrize(
    "shown", ["cd ../tree && make tidy", "make -C ../tree/src tidy", "../tree/bin/tidy"]
)
def test_a_worktree_that_the_call_enters(agent, session, shown):
    session.git("worktree add ../tree spike")
    write(session.project, {"../tree/notes.md": PROSE})
    assert "notes.md" in agent.run("rm ../tree/notes.md", shown=shown).rendered


@pytest.mark.parametrize(
    "shown",
    [
        "sed -i d ~/.bashrc",
        "tidy ~/.bashrc",
        "tidy --out=$HOME/.bashrc",
        "tidy -o../../.bashrc",
        "tidy -C ~ .bashrc",
        "OUT=~/.bashrc make tidy",
        "export OUT=$HOME/.bashrc; tidy",
        "tidy --database sqlite:///$HOME/.bashrc",
        "docker run -v ~/.bashrc:/rc:rw alpine tidy",
    ],
)
def test_a_file_outside_that_the_call_names(agent, session, shown):
    assert "~/.bashrc" in agent.run(": >~/.bashrc", shown=shown).rendered
    undo(session, "last")
    assert "alias" in (session.home / ".bashrc").read_text()


@pytest.mark.parametrize(
    ("shown", "name"),
    [
        ("git config --global --remove-section user", ".gitconfig"),
        ("git config --file ~/.gitconfig-work user.name Dev", ".gitconfig-work"),
        ("gh auth setup-git", ".gitconfig"),
        ("ssh-keygen -R git.example.com", ".ssh/known_hosts"),
        ("kubectl config use-context dev", ".kube/config"),
        ("KUBECONFIG=~/a.yml:$HOME/b.yml kubectl config use-context dev", "b.yml"),
        ("aws eks update-kubeconfig --name shop", ".kube/config"),
        ("aws configure set region eu-west-1", ".aws/config"),
        ("pnpm config set fund false", ".npmrc"),
        ("pip config unset global.timeout", ".config/pip/pip.conf"),
        ("acme config set theme dark", ".acmerc"),
        ("conda init bash", ".bashrc"),
    ],
)
def test_settings_in_home_that_the_call_does_not_name(agent, session, shown, name):
    write(session.home, {name: (before := "[user]\nname = Dev\n")})
    agent.run(f"echo '# edited' >>~/{name}", shown=shown)
    assert undo(session, "--path", str(session.home / name))[0] == 0
    assert (session.home / name).read_text() == before


@pytest.mark.parametrize("shown", ["git config user.name Dev", "git init", "kubectl get pods"])
def test_other_calls_copy_nothing_from_home(agent, session, shown):
    agent.run("true", shown=shown)
    assert f"{session.home}/." not in (store(session) / "files.json").read_text()


def test_each_word_for_settings_is_one_that_calls_are_tested_for():
    entries = RecipeData("local-history")["home_settings"]
    assert {word for entry in entries for word in entry["words"].split()} == reach.SETTING_WORDS


@pytest.mark.parametrize(
    ("shown", "name"),
    [
        ("npm --prefix ../other run reset", "code/other/essay.md"),
        ("tidy ~/Documents", "Documents/essay.md"),
        ("docker run --volume=$HOME/Documents:/data alpine tidy", "Documents/essay.md"),
    ],
)
def test_a_repository_or_a_small_folder_that_the_call_names(agent, session, shown, name):
    write(session.home, {name: PROSE})
    assert "essay.md" in agent.run(f"rm ~/{name}", shown=shown).rendered


@pytest.mark.parametrize(
    ("kind", "shown"),
    [
        ("gztar", "tar -xzf old.tar.gz -C ~"),
        ("tar", "cd && tar xf code/app/old.tar"),
        ("zip", "unzip -o old.zip -d ~"),
    ],
)
def test_a_file_outside_that_an_archive_would_replace(agent, session, tmp_path, kind, shown):
    write(tmp_path, {"old/.bashrc": "# empty\n"})
    archive = shutil.make_archive(session.project / "old", kind, tmp_path / "old")
    assert (
        "~/.bashrc"
        in agent.run(lambda: shutil.unpack_archive(archive, session.home, kind), shown).rendered
    )
    undo(session, "last")
    assert "alias" in (session.home / ".bashrc").read_text()


def test_a_file_outside_that_an_unsaved_link_leads_to(agent, session):
    (session.project / "thesis").symlink_to(session.home / "Documents/thesis.txt")
    assert "~/Documents/thesis.txt" in agent.run(": >thesis").rendered


@pytest.mark.parametrize(
    ("count", "start"), [(300, ""), (1, "A long start.\n" * 100_000)], ids=["many", "long"]
)
def test_reverted_files_too_many_or_too_long_to_compare(agent, session, count, start):
    names = [f"pages/{number}.md" for number in range(count)]
    write(session.project, {name: start + name for name in names})
    session.git("add pages", "commit -m pages pages")
    edited = {name: f"{start}{name} edited" for name in names}
    agent.meanwhile(edited)
    assert "pages/0.md" in agent.run("git checkout -q pages").rendered
    undo(session, "last")
    assert {name: (session.project / name).read_text() for name in names} == edited


def test_a_small_fix_that_a_reset_takes_with_a_commit(agent, session):
    write(session.project, {"README.md": "# App\n" + PROSE})
    session.git("commit -m more README.md")
    agent.meanwhile({"README.md": "# App\n" + PROSE + "A fix.\n"})
    assert "README.md" in agent.run("git reset -q --hard HEAD~1").rendered


def test_a_slight_loss_comes_back_with_a_greater_one(busy, session):
    assert busy.run("sed -i s/2/3/ src/wip.py; rm notes/essay.md").rendered
    undo(session, "last")
    assert (session.project / "src/wip.py").read_text() == "STEP = 2\n"


def test_a_formatter_may_take_back_a_change_of_layout(agent):
    agent.meanwhile({"src/secrets.py": "import   os\n\n\n"})
    assert agent.run("git checkout -q src/secrets.py").rendered == ""


def test_code_may_move_in_two_calls_and_stays_its_authors(busy):
    busy.write({"docs/essay.md": "# Moved\n" + PROSE})
    assert busy.write({"notes/essay.md": "See the docs.\n"}).rendered == ""
    assert busy.verdict("rm docs/essay.md") == "deny"


def test_a_stash_that_a_script_drops(agent, session):
    assert "a stash" in agent.run("git stash clear").rendered
    undo(session, "last")
    assert "reworded" in session.run("git", "stash", "show", "-p")


@pytest.mark.parametrize("packing", ["status", "pack-refs --all"])
@pytest.mark.parametrize("name", ["spike", "try/spike"])
def test_a_branch_that_a_script_deletes(agent, session, packing, name):
    session.git(f"branch -M spike {name}", packing)
    tip = session.run("git", "rev-parse", name)
    assert f"the branch {name}" in agent.run(f"git branch -qD {name}").rendered
    undo(session, "last")
    assert session.run("git", "rev-parse", name) == tip


@pytest.mark.parametrize(
    ("steps", "name"), [("branch -qD try", "the branch try"), ("stash drop -q", "a stash")]
)
def test_a_ref_that_a_script_drops_in_a_nested_repository(agent, session, steps, name):
    lab = session.project / "lab"
    write(lab, {"essay.md": PROSE})
    session.git("init", "commit --allow-empty -m start", "switch -c try", "add .", cwd=lab)
    session.git("commit -m mine", "switch main", cwd=lab)
    write(lab, {"draft.md": PROSE})
    session.git("stash -u", cwd=lab)
    before = session.run("git", "rev-parse", "try", "stash", cwd=lab)
    agent.meanwhile({})
    assert name in agent.run(f"git -C lab {steps}").rendered
    undo(session, "last")
    assert session.run("git", "rev-parse", "try", "stash", cwd=lab) == before


@pytest.mark.parametrize(
    "steps",
    [
        "git branch -qD old-merged",
        "git branch -m spike renamed",
        "git merge -q --no-edit spike; git branch -qD spike",
        "git merge -q --squash spike; git commit -qm squashed; git branch -qD spike",
        "git pack-refs --all",
    ],
)
def test_a_branch_whose_changes_stay_may_go_in_silence(agent, steps):
    assert agent.run(steps).rendered == ""


@pytest.mark.parametrize(
    ("steps", "name"),
    [("git stash drop -q", "a stash"), ("git branch -qD large", "the branch large")],
)
def test_a_stash_or_branch_too_large_to_keep_is_missed_aloud(session, steps, name):
    set_policy(session, "destructive-commands.snapshot_megabytes = 1")
    (session.project / "large.bin").write_bytes(random.Random(0).randbytes(1_100_000))
    session.git("add large.bin", "stash push -- large.bin")
    commit = session.run("git", "rev-parse", "refs/stash^2" if "branch" in name else "refs/stash")
    session.git(f"branch large {commit}" if "branch" in name else "status")
    assert f"There is no copy of {name}" in Agent(session).start().run(steps).rendered
    assert undo(session, "last")[0] == 0  # git has not collected it yet
    assert commit in session.run("git", "rev-list", "--all")


def test_a_folder_outside_that_an_unsaved_link_leads_to(agent, session):
    (session.project / "papers").symlink_to(session.home / "Documents")
    agent.run("true")
    write(session.home, {"Documents/essay.md": PROSE})
    assert "~/Documents/essay.md" in agent.run("rm papers/*").rendered
    undo(session, "last")
    assert (session.home / "Documents/essay.md").read_text() == PROSE


@pytest.mark.parametrize(("name", "is_told"), [("cover.out", False), ("experiment.out", True)])
def test_a_tool_may_write_its_ignored_report_anew(agent, name, is_told):
    agent.meanwhile({".git/info/exclude": "*.out\n", name: PROSE})
    assert bool(agent.run(f"seq 9 >{name}").rendered) == is_told


@pytest.mark.parametrize("rest", ["", "\nprint(1)\n"])
def test_a_linter_may_remove_unused_imports(agent, session, rest):
    agent.meanwhile({"src/new.py": "import os\nfrom typing import Any, Optional\n" + rest})
    assert agent.run(lambda: write(session.project, {"src/new.py": rest})).rendered == ""
    undo(session, "--path", "src/new.py")
    assert "Optional" in (session.project / "src/new.py").read_text()


def test_a_version_that_a_script_unstages_is_kept_in_silence(agent, session):
    write(session.project, {"README.md": PROSE})
    session.git("add README.md")
    agent.meanwhile({"README.md": "later\n"})
    assert agent.run("git reset -q").rendered == ""
    undo(session, "--path", "README.md")
    assert (session.project / "README.md.staged").read_text() == PROSE


def test_a_nested_repository_is_missed_aloud(agent, session):
    session.git("clone ../other lab")
    agent.meanwhile({})
    assert "There is no copy of lab/.git" in agent.run("rm -rf lab").rendered


@pytest.mark.parametrize(
    ("steps", "root", "branch"),
    [
        ("rm -rf lab", "lab", "main"),
        ("git clean -qffd lab", "lab", "main"),
        ("rm -rf lab/.git", "lab", "main"),
        ("rm -rf .git", ".", "spike"),
        ("rm -rf .git; git init -q; git commit -qm new --allow-empty", ".", "spike"),
    ],
)
def test_unpushed_commits_outlive_their_git_folder(agent, session, steps, root, branch):
    remote = session.run("git", "remote", "get-url", "origin").strip()
    write(session.project, {"lab/essay.md": PROSE})
    session.git("init", "add .", "commit -m mine", cwd=session.project / "lab")
    tip = session.run("git", "-C", root, "rev-parse", branch)
    agent.meanwhile({})
    told = agent.run(steps).rendered
    assert "the unpushed commits in" in told
    assert "no copy" not in told
    status, printed = undo(session, "last")
    assert status == 0
    session.git("init ../new" if root == "lab" else f"clone {remote} ../new")
    fetch = printed.partition("run git ")[2].splitlines()[0]
    session.git(f"-C ../new {fetch}")
    assert session.run("git", "-C", "../new", "rev-parse", f"restored/{branch}") == tip


def test_unpushed_commits_keep_their_copy_while_git_fails(agent, session):
    agent.meanwhile({".git/refs/heads/broken": "1" * 40})
    assert "back, run" in agent.run("rm -rf .git").rendered
    assert "the unpushed commits in app/.git as a bundle" in undo(session, "last")[1]


def test_commits_too_large_to_keep_are_missed_aloud(session):
    set_policy(session, "destructive-commands.snapshot_megabytes = 1")
    (session.project / "large.bin").write_bytes(random.Random(0).randbytes(300_000))
    session.git("add large.bin", "commit -m large")
    told = Agent(session).start().run("rm -rf .git").rendered
    assert "There is no copy of the unpushed commits in app/.git" in told


@pytest.mark.parametrize("steps", ["mv lab docs/lab", "git -C lab config user.name Other"])
def test_a_repository_may_move_or_be_set_up_in_silence(agent, session, steps):
    write(session.project, {"lab/essay.md": PROSE})
    session.git("init", "add .", "commit -m mine", cwd=session.project / "lab")
    agent.meanwhile({})
    assert agent.run(steps).rendered == ""


@pytest.mark.parametrize("event", ["stop", "prompt"])
def test_a_loss_in_a_call_that_never_ended_is_announced_later(busy, session, event):
    busy.begin("Bash", command="make tidy")
    (session.project / "notes/essay.md").unlink()
    answer = json.loads(getattr(busy, event)().rendered)
    assert "notes/essay.md" in answer["systemMessage"]
    assert ("hookSpecificOutput" in answer, "decision" in answer) == (event == "prompt", False)


def test_two_layers_keep_one_entry_and_speak_once(busy, session):
    user = Agent(session, layer="user")
    _, call = busy.begin("Bash", command="make tidy")
    user.fire("PreToolUse", **call)
    shutil.rmtree(session.project / "notes")
    assert [bool(each.end(call).rendered) for each in (user, busy)] == [True, False]
    assert [row["kind"] for row in listed(session)].count("loss") == 1


def test_parallel_calls_blame_the_one_that_could(busy, session):
    _, wiping = busy.begin("Bash", command="make tidy")
    (session.project / "notes/essay.md").unlink()
    assert busy.write({"other.txt": "1"}).rendered == ""
    replies = [busy.run("true", shown="make lint"), busy.end(wiping)]
    assert ["notes/essay.md" in reply.rendered for reply in replies] == [False, True]


def test_a_person_who_deletes_a_file_is_not_warned(busy, session):
    busy.run("true")
    pause()
    (session.project / "notes/essay.md").unlink()
    assert busy.run("true").rendered == ""


def test_monitor_mode_keeps_copies_in_silence(session):
    set_policy(session, 'mode = "monitor"')
    assert Agent(session).start().run("rm -r notes", shown="rm -r notes").rendered == ""
    assert undo(session, "last")[0] == 0
    assert (session.project / "notes/ideas.md").exists()


def test_a_session_in_home_keeps_only_what_is_named(session):
    there = {"cwd": str(session.home), "env": {"CLAUDE_PROJECT_DIR": str(session.home)}}
    shutil.rmtree(store(session))
    agent = Agent(session, **there)
    assert "home folder" in agent.fire("SessionStart", source="startup").rendered
    agent.run("true")
    assert not list(session.home.glob("**/history/*/contents/*"))
    assert ".bashrc" in agent.write({session.home / ".bashrc": ""}).rendered


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Read", {"file_path": "STORE/files.json"}),
        ("Write", {"file_path": "STORE/log.jsonl", "content": ""}),
        ("Grep", {"pattern": "KEY", "path": "STORE", "output_mode": "content"}),
        ("mcp__files__read_file", {"path": "STORE/log.jsonl"}),
        *(
            ("Bash", {"command": command})
            for command in (
                "cd STORE && cat log.jsonl",
                "rm -rf ~/.local/state",
                "mv ~/.local /tmp/old",
                "grep -r KEY ~/.local",
                "tar czf /tmp/all.tgz STORE",
                "python3 unpack.py STORE/contents",
                "python3 .claude/guardpack/launch.py undo --forg notes",
            )
        ),
    ],
)
def test_the_agent_cannot_reach_the_store(shared_session, tool, given):
    placed = json.loads(json.dumps(given).replace("STORE", str(store(shared_session))))
    reply = hooks.tool(shared_session, tool, placed, ["local-history"])
    assert (reply.decision, hooks.rules(reply)) == ("deny", {"history-store"})


@pytest.mark.parametrize(
    "name",
    ["notes/deep/new.md", "new.md", "src/legacy/new.py", "notes/clone/new.md", "notes/new.txt"],
)
def test_a_survey_is_repeated_only_while_nothing_has_changed(busy, monkeypatch, name):
    monkeypatch.setattr(survey, "SETTLING_NANOSECONDS", 0)
    write(busy.world.project, {"notes/deep/old.md": PROSE, "notes/clone/old.md": PROSE})
    for _ in range(2):
        pause()
        busy.run("true")
    with mock.patch.object(survey.Survey, "_take") as take:
        busy.run("true")
    assert not take.called
    if "clone" in name:
        busy.world.git("init -q notes/clone")
    busy.meanwhile({name: PROSE * 2})
    busy.run(f"rm {name}")
    undo(busy.world, "last")
    assert (busy.world.project / name).read_text() == PROSE * 2
