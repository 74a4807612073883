"""A home folder and a project on Windows: on this machine if it is one, and else under Wine.

Commands under test are only ever sent to a hook as JSON. Nothing here executes them.
"""

import json
import os
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from support import wine
from support.world import HOME_FILES, SESSION, TRACKED, UNSAVED, write

GUARDS = "secret-files destructive-commands force-push protect-settings local-history"
RECIPES = {
    "PreToolUse": GUARDS,
    "PostToolUse": "destructive-commands local-history redact-output audit-log",
    "SessionStart": "destructive-commands local-history protect-settings",
    "UserPromptSubmit": "local-history",
}


class Native:
    python, path = sys.executable, os.environ.get("PATH", "")

    def __init__(self, folder):
        self.folder = folder

    def spelled(self, path):
        return str(path)

    def together(self, jobs):
        return list(ThreadPoolExecutor(len(jobs)).map(self._run, jobs))

    def _run(self, job):
        done = subprocess.run(
            job["argv"],
            cwd=job["cwd"],
            env={**os.environ, "HOME": job["env"].get("USERPROFILE", ""), **job["env"]},
            input=job["stdin"].encode(),
            capture_output=True,
        )
        output, error = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
        return {"rc": done.returncode, "stdout": output, "stderr": error}


class UnderWine:
    python, path = wine.PYTHON, f"{wine.PATH};{wine.GIT_PATH}"

    def __init__(self, running, folder):
        self.wine, self.folder, self.together = running, folder, running.together

    def spelled(self, path):
        return str(PureWindowsPath("C:/", Path(path).relative_to(self.wine.drive)))


class Desk:
    """The files are made, and guardpack is installed, by the system that runs the tests."""

    def __init__(self, machine, *recipes, project="My Code/äpp", has_deadline=False):
        self.machine = machine
        self.home = machine.folder / uuid.uuid4().hex[:6] / "dev"
        self.project = self.home / project
        self.state = self.home / "AppData/Local/guardpack"
        write(self.home, {**HOME_FILES, "AppData/Local/Temp/scratch/a.txt": "a\n"})
        write(
            self.home, {"AppData/Roaming/GitHub CLI/hosts.yml": HOME_FILES[".config/gh/hosts.yml"]}
        )
        write(self.project, TRACKED)
        self.here("git", "init")
        self.here("guardpack", "install", "--layer", "project", *recipes)
        if not has_deadline:  # so that no verdict depends on how fast the machine is
            launcher = self.project / ".claude/guardpack/launch.py"
            patient = b"\nsys.modules[main.__module__].deadline.GUARD_SECONDS = 300\nmain("
            launcher.write_bytes(launcher.read_bytes().replace(b"\nmain(", patient))
        self.here("git", "add", "-A")
        self.here("git", "commit", "-m", "start")
        write(self.project, {**UNSAVED, "keep.txt": "Mine\n", "notes/résumé ✓.md": "Mine\n"})
        self.env = {
            "PATH": machine.path,
            "CLAUDE_PROJECT_DIR": machine.spelled(self.project),
            **{name: machine.spelled(path) for name, path in self._folders().items()},
        }

    def _folders(self):
        local = self.home / "AppData/Local"
        temporary = dict.fromkeys(("TEMP", "TMP"), local / "Temp")
        roaming = self.home / "AppData/Roaming"
        return {"USERPROFILE": self.home, "LOCALAPPDATA": local, "APPDATA": roaming, **temporary}

    def here(self, *argv):
        folders = {name: str(path) for name, path in {**self._folders(), "HOME": self.home}.items()}
        done = subprocess.run(
            argv, cwd=self.project, env={**os.environ, **folders}, capture_output=True
        )
        assert done.returncode == 0, done.stdout + done.stderr

    def fill(self, text):
        """Put in the paths: `{P}` and `{H}` as `C:\\x`, `{p}` as `C:/x`, `{b}` as Git Bash's."""
        project = self.machine.spelled(self.project)
        forward = project.replace("\\", "/")
        paths = {"P": project, "H": self.machine.spelled(self.home), "p": forward}
        for name, path in {**paths, "b": f"/{forward[0].lower()}{forward[2:]}"}.items():
            text = text.replace(f"{{{name}}}", path)
        return text

    def job(self, *argv, stdin="", env=None):
        argv = [self.machine.python, "-IS", *map(self.fill, argv)]
        return wine.job(argv, self.fill("{P}"), {**self.env, **(env or {})}, stdin)

    def launcher(self, *words, **options):
        return self.job("{P}/.claude/guardpack/launch.py", *words, **options)

    def script(self, text):
        """A job that runs Python code, which can import the bundle."""
        start = "import sys; sys.path.insert(0, sys.argv[1]); exec(sys.stdin.buffer.read())"
        return self.job("-c", start, "{P}/.claude/guardpack/runtime.zip", stdin=text)

    def python(self, text):
        done = self.run(self.script(text))
        assert (done["rc"], done["stderr"]) == (0, ""), done
        return done["stdout"]

    def long(self, path):
        """The path in the form that Windows opens at any length."""
        return Path(f"\\\\?\\{path}") if sys.platform == "win32" else path

    def read(self, path):
        """A file's text, or nothing while Windows is replacing it."""
        with suppress(OSError):
            return path.read_text("utf-8")
        return ""

    def run(self, job):
        return self.machine.together([job])[0]

    def command(self, *words):
        """What `allow`, `undo` or `log` prints."""
        done = self.run(self.launcher(*words))
        assert (done["rc"], done["stderr"]) == (0, ""), done
        return done["stdout"]

    def hook(self, event, recipes=None, env=None, **fields):
        payload = {
            "session_id": SESSION,
            "transcript_path": self.fill(r"{H}\.claude\projects\app\transcript.jsonl"),
            "cwd": self.fill("{P}"),
            "hook_event_name": event,
            **fields,
        }
        words = ["hook", "project", event, *(recipes or RECIPES[event]).split()]
        return self.launcher(*words, stdin=json.dumps(payload, ensure_ascii=False), env=env)

    def fire(self, event, **options):
        return answer_of(self.run(self.hook(event, **options)))

    def call(self, tool, subject, **more):
        key = "command" if tool in ("Bash", "PowerShell") else "file_path"
        given = {key: self.fill(subject), **more}
        return {"tool_name": tool, "tool_input": given, "tool_use_id": uuid.uuid4().hex}

    def judge(self, tool, subject, env=None, **more):
        """The verdict with its reason, or "pass" if the hook says nothing at all."""
        answer = self.fire("PreToolUse", env=env, **self.call(tool, subject, **more))
        said = answer.get("hookSpecificOutput", {})
        if "permissionDecision" in said:
            return f"{said['permissionDecision']}: {said['permissionDecisionReason']}"
        return json.dumps(answer) if answer else "pass"


def answer_of(done):
    assert (done["rc"], done["stderr"]) == (42, ""), done
    return json.loads(done["stdout"] or "{}")
