"""In a large repository, the guards and local history share one `git status`."""

import shutil

import pytest

from guardpack.guards.config.policy import Policy
from guardpack.guards.workspace import Workspace, repo
from guardpack.guards.workspace.forecast.view import Forecast
from guardpack.guards.workspace.survey import Survey
from support import hooks
from support.agent import PROSE, undo
from support.world import build, write


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(repo, "LARGE_INDEX", 0)


def pathspecs_of(word, monkeypatch):
    """Return a list that gets the pathspecs of each git command with this word, as it starts."""
    started, spawn = [], repo.Repo._spawn

    def noting(self, arguments, variables):
        if word in arguments:
            started.append(arguments[arguments.index("--") + 1 :])
        return spawn(self, arguments, variables)

    monkeypatch.setattr(repo.Repo, "_spawn", noting)
    return started


@pytest.fixture
def statuses(monkeypatch):
    return pathspecs_of("status", monkeypatch)


@pytest.fixture(scope="module")
def untidy(tmp_path_factory):
    """A repository with each kind of row that a status has."""
    world = build(tmp_path_factory.mktemp("untidy"))
    project = world.project
    write(project, {f"lib/{name}.py": "1\n" for name in ("a b", "gone", "loose", "both", "kind")})
    for name in ("clean", "edited", "absent", "added", "clone"):
        write(project, {f"lib/{name}/x.py": "x\n"})
        world.git("init", "add -A", "commit -m start", cwd=project / "lib" / name)
    world.git("add lib :!lib/added :!lib/clone", "commit -m lib", "switch -c side")
    write(project, {"lib/both.py": "side\n"})
    world.git("commit -m side lib/both.py", "switch -")
    write(project, {"lib/both.py": "ours\n"})
    world.git("commit -m ours lib/both.py")
    with pytest.raises(RuntimeError):
        world.git("merge side")
    write(project, {"lib/a b.py": "2\n", "lib/edited/x.py": "y\n", "lib/new.py": "n\n"})
    write(project, {"lib/later.py": "l\n", "lib/u/v/w.py": "w\n", "lib/u/dist/o.js": "o\n"})
    write(project, {"lib/keys/only.key": "k\n"})
    world.git("rm --cached lib/loose.py", "add lib/new.py lib/added", "add -N lib/later.py")
    shutil.rmtree(project / "lib/absent")
    (project / "lib/gone.py").unlink()
    (project / "lib/kind.py").unlink()
    (project / "lib/kind.py").symlink_to("new.py")
    return world


@pytest.mark.parametrize(("untracked", "ignored"), [(True, True), (True, False), (False, False)])
@pytest.mark.parametrize(
    ("scopes", "more"),
    [([""], []), (["/lib"], []), (["/lib", "/src"], ["/.env", "/notes"]), (["/lib/u/v"], [])],
)
def test_it_says_what_a_status_of_their_own_would(untidy, large, scopes, more, untracked, ignored):
    scopes, more = ([f"{untidy.project}{each}" for each in names] for names in (scopes, more))
    alone, sharing = (Workspace(str(untidy.project), Policy({}, [])).repo for _ in range(2))
    sharing.overview(scopes)
    asked = {"paths": [*scopes, *more], "untracked": untracked, "ignored": ignored}
    assert sharing.changes_at(**asked) == alone.changes_at(**asked)


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """Folders of many files, which git tracks, does not track or ignores."""
    world = build(tmp_path_factory.mktemp("crowded"))
    project, names = world.project, [f"{n}.{ending}" for n in range(6) for ending in ("c", "key")]
    write(project, {f"tracked/{name}": "1\n" for name in [*names, "other.c", "gone/x.c"]})
    write(project, {f"{top}/{name}": "1\n" for name in names for top in ("loose/in", "dist/in")})
    write(project, {f"keys/{n}.key": "1\n" for n in range(9)})
    write(project, {f"nested/{n}/{name}": "1\n" for n in range(6) for name in names})
    world.git("add tracked nested/0 nested/1", "commit -m more")
    write(project, {"nested/0/0.c": "2\n", "nested/other.c": "2\n"})
    write(project, {f"tracked/{name}": "2\n" for name in ("0.c", "5.c", "other.c", "new.c")})
    shutil.rmtree(project / "tracked/gone")
    return world


