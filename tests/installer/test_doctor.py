import hashlib
import json
import plistlib
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support.installing import stored
from support.world import write

SHARED = Path(__file__).resolve().parents[3] / "shared/data/settings"
PROJECT = ".claude/settings.json"
LOCAL = ".claude/settings.local.json"
HANDLER = {"type": "command", "command": "true"}


class Machine:
    """A world with a made-up client on PATH and a root of its own for the managed layer."""

    def __init__(self, world):
        self.world = world
        self.root = world.home / "root"
        self.root.mkdir()
        self.managed = self.root / "etc/claude-code"
        self.set_client("2.1.358")

    def set_client(self, version):
        write(self.world.home, {"bin/claude": f"#!/bin/sh\necho '{version} (Claude Code)'\n"})
        (self.world.home / "bin/claude").chmod(0o755)

    def guardpack(self, *arguments, cwd=None, env=None):
        path = f"{self.world.home}/bin:{self.world.env['PATH']}"
        return subprocess.run(
            ["guardpack", *map(str, arguments)],
            cwd=cwd or self.world.project,
            env={**self.world.env, "PATH": path, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    def install(self, layer="project", *more):
        staged = ["--root", self.root, "--platform", "linux", "--python", sys.executable]
        more = [*staged, *more] if layer == "managed" else more
        done = self.guardpack("install", "--layer", layer, *more, "destructive-commands")
        assert done.returncode == 0, done.stdout + done.stderr

    def doctor(self, *more, **where):
        staged = ["--root", self.root, "--platform", "linux"]
        done = self.guardpack("doctor", "--json", *staged, *more, **where)
        assert not done.stderr
        report = json.loads(done.stdout)
        assert done.returncode == any(each["severity"] == "error" for each in report["findings"])
        assert not (done.returncode and report["protected"])
        assert all(finding["fix"] for finding in report["findings"])
        return report

    def edit(self, name, change):
        path = self.world.project / name
        settings = json.loads(path.read_text()) if path.exists() else {}
        change(settings)
        write(path.parent, {path.name: json.dumps(settings)})

    def set(self, name, **values):
        self.edit(name, lambda settings: settings.update(values))

    def set_policy(self, text):
        write(self.world.project, {".claude/guardpack.toml": text})


@pytest.fixture
def machine(world):
    return Machine(world)


@pytest.fixture
def installed(machine):
    machine.install()
    return machine


def found(report):
    """The findings, less the one that the project layer always has when it stands alone."""
    return {f["code"]: f["severity"] for f in report["findings"] if f["code"] != "start-gap"}


def states(report):
    return {layer["layer"]: layer["state"] for layer in report["layers"]}


def guard_handler(settings):
    return settings["hooks"]["PreToolUse"][0]["hooks"][0]


def test_with_nothing_installed_the_answer_is_no(machine):
    assert found(machine.doctor()) == {"no-guard": "error"}


def test_every_layer_is_fired_and_timed_and_leaves_no_record(machine, world):
    for layer in ("project", "user", "local", "managed"):
        machine.install(layer)
    machine.install("plugin", "--root", world.home / "plugin")
    report = machine.doctor("--plugin-dir", world.home / "plugin")
    assert (report["protected"], report["findings"], report["other_hooks"]) == (True, [], [])
    assert list(states(report).values()) == ["guarding"] * 5
    for layer in report["layers"]:
        assert {sample["verdict"] for sample in layer["samples"]} == {"pass", "deny"}
        assert all(sample["milliseconds"] > 0 for sample in layer["samples"])
    assert not list(world.home.rglob("*.jsonl"))


def test_an_installed_plugin_counts_only_while_it_is_enabled(machine, world):
    machine.install("plugin", "--root", world.home / "copy")
    registry = {"guardpack@guardpack": [{"installPath": str(world.home / "copy")}]}
    machine.set(world.home / ".claude/plugins/installed_plugins.json", plugins=registry)
    for enabled in (True, False):
        machine.set(LOCAL, enabledPlugins={"guardpack@guardpack": enabled})
        assert machine.doctor()["protected"] == enabled


def test_the_text_is_plain_narrow_and_has_the_fix(installed):
    installed.set(LOCAL, disableAllHooks=True, hooks={"\x1b[2J": []})
    text = installed.guardpack("doctor", "--root", installed.root).stdout
    assert "error [hooks-disabled]  .claude/settings.local.json" in text
    assert "Fix: Remove that key." in text
    assert all(len(line) <= 80 and line.isprintable() for line in text.splitlines())


def test_disable_all_hooks_leaves_only_the_managed_layer(installed):
    installed.set(LOCAL, disableAllHooks=True)
    assert found(installed.doctor()) == {"hooks-disabled": "error"}
    installed.install("managed")
    report = installed.doctor()
    assert states(report) == {"managed": "guarding", "project": "off"}
    assert found(report) == {"hooks-disabled": "warning"}
    installed.set(installed.managed / "managed-settings.json", disableAllHooks=False)
    assert found(installed.doctor()) == {}
    installed.set(installed.managed / "managed-settings.json", disableAllHooks=True)
    assert set(states(installed.doctor()).values()) == {"off"}


@pytest.mark.parametrize(
    "setting", [{"allowManagedHooksOnly": True}, {"strictPluginOnlyCustomization": ["hooks"]}]
)
def test_managed_hooks_only(installed, setting):
    installed.set(installed.managed / "managed-settings.json", **setting)
    assert found(installed.doctor()) == {"managed-hooks-only": "error"}


def test_bare_mode(installed):
    assert found(installed.doctor(env={"CLAUDE_CODE_SIMPLE": "1"})) == {"bare-mode": "error"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{", "{ // mine", "line 1"),
        ("{", '{"model": 5,', "`model`"),
        (
            '"PreToolUse": [',
            '"PreToolUse": [{"hooks": [{"type": "command"}]},',
            "`command` is missing",
        ),
    ],
)
def test_invalid_settings(installed, world, old, new, cause):
    path = world.project / PROJECT
    path.write_text(path.read_text().replace(old, new, 1))
    first = installed.doctor()["findings"][0]
    assert (first["severity"], first["code"]) == ("error", "invalid-settings")
    assert cause in first["message"]


def test_someone_elses_broken_drop_in(installed):
    write(installed.managed, {"managed-settings.d/a.json": "{", "managed-settings.d/.b.json": "{"})
    [finding, _gap] = installed.doctor()["findings"]
    assert (finding["severity"], Path(finding["file"]).name) == ("error", "a.json")


def test_a_missing_interpreter(machine, world):
    (world.home / "python").symlink_to(sys.executable)
    machine.install("managed", "--python", world.home / "python")
    (world.home / "python").unlink()
    assert found(machine.doctor()) == {"no-interpreter": "error"}


def test_no_python_that_works(installed, world):
    (world.home / ".cache/guardpack/python").unlink()
    for name in ("python3", "python", "py"):
        write(world.home, {f"bin/{name}": "#!/bin/sh\nexit 127\n"})
        (world.home / "bin" / name).chmod(0o755)
    assert found(installed.doctor()) == {"no-interpreter": "error"}


@pytest.mark.parametrize(
    "damage",
    [
        lambda bundle: (bundle / "runtime.zip").write_bytes(b"PK"),
        lambda bundle: (bundle / "launch.py").write_text(""),
        lambda bundle: (bundle / "launch.py").write_text("raise SystemExit(42)"),
        shutil.rmtree,
    ],
)
def test_a_damaged_bundle_and_its_fix(installed, world, damage):
    damage(world.project / ".claude/guardpack")
    assert found(installed.doctor()) == {"damaged-bundle": "error"}
    installed.install()
    assert found(installed.doctor()) == {}


@pytest.mark.parametrize(("version", "code"), [("0.0.1", "outdated"), ("99.0.0", "newer")])
def test_a_bundle_of_another_release(installed, world, version, code):
    with zipfile.ZipFile(world.project / ".claude/guardpack/runtime.zip", "a") as archive:
        archive.comment = version.encode()
    assert found(installed.doctor()) == {f"{code}-bundle": "warning"}


def test_a_bundle_that_runs_and_guards_nothing(installed, world):
    path = world.project / ".claude/guardpack/runtime.zip"
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    recipe = "guardpack/guards/hooks/destructive_commands/__init__.py"
    members[recipe] += b"\nbefore_tool = lambda *_: 0\n"
    with zipfile.ZipFile(path, "w") as archive:
        archive.comment = b"0.0.1"
        for name, data in members.items():
            archive.writestr(name, data)
    assert found(installed.doctor())["wrong-answer"] == "error"


@pytest.mark.parametrize(
    ("layer", "version", "severity"),
    [
        ("project", "2.1.294", "warning"),
        ("project", "2.1.99", "error"),
        ("managed", "2.1.82", "error"),
    ],
)
def test_an_old_client(machine, layer, version, severity):
    machine.install(layer)
    machine.set_client(version)
    first = machine.doctor()["findings"][0]
    assert (first["code"], first["severity"]) == ("old-client", severity)


def test_starting_in_a_subfolder(installed, world):
    assert found(installed.doctor(cwd=world.project / "src")) == {"subfolder": "error"}


def test_the_project_layer_alone_leaves_a_gap_that_the_local_one_closes(installed, world):
    (gap,) = installed.doctor()["findings"]
    assert (gap["code"], gap["severity"]) == ("start-gap", "warning")
    assert "--layer local" in gap["fix"]
    installed.install("local")
    assert installed.doctor()["findings"] == []
    assert found(installed.doctor(cwd=world.project / "src")) == {"subfolder": "warning"}


def test_the_local_layer_reaches_subfolders_and_worktrees(machine, world):
    machine.install("local")
    world.git("worktree add ../linked main")
    for folder in ("app/src", "linked"):
        assert found(machine.doctor(cwd=world.home / "code" / folder)) == {}


def test_a_drop_in_outranked_by_mdm_until_its_json_is_pasted_there(machine):
    machine.install("managed", "--platform", "macos")
    profile = machine.root / "Library/Managed Preferences/com.anthropic.claudecode.plist"
    profile.parent.mkdir()
    pasted = json.loads(next(machine.root.rglob("50-guardpack.json")).read_text())
    for settings, findings in [
        ({"model": "opus"}, {"outranked": "error"}),
        ({"managedSourcesBehavior": "merge"}, {}),
        (pasted, {}),
    ]:
        profile.write_bytes(plistlib.dumps(settings, fmt=plistlib.FMT_BINARY))
        assert found(machine.doctor("--platform", "macos")) == findings


def test_a_drop_in_outranked_by_server_managed_settings(machine, world):
    machine.install("managed")
    machine.set(world.home / ".claude/remote-settings.json", model="opus")
    assert found(machine.doctor()) == {"outranked": "error"}


def test_a_managed_policy_that_users_can_write(machine):
    machine.install("managed")
    (machine.managed / "guardpack.toml").chmod(0o666)
    assert found(machine.doctor()) == {"managed-writable": "warning"}


@pytest.mark.parametrize(
    "change",
    [
        lambda settings: guard_handler(settings).update({"async": True}),
        lambda settings: settings["hooks"]["PreToolUse"][0].update(matcher="Read"),
        lambda settings: settings["hooks"].pop("PreToolUse"),
    ],
)
def test_a_disarmed_handler(installed, change):
    installed.edit(PROJECT, change)
    assert found(installed.doctor()) == {"edited-handler": "error"}


def test_a_projects_copy_of_the_users_handler(machine, world):
    machine.install("user")
    shutil.copytree(world.home / ".claude", world.project / ".claude")
    assert found(machine.doctor()) == {"copied-handler": "error"}


def test_other_hooks_are_listed_and_never_run_even_in_guardpacks_clothes(installed, world):
    canary = f"touch {world.home}/canary"

    def add(settings):
        guard_handler(settings)["command"] = f"{canary}; {guard_handler(settings)['command']}"
        settings["hooks"]["Stop"] = [{"hooks": [{**HANDLER, "command": canary}]}]

    installed.edit(PROJECT, add)
    report = installed.doctor()
    assert [hook["action"] for hook in report["other_hooks"]] == [canary]
    assert found(report) == {"edited-handler": "error"}
    assert not (world.home / "canary").exists()


@pytest.mark.parametrize(
    ("event", "group", "code", "fix"),
    [
        ("PreToolUse", {"matcher": "bash"}, "dead-matcher", "`Bash`"),
        ("PreToolUse", {"matcher": "Edit|write"}, "dead-matcher", "`Write`"),
        ("PreToolUse", {"matcher": "^bash$"}, "dead-matcher", "`Bash`"),
        ("PreToolUse", {"matcher": "mcp__memory"}, "dead-matcher", "`mcp__memory__.*`"),
        ("PreToolUse", {"matcher": "Bash(git *)"}, "dead-matcher", '"if"'),
        ("PreToolUse", {"matcher": "*.py"}, "dead-matcher", "`.*`"),
        ("SessionStart", {"matcher": "start-up"}, "dead-matcher", "`startup`"),
        ("preToolUse", {}, "unknown-event", "`PreToolUse`"),
        ("PostToolUse", {"hooks": [{**HANDLER, "timeout": "5"}]}, "invalid-handler", "a number"),
        ("Stop", {"hooks": [{**HANDLER, "if": "Bash(ls)"}]}, "dead-condition", "`if`"),
    ],
)
def test_hooks_that_can_never_fire(machine, event, group, code, fix):
    machine.set(LOCAL, hooks={event: [{"hooks": [HANDLER], **group}]})
    _, finding = machine.doctor()["findings"]
    assert (finding["severity"], finding["code"]) == ("warning", code)
    assert fix in finding["fix"]


def test_matchers_that_can_fire_raise_no_alarm(machine):
    matchers = [
        "",
        "*",
        "Task",
        "Edit, Write",
        "Edit|edit",
        "Notebook.*",
        "FutureTool",
        "(?<n>Bash)",
    ]
    matchers += ["mcp__memory__.*", "mcp__my-server__read", "Task(Create|Update)", "^(?!Read)"]
    groups = [{"matcher": matcher, "hooks": [HANDLER]} for matcher in matchers]
    machine.set(LOCAL, hooks={"PreToolUse": groups, "Stop": [{"matcher": "x", "hooks": [HANDLER]}]})
    assert found(machine.doctor()) == {"no-guard": "error"}


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared")
def test_real_settings_files_raise_only_true_alarms(machine, world):
    alarms = {}
    for path in SHARED.glob("*.json"):
        write(world.project, {PROJECT: path.read_text()})
        codes = [finding["code"] for finding in machine.doctor()["findings"][1:]]
        alarms.update({path.stem: codes} if codes else {})
    assert alarms == {
        "UnityInFlow__kore-runtime": ["unknown-event"] * 3,  # postToolCall, preBash, stop
        "dotnet__runtime": ["invalid-handler", "invalid-handler", "invalid-settings"],  # no type
    }


def test_monitor_mode_is_no_protection_and_no_error(installed):
    installed.set_policy('mode = "monitor"')
    report = installed.doctor()
    assert (found(report), report["protected"]) == ({"monitor-mode": "warning"}, False)
    assert installed.guardpack("doctor").stdout.endswith("would stop, and stops nothing.\n")


def test_the_policys_hash_is_the_one_in_the_installed_hooks_records(installed):
    installed.set_policy("# Ours\r\n")
    (layer,) = installed.doctor()["layers"]
    command = stored(installed.world.project / PROJECT)[0]
    for _ in range(2):  # the second has the policy from its cache
        call = {"tool_name": "Bash", "tool_input": {"command": "rm -rf ~"}}
        installed.world.fire(["sh", "-c", command], "PreToolUse", **call)
    records = map(json.loads, installed.guardpack("log", "--json").stdout.splitlines())
    assert [record["policy"] for record in records] == [layer["policy"]] * 2
    assert layer["policy"] == hashlib.sha256(b"# Ours\n").hexdigest()[:12]


def test_policy_mistakes_exceptions_and_rules_that_are_off(installed):
    installed.set_policy('mod = "x"\nverdicts.git-stash = "off"\nlog.path = "~/.bashrc"')
    assert installed.guardpack("allow", "git-clean").returncode == 0
    assert found(installed.doctor()) == {
        "invalid-policy": "error",
        "log-path": "warning",
        "rules-off": "note",
        "exception": "note",
    }


def test_the_examples_of_own_rules_are_run(installed):
    rule = '[[rules]]\nid = "no-wipe"\ncommands = ["acme wipe"]\npass = ["echo acme wipe"]\n'
    installed.set_policy(rule + 'stop = ["sudo acme wipe"]')
    assert found(installed.doctor()) == {}
    installed.set_policy(rule + 'stop = ["acme erase"]')
    [finding, _gap] = installed.doctor()["findings"]
    assert "`acme erase` does not stop" in finding["message"]
    installed.set_policy(rule + 'recipe = "deploy-freeze"\nstop = ["acme wipe"]')
    assert found(installed.doctor()) == {"idle-rule": "error"}


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('tools = ["Edti"]', "Did you mean `Edit`?"),
        ('tools = ["mcp__github"]', "mcp__SERVER__TOOL"),
        ('tools = ["Read"]\nrecipe = "deploy-freeze"', "A freeze does not look at that tool"),
        ('commands = ["x"]\npaths = ["src"]', "this narrows `tools`"),
        ('commands = ["x"]\nverdict = "dney"', "The rule denies until then"),
        ('commands = ["x"]\n[[allow]]\nrule = "mine"', "It allows nothing until then"),
    ],
)
def test_mistakes_in_own_rules_and_allowances_are_named(installed, keys, said):
    installed.set_policy(f'[[rules]]\nid = "mine"\n{keys}')
    assert said in str(installed.doctor()["findings"])


def test_examples_hold_on_any_branch_and_allowances_are_noted(installed):
    installed.set_policy(
        '[[rules]]\nid = "mine"\ntools = ["Write"]\npaths = ["src"]\nbranches = ["release"]\n'
        'stop = [{ tool = "Write", input = { file_path = "src/a.py" } }]\n'
        'pass = [{ tool = "Write", input = { file_path = "a.py" } }]\n'
        '[[allow]]\nrule = "secret-show"\ncommands = ["cat .env"]'
    )
    assert found(installed.doctor()) == {"allowances": "note"}


def test_a_layer_with_no_guard_needs_no_on_failure(machine):
    assert machine.guardpack("install", "audit-log").returncode == 0
    findings = machine.doctor()["findings"]
    assert [each["code"] for each in findings] == ["no-guard"]


def test_odd_settings_of_any_agent_are_no_crash(machine):
    machine.install("project", "--agent", "copilot", "--agent", "gemini")
    group = {"matcher": "a{99999999999999}", "hooks": [HANDLER]}
    odd = {
        ".copilot/config.json": '{"trustedFolders": true}',
        ".gemini/trustedFolders.json": "[" * 100_000,
        ".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [group]}}),
    }
    write(machine.world.home, odd)
    findings = machine.doctor()["findings"]
    assert [each["code"] for each in findings].count("untrusted-folder") == 2


def test_a_program_that_only_succeeds_is_no_python(machine):
    done = machine.guardpack("install", "--layer", "user", "--python", shutil.which("true"))
    assert "is not a working Python" in done.stderr
