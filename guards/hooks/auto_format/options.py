"""Checks the `auto-format` table of a policy."""

from __future__ import annotations

import shlex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The handler's own timeout is 30 seconds.
MOST_SECONDS = 25
KEYS = {"glob": str, "command": str, "stdin": bool}


def problems(options: dict[str, Any]) -> list[str]:
    found = [
        f"formatters: {entry} is skipped: {fault}"
        for entry in options["formatters"]
        if (fault := _fault_in(entry))
    ]
    if not 0 < options["timeout_seconds"] <= MOST_SECONDS:
        found.append(f"timeout_seconds: it must be above 0 and at most {MOST_SECONDS}")
    return found


def _fault_in(entry: object) -> str:
    if not isinstance(entry, dict) or not entry.get("glob") or not entry.get("command"):
        return 'write it as { glob = "*.ex", command = "mix format" }'
    for key, value in entry.items():
        if key not in KEYS:
            return f"`{key}` is not one of {', '.join(KEYS)}"
        if not isinstance(value, KEYS[key]):
            return f"`{key}` must be {'true or false' if key == 'stdin' else 'text in quotes'}"
    try:
        words = shlex.split(entry["command"])
    except ValueError as error:
        return f"`command` cannot be read: {str(error).lower()}"
    if not words or not {"|", "&&", "||", ";", ">", "<"}.isdisjoint(words):
        return "`command` must be one program and its arguments: no shell runs it"
    return ""
