"""Whether a change to a settings file would remove or disable guardpack's hooks."""

from __future__ import annotations

import re

from ...base import cpython, files
from ...clients import claude_settings
from ...engine.verdict import Finding, subject
from ...model.commands import upstream
from ...model.effects import Delete, Edit, Move, SetPermissions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ...engine.call import Call
    from ...model.commands import Command
    from ...model.effects import FileEffect

SWITCHES = ("disableAllHooks", "allowManagedHooksOnly")
# The stored hook command finds its code by these.
VARIABLES = ("HOME", "CLAUDE_PROJECT_DIR", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")


def disabling(call: Call, effect: FileEffect, path: str) -> Iterator[Finding]:
    old = files.read_text(path) or ""
    if isinstance(effect, (Delete, Move, SetPermissions)):
        harm = "take away guardpack's hooks" if _own_entries(_parsed(old)) else ""
    elif (new := _new_text(call, effect, old)) is not None:
        harm = _harm(_parsed(old), _parsed(new.removeprefix("\ufeff")))
    else:
        harm = _unseen_harm(call, effect, _parsed(old))
    if harm:
        name = call.workspace.display(path)
        message = f"{subject(effect.command)} would {harm} in {name}."
        yield Finding("disable-hooks", message, paths=[path])


def _parsed(text: str) -> dict[str, Any] | None:
    """None for a file that the client would drop."""
    try:
        settings = cpython.from_json(text)
    except ValueError:
        return None
    return settings if isinstance(settings, dict) else None


def _new_text(call: Call, effect: FileEffect, old: str) -> str | None:
    if call.tool == "Write":
        return call.required("content")
    if call.tool == "Edit":
        before = call.required("old_string").replace("\r\n", "\n")
        after = call.required("new_string").replace("\r\n", "\n")
        count = -1 if call.tool_input.get("replace_all") and before else 1
        return old.replace("\r\n", "\n").replace(before, after, count)
    return effect.result(old)


def _harm(old: dict[str, Any] | None, new: dict[str, Any] | None) -> str:
    own = _own_entries(old)
    if new is None:
        return "leave no valid JSON, and so none of guardpack's hooks," if own else ""
    old = old or {}
    for key in SWITCHES:
        if new.get(key) and not old.get(key):
            return f"set `{key}`"
    if _own_entries(new) != own:
        return "remove or alter guardpack's hooks"
    problem = claude_settings.fatal_problem(new) if own else None
    if problem and not claude_settings.fatal_problem(old):
        return f"make the client drop all hooks ({problem})"
    for name, value in _table(new, "env").items():
        if name in VARIABLES and value != _table(old, "env").get(name):
            return f"set {name} for every hook"
    return "switch off the guardpack plugin" if _switches_plugin_off(old, new) else ""


def _switches_plugin_off(old: dict[str, Any], new: dict[str, Any]) -> bool:
    before, after = _table(old, "enabledPlugins"), _table(new, "enabledPlugins")
    # One that is not listed here may be on in another layer.
    may_be_on = [name for name in before | after if before.get(name, True)]
    return any("guardpack" in name and not after.get(name) for name in may_be_on)


def _table(settings: dict[str, Any], key: str) -> dict[str, Any]:
    value = settings.get(key)
    return value if isinstance(value, dict) else {}


def _own_entries(settings: dict[str, Any] | None) -> set[str]:
    return {
        repr((event, group.get("matcher") or "", sorted(handler.items())))
        for event, groups in _table(settings or {}, "hooks").items()
        if isinstance(groups, list)
        for group in groups
        if isinstance(group, dict) and isinstance(group.get("hooks"), list)
        for handler in group["hooks"]
        if isinstance(handler, dict) and _is_ours(str(handler.get("command")))
    }


def _is_ours(command: str) -> bool:
    return "/launch.py" in command and "guardpack" in command


def _unseen_harm(call: Call, effect: FileEffect, old: dict[str, Any] | None) -> str:
    """For a change whose result is not known, only the words of the commands can tell."""
    commands = upstream(call.scene.commands)
    said = _all_that_is_said(call, commands)
    if any(key in said for key in SWITCHES):
        return "change whether hooks run"
    is_patch = isinstance(effect, Edit) and not effect.appends and effect.command.name != "sed"
    keeps_the_rest = is_patch and not any(map(_prints_a_part, commands))
    if _own_entries(old) and (not keeps_the_rest or _may_mean_ours(said, call.workspace.home)):
        return "make a change that cannot be foreseen, and may take away guardpack's hooks,"
    return ""


def _all_that_is_said(call: Call, commands: list[Command]) -> str:
    words: list[str] = []
    for command in commands:
        words += [*command.args, call.scene.input_text(command) or ""]
    return " ".join(words) or cpython.to_json(call.tool_input)


def _prints_a_part(command: Command) -> bool:
    """As a jq program does that assigns nothing."""
    return command.name == "jq" and not re.search(r"[=+*]|del\(", str(command))


def _may_mean_ours(said: str, home: str) -> bool:
    only_adds = re.search(r"\.hooks\.\w+ *\+= *\[", said) and not re.search(r"del\(|\|=", said)
    return "guardpack" in said.replace(home, "") or ("hooks" in said and not only_adds)
