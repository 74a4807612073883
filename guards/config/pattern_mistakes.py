"""Says what is wrong with a pattern that a user has written."""

from __future__ import annotations

from .patterns import ANY_WORDS, END, OPERATORS, is_unordered


def check_pattern(text: str, *, unless: bool = False) -> str | None:
    """Return what is wrong with a pattern. One from `unless` names no program."""
    parts = text.split()
    if not parts:
        return "the pattern is empty"
    if not unless and (parts[0].startswith("-") or parts[0] in (ANY_WORDS, END) or "=" in parts[0]):
        return f"a pattern starts with the program's name, not `{parts[0]}`"
    if END in parts and not all(map(is_unordered, parts[parts.index(END) + 1 :])):
        return "`$` means that no more words follow, so it comes after the last word"
    return next(filter(None, map(_check_part, parts)), None)


def _check_part(part: str) -> str | None:
    names, _, values = part.partition("=")
    if part in OPERATORS:
        return f"a pattern is one command, without `{part}`; alternatives are written `a|b`"
    if "'" in part or '"' in part:
        return f"`{part}`: patterns have no quotes; `*` stands for any text, spaces too"
    if part.startswith(("^", "(")) or "\\" in part or (part != END and part.endswith(END)):
        return f"`{part}`: patterns are not regular expressions; use `|`, `*` and `...`"
    if "" in names.split("|"):
        return f"`{part}` has an empty alternative"
    if any(name.startswith("-") != part.startswith("-") for name in names.split("|")):
        return f"`{part}` mixes flags and words; write one pattern for each"
    if part.startswith("-") and not all(name.strip("-") for name in names.split("|")):
        return f"`{part}` names no flag"
    if "|-" in values:
        return f"`{part}`: write the flags first and then their values, as in `-e|--env=prod|live`"
    return None
