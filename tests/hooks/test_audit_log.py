import fcntl
import json
import os
import subprocess
import sys
import threading

import pytest

from guardpack.guards import VERSION
from guardpack.guards.base import files
from guardpack.guards.clients.claude import SAMPLE_SESSION
from guardpack.guards.state import log_file, log_records
from support import hooks
from support.world import write

AUDIT = ["audit-log"]
TOKEN = "ghp_" + "madeUp0123" * 3 + "456789"


def logs(world):
    """Each default log's records, by the file's name."""
    found = (path for path in world.home.rglob("guardpack/log/*") if not path.is_symlink())
    return {path.name: read(path) for path in found}


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def records(world):
    return [record for log in logs(world).values() for record in log]


def set_policy(world, text):
    write(world.project, {".claude/guardpack.toml": text})


def call(world, number=1, command="ls", **fields):
    return hooks.bash(world, command, AUDIT, tool_use_id=f"toolu_{number}", **fields)


def test_a_call_is_one_private_line_that_says_who_and_where(world):
    assert call(world).rendered == ""
    [record] = records(world)
    assert (
        record.items()
        >= {
            "format": 1,
            "verdict": "call",
            "tool": "Bash",
            "command": "ls",
            "layer": "project",
            "version": VERSION,
            "project": str(world.project),
            "host": os.uname().nodename,
        }.items()
    )
    assert record["user"]
    [path] = world.home.rglob("guardpack.jsonl")
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Write", {"file_path": "a.txt", "content": "CONTENTS"}),
        ("Edit", {"file_path": "a.txt", "old_string": "CONTENTS", "new_string": "CONTENTS"}),
        ("NotebookEdit", {"notebook_path": "a.txt", "new_source": "CONTENTS"}),
        ("mcp__fs__write", {"path": "a.txt", "data": "CONTENTS"}),
        ("Bash", {"command": "cat > a.txt <<'EOF'\nCONTENTS\nEOF\nls"}),
        ("Bash", {"command": "cat <<-END | sudo tee a.txt\n\tCONTENTS\n\tEND"}),
        ("Bash", {"command": "cat > a.txt <<EOF\nCONTENTS"}),
        ("Bash", {"command": "python3 - a.txt <<PY\n" + "CONTENTS\n" * 50 + "PY"}),
    ],
)
def test_no_contents_of_a_file_are_logged(world, tool, given):
    hooks.tool(world, tool, given, AUDIT)
    logged = json.dumps(records(world))
    assert "a.txt" in logged
    assert "CONTENTS" not in logged


@pytest.mark.parametrize(
    "command",
    [
        "git commit -m \"$(cat <<'EOF'\nFix the login\nEOF\n)\"",
        "echo $((1 << 3)) > n.txt\nls",
        "grep x <<< word > out.txt\nls\nword",
    ],
)
def test_what_is_no_file_stays_readable(command):
    assert log_records.without_heredoc_bodies(command) == command


def test_commands_after_a_heredoc_are_kept():
    shown = log_records.without_heredoc_bodies("cat <<A <<B >f\n1\nA\n2\n3\nB\nmake")
    assert shown == "cat <<A <<B >f\n[1 line not logged]\nA\n[2 lines not logged]\nB\nmake"


@pytest.mark.parametrize("padding", [0, log_records.MOST_CHARACTERS - 30])
def test_secrets_are_masked_even_where_the_command_is_cut(world, padding):
    call(world, command=f"echo {'x' * padding} {TOKEN} made-up-0123456789")
    [record] = records(world)
    assert "madeUp" not in record["command"]
    assert "made-up-0123" not in record["command"]
    assert len(record["command"]) <= log_records.MOST_CHARACTERS


def test_a_sample_call_leaves_no_record(world):
    call(world, session_id=SAMPLE_SESSION)
    assert records(world) == []


def test_layers_log_a_call_once_and_the_managed_layer_always(world):
    for layer in ("project", "user", "managed", "plugin"):
        for number in (1, 2):
            call(world, number, layer=layer)
    assert {name: len(log) for name, log in logs(world).items()} == {
        "guardpack.jsonl": 2,
        "managed.jsonl": 2,
    }
    assert not list(world.home.rglob("sessions/*/*"))


def test_a_guard_logs_its_refusal_without_this_recipe(world):
    assert hooks.bash(world, "rm -rf src").decision == "deny"
    [record] = records(world)
    assert (record["verdict"], record["rule"]) == ("deny", "unsaved-work")


def test_monitor_mode_logs_and_neither_stops_nor_rewrites(world):
    set_policy(world, 'mode = "monitor"')
    for command in ("rm -rf src", "git push -f"):
        assert hooks.bash(world, command).rendered == ""
    logged = [(record["verdict"], record["mode"]) for record in records(world)]
    assert logged == [("deny", "monitor"), ("rewrite", "monitor")]


def test_rotation_keeps_the_newest_generations(world):
    set_policy(world, '[log]\npath = "~/logs/{user}.jsonl"\nmax_megabytes = 0.0001\nkeep = 2')
    for number in range(5):
        call(world, number)
    kept = {path.suffix: read(path)[0]["id"] for path in (world.home / "logs").iterdir()}
    assert kept == {".1": "toolu_4", ".2": "toolu_3"}


