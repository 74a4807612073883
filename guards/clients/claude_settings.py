"""Claude Code's settings files: what it accepts, and what would switch guardpack's hooks off."""

from __future__ import annotations

from ..base.cpython import from_json
from ..config.policy_file import TYPE_NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# One invalid handler at these events makes the client drop the whole file.
STRICT_EVENTS = ("PreToolUse", "PermissionRequest", "PreSkillShellCommand")
REQUIRED_FIELDS = {
    "command": ("command",),
    "prompt": ("prompt",),
    "agent": ("prompt",),
    "http": ("url",),
    "mcp_tool": ("server", "tool"),
}
HANDLER_TYPES: dict[str, type] = {
    **dict.fromkeys(("command", "prompt", "url", "server", "tool", "if", "statusMessage"), str),
    **dict.fromkeys(("async", "asyncRewake", "once"), bool),
    "timeout": float,
    "args": list,
}
HANDLER_CHOICES = {"onFailure": ("block", "continue"), "shell": ("bash", "powershell")}
# The commonest keys. `claude doctor` checks them all.
SETTING_TYPES: dict[str, type] = {
    **dict.fromkeys(
        ("hooks", "env", "permissions", "statusLine", "enabledPlugins", "sandbox"), dict
    ),
    **dict.fromkeys(("model", "outputStyle", "apiKeyHelper"), str),
    **dict.fromkeys(("disableAllHooks", "includeCoAuthoredBy", "alwaysThinkingEnabled"), bool),
    "enableAllProjectMcpServers": bool,
    "cleanupPeriodDays": float,
}
PERMISSION_TYPES: dict[str, type] = dict.fromkeys(("allow", "deny", "ask"), list)
PERMISSION_MODES = (
    "default",
    "manual",
    "acceptEdits",
    "plan",
    "auto",
    "dontAsk",
    "bypassPermissions",
)
# The stored hook command finds its code by these, or the client skips hooks for them.
HOOK_VARIABLES = ("HOME", "CLAUDE_PROJECT_DIR", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")


class Settings:
    SWITCHES = ("disableAllHooks", "allowManagedHooksOnly")

    def __init__(self, text: str) -> None:
        try:
            parsed = from_json(text.removeprefix("\ufeff"))
        except ValueError:
            parsed = None
        self._is_valid = isinstance(parsed, dict)
        self._values: dict[str, Any] = parsed if self._is_valid else {}
        self.own_hooks = {
            repr((event, group.get("matcher") or "", sorted(handler.items())))
            for event, groups in self._table("hooks").items()
            if isinstance(groups, list)
            for group in groups
            if isinstance(group, dict) and isinstance(group.get("hooks"), list)
            for handler in group["hooks"]
            if isinstance(handler, dict) and _is_ours(str(handler.get("command")))
        }

    def harm_from(self, new: Settings) -> str:
        """Return what the change to `new` would do to guardpack, to follow "would", or nothing."""
        if not new._is_valid:
            return (
                "leave no valid JSON, and so none of guardpack's hooks," if self.own_hooks else ""
            )
        for key in self.SWITCHES:
            if new._values.get(key) and not self._values.get(key):
                return f"set `{key}`"
        if new.own_hooks != self.own_hooks:
            return "remove or alter guardpack's hooks"
        problem = fatal_problem(new._values) if self.own_hooks else None
        if problem and not fatal_problem(self._values):
            return f"make the client drop all hooks ({problem})"
        for name, value in new._table("env").items():
            if name in HOOK_VARIABLES and value != self._table("env").get(name):
                return f"set {name} for every hook"
        return "switch off the guardpack plugin" if self._loses_plugin(new) else ""

    def _loses_plugin(self, new: Settings) -> bool:
        before, after = self._table("enabledPlugins"), new._table("enabledPlugins")
        # One that is not listed here may be on in another layer.
        may_be_on = [name for name in before | after if before.get(name, True)]
        return any("guardpack" in name and not after.get(name) for name in may_be_on)

    def _table(self, key: str) -> dict[str, Any]:
        value = self._values.get(key)
        return value if isinstance(value, dict) else {}


def _is_ours(command: str) -> bool:
    return "/launch.py" in command and "guardpack" in command


def fatal_problem(settings: dict[str, Any]) -> str:
    """Return a mistake for which the client drops the whole file, its hooks included."""
    problems = [setting_problem(settings)]
    events = {} if problems[0] else settings.get("hooks", {})
    for event in STRICT_EVENTS:
        groups = events.get(event, [])
        for group in groups if isinstance(groups, list) else [groups, {}]:
            problem = group_problem(group)
            problems += [problem] if problem else map(handler_problem, group["hooks"])
    return next(filter(None, problems), "")


def setting_problem(settings: dict[str, Any]) -> str:
    """Return a mistake outside `hooks` for which the client drops the file."""
    if problem := _mistyped(settings, SETTING_TYPES):
        return problem
    permissions = settings.get("permissions", {})
    if problem := _mistyped(permissions, PERMISSION_TYPES):
        return f"in `permissions`, {problem}"
    if permissions.get("defaultMode", "default") not in PERMISSION_MODES:
        return f"`permissions.defaultMode` must be one of {', '.join(PERMISSION_MODES)}"
    return "`PreToolUse` belongs inside `hooks`" if "PreToolUse" in settings else ""


def group_problem(group: object) -> str:
    if not isinstance(group, dict) or "hooks" not in group:
        return 'a group has the form {"matcher": "…", "hooks": [{"type": "command", …}]}'
    return _mistyped(group, {"matcher": str, "hooks": list})


def handler_problem(entry: object) -> str:
    if not isinstance(entry, dict) or entry.get("type") not in tuple(REQUIRED_FIELDS):
        return f"a handler needs a `type`, one of {', '.join(REQUIRED_FIELDS)}"
    for field in REQUIRED_FIELDS[entry["type"]]:
        if field not in entry:
            return f"a handler of type {entry['type']} needs `{field}`"
    for field, choices in HANDLER_CHOICES.items():
        if entry.get(field, choices[0]) not in choices:
            return f"`{field}` must be {' or '.join(choices)}"
    if problem := _mistyped(entry, HANDLER_TYPES):
        return problem
    return "`timeout` must be more than 0" if entry.get("timeout", 1) <= 0 else ""


def _mistyped(table: dict[str, Any], types: dict[str, type]) -> str:
    for key, kind in types.items():
        if key in table and TYPE_NAMES.get(type(table[key])) != TYPE_NAMES[kind]:
            return f"`{key}` must be {'an object' if kind is dict else TYPE_NAMES[kind]}"
    return ""
