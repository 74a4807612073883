"""Which of Claude Code's matchers can ever match, and which event a typo means.

All of this was observed on the real client, and tests/clients/test_doctor.py compares the two.
"""

from __future__ import annotations

import difflib
import re

from guardpack.guards.clients.claude_schema import EVENTS, TOOL_EVENTS
from guardpack.guards.config.policy_file import suggestion

COMMON_EVENTS = ("PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop")
# Not all tools: new ones keep coming, so a name is wrong only if it is a near miss of one of these.
TOOLS = (
    *("Bash", "PowerShell", "Monitor", "Read", "Edit", "Write", "NotebookEdit", "Grep", "Glob"),
    *("Agent", "Task", "Skill", "WebFetch", "WebSearch", "TodoWrite", "TaskCreate", "TaskUpdate"),
    *("MultiEdit", "AskUserQuestion", "ExitPlanMode", "EnterPlanMode"),
)
SUBJECTS = {
    **dict.fromkeys(TOOL_EVENTS, TOOLS),
    **dict.fromkeys(("PreCompact", "PostCompact"), ("manual", "auto")),
    "SessionStart": ("startup", "resume", "clear", "compact", "fork"),
}
_NAME_LIST = re.compile(r"[\w|, -]+")


def event_suggestion(name: str) -> str:
    """Suggest the event that a typo is near to or, for a made-up name, a common event."""
    is_slip = difflib.get_close_matches(name, EVENTS, 1, 0.85)
    return suggestion(name, EVENTS if is_slip else COMMON_EVENTS)


def matcher_problem(event: str, matcher: str) -> tuple[str, str] | None:
    """Return why a matcher, or a name in it, can never match, and the fix."""
    subjects = SUBJECTS.get(event)
    if not subjects or matcher in ("", "*"):
        return None
    if _NAME_LIST.fullmatch(matcher):
        names = [name.strip() for name in re.split(r"[|,]", matcher) if name.strip()]
        return _names_problem(names, subjects)
    rule = re.fullmatch(r"(\w+)\((.*[ :/*].*|[a-z].*)\)", matcher)
    if rule and rule[1] in TOOLS and rule[2] != ".*":
        fix = f'Write "matcher": "{rule[1]}", and give the handler "if": "{matcher}".'
        return "a matcher sees only the tool's name", fix
    try:
        pattern = re.compile(re.sub(r"\(\?<\w+>", "(", matcher))  # less JavaScript's group names
    except re.error as error:
        return f"it is not a valid regular expression ({error.msg})", "Write `.*` for any text."
    except (OverflowError, RecursionError):
        return None  # past Python's limits, which are not the client's
    loose = [name for name in subjects if re.fullmatch(pattern.pattern, name, re.IGNORECASE)]
    if loose and not any(map(pattern.search, subjects)):
        return "matchers are case-sensitive", f"Write `{loose[0]}`."
    return None


def _names_problem(names: list[str], subjects: tuple[str, ...]) -> tuple[str, str] | None:
    by_lower = {subject.lower(): subject for subject in subjects}
    for name in names:
        if name.startswith("mcp__") and "__" not in name.removeprefix("mcp__"):
            return f"no tool is named just `{name}`", f"Write `{name}__.*`."
    possible = [n for n in names if n in subjects or (subjects is TOOLS and _may_be_tool(n))]
    # `edit` beside `Edit` never matches, but no call is missed for it.
    miscased = [name for name in names if by_lower.get(name.lower(), name) not in names]
    if miscased and (possible or miscased == names):
        return "matchers are case-sensitive", f"Write `{by_lower[miscased[0].lower()]}`."
    if possible or not names:
        return None
    if subjects is TOOLS:
        fix = f"To match part of an MCP tool's name, write `mcp__.*({'|'.join(names)})`."
        return "plain names must equal a tool's whole name, and none does", fix
    return "this event has nothing of that name", suggestion(names[0], subjects)


def _may_be_tool(name: str) -> bool:
    is_miscased = name.lower() in map(str.lower, TOOLS)
    return name.startswith("mcp__") or (name[0].isupper() and not is_miscased)
