import base64
import json
import os
import shutil

import pytest

from guardpack.guards.secrets.marker import MASK
from support.harness import tool
from support.world import write

SECRET = "made-up-0123456789"
TOKEN = "ghp_" + "mAd3Up0k1" * 4
MCP_SERVER = """
import json, sys

log = open("app.log").read()
for line in sys.stdin:
    request = json.loads(line)
    result = {
        "initialize": {
            "protocolVersion": "2024-11-05",
            "capabilities": {"tools": {}, "resources": {}},
            "serverInfo": {"name": "app", "version": "1"},
        },
        "tools/list": {"tools": [{"name": "log", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": log}], "isError": '"fail"' in line},
        "resources/list": {"resources": [{"uri": "log://app", "name": "log"}]},
        "resources/read": {"contents": [{"uri": "log://app", "text": log}]},
    }.get(request["method"], {})
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""
MCP = ["--mcp-config", json.dumps({"mcpServers": {"app": {"command": "./server.py"}}})]
MASKED = f"key {MASK} token {MASK} port 3000"
# The client writes its transcript with a short delay, and a scripted model answers at once.
PAUSE = tool("Bash", command="sleep 1")


@pytest.fixture
def project(client_world):
    client_world.protect("guardpack", "redact-output")
    log = f"key {SECRET} token {TOKEN} port 3000\n"
    write(
        client_world.project, {"app.log": log, "server.py": "#!/usr/bin/env python3" + MCP_SERVER}
    )
    (client_world.project / "server.py").chmod(0o755)
    return client_world.project


@pytest.fixture(params=["bash", "zsh"])
def shell(request):
    return {"SHELL": shutil.which(request.param) or pytest.skip(f"no {request.param}")}


def bash(command, **more):
    return tool("Bash", command=command, **more)


def assert_no_leak(result):
    sent = json.dumps(result["requests"])
    assert SECRET not in sent
    assert TOKEN not in sent
    assert "Rotate" not in result["stdout"]


def explanations(result):
    return json.dumps(result["requests"][-1]["messages"]).count("stands for a secret that is")


def test_a_printed_key_reaches_no_model_request(client, project):
    result = client(
        [
            bash("cat app.log"),
            bash("cat app.log >&2"),
            bash("cat app.log; seq 100000"),
            bash("cat app.log; sleep 3", timeout=1000),
            tool("Read", file_path=str(project / "app.log")),
            tool("Grep", pattern="port", path="app.log", output_mode="content"),
            tool("mcp__app__log"),
            tool("ReadMcpResourceTool", server="app", uri="log://app"),
            "done",
        ],
        args=[*MCP, "--allowedTools", "Grep"],
    )
    assert [MASKED in r["text"] for r in result["tool_results"]] == [True] * 8
    assert_no_leak(result)
    assert explanations(result) == 1


def test_a_failing_command_gives_the_mask_and_its_status(client, project, shell):
    write(project, {"crash.py": "print(open('app.log').read()); raise SystemExit(1)"})
    statuses = {
        "python3 crash.py": 1,
        "cat app.log >&2; exit 3": 3,
        "trap 'echo cleaning up' EXIT; python3 crash.py": 1,
        "trap 'cat app.log; exit 4' EXIT; true": 4,
        "exec python3 crash.py": 1,
        "builtin trap : EXIT; python3 crash.py": 1,
        "sleep 5 & cat app.log; cd src; false": 1,
    }
    result = client([*map(bash, statuses), PAUSE, "done"], env=shell)
    shown = [(r["is_error"], *r["text"].split("\n")[:2]) for r in result["tool_results"][:-1]]
    assert shown == [(True, f"Exit code {status}", MASKED) for status in statuses.values()]
    assert "cleaning up" in result["tool_results"][2]["text"]
    assert_no_leak(result)
    assert explanations(result) == 1


def test_a_command_that_succeeds_does_not_start_the_shells_masker(client, project, shell):
    path = project / ".claude/settings.json"
    settings = json.loads(path.read_text())
    del settings["hooks"]["PostToolUse"]  # so that only the shell could mask
    path.write_text(json.dumps(settings))
    steps = [bash("cat app.log"), bash("cat app.log; exit 0"), bash("cat app.log; false"), "done"]
    results = client(steps, env=shell)["tool_results"]
    assert [SECRET in each["text"] for each in results] == [True, True, False]


def test_a_shell_that_is_terminated_gives_the_mask(client, project, shell):
    steps = [bash("cat app.log; kill $$"), bash("cat app.log || exit 1; kill $$; exit 0")]
    result = client([*steps, PAUSE, "done"], env=shell)
    assert [MASKED in each["text"] for each in result["tool_results"][:2]] == [True, True]
    assert_no_leak(result)


def test_a_key_in_base64_gives_the_mask(client, project):
    steps = [bash("base64 app.log"), bash("base64 app.log; false"), PAUSE, "done"]
    for each in client(steps)["tool_results"][:2]:
        before, *_, after = each["text"].removeprefix("Exit code 1\n").split(MASK)
        assert base64.b64decode(before) + base64.b64decode(after) == b"key port 3000\n"


def test_a_key_in_an_error_is_reported_once(client, project):
    result = client([tool("mcp__app__log", mode="fail"), PAUSE, "done"], args=MCP)
    assert TOKEN in result["tool_results"][0]["text"]
    notices = "\n".join(e["content"] for e in result["events"] if e.get("level") == "notice")
    (notice,) = [line for line in notices.split("\n") if "GitHub" in line]
    assert notice.endswith("reached the model in the error of a failed call.")
    assert TOKEN not in notices


def test_the_folder_and_permission_rules_work_as_before(client, project, shell):
    rules = ["--allowedTools", "Bash(touch allowed)", "--disallowedTools", "Bash(touch denied)"]
    steps = ["cd src", "touch allowed", "touch denied", "touch unlisted", "cd ..; false", "pwd"]
    result = client(
        [*map(bash, steps), "done"], env=shell, args=["--permission-mode", "default", *rules]
    )
    assert [r["is_error"] for r in result["tool_results"]] == [
        False,
        False,
        True,
        True,
        True,
        False,
    ]
    assert result["tool_results"][-1]["text"] == str(project / "src")
    assert {"allowed", "denied", "unlisted"} & {*os.listdir(project / "src")} == {"allowed"}


def test_background_output_and_events_are_masked(client, project, shell):
    monitor = tool("Monitor", command="cat app.log; exit 3", description="log", timeout_ms=20000)
    background = bash("cat app.log; false", run_in_background=True)
    read = bash("sleep 3; cat $TMPDIR/claude-*/*/*/tasks/*.output")
    env = {**shell, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": ""}  # which would hide Monitor
    result = client([monitor, background, read, "done"], env=env)
    sent = json.dumps(result["requests"])
    assert f"<event>{MASKED}</event>" in sent
    assert "exit 3" in sent.partition("</event>")[2]
    assert MASKED in result["tool_results"][2]["text"]
    assert_no_leak(result)
    assert explanations(result) == 1


def test_an_event_that_the_shell_did_not_mask_is_withheld(client, project):
    settings = json.loads((project / ".claude/settings.json").read_text())
    del settings["hooks"]["SessionStart"]  # as after an install during the session
    (project / ".claude/settings.json").write_text(json.dumps(settings))
    monitor = tool("Monitor", command="cat app.log", description="log", timeout_ms=20000)
    env = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": ""}
    result = client([monitor, bash("sleep 2"), PAUSE, "done"], env=env)
    assert "was withheld from the model" in result["stdout"]
    assert_no_leak(result)


@pytest.mark.parametrize("reads_again", [True, False])
def test_the_note_that_a_file_changed_is_avoided_or_reported(client, project, reads_again):
    read = tool("Read", file_path=str(project / "app.log"), limit=1)
    edit = tool("Edit", file_path=str(project / "app.log"), old_string="3000", new_string="4000")
    change = bash("sleep 1; echo more >> app.log")
    result = client([read, edit, *([read] if reads_again else []), change, PAUSE, "done"])
    assert "Read one line of it" in json.dumps(result["requests"][2])
    assert (project / "app.log").read_text() == f"key {SECRET} token {TOKEN} port 4000\nmore\n"
    if reads_again:
        assert_no_leak(result)
    else:
        assert "reached the model in the client's note that a file changed" in result["stdout"]


def test_the_mask_cannot_be_written_back(client, client_world):
    client_world.protect("guardpack", "redact-output")
    path = client_world.project / "settings.ini"
    path.write_text(f"debug = 0\ntoken = {TOKEN}\n")
    result = client(
        [
            tool("Read", file_path=str(path)),
            tool("Write", file_path=str(path), content=f"debug = 1\ntoken = {MASK}\n"),
            tool("Bash", command=f"cat > canary <<'EOF'\n{MASK}\nEOF"),
            tool("Edit", file_path=str(path), old_string="debug = 0", new_string="debug = 1"),
            "done",
        ]
    )
    assert [r["is_error"] for r in result["tool_results"]] == [False, True, True, False]
    assert path.read_text() == f"debug = 1\ntoken = {TOKEN}\n"
    assert not (client_world.project / "canary").exists()
    assert TOKEN not in json.dumps(result["requests"])
