"""`guardpack undo` brings back what a call took, and never harms newer work."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from support.agent import PROSE, Agent, listed, pause, picture, store, undo
from support.world import DOTENV, write

REBUILDABLE = (".git", "node_modules", "dist", "build", ".venv", "__pycache__")
LITTER = (".pytest_cache", "coverage")


def text(world, name):
    return (world.project / name).read_text()


def test_a_restore_is_exact(session):
    odd = "notes/-é\n\x1b[2J " + "long" * 55
    write(session.project, {"notes/try it.sh": "echo é\r\n", "notes/blank": "", odd: "odd"})
    session.run("bash", "-ec", "cd notes; chmod 750 try*; ln -s nowhere link; mkdir -m 711 empty")
    session.run("bash", "-ec", "mkdir docs/empty; chmod 700 certs; chmod 400 certs/*; touch a.lock")
    before = picture(session.project, REBUILDABLE + LITTER)
    Agent(session).start().run("git clean -qfdx; git checkout -q .")
    status, printed = undo(session, "last")
    assert (status, "\x1b" in printed + undo(session)[1]) == (0, False)
    assert picture(session.project, REBUILDABLE + LITTER) == before


def test_the_list_has_losses_and_turns_newest_first(agent, session):
    agent.prompt("Reword the\nguide")
    agent.write({"docs/guide.md": "# Better\n"})
    agent.prompt("Tidy up")
    agent.run("rm notes/ideas.md", shown="make tidy TOKEN=made-up-0123456789")
    rows = [(row["kind"], row["title"][:10], row["files"]) for row in listed(session)]
    ideas, guide = (str(session.project / name) for name in ("notes/ideas.md", "docs/guide.md"))
    assert rows == [
        ("loss", "make tidy ", [ideas]),
        ("turn", "Tidy up", [ideas]),
        ("turn", "Reword the", [guide]),
    ]
    printed = undo(session)[1]
    assert "turn     Reword the guide\n  docs/guide.md\n" in printed
    assert "made-up-0123456789" not in printed + json.dumps(listed(session))
    assert "`-n 3` lists 2 more" in undo(session, "-n", "1")[1]


def test_a_turn_is_undone_by_its_id_and_leaves_new_files(agent, session):
    agent.write({"src/wip.py": "STEP = 3\n", "src/new.py": "NEW = 1\n"})
    agent.write({"src/wip.py": "STEP = 4\n", "docs/guide.md": "# Guide, again\n"})
    assert undo(session, listed(session)[-1]["id"][:5])[0] == 0
    assert (text(session, "src/wip.py"), text(session, "src/new.py")) == ("STEP = 2\n", "NEW = 1\n")
    assert "Log in first" in text(session, "docs/guide.md")


def test_a_turns_undo_spares_what_a_person_wrote_in_between(agent, session):
    agent.write({"src/wip.py": "STEP = 3\n"})
    pause()
    write(session.project, {"src/wip.py": "STEP = 3\nMINE = 1\n"})
    agent.write({"src/wip.py": "STEP = 4\nMINE = 1\n"})
    undo(session, listed(session)[-1]["id"])
    assert "MINE" in text(session, "src/wip.py")
    assert text(session, "src/wip.py.restored") == "STEP = 2\n"


def test_a_path_goes_back_one_call(agent, session):
    for step in "34":
        agent.write({"src/wip.py": f"STEP = {step}\n", "notes/ideas.md": f"Idea {step}\n"})
    assert undo(session, "--path", "wip.py", cwd=session.project / "src")[0] == 0
    assert (text(session, "src/wip.py"), text(session, "notes/ideas.md")) == (
        "STEP = 3\n",
        "Idea 4\n",
    )


def test_a_path_may_be_a_folder_or_part_of_an_entry(agent, session):
    agent.run("rm -r notes data certs")
    undo(session, "--path", "notes")
    undo(session, "last", "--path", "data/app.sqlite3")
    present = [(session.project / name).exists() for name in ("notes/ideas.md", "data", "certs")]
    assert present == [True, True, False]


def test_a_path_that_is_a_link_means_its_target(agent, session):
    (session.home / ".zshrc").symlink_to(".bashrc")
    agent.write({session.home / ".zshrc": "export A=1\n"})
    undo(session, "--path", "~/.zshrc")
    assert (session.home / ".zshrc").is_symlink()
    assert "alias" in (session.home / ".bashrc").read_text()


def test_an_undo_that_changes_nothing_is_not_logged(agent, session):
    agent.run("rm notes/ideas.md")
    for _ in range(2):
        undo(session, "last")
    assert session.run("guardpack", "log", "--json").count('"restored"') == 1


def test_newer_work_is_left_alone(agent, session):
    agent.run("rm notes/ideas.md; git checkout -q src/wip.py")
    write(session.project, {"notes/ideas.md": "newer", "src/wip.py": "committed since"})
    session.git("commit -m newer src/wip.py")
    for outcome in ("restored", "unchanged"):
        assert f"{outcome:10} notes/ideas.md.restored" in undo(session, "last")[1]
    assert (text(session, "notes/ideas.md"), text(session, "src/wip.py")) == (
        "newer",
        "committed since",
    )
    assert [path.read_text() for path in session.project.glob("*/*.restored*")] != []
    assert text(session, "src/wip.py.restored") == "STEP = 2\n"
    assert not list(session.project.glob("*/*.restored2"))


@pytest.mark.parametrize("blocker", ["echo newer >notes", "ln -s ../other notes"])
def test_nothing_is_written_through_what_stands_in_a_folders_place(agent, session, blocker):
    agent.run("rm -r notes")
    session.run("bash", "-ec", blocker)
    assert undo(session, "last")[0] == 0
    assert text(session, "notes.restored/ideas.md") == "An idea\n"
    assert not (session.home / "code/other/ideas.md").exists()


def test_a_restore_can_be_undone_and_that_too(agent, session):
    before = picture(session.project)
    agent.run("rm -r notes; echo spoilt >src/wip.py")
    wiped = picture(session.project)
    printed = undo(session, "last")[1]
    for wanted in (wiped, before):
        printed = undo(session, printed.split()[-1])[1]
        assert picture(session.project) == wanted


def test_what_comes_back_is_still_guarded_even_if_the_agent_restores_it(agent, session):
    agent.run("rm -r notes")
    reply = agent.run(lambda: undo(session, "last"), shown="guardpack undo last")
    assert (reply.rendered, agent.verdict("rm notes/ideas.md")) == ("", "deny")


def test_a_diff_changes_nothing_and_shows_no_secret(agent, session):
    agent.meanwhile({"notes/ideas.md": "An idea with made-up-0123456789\n\x1b[2J\n"})
    agent.run("rm notes/* certs/* data/*; echo spoilt >src/wip.py")
    before = picture(session.project)
    status, printed = undo(session, "last", "--diff")
    assert (status, picture(session.project)) == (0, before)
    assert "-spoilt\n+STEP = 2\n" in printed
    assert "certs/server.key would come back, and is not shown" in printed
    assert "data/app.sqlite3 would come back, and is binary" in printed
    assert not any(hidden in printed for hidden in ("made-up-0123456789", "bm90", "\x1b"))


def test_a_diff_shows_a_few_changes_in_a_long_file_and_does_not_stall_on_many(agent, session):
    def rows(every):
        return "".join(f"row {n}{'!' * (n % every == 1)}\n" for n in range(20_000))

    agent.meanwhile({"few.csv": rows(1), "many.csv": rows(1)})
    agent.run("rm few.csv many.csv")
    write(session.project, {"few.csv": rows(9000), "many.csv": rows(2)})
    printed = undo(session, "last", "--diff")[1]
    assert "-row 18001!\n+row 18001\n" in printed
    assert "many.csv differs in too many places to show" in printed


def test_a_staged_version_comes_back_beside_the_file(agent, session):
    write(session.project, {"src/app.py": "staged " + PROSE})
    session.git("add src/app.py")
    agent.meanwhile({"src/app.py": "later\n"})
    agent.run("git reset -q --hard")
    undo(session, "last")
    assert (text(session, "src/app.py"), text(session, "src/app.py.staged")[:6]) == (
        "later\n",
        "staged",
    )


def test_a_call_that_was_killed_can_be_undone_at_once(agent, session):
    agent.begin("Bash", command="make tidy")
    session.run("bash", "-ec", "rm -r notes; git checkout -q src/wip.py")
    assert undo(session, "last")[0] == 0
    assert (text(session, "notes/ideas.md"), text(session, "src/wip.py")) == (
        "An idea\n",
        "STEP = 2\n",
    )


@pytest.mark.parametrize("arguments", [["last"], ["--path", "notes/ideas.md"]])
def test_a_persons_own_slip_comes_back(agent, session, arguments):
    agent.stop()
    (session.project / "notes/ideas.md").unlink()
    assert [row["kind"] for row in listed(session)] == ["outside"]
    undo(session, *arguments)
    assert text(session, "notes/ideas.md") == "An idea\n"


def test_a_project_that_is_gone_comes_back_from_anywhere(agent, session):
    agent.run("rm -rf notes src .git .env")
    other = session.home / "code/other"
    assert "Nothing is on record" in undo(session, cwd=other)[1]
    assert undo(session, "last", "--all", cwd=other)[0] == 0
    assert (text(session, ".env"), text(session, "src/wip.py")) == (DOTENV, "STEP = 2\n")


@pytest.mark.parametrize("is_collected", [False, True])
def test_a_dropped_stash_and_branch_come_back(agent, session, is_collected):
    agent.run(
        "git branch try; git switch -q try; echo 1 >t; git add t; git commit -qm t; git switch -q -"
    )
    agent.run("echo edited >Makefile; git stash push -q -- Makefile")
    agent.run("git stash drop; git branch -D try", shown="git stash drop && git branch -D try")
    if is_collected:
        session.git("reflog expire --expire=now --all", "gc --prune=now")
    assert undo(session, "last")[0] == 0
    if is_collected:
        session.git(*(f"apply {patch}" for patch in session.project.glob("*.patch")))
        assert (text(session, "Makefile"), text(session, "t")) == ("edited\n", "1\n")
    else:
        assert "+edited" in session.run("git", "stash", "show", "-p")
        assert session.run("git", "show", "try:t") == "1\n"
        assert undo(session, "last")[1].count("unchanged") == 2


def test_a_branchs_patch_has_its_merges_as_they_were_resolved(agent, session):
    commit = "git add t; git commit -qm"
    agent.run(
        f"git switch -qc side; echo side >t; {commit} side; git switch -q -;"
        f"git switch -qc try; echo try >t; {commit} try; git merge -q side || true;"
        f"echo resolved >t; {commit} merge; echo later >>t; {commit} later; git switch -q -"
    )
    session.git("config log.diffMerges combined")
    agent.run("git branch -D try", shown="git branch -D try")
    session.git("reflog expire --expire=now --all", "gc --prune=now")
    assert undo(session, "last")[0] == 0
    session.git(*(f"am {patch}" for patch in session.project.glob("*.patch")))
    assert session.run("git", "show", "HEAD:t") == "resolved\nlater\n"


@pytest.mark.parametrize("setting", ["noprefix true", "context 0", "shown.textconv rev"])
@pytest.mark.parametrize("steps", ["git stash drop", "git branch -D try"])
def test_a_patch_applies_however_the_user_has_diffs_shown(agent, session, setting, steps):
    write(session.project, {"docs/essay.md": PROSE, ".git/info/attributes": "*.md diff=shown\n"})
    session.git("add docs/essay.md", "commit -m essay", f"config diff.{setting}")
    edit = "sed -i s/hand20/foot/ docs/essay.md"
    agent.run(f"git switch -qc try; {edit}; git commit -qm t docs/essay.md; git switch -q -")
    agent.run(f"{edit}; git stash push -q -- docs/essay.md")
    agent.run(steps)
    session.git("reflog expire --expire=now --all", "gc --prune=now")
    assert undo(session, "last")[0] == 0
    session.git(*(f"apply {patch}" for patch in session.project.glob("*.patch")))
    assert text(session, "docs/essay.md") == PROSE.replace("hand20", "foot")


@pytest.mark.parametrize(
    ("name", "is_purged"), [("lab/café.md", True), ("lab", True), ("la", False), ("lab/caf", False)]
)
def test_forget_purges_just_the_patches_that_hold_the_path(agent, session, name, is_purged):
    agent.write({"lab/café.md": PROSE})
    agent.run("git stash push -qu -- lab")
    agent.run("git stash drop", shown="git stash drop")
    session.git("gc --prune=now")
    undo(session, "--forget", name)
    (dropped,) = (row for row in listed(session) if "stash drop" in str(row))
    undo(session, dropped["id"])
    assert bool(list(session.project.glob("*.patch"))) != is_purged


def test_last_passes_over_the_agents_tidying(agent, session):
    agent.write({"debug.py": "print(1)"})
    agent.run("rm -r notes")
    agent.run("rm debug.py", shown="rm debug.py")
    assert ["notes/ideas.md" in undo(session, "last")[1] for _ in range(2)] == [True, False]


def test_the_values_of_a_lost_dotenv_file_stay_hidden(agent, session):
    agent.meanwhile({"notes/ideas.md": "Try made-up-0123456789\n"})
    agent.prompt("Why does made-up-0123456789 fail?")
    agent.run("git clean -qfdx")
    printed = undo(session)[1] + undo(session, "--json")[1] + undo(session, "last", "--diff")[1]
    assert ("Why does" in printed, "made-up-0123456789" in printed) == (True, False)


def database(path, rows, *, is_closed):
    """Make a database in WAL mode. Until it is closed, its rows are only in the log."""
    draft = path.with_name("draft")
    connection = sqlite3.connect(draft, isolation_level=None)
    connection.executescript("pragma journal_mode = wal; create table notes (text)")
    connection.executemany(
        "insert into notes values (?)", [(f"note {n}word",) for n in range(rows)]
    )
    if is_closed:
        connection.close()
    for ending in ("", "-wal"):
        Path(f"{path}{ending}").unlink(missing_ok=True)
        if Path(f"{draft}{ending}").exists():
            shutil.copy(f"{draft}{ending}", f"{path}{ending}")
    connection.close()
    draft.unlink()


@pytest.mark.parametrize("arguments", [["last"], ["--path", "app.db"]])
@pytest.mark.parametrize("was_closed", [True, False])
@pytest.mark.parametrize("is_closed", [True, False])
def test_a_database_comes_back_with_the_right_log(agent, session, arguments, was_closed, is_closed):
    path = session.project / "app.db"
    agent.stop()
    pause()
    database(path, 5, is_closed=was_closed)
    assert "app.db" in agent.run(lambda: database(path, 0, is_closed=is_closed)).rendered
    assert undo(session, *arguments)[0] == 0
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("select count(*) from notes").fetchall() == [(5,)]


def test_a_checkpoint_of_a_database_is_no_loss(agent, session):
    def use():
        with closing(sqlite3.connect(session.project / "app.db")) as connection:
            connection.execute("select * from notes").fetchall()

    database(session.project / "app.db", 50, is_closed=False)
    assert agent.run(use).rendered == ""
    assert not (session.project / "app.db-wal").exists()


def test_a_damaged_copy_is_named_and_the_rest_comes_back(agent, session):
    agent.run("rm -r notes data")
    for piece in (store(session) / "contents").iterdir():
        if zlib.decompress(piece.read_bytes()) == b"An idea\n":
            piece.write_bytes(zlib.compress(b"something else"))
    status, printed = undo(session, "last")
    assert (status, "failed     notes/ideas.md: its copy is damaged" in printed) == (1, True)
    assert (session.project / "data/app.sqlite3").exists()
    assert not list((session.project / "notes").iterdir())


def test_forget_purges_every_version(agent, session):
    agent.meanwhile({".env": DOTENV + "MORE=made-up-9876543210\n"})
    agent.run("rm .env .env.production notes/*")
    assert undo(session, "--forget", ".env", env={"CLAUDECODE": "1"})[0] == 1
    for name in (".env", ".env.production"):
        assert undo(session, "--forget", name)[0] == 0
    pieces = (store(session) / "contents").iterdir()
    assert not any(b"API_KEY=made-up" in zlib.decompress(piece.read_bytes()) for piece in pieces)
    assert (undo(session, "--path", ".env")[0], undo(session, "last")[0]) == (1, 0)
    assert text(session, "notes/ideas.md") == "An idea\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nope"], "`nope` names no entry"),
        (["last"], "no loss is on record"),
        (["--path", "README.md"], "no earlier version of README.md"),
        (["--forget", "README.md"], "no copy of README.md"),
        (["--forget", ""], "is empty"),
        (["last", "--forget", "notes"], "takes one path"),
        (["-n", "0"], "1 or more"),
    ],
)
def test_a_mistake_is_named(agent, session, arguments, cause):
    status, printed = undo(session, *arguments)
    assert (status, cause in printed) == (1, True)