def answers(world, paths):
    """What the guards learn with and without local history's status, and what a survey finds."""
    alone, sharing = (Workspace(str(world.project), Policy({}, [])) for _ in range(2))
    survey = Survey(sharing, wait=None)
    survey.start(paths)
    survey.finish((), {})
    changes = [each.repo.changes_at(paths, ignored=True) for each in (alone, sharing)]
    return changes, survey.unsaved, survey.committed, survey.staged


@pytest.mark.parametrize(
    "pattern",
    [
        *("tracked/[0-4]*", "tracked/*", "loose/in/*.c", "loose/in/[0-3]*", "dist/in/*.c"),
        *("keys/[0-6]*", "nested/[0-9]"),
    ],
)
def test_a_wildcards_files_are_asked_for_by_their_folder(
    crowded, large, statuses, monkeypatch, pattern
):
    paths = sorted(map(str, crowded.project.glob(pattern)))
    together = answers(crowded, paths)
    assert statuses[0] == [f":(literal){(crowded.project / pattern).parent}"]
    monkeypatch.setattr(repo, "MANY_SIBLINGS", 1000)
    assert together == answers(crowded, paths)


@pytest.mark.parametrize("command", ["rm tracked/[1-4].c tracked/*.key", "rm -r nested/*"])
def test_the_index_is_listed_once_for_a_wildcard(crowded, large, monkeypatch, command):
    listings = pathspecs_of("--stage", monkeypatch)
    assert hooks.verdict(hooks.bash(crowded, command)) == "deny"
    folder = command.split()[-1].partition("/")[0]
    assert listings == [[f":(literal){crowded.project}/{folder}"]]


def test_a_folder_that_changes_meanwhile_starts_no_second_status(world, large, statuses):
    files = {f"many/{n}.c": "1\n" for n in range(6)}
    write(world.project, files)
    paths = [f"{world.project}/{name}" for name in files]
    found = Workspace(str(world.project), Policy({}, [])).repo
    first = found.overview(paths)
    (world.project / "many/new").mkdir()
    assert found.overview(paths) is first
    assert statuses == [[f":(literal){world.project}/many"]]


def test_a_folder_with_other_subfolders_is_not_asked_for_whole(untidy, large, statuses):
    paths = [f"{untidy.project}/lib/{name}.py" for name in ("a b", "both", "gone", "later", "new")]
    assert sorted(answers(untidy, paths)[0][0]) == paths
    assert len(statuses[0]) == len(paths)


@pytest.mark.parametrize(
    ("command", "wide", "verdict"),
    [
        ("git reset --hard", "", "deny"),
        ("git reset --hard HEAD~1", "", "deny"),
        ("git restore docs", "docs", "pass"),
        ("git checkout main -- docs", "docs", "pass"),
        ("rm -rf docs", "docs", "pass"),
        ("rm -rf src", "src", "deny"),
        ("git rm -rf docs", "docs", "pass"),
        ("git commit -am wip", "", "pass"),
        ("git stash && git reset --hard", "", "pass"),
    ],
)
def test_a_call_reads_a_folder_once(session, large, statuses, command, wide, verdict):
    assert hooks.verdict(hooks.bash(session, command)) == verdict
    refining = [f":(literal){session.project}/notes"]
    (only,) = [pathspecs for pathspecs in statuses if pathspecs != refining]
    assert [pathspec.rpartition("/")[2] for pathspec in only] == ([wide] if wide else [])


@pytest.mark.parametrize("command", ["git reset --hard", "git checkout .", "git restore ."])
def test_a_reset_to_head_keeps_what_it_takes_with_no_survey(agent, statuses, command):
    world = agent.world
    world.git("checkout src/wip.py")
    agent.write({"src/app.py": PROSE})
    statuses.clear()
    agent.run("git reset --hard", shown=command)
    assert len([each for each in statuses if each in ([], ["."])]) == 1
    status, said = undo(world, "--path", "src/app.py")
    assert status == 0, said
    assert (world.project / "src/app.py").read_text() == PROSE


def test_the_forecast_lists_no_folder_that_a_reset_leaves_standing(session, monkeypatch):
    read, real = [], Forecast.read_folder
    monkeypatch.setattr(
        Forecast, "read_folder", lambda self, path: read.append(path) or real(self, path)
    )
    assert hooks.verdict(hooks.bash(session, "git reset --hard && git clean -fd")) == "deny"
    assert f"{session.project}/src/legacy" not in read


def test_a_step_after_a_reset_shares_local_historys_status(session, large, statuses):
    assert hooks.verdict(hooks.bash(session, "git reset --hard && git clean -fd")) == "deny"
    assert statuses.count([]) == 2  # and the reset's own, of the tracked files
