import gzip
import hashlib
import json
import os
import time
from unittest import mock

import pytest

from guardpack.guards.cli.log import records
from guardpack.guards.cli.main import main
from support import hooks
from support.agent import undo
from support.lifecycle import set_policy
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
    table = log("--summary", *fleet.glob("*/*")).out.partition("\n\n")[0]
    assert [row.split() for row in table.splitlines()] == [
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
    allow = [{"rule": "a", "commands": [text]}, {"rule": "a", "paths": ["b"]}, {"rule": []}, 5]
    fields = {"rule": text, "command": text, "message": text, "layer": text, "allow": allow}
    write(tmp_path, {"log": line(1, **fields) + line(2, "granted", **fields) + line(3, allow=5)})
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


def send(world, call, **fields):
    fields["tool_use_id"] = os.urandom(4).hex()
    if isinstance(call, str):
        return hooks.bash(world, call, **fields)
    return hooks.tool(world, *call, **fields)


def policy_lines(log):
    return log("--summary").out.partition("# These came up")[2].partition("\n")[2]


@pytest.mark.parametrize("mode", ["enforce", "monitor"])
@pytest.mark.parametrize(
    ("alarm", "wider"),
    [
        (
            "npm test && docker compose -f ci.yml down -v",
            ["docker compose down -v", "docker compose -f ci.yml -p live down -v"],
        ),
        ("rm -rf notes", ["rm -rf notes src", "cd src && rm -rf notes", "git clean -fd notes"]),
        ("git checkout .", ["rm src/wip.py", "echo x > src/wip.py", "git reset --hard"]),
        ("rm -rf notes; git stash clear", ["git stash drop"]),
        ("cat .env", ["cat .env ~/.ssh/id_ed25519", "cd src && cat .env", "head .env"]),
        (("Read", {"file_path": "{PROJECT}/.env"}), ["cat .env"]),
        ("aws s3 rm 's3://shop/*' --recursive", ["aws s3 rm s3://shop/live --recursive"]),
        ("PGHOST=ci dropdb shop", ["dropdb shop", "PGHOST=live dropdb shop"]),
        ("psql shop -c 'DELETE FROM \"cäche\"'", ["psql shop -c 'DELETE FROM orders'"]),
        ("ssh ci 'rm -rf /srv/work'", ["ssh live 'rm -rf /srv/work'"]),
    ],
)
def test_the_printed_lines_quiet_a_repeated_alarm_and_no_more(log, session, mode, alarm, wider):
    write(session.project, {"src/notes/a.md": "mine", "src/.env": "API_KEY=made-up-9876543210"})
    set_policy(session, f'mode = "{mode}"')
    send(session, alarm)
    assert policy_lines(log) == ""
    send(session, alarm)
    set_policy(session, "log.keep = 5\n" + policy_lines(log))
    reply = send(session, alarm)
    assert (reply.decision, reply.messages) == ("", []), reply.reason
    assert [call for call in wider if not send(session, call).decision] == []


def test_the_lines_for_a_folder_hold_when_its_files_change(log, session):
    for name in "abc":
        write(session.project, {f"notes/{name}.md": name})
        set_policy(session, policy_lines(log))
        assert bool(send(session, "rm -rf notes").decision) == (name != "c")


@pytest.mark.parametrize(
    "alarm",
    [
        "rm -rf ~",
        "echo 'DROP TABLE orders' | psql shop",
        "psql shop <<E\nDROP TABLE orders;\nE",
        "psql shop -c \"DELETE FROM a; SELECT 'a'||'b'\"",
        "dropdb $(cat name)",
        "PGPASSWORD=madeUp-4567 dropdb shop",
    ],
)
def test_no_lines_where_they_would_allow_more_or_hold_a_secret(log, session, alarm):
    assert send(session, alarm).decision and send(session, alarm).decision
    assert policy_lines(log) == ""
    assert "madeUp" not in log("--json").out


@pytest.mark.parametrize(
    ("records", "counts"),
    [
        ([("deny", "a"), ("ask", "a")], []),
        ([("deny", "a"), ("ask", "b")], [2]),
        ([("deny", "a"), ("ask", "a"), ("ask", "a")], [2]),
        ([("ask", "a"), ("ask", "a")], [2]),
    ],
)
def test_a_denial_and_the_ask_that_lifts_it_are_one_alarm(log, tmp_path, records, counts):
    allow = [{"rule": "git-stash", "commands": ["git stash clear"]}]
    lines = (
        line(1, verdict, session=session, command="git stash clear", allow=allow)
        for verdict, session in records
    )
    write(tmp_path, {"log.jsonl": "".join(lines)})
    row, *_ = parsed(log("--summary", "--json", tmp_path / "log.jsonl"))
    assert [each["count"] for each in row["allow"]] == counts


def test_the_summary_shows_calls_exceptions_and_restores(log, agent, capsys):
    world = agent.world
    for command in ["git stash clear"] * 2 + [f"dropdb shop{n}" for n in range(7)]:
        send(world, command)
    with mock.patch.dict(os.environ, world.env, clear=True):
        main(["allow", "git-stash", "--reason", "Old work", "--project", str(world.project)], "")
    send(world, "git stash drop")
    agent.run("rm notes/ideas.md", shown="./tidy")
    assert undo(world, "last")[0] == 0
    capsys.readouterr()
    text = log("--summary").out
    assert "\ngit-stash: deny\n     2  git stash clear\n" in text
    assert "     1  dropdb shop4\n        and 2 more" in text
    assert "\ngit-stash: granted\n     1  the whole rule\n          Old work\n" in text
    assert "\ngit-stash: excepted\n     1  git stash drop\n" in text
    assert "\nrestored\n     1  ./tidy\n          notes/ideas.md\n" in text
    most, stash, *_ = parsed(log("--summary", "--json"))
    assert (len(most["calls"]), most["allow"]) == (7, [])
    assert stash["allow"][0]["lines"] in text


def test_a_monitor_record_says_would(log, session):
    for mode in ("monitor", "enforce"):
        set_policy(session, f'mode = "{mode}"')
        send(session, "git stash clear")
    records = [(row["verdict"], row.get("outcome")) for row in parsed(log("--json"))]
    assert records == [("deny", "would-deny"), ("deny", None)]


def test_records_carry_the_policys_hash_whatever_its_line_ends(log, session):
    text = "# Ours\nverdicts.git-clean = 'ask'\n"
    for policy in (text, text.replace("\n", "\r\n"), "\ufeff" + text, text + "# More\n", ""):
        (session.project / ".claude/guardpack.toml").write_bytes(policy.encode())
        send(session, "git stash clear")
    *same, other, empty = (row["policy"] for row in parsed(log("--json")))
    assert same == [hashlib.sha256(text.encode()).hexdigest()[:12]] * 3
    assert (other in same, empty) == (False, "none")


@pytest.mark.parametrize("arguments", [["-n", "3"], ["--since", "2020-01-20"]])
def test_the_latest_records_are_read_from_the_end(log, world, monkeypatch, arguments):
    old = "".join(line(1, command=f"café {number}") for number in range(3000))
    logs = {"guardpack.jsonl.1": old, "guardpack.jsonl": old + line(20) + line(22)}
    write(world.home / ".local/state/guardpack/log", {**logs, "managed.jsonl": line(21)})
    monkeypatch.setattr(records, "BLOCK_BYTES", 50)
    with mock.patch.object(records, "_parse", wraps=records._parse) as parse:
        printed = log("--json", *arguments)
    assert [row["time"][8:10] for row in parsed(printed)] == ["20", "21", "22"]
    assert not printed.err
    assert parse.call_count < 300


@pytest.mark.parametrize("name", ["log.jsonl", "log.jsonl.gz"])
def test_the_last_records_are_the_end_of_the_whole_listing(log, tmp_path, name):
    rows = [line(1, rule="limit"), *(line(2, command=f"é{number}") for number in range(2000))]
    data = ("\ufeff" + "".join(rows) + "{cut").replace("\n", "\r\n").encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    for wanted in ([], ["--rule", "limit"]):
        last, whole = (log(tmp_path / name, "--json", *wanted, *n) for n in (["-n", 900], []))
        assert parsed(last) == parsed(whole)[-900:] != []
        assert "skipped" in last.err
