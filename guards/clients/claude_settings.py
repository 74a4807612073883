"""What Claude Code accepts in a settings file, as observed on the real client."""

from __future__ import annotations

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


def fatal_problem(settings: dict[str, Any]) -> str:
    """A mistake for which the client drops the whole file, its hooks included."""
    problems = [setting_problem(settings)]
    events = {} if problems[0] else settings.get("hooks", {})
    for event in STRICT_EVENTS:
        groups = events.get(event, [])
        for group in groups if isinstance(groups, list) else [groups, {}]:
            problem = group_problem(group)
            problems += [problem] if problem else map(handler_problem, group["hooks"])
    return next(filter(None, problems), "")


def setting_problem(settings: dict[str, Any]) -> str:
    """A mistake outside `hooks` for which the client drops the file."""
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
