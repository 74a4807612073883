import json

from support.harness import tool


def test_every_call_of_a_headless_run_is_logged_once(client_world, client):
    world = client_world
    world.run("guardpack", "install", "--layer", "project", "audit-log", "secret-files")
    world.run("guardpack", "install", "--layer", "local", "audit-log")
    note = str(world.project / "note.txt")
    result = client(
        [
            tool("Write", file_path=note, content="CONTENTS"),
            [tool("Bash", command=f"echo {number}") for number in range(5)],
            tool("Read", file_path=str(world.project / ".env")),
            tool("Bash", command="false made-up-0123456789"),
            tool("Bash", command="echo last"),
            "done",
        ]
    )
    [log] = world.home.rglob("guardpack.jsonl")
    records = [json.loads(line) for line in log.read_text().splitlines()]
    calls = [record for record in records if record["verdict"] == "call"]
    assert sorted(call["id"] for call in calls) == sorted(r["id"] for r in result["tool_results"])
    assert calls[-1]["command"] == "echo last"
    assert "CONTENTS" not in log.read_text()
    assert "made-up" not in log.read_text()
    launcher = str(world.project / ".claude/guardpack/launch.py")
    assert "secret-show  Read" in world.run("python3", launcher, "log", "--verdict", "deny")
