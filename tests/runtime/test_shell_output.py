"""The agent's shell, started as the client starts it, with and without guardpack's set-up."""

import shlex
import shutil
import signal
import subprocess
from typing import NamedTuple

import pytest

from guardpack.guards.secrets.marker import MASK
from support.world import build, write

SECRET = "made-up-0123456789"
SNAPSHOT = '{ [ -n "$ZSH_VERSION" ] || shopt -s expand_aliases; }'
FILES = {
    "leak": f'echo "key {SECRET}"; exit "${{1:-0}}"\n',
    "lib.sh": "trap 'echo from lib' EXIT\n",
    "start-up.sh": "return\n",  # as Debian's bashrc does under the client
}


class Outcome(NamedTuple):
    status: int
    output: str
    cwd: str  # which the client keeps for the next command


class Shell:
    def __init__(self, world, program):
        self.world, self.program = world, program
        self.setup = world.home / "the session's files" / "sessionstart-hook-0.sh"
        self.setup.parent.mkdir()
        write(world.project, FILES)
        world.protect("guardpack", "redact-output", "force-push")
        (argv,) = world.installed("SessionStart", "startup")
        self.start(argv)

    def start(self, argv):
        argv = ["env", f"CLAUDE_ENV_FILE={self.setup}", *argv]
        assert self.world.fire(argv, "SessionStart", source="startup").stdout == ""

    def argv(self, command, setup=None):
        setup = self.setup.read_text() if setup is None else setup
        rest = f"eval {shlex.quote(command)} && pwd -P >| {self.world.home}/cwd"
        return [self.program, "-c", f"{SNAPSHOT} && {setup}\n: && {rest}"]

    def run(self, command, setup=None, before=()):
        output, cwd = self.world.home / "task.output", self.world.home / "cwd"
        output.unlink(missing_ok=True)
        cwd.write_text("")
        with output.open("ab") as file:
            status = subprocess.call(
                [*before, *self.argv(command, setup)],
                cwd=self.world.project,
                env={**self.world.env, "BASH_ENV": str(self.world.project / "start-up.sh")},
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                timeout=60,
                preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # under nohup too
            )
        return Outcome(status, output.read_bytes().decode("latin-1"), cwd.read_text())

    def stream(self, command):
        return subprocess.Popen(
            self.argv(command),
            cwd=self.world.project,
            env=self.world.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )


@pytest.fixture(scope="module", params=["bash", "zsh"])
def program(request):
    return shutil.which(request.param) or pytest.skip(f"{request.param} is not installed")


@pytest.fixture
def shell(world, program):
    return Shell(world, program)


@pytest.fixture(scope="module")
def shared_shell(tmp_path_factory, isolated_environment, program):
    return Shell(build(tmp_path_factory.mktemp("shell")), program)


@pytest.mark.parametrize(
    "command",
    [
        "sh leak 1",
        "sh leak 7 >&2",
        "sh leak; exit 3",
        "sh leak; builtin exit 3",
        "f() { sh leak; exit 4; }; f",
        "sh leak; (exit 2)",
        "sh leak; no-such-program 2>/dev/null",
        "sh leak; exec 2>&-; : ${MISSING:?}",
        "set -euo pipefail; sh leak 5 | cat",
        "set -a; set -C; IFS=:; sh leak 1",
        "sh leak; cd /; export HOME=/nowhere PATH=/nowhere; false",
        "mkdir -p gone; sh leak; cd gone; rmdir ../gone; false",
        r"printf 'caf\351\r\n\0'; sh leak 1; printf end; false",
        "seq 50000; sh leak; seq 50000; false",
        "trap 'echo bye $?' EXIT; sh leak 6",
        "trap 'echo bye $?' EXIT; sh leak; exit 6",
        "trap 'sh leak' EXIT; false",
        "trap 'sh leak; exit 9' EXIT; true",
        "f() { s=$?; sh leak; exit $s; }; trap f EXIT INT TERM; exit 8",
        "trap 'sh leak 8; exit' 0; exit 8",
        "trap -- 'echo bye # a comment' EXIT; sh leak 1",
        "set -e; trap 'false; echo late' EXIT; sh leak; exit 3",
        "trap 'echo one' EXIT; trap 'echo two' EXIT; sh leak 1",
        "trap 'echo bye' EXIT; trap - EXIT; sh leak 1",
        "trap '' EXIT; sh leak 1",
        "trap EXIT; sh leak 1",
        "(trap 'echo inner' EXIT; sh leak 1); false",
        ". ./lib.sh; sh leak 1",
        "set -- a b; trap 'echo $# $2' EXIT; sh leak 1",
        "exec sh leak 3",
        "cd . && exec sh leak 3",
        "if true; then exec sh leak 3; fi",
        "sh leak; exec >/dev/null 2>&1; false",
        "sh leak; kill $$; echo late",
        "sh leak; kill -HUP $$; echo late",
        "sh leak; sh -c 'kill $PPID; sleep 1'; echo late",
        "trap 'echo bye' EXIT; sh leak; kill $$",
        "builtin trap 'echo bye' EXIT; sh leak 3",
        "sh leak; kill $$; exit 0",
        "sh leak || exit 1; sh -c 'kill $PPID; sleep 1'; exit",
        "(exit 0); echo $(exit 0); f() { sh leak; kill -HUP $$; exit 0; }; f",
        "exit() { echo own; }; sh leak; exit 0; kill $$",
    ],
)
def test_a_failure_differs_only_by_the_mask(shared_shell, command):
    bare = shared_shell.run(command, setup="")
    assert bare.status and SECRET in bare.output
    assert shared_shell.run(command) == bare._replace(output=bare.output.replace(SECRET, MASK))


