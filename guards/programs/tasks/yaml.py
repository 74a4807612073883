"""As much of YAML as a Taskfile needs: tables, lists and texts. Anything else is taken as text.

A library cannot serve. The bundle holds only pure Python, and PyYAML with the `re` and `datetime`
that it needs takes longer to load than a whole hook runs, which each `task test` would pay.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse(text: str) -> Any:
    lines = [line.rstrip() for line in text.split("\n")]
    return _value([line for line in lines if line and not line.lstrip().startswith(("#", "---"))])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _entries(lines: list[str], *, is_list: bool) -> list[list[str]]:
    """Group the lines by the entry that they belong to. A list may be as far left as its key."""
    found: list[list[str]] = []
    for line in lines:
        is_item = line.lstrip().startswith("-")
        if not found or (_indent(line) <= _indent(lines[0]) and is_item == is_list):
            found.append([])
        found[-1].append(line)
    return found


def _value(lines: list[str]) -> Any:
    first = lines[0].strip() if lines else ""
    if first == "-" or first.startswith("- "):
        items = _entries(lines, is_list=True)
        return [_after(head.replace("-", " ", 1), rest) for head, *rest in items]
    key, colon, _ = f"{first} ".partition(": ")
    if colon and " " not in key and key[:1] not in "[{":
        table = {}
        for head, *rest in _entries(lines, is_list=False):
            key, _, value = f"{head.strip()} ".partition(": ")
            table[key.strip("'\"")] = _after(value, rest)
        return table
    text = " ".join(line.strip() for line in lines)
    if text.startswith("["):
        return [_value([each]) for each in text.strip("[]").split(",")]
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return text[1:-1].replace('\\"' if text[0] == '"' else "''", text[0]) if is_quoted else text


def _after(head: str, rest: list[str]) -> Any:
    """Return the value that starts with what is left of a line."""
    mark = head.strip().rstrip("+-")
    if mark in ("|", ">"):
        return ("\n" if mark == "|" else " ").join(line[_indent(rest[0]) :] for line in rest)
    return _value([head, *rest] if head.strip()[:1] not in ("", "#") else rest)
