"""Wrapping never hides a command, quoting always does, and a rewrite changes nothing else."""

import json
import shlex

from hypothesis import given, settings
from hypothesis import strategies as st

from support import hooks

seeded = settings(max_examples=250, derandomize=True, deadline=None, database=None)

STOPPED = [
    "rm -rf notes",
    "rm -rf ~",
    "git reset --hard",
    "git clean -fdx",
    "cat .env",
    "find . -name wip.py -delete",
    "terraform destroy",
    "git push -f origin main",
    "cp README.md src/wip.py",
]
PREFIXES = [
    *("sudo", "sudo -u root --", "env A=1", "env -u B", "timeout -k 1 5", "nice -n 5", "nohup"),
    *("command", "exec", "uv run --with x", "npx --yes", "stdbuf -oL", "flock /tmp/lock"),
]
AROUND = [
    *("true && {}", "false || {}", "cd . || {}", "{}; true", "ls\n{}\nls", "( {} )", "{{ {}; }}"),
    *(
        "{} &\nwait",
        "! {{ {}; }}",
        "true | {{ {}; }}",
        "{{ {}; }} | cat",
        "exit; {}",
        "time {{ {}; }}",
    ),
    *("if true; then {}; fi", "if false; then :; else {}; fi", "if {}; then :; fi"),
    *("for i in 1 2; do {}; done", "while true; do {}; done", "until {}; do :; done"),
    *("case x in y) ;; *) {};; esac", "f() {{ {}; }}; f", 'echo "$( {} )"', "cat <( {} )"),
    *("x=$( {} ); echo $x", "cat <<END\n$( {} )\nEND\n:", "set -e; {} 2>&1"),
]
AS_SCRIPT = ["bash -c {}", "sh -ec {}", "eval {}", "echo {} | sh", "bash <<< {}", "trap {} EXIT"]
AS_TEXT = [
    *("echo {}", "git commit -m {}", "grep -e {} README.md", "printf '%s' {} >> docs/guide.md"),
    *("gh pr create --body {}", "note={}", "cat <<< {}", "cat > /tmp/x.md <<'TEXT'\n{}\nTEXT"),
]


@st.composite
def wrapped(draw):
    command = " ".join(
        [*draw(st.lists(st.sampled_from(PREFIXES), max_size=2)), draw(st.sampled_from(STOPPED))]
    )
    for form in draw(st.lists(st.sampled_from(AROUND + AS_SCRIPT), max_size=3, unique=True)):
        command = form.format(shlex.quote(command) if form in AS_SCRIPT else command)
    return command


@seeded
@given(command=wrapped())
def test_wrapping_or_chaining_never_makes_it_pass(shared_session, command):
    reply = hooks.bash(shared_session, command)
    assert reply.decision
    assert hooks.rules(reply).isdisjoint({"unchecked", "internal-error"}), reply.reason


@seeded
@given(command=wrapped(), form=st.sampled_from(AS_TEXT))
def test_quoting_it_as_text_always_does(shared_session, command, form):
    assert hooks.verdict(hooks.bash(shared_session, form.format(shlex.quote(command)))) == "pass"


neighbours = st.sampled_from(
    ["", "echo 'git push -f'", 'git commit -m "use -f or --force"', "ls -f  # -f", "é=ü", "rm -f x"]
)


@seeded
@given(
    before=neighbours,
    after=neighbours,
    prefix=st.sampled_from(["", *PREFIXES]),
    flag=st.sampled_from(["-f", "--force"]),
    rest=st.sampled_from(["", " origin", "  origin\tHEAD", " origin feature/login 2>&1 | tail -1"]),
    around=st.sampled_from(["{}", "( {} )", "bash -c '{}'", "if true; then {}; fi"]),
)
def test_a_rewrite_changes_nothing_else(shared_session, before, after, prefix, flag, rest, around):
    def command(force):
        return "\n".join([before, around.format(f"{prefix} git push {force}{rest}"), after])

    given_input = {"command": command(flag), "timeout": 5000, "description": "Push -f"}
    reply = hooks.tool(shared_session, "Bash", given_input)
    assert not reply.decision
    leased = command("--force-with-lease --force-if-includes")
    assert json.loads(reply.rendered)["hookSpecificOutput"]["updatedInput"] == {
        **given_input,
        "command": leased,
    }