@pytest.mark.parametrize(
    "command",
    [
        "cd src; echo $# $0",
        "cd src; false",
        "sleep 0.1 & wait $!; jobs; echo done",
        "trap 'echo bye $?' EXIT; cd src",
        "trap 'exit 0' EXIT; false",
        "trap 'echo got it' USR1; kill -USR1 $$; echo on",
        "trap 'echo failed' ERR; false; trap - ERR; false; echo on",
        "exec 2>&-; f() { trap 'echo left' RETURN; echo in; }; f; echo out",
        "exec 2>&-; f() { trap 'echo left; trap - RETURN' RETURN; echo in; }; f; . ./lib.sh",
        "trap 'echo bye' EXIT; old=$(trap); trap - EXIT; eval \"$old\"; false",
        "trap x NO_SUCH_SIGNAL 2>/dev/null; echo $?",
        "set -o posix 2>/dev/null; trap 'echo bye' EXIT; false",
        "exec 3>&1; echo three >&3",
        "echo $$ > pid; exec sh -c 'test $$ = $(cat pid) && echo same'",
        "cd src; echo '; exec nothing'",
        "kill $$",
        "false; exit",
        "set -u -- a b; trap 'echo $# $2 $?' EXIT; f() { exit; }; f c",
        "for w in exit a; do case $w in\nexit) echo exit ;; (a | exit) exit=1 ;; esac; done",
        "function exit { echo own; }\nexit 3; echo on",
        "exec 2>&-; f() { sleep 1; :; }; f & sleep 0.1; kill $!; wait $!; echo $?",
        "exec 2>&-; (sh -c 'kill $PPID'; :); echo $?; x=$(sh -c 'kill $PPID'; :); echo $?",
        "exec 2>&-; { sh -c 'kill $PPID'; :; } | cat; echo on",
    ],
)
def test_the_shell_behaves_as_before(shared_shell, command):
    assert shared_shell.run(command) == shared_shell.run(command, setup="")


def test_what_a_trap_prints_after_a_signal_is_masked(shared_shell):
    command = "trap 'sh leak; exit' EXIT; sh leak; kill $$"
    bare = shared_shell.run(command, setup="")
    assert shared_shell.run(command) == bare._replace(output=bare.output.replace(SECRET, MASK))


def test_a_file_of_the_users_is_never_rewritten(shared_shell):
    outcome = shared_shell.run("sh leak; { sh leak; exit 1; } > saved 2>&1")
    assert outcome.output == f"key {MASK}\n"
    assert (shared_shell.world.project / "saved").read_text() == f"key {SECRET}\n"


def test_a_background_job_goes_on_writing_after_the_mask(shared_shell):
    project = shared_shell.world.project
    shared_shell.run("mkfifo go gone; (cat go; : > gone) & sh leak 1")
    (project / "go").write_text("later\n")
    (project / "gone").read_text()
    assert (shared_shell.world.home / "task.output").read_text() == f"key {MASK}\nlater\n"


