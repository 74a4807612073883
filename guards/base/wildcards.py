"""Shell patterns: `*`, `?`, `[…]` and the extended groups. `fnmatch` would import `re`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    Step = tuple[str, "str | Callable[[str], bool] | list[str]"]

CLASSES: dict[str, Callable[[str], bool]] = {
    "alnum": str.isalnum,
    "alpha": str.isalpha,
    "blank": " \t".__contains__,
    "digit": str.isdigit,
    "lower": str.islower,
    "punct": lambda c: c.isprintable() and not c.isalnum() and c != " ",
    "space": str.isspace,
    "upper": str.isupper,
    "xdigit": "0123456789abcdefABCDEF".__contains__,
}

_compiled: dict[str, list[Step]] = {}


def escape(text: str) -> str:
    for special in "\\*?[]()":
        text = text.replace(special, "\\" + special)
    return text


def unescape(text: str) -> str:
    return "\\".join(piece.replace("\\", "") for piece in text.split("\\\\"))


def literal(pattern: str) -> str | None:
    """Return the one text that a pattern matches, or None if it has a wildcard."""
    steps = _steps(pattern)
    if not steps:
        return ""
    return str(steps[0][1]) if len(steps) == 1 and steps[0][0] == "text" else None


def matches(pattern: str, text: str) -> bool:
    return len(text) in ends(pattern, text)


def matches_any(patterns: Iterable[str], text: str) -> bool:
    return any(matches(pattern, text) for pattern in patterns)


def matches_path(pattern: str, path: str) -> bool:
    """Match like `matches`, except that only `**` crosses a slash."""
    names = path.split("/")
    reached = {0}
    for part in pattern.split("/"):
        if part == "**":
            reached = set(range(min(reached, default=len(names) + 1), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and matches(part, names[at])}
    return len(names) in reached


def ends(pattern: str, text: str, start: int = 0) -> set[int] | range:
    """Return each position at which a match that begins at `start` can end."""
    reached: set[int] | range = {start}
    for kind, detail in _steps(pattern):
        if not reached:
            break
        if kind == "any":
            reached = range(min(reached), len(text) + 1)
        elif isinstance(detail, str):
            reached = _after_text(detail, text, reached)
        elif isinstance(detail, list):
            reached = {end for at in reached for end in _after_group(kind, detail, text, at)}
        else:
            reached = {at + 1 for at in reached if at < len(text) and detail(text[at])}
    return reached


def _after_text(wanted: str, text: str, starts: set[int] | range) -> set[int]:
    if isinstance(starts, set):
        return {at + len(wanted) for at in starts if text.startswith(wanted, at)}
    found, at = set(), text.find(wanted, starts.start)
    while at >= 0:
        found.add(at + len(wanted))
        at = text.find(wanted, at + 1)
    return found


def _after_group(kind: str, choices: list[str], text: str, start: int) -> set[int]:
    def once(at: int) -> set[int]:
        return {end for choice in choices for end in ends(choice, text, at)}

    reached = once(start)
    if kind == "!":
        return set(range(start, len(text) + 1)) - reached
    pending = list(reached) if kind in "*+" else []
    while pending:
        new = once(pending.pop()) - reached
        reached |= new
        pending += new
    return reached | {start} if kind in "*?" else reached


def _steps(pattern: str) -> list[Step]:
    if pattern not in _compiled:
        _compiled[pattern] = _compile(pattern)
    return _compiled[pattern]


def _compile(pattern: str) -> list[Step]:
    steps: list[Step] = []
    text: list[str] = []
    at = 0
    while at < len(pattern):
        wildcard = _wildcard(pattern, at) if pattern[at] in "*?[+@!" else None
        if wildcard is None:
            if pattern[at] == "\\" and at + 1 < len(pattern):
                at += 1
            text.append(pattern[at])
            at += 1
            continue
        if text:
            steps.append(("text", "".join(text)))
            text = []
        step, at = wildcard
        steps.append(step)
    return [*steps, ("text", "".join(text))] if text else steps


def _wildcard(pattern: str, at: int) -> tuple[Step, int] | None:
    if pattern[at] == "[":
        return _bracket(pattern, at)
    if pattern.startswith("(", at + 1) and (group := _group(pattern, at)):
        return group
    if pattern[at] == "*":
        return ("any", ""), at + 1
    return (("one", bool), at + 1) if pattern[at] == "?" else None


def _group(pattern: str, start: int) -> tuple[Step, int] | None:
    choices, depth, begin, at = [], 0, start + 2, start + 2
    while at < len(pattern):
        c = pattern[at]
        if c in "|)" and not depth:
            choices.append(pattern[begin:at])
            begin = at + 1
            if c == ")":
                return (pattern[start], choices), at + 1
        elif c == "(":
            depth += 1
        elif c == ")":
            depth -= 1
        at += 2 if c == "\\" else 1
    return None


def _bracket(pattern: str, start: int) -> tuple[Step, int] | None:
    if pattern.find("]", start) < 0:
        return None
    negated = pattern.startswith(("!", "^"), start + 1)
    first = at = start + 2 if negated else start + 1
    ranges: list[tuple[str, str]] = []
    classes: list[Callable[[str], bool]] = []

    def accepts(c: str) -> bool:
        listed = any(low <= c <= high for low, high in ranges) or any(is_(c) for is_ in classes)
        return listed != negated

    while at < len(pattern):
        if pattern[at] == "]" and at > first:
            return ("one", accepts), at + 1
        if pattern.startswith("[:", at) and (close := pattern.find(":]", at + 2)) > 0:
            classes.append(CLASSES.get(pattern[at + 2 : close], str.isprintable))
            at = close + 2
            continue
        if pattern[at] == "\\":
            at += 1
        low = high = pattern[at : at + 1]
        if pattern.startswith("-", at + 1) and pattern[at + 2 : at + 3] not in ("]", ""):
            at += 3 if pattern[at + 2] == "\\" else 2
            high = pattern[at : at + 1]
        ranges.append((low, high))
        at += 1
    return None
