import gzip
import json
import os
import time
from unittest import mock

import pytest

from guardpack.guards.cli.main import main
from support import hooks
from support.world import write


@pytest.fixture
def log(world, capsys, monkeypatch):
    def run(*arguments, status=0):
        monkeypatch.chdir(world.project)
        with mock.patch.dict(os.environ, {**world.env, "TZ": "UTC"}, clear=True):
            time.tzset()
            assert main(["log", *map(str, arguments)], "/bundle") == status
        time.tzset()
        return capsys.readouterr()

    return run


def line(day, verdict="deny", rule="git-stash", **fields):
    usual = {"format": 1, "time": f"2020-01-{day:02}T12:00:00.000Z", "host": "a", "user": "dev"}
    return json.dumps({**usual, "verdict": verdict, "rule": rule, **fields}) + "\n"


def parsed(printed):
    return [json.loads(row) for row in printed.out.splitlines()]


@pytest.fixture
def fleet(tmp_path):
    write(
        tmp_path / "fleet",
        {
            "a/log.jsonl": line(1, session="abc-1") + line(3, "ask", "limit"),
            "b/log.jsonl": line(2, host="b") + line(4, mode="monitor", host="b"),
        },
    )
    return tmp_path / "fleet"


@pytest.mark.parametrize(
    ("arguments", "days"),
    [
        ([], [1, 2, 3, 4]),
        (["--since", "2020-01-03"], [3, 4]),
        (["--until", "2020-01-02"], [1, 2]),
        (["--until", "2020-01-02 11:00"], [1]),
        (["--since", "2020-01-02T14:00+03:00"], [2, 3, 4]),
        (["--since", "2h"], []),
        (["--verdict", "ask"], [3]),
        (["--rule", "git-stash", "--rule", "limit", "-n", "2"], [3, 4]),
        (["--mode", "monitor"], [4]),
        (["--session", "abc"], [1]),
        (["--here"], []),
    ],
)
def test_filters(log, fleet, arguments, days):
    assert [int(row["time"][8:10]) for row in parsed(log(fleet, "--json", *arguments))] == days


def test_the_summary_counts_a_fleet_by_rule(log, fleet):
    assert [row.split() for row in log("--summary", *fleet.glob("*/*")).out.splitlines()] == [
        ["rule", "verdict", "count", "hosts", "users"],
        ["git-stash", "deny", "2", "2", "1"],
        ["git-stash", "would-deny", "1", "1", "1"],
        ["limit", "ask", "1", "1", "1"],
    ]
    assert parsed(log("--summary", "--json", fleet))[0]["count"] == 2


def test_more_files_than_can_be_open_at_once(log, tmp_path):
    write(tmp_path / "many", {f"{n}.jsonl": line(1, host=str(n)) for n in range(1100)})
    assert parsed(log("--summary", "--json", tmp_path / "many"))[0]["hosts"] == 1100


def test_a_call_that_two_layers_logged_counts_once(log, tmp_path):
    write(tmp_path / "two", {name: line(1, id="t", layer=name) for name in ("user", "managed")})
    assert len(parsed(log("--json", tmp_path / "two"))) == 1


def test_a_policys_own_path_and_its_generations_are_found(log, world):
    policy = '[log]\npath = "~/logs/a.log"\nmax_megabytes = 0.0001'
    hooks.bash(world, "echo 0", ["audit-log"], tool_use_id="0")
    write(world.project, {".claude/guardpack.toml": policy})
    for number in "12":
        hooks.bash(world, f"echo {number}", ["audit-log"], tool_use_id=number)
    assert sorted(row["id"] for row in parsed(log("--json", "--here"))) == ["0", "1", "2"]


@pytest.mark.parametrize("form", [[], ["--json"], ["--summary"]])
def test_logged_text_cannot_drive_the_terminal(log, tmp_path, form):
    text = "a\x1b[2J\r\x9b\u202e\ud800b"
    write(tmp_path, {"log": line(1, rule=text, command=text, message=text)})
    assert log(tmp_path / "log", *form).out.replace("\n", "").isprintable()


def test_damaged_lines_are_skipped_and_counted(log, tmp_path):
    text = "\ufeff" + line(1) + '{"format":1,"ti\n[]\n\n' + line(2, format=2, new={"a": 1})
    (tmp_path / "log.gz").write_bytes(gzip.compress(text.replace("\n", "\r\n").encode()))
    printed = log("--json", tmp_path / "log.gz")
    assert len(parsed(printed)) == 2
    assert "skipped 2 line(s) with no record, from line 2" in printed.err


def test_mistakes_are_explained(log):
    assert "no file nowhere" in log("nowhere", status=1).err
    assert "not a time such as" in log("--since", "lately", status=1).err
    assert "`git-stash`" in log("--rule", "git-stsh").err
    assert log().err == "No records.\n"