@pytest.mark.parametrize(
    "command",
    [
        "echo hi",
        "trap 'echo bye' EXIT; echo hi",
        "echo hi; exit 0",
        "f() { echo hi; exit; }; trap 'echo bye; exit' EXIT; f",
        "false",
    ],
)
def test_a_success_or_a_silent_failure_starts_no_process(shared_shell, command):
    if not shutil.which("strace"):
        pytest.skip("strace is not installed")
    trace = shared_shell.world.home / "trace"
    shared_shell.run(command, before=["strace", "-o", trace, "-e", "trace=process"])
    assert [line.partition("(")[0] for line in trace.read_text().splitlines()[:-1]] == [
        "execve",
        "exit_group",
    ]


def test_another_hooks_trap_still_runs(shared_shell):
    theirs, ours = "trap 'echo theirs' EXIT\n", shared_shell.setup.read_text()
    for setup in (theirs + ours, ours + theirs, ours + theirs + ours):
        assert shared_shell.run("sh leak 1", setup)[:2] == (1, f"key {MASK}\ntheirs\n")


@pytest.mark.parametrize(
    "profile",
    [
        "set -eu -o pipefail",
        "setopt ksh_arrays ignore_braces sh_word_split 2>/dev/null || set -o posix",
        "shopt -s expand_aliases 2>/dev/null; alias cat=false sh='sh -e'",
    ],
)
def test_the_users_shell_options_do_no_harm(shared_shell, profile):
    setup = profile + "\n" + shared_shell.setup.read_text()
    assert shared_shell.run("sh leak 3", setup)[:2] == (3, f"key {MASK}\n")


def test_tracing_shows_nothing_of_the_masker(shared_shell):
    traced = shared_shell.run("set -x; sh leak 3")
    assert MASK in traced.output
    assert "_guardpack_mask" not in traced.output


def test_a_stream_is_masked_as_it_comes(shared_shell):
    with shared_shell.stream("sh leak; read line; printf %s $line; exit 3") as child:
        assert child.stdout.readline() == f"key {MASK}\n"
        assert child.communicate(SECRET + "\n")[0] == MASK
    assert child.returncode == 3


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_stream_ends_with_its_shell_and_a_background_job_lives_on(shell, is_damaged):
    project = shell.world.project
    if is_damaged:
        write(project, {".claude/guardpack/launch.py": ""})
    job = "mkfifo go gone; (cat go; echo $? > gone) &"
    with shell.stream(job + r" printf ' a\\b \nend'; exit 3") as child:
        assert (child.stdout.read(), child.wait()) == (" a\\b \nend", 3)
    (project / "go").write_text("later\n")
    assert (project / "gone").read_text() == "0\n"


@pytest.mark.parametrize(
    "files",
    [
        {".claude/guardpack.toml": 'mode = "monitor"'},
        {".claude/guardpack.toml": '[verdicts]\nsecret-in-output = "off"'},
        {".claude/guardpack/runtime.zip": "damaged"},
        {".claude/guardpack/launch.py": "print('noise'); raise SystemExit('more noise')"},
    ],
)
def test_a_policy_or_a_fault_leaves_the_output_alone(shell, files):
    write(shell.world.project, files)
    assert shell.run("sh leak 3")[:2] == (3, f"key {SECRET}\n")


@pytest.mark.parametrize("recipes", [[], ["redact-output"]])
def test_an_uninstall_takes_effect_in_the_session(shell, recipes):
    shell.world.run("guardpack", "uninstall", "--layer", "project", *recipes)
    assert shell.run("sh leak 3")[:2] == (3, f"key {SECRET}\n")
    with shell.stream("sh leak 3") as child:
        assert (child.stdout.read(), child.wait()) == (f"key {SECRET}\n", 3)


def test_each_layer_obeys_its_own_policy(shell):
    world = shell.world
    write(world.project, {".claude/guardpack.toml": 'mode = "monitor"'})
    world.run("guardpack", "install", "--layer", "user", "redact-output")
    for argv in world.installed("SessionStart", file=world.home / ".claude/settings.json") * 2:
        shell.start(argv)
    assert shell.setup.read_text().count("guardpack-user'\n") == 1
    for command in ("sh leak 3", "exec sh leak 3"):
        assert shell.run(command)[:2] == (3, f"key {MASK}\n")
    with shell.stream("sh leak 3") as child:
        assert (child.stdout.read(), child.wait()) == (f"key {MASK}\n", 3)
