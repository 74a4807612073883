"""An agent may clear what it made itself, and `guardpack undo` brings that back."""

import os
import stat
from unittest import mock

import pytest

from guardpack.guards.cli.main import main
from support import hooks
from support.world import write


@pytest.fixture
def undo(session, capsys, monkeypatch):
    def run(*arguments):
        monkeypatch.chdir(session.project)
        with mock.patch.dict(os.environ, session.env, clear=True):
            status = main(["undo", *arguments], str(session.project / ".claude/guardpack"))
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run


def verdict(world, command, **fields):
    return hooks.verdict(hooks.bash(world, command, **fields))


def snapshots(world):
    return sorted(path.parent for path in world.home.rglob("snapshots/*/manifest.json"))


def test_a_scratch_folder_comes_back(session, undo):
    script, link = session.project / "scratch/try it.sh", session.project / "scratch/link"
    write(session.project, {"scratch/try it.sh": "echo é\r\n"})
    script.chmod(0o750)
    link.symlink_to("try it.sh")
    assert hooks.bash(session, "rm -rf scratch").rendered == ""
    for path in (script, link):
        path.unlink()
    script.parent.rmdir()

    assert "scratch/try it.sh" in undo()[1]
    assert undo("last")[0] == 0
    assert script.read_bytes() == "echo é\r\n".encode()
    assert stat.S_IMODE(script.stat().st_mode) == 0o750
    assert os.readlink(link) == "try it.sh"


def test_newer_work_is_never_overwritten(session, undo):
    write(session.project, {"draft.txt": "first"})
    assert verdict(session, "rm draft.txt") == "pass"
    write(session.project, {"draft.txt": "second"})
    for _ in range(2):
        undo(snapshots(session)[0].name[:5])
    assert (session.project / "draft.txt").read_text() == "second"
    assert [path.read_text() for path in session.project.glob("draft.txt.*")] == ["first"]


def test_a_discarded_edit_comes_back_in_place(session, undo):
    write(session.project, {"README.md": "edited"})
    assert verdict(session, "git checkout -- README.md") == "pass"
    session.git("checkout -- README.md")
    undo("last")
    assert (session.project / "README.md").read_text() == "edited"


def test_a_dropped_stash_comes_back(session, undo):
    write(session.project, {"Makefile": "edited"})
    session.git("stash push -- Makefile")
    assert verdict(session, "git stash drop") == "pass"
    assert verdict(session, "git stash drop 1") == "deny"
    session.git("stash drop")
    undo("last")
    assert "edited" in session.run("git", "stash", "show", "-p")


def test_a_new_stash_of_old_edits_is_old(session):
    session.git("stash")
    assert verdict(session, "git stash drop") == "deny"


@pytest.mark.parametrize(
    "command",
    ["rm notes/*.txt", "git clean -f notes/n*", "find . -name new.txt -delete", "rm -r notes"],
)
def test_only_named_new_files_qualify(session, command):
    write(session.project, {"notes/new.txt": "new"})
    assert verdict(session, command) == "deny"
    assert snapshots(session) == []
    assert verdict(session, "rm notes/new.txt") == "pass"


def test_a_sweep_of_new_files_is_told_their_names(session):
    write(session.project, {"try1.py": "1", "try2.py": "2"})
    assert "Safer: rm -- try1.py try2.py" in hooks.bash(session, "rm try*.py").reason


def test_a_new_secret_is_still_a_secret(session):
    write(session.project, {".env.local": "API_KEY=made-up-0123456789\n"})
    assert verdict(session, "rm .env.local") == "deny"


def test_an_unknown_start_denies(session):
    write(session.project, {"draft.txt": "first"})
    assert verdict(session, "rm draft.txt", session_id="another") == "deny"


@pytest.mark.parametrize("source", ["resume", "compact"])
def test_the_list_outlives_a_restart(session, source):
    write(session.project, {"draft.txt": "first"})
    hooks.answer(session, "SessionStart", source=source)
    assert verdict(session, "rm draft.txt") == "pass"


def test_what_cannot_be_saved_is_denied(session):
    policy = "[destructive-commands]\nsnapshot_megabytes = 1\n"
    write(session.project, {"big.bin": "x" * 2_000_000, ".claude/guardpack.toml": policy})
    assert "No snapshot could be saved" in hooks.bash(session, "rm big.bin").reason

    write(session.project, {"small.txt": "x"})
    (next(session.home.rglob("sessions")).parent / "snapshots").write_text("in the way")
    assert verdict(session, "rm small.txt") == "deny"


def test_snapshots_are_private_bounded_and_outside_git(session):
    write(
        session.project,
        {".claude/guardpack.toml": "[destructive-commands]\nsnapshot_megabytes = 1"},
    )
    refs = session.run("git", "for-each-ref")
    for number in range(14):
        write(session.project, {"big.bin": str(number % 10) * (900_000 + number)})
        assert verdict(session, "rm big.bin") == "pass"
    kept = snapshots(session)
    assert len(kept) == 11
    assert {stat.S_IMODE(path.stat().st_mode) for path in kept[0].iterdir()} == {0o600}
    assert session.project not in kept[0].parents
    assert session.run("git", "for-each-ref") == refs

    os.utime(kept[0], (0, 0))
    write(session.project, {"big.bin": "small"})
    assert verdict(session, "rm big.bin") == "pass"
    assert kept[0] not in snapshots(session)


def test_without_git(session):
    (session.project / ".git").rename(session.home / "elsewhere")
    hooks.answer(session, "SessionStart", source="startup", session_id="plain")
    write(session.project, {"src/draft.txt": "first"})
    assert verdict(session, "rm src/draft.txt", session_id="plain") == "pass"
    assert verdict(session, "rm src/app.py", session_id="plain") == "deny"


def test_an_unknown_id_is_named(undo):
    status, printed = undo("nope")
    assert (status, "`nope` names no snapshot" in printed) == (1, True)


@pytest.mark.parametrize("overlooked", [False, True])
def test_a_later_commit_is_newer_work_too(session, undo, overlooked):
    write(session.project, {"draft.txt": "first"})
    assert verdict(session, "rm draft.txt") == "pass"
    write(session.project, {"draft.txt": "committed"})
    session.git("add draft.txt", "commit -m draft")
    if overlooked:
        session.git("update-index --skip-worktree draft.txt")
        write(session.project, {"draft.txt": "local"})
    undo("last")
    assert (session.project / "draft.txt").read_text() == ("local" if overlooked else "committed")
    assert (session.project / "draft.txt.restored").read_text() == "first"


def test_a_worktree_made_in_the_session_is_new(session):
    session.git("worktree add ../tree spike")
    write(session.home, {"code/tree/draft.txt": "first"})
    assert verdict(session, "rm ../tree/draft.txt") == "pass"
    hooks.answer(session, "SessionStart", source="startup", session_id="later")
    assert verdict(session, "rm ../tree/draft.txt", session_id="later") == "deny"
