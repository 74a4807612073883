import os
import sys

import pytest

from guardpack.guards.hooks import parse_policy
from support import hooks
from support.lifecycle import script, set_policy

AWKWARD = """-e "a" 'b' $(c) `d`; <b>&"""
TITLE = "Claude Code in app"


@pytest.fixture
def notify(world):
    """Fires the hook with stand-ins for the desktop's programs, which write down their input."""
    seen = world.home / "seen"
    for name in ("notify-send", "osascript", "powershell.exe"):
        script(world.home / "bin" / name, f"""printf '%s\\0' "$@" "$GUARDPACK_BODY" >> '{seen}'""")

    def fire(message=AWKWARD, layer="project", **env):
        fields = {"message": message, "notification_type": "idle_prompt"}
        env = {"PATH": str(world.home / "bin"), **env}
        reply = hooks.answer(world, "Notification", ["notify"], layer, env, **fields)
        return seen.read_text().split("\0")[:-1] if seen.exists() else [], reply.terminal_sequence

    return fire


@pytest.fixture(autouse=True)
def linux(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")


def test_linux(notify):
    body = """-e "a" 'b' $(c) `d`; &lt;b&gt;&amp;"""
    assert notify() == (["--app-name=Claude Code", "--", TITLE, body, ""], "")


def test_macos(notify, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    (flag, applescript, *arguments), _ = notify()
    assert (flag, arguments) == ("-e", [TITLE, AWKWARD, ""])
    assert "$(c)" not in applescript


def test_wsl(notify):
    (*arguments, variable), _ = notify(WSL_DISTRO_NAME="Debian")
    assert variable == AWKWARD
    assert "$(c)" not in "".join(arguments)


@pytest.mark.parametrize(
    ("terminal", "sequence"),
    [
        ("iTerm.app", f"\x1b]9;{TITLE}: a; \\x07\\x1b]0;b\x07"),
        ("xterm-kitty", f"\x1b]99;;{TITLE}: a; \\x07\\x1b]0;b\x1b\\"),
        ("ghostty", f"\x1b]777;notify;{TITLE};a, \\x07\\x1b]0,b\x07"),
        ("xterm", "\x07"),
    ],
)
def test_over_ssh_it_uses_the_terminal(notify, terminal, sequence):
    assert notify("a;\n\x07\x1b]0;b", SSH_CONNECTION="x", TERM_PROGRAM=terminal) == ([], sequence)


def test_with_no_desktop_it_uses_the_terminal(world, notify):
    script(world.home / "bin/notify-send", "exit 1")
    assert notify() == ([], "\x07")
    assert notify(PATH="/nonexistent") == ([], "\x07")


def test_two_layers_notify_once(notify):
    assert notify(layer="user") == notify(layer="project")


def test_options(world, notify):
    set_policy(world, 'notify.method = "terminal"')
    assert notify() == ([], "\x07")
    set_policy(world, 'notify.ignore = ["idle_prompt"]')
    assert notify() == ([], "")
    assert "`popup` is not one of" in parse_policy(b'notify.method = "popup"')[1][0]


def test_old_sessions_are_pruned(world, notify):
    notify()
    [session] = world.home.glob("**/guardpack/sessions/*")
    old = session.rename(session.with_name("old"))
    os.utime(old, (0, 0))
    notify()
    assert list(session.parent.iterdir()) == [session]
