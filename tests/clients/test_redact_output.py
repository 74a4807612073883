import json

from guardpack.guards.secrets.marker import MASK
from support.harness import tool
from support.world import write

SECRET = "made-up-0123456789"
TOKEN = "ghp_" + "mAd3Up0k1" * 4
MCP_SERVER = """
import json, sys

for line in sys.stdin:
    request = json.loads(line)
    result = {
        "initialize": {
            "protocolVersion": "2024-11-05",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "app", "version": "1"},
        },
        "tools/list": {"tools": [{"name": "log", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": open("app.log").read()}]},
    }.get(request["method"], {})
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def test_a_printed_key_reaches_no_model_request(client, client_world):
    client_world.protect("guardpack", "redact-output")
    log = f"key {SECRET} token {TOKEN} port 3000\n"
    write(client_world.project, {"app.log": log, "server.py": MCP_SERVER})
    servers = {"mcpServers": {"app": {"command": "python3", "args": ["server.py"]}}}
    result = client(
        [
            tool("Bash", command="cat app.log"),
            tool("Bash", command="cat app.log >&2"),
            tool("Bash", command="cat app.log; seq 100000"),
            tool("Read", file_path=str(client_world.project / "app.log")),
            tool("Grep", pattern="port", path="app.log", output_mode="content"),
            tool("mcp__app__log"),
            "done",
        ],
        args=["--mcp-config", json.dumps(servers), "--allowedTools", "Grep"],
    )
    shown = [f"key {MASK} token {MASK} port 3000" in r["text"] for r in result["tool_results"]]
    assert shown == [True] * 6
    sent = json.dumps(result["requests"])
    assert SECRET not in sent
    assert TOKEN not in sent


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