def test_parallel_hooks_lose_no_line_while_rotating(world):
    set_policy(world, '[log]\npath = "~/logs/a.jsonl"\nmax_megabytes = 0.02\nkeep = 100')
    script = (
        "import sys\n"
        "from guardpack.guards.state import log_records\n"
        "from guardpack.guards.clients import claude\n"
        "from guardpack.guards.config.locations import Layer\n"
        "from guardpack.guards.hooks import make_call\n"
        "for n in range(40):\n"
        "    payload = {'tool_use_id': f'{sys.argv[1]}-{n}', 'tool_input': {'command': 'x '*900}}\n"
        "    request = claude.parse('PreToolUse', {**payload, 'tool_name': 'Bash'})\n"
        "    call = make_call(claude, request, Layer('project', '.claude/guardpack'))\n"
        "    assert not (problem := log_records.record(call, 'call')), problem\n"
    )
    env = {**os.environ, **world.hook_env}
    writers = [
        subprocess.Popen([sys.executable, "-c", script, str(n)], cwd=world.project, env=env)
        for n in range(6)
    ]
    assert [writer.wait() for writer in writers] == [0] * 6
    generations = list((world.home / "logs").iterdir())
    ids = [record["id"] for path in generations for record in read(path)]
    assert len(generations) > 10
    assert len(ids) == len(set(ids)) == 240


@pytest.mark.parametrize("layer", ["project", "local"])
@pytest.mark.parametrize(
    "path",
    [
        "~/.bashrc",
        "~/Documents/thesis.txt",
        "~/Documents/data.jsonl",
        "~/Documents/link.jsonl",
        "~/.bashrc.d/new.jsonl",
        "~/Documents/new.sh",
        ".git/hooks/new.jsonl",
        "../../.local/state/guardpack/log/managed.jsonl",
    ],
)
def test_a_cloned_policy_cannot_touch_the_users_files(world, layer, path):
    write(
        world.home, {"Documents/data.jsonl": '{"mine": 1}\n', "Documents/other": '{"format":1}\n'}
    )
    (world.home / "Documents/link.jsonl").symlink_to("../.bashrc")
    set_policy(world, f'[log]\npath = "{path}"\nmax_megabytes = 0.0001\nkeep = 1')

    def users_files():
        found = (each for each in world.home.rglob("*") if each.is_file())
        return {each: each.read_bytes() for each in found if "guardpack" not in str(each)}

    before = users_files()
    reply = call(world, layer=layer)
    assert users_files() == before
    assert "log.path" in reply.messages[0]
    assert "managed.jsonl" not in logs(world)
    assert len(records(world)) == 1


def test_a_users_data_that_starts_like_a_record_is_left_alone(world):
    write(world.home, {"data.jsonl": '{"format":"csv"}\n'})
    set_policy(world, '[log]\npath = "~/data.jsonl"')
    call(world)
    assert (world.home / "data.jsonl").read_text() == '{"format":"csv"}\n'


def test_rotation_never_replaces_someone_elses_file(world):
    write(world.home, {"logs/app.log.1": "mine\n"})
    set_policy(world, '[log]\npath = "~/logs/app.log"\nmax_megabytes = 0.0001\nkeep = 1')
    call(world)
    assert (world.home / "logs/app.log.1").read_text() == "mine\n"


def test_a_project_cannot_rotate_away_a_higher_layers_records(world):
    set_policy(world, '[log]\npath = "~/logs/a.jsonl"')
    call(world, 0, layer="managed")
    set_policy(world, '[log]\npath = "~/logs/a.jsonl"\nmax_megabytes = 0.0001\nkeep = 1')
    for number in (1, 2, 3):
        call(world, number)
    assert read(world.home / "logs/a.jsonl")[0]["layer"] == "managed"


def test_a_projects_limits_do_not_apply_to_the_shared_log(world):
    call(world, 0, layer="user")
    set_policy(world, "[log]\nmax_megabytes = 0.0001\nkeep = 1")
    for number in (1, 2, 3):
        call(world, number)
    assert logs(world)["guardpack.jsonl"][0]["layer"] == "user"


def test_a_line_cut_short_does_not_spoil_the_next(world):
    call(world)
    [path] = world.home.rglob("guardpack.jsonl")
    path.write_bytes(path.read_bytes()[:40])
    call(world, 2)
    assert json.loads(path.read_text().splitlines()[-1])["id"] == "toolu_2"


def test_a_log_that_cannot_be_written_changes_no_verdict_and_is_mentioned_once(world):
    call(world)
    [path] = world.home.rglob("guardpack.jsonl")
    path.unlink()
    os.mkfifo(path)
    first, second = call(world, 2), call(world, 3)
    assert (first.decision, len(first.messages), second.messages) == ("", 1, [])
    assert hooks.rules(hooks.bash(world, "rm -rf src")) == {"unsaved-work"}


def test_a_lock_that_is_never_released_loses_no_record(world, monkeypatch):
    monkeypatch.setattr(log_file, "LOCK_SECONDS", 0.02)
    call(world)
    with next(world.home.rglob("guardpack.jsonl")).open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        call(world, 2)
    assert len(records(world)) == 2


def test_a_disk_that_hangs_does_not_hold_the_call(world, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(log_file, "append", lambda *_: released.wait())
    monkeypatch.setattr(log_records, "WRITE_SECONDS", 0.02)
    reply = call(world)
    released.set()
    assert reply.decision == ""
    assert "did not answer" in reply.messages[0]


def test_a_log_that_is_rotated_while_it_is_checked_is_still_used(world, monkeypatch):
    set_policy(world, '[log]\npath = "~/logs/a.jsonl"')
    log, read = world.home / "logs/a.jsonl", files.read
    hooks.bash(world, "echo one", ["audit-log"])

    def read_after_rotation(path, *rest):
        if path == str(log) and not log.with_suffix(".jsonl.1").exists():
            log.rename(log.with_suffix(".jsonl.1"))
        return read(path, *rest)

    monkeypatch.setattr(files, "read", read_after_rotation)
    hooks.bash(world, "echo two", ["audit-log"])
    assert "echo one" in log.with_suffix(".jsonl.1").read_text()
    assert "echo two" in log.read_text()
