"""The regular expressions of grep, rg, find and fd, by way of Python's."""

from __future__ import annotations

from ..model.words import EACH, OPAQUE

CLASSES = {
    "[:alnum:]": "A-Za-z0-9",
    "[:alpha:]": "A-Za-z",
    "[:blank:]": r" \t",
    "[:digit:]": "0-9",
    "[:graph:]": "!-~",
    "[:lower:]": "a-z",
    "[:print:]": " -~",
    "[:punct:]": r"!-/:-@\[-`{-~",
    "[:space:]": r"\s",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9A-Fa-f",
}
# The characters that are operators only after a backslash.
ESCAPED_OPERATORS = {"basic": "|(){}+?", "emacs": "|(){}", "extended": "", "fixed": ""}
OPERATORS = frozenset(".*[]^$\\|(){}+?")


def matching_pieces(
    expression: str,
    text: str,
    flavour: str,
    *,
    ignore_case: bool = False,
    whole: bool = False,
    word: bool = False,
) -> list[str] | None:
    """Each piece of one line that matches. None if the expression is not understood."""
    if OPAQUE in expression or EACH in expression:
        return None
    choices = [expression] if flavour == "fixed" else _alternatives(expression, flavour)
    if choices is not None:
        # Plain words, as most searches are, spare the import of `re`.
        line = text.lower() if ignore_case else text
        found = [each for each in choices if (each.lower() if ignore_case else each) in line]
        if not found or not (whole or word):
            return found
    import re
    import warnings

    source = re.escape(expression) if flavour == "fixed" else translate(expression, flavour)
    if whole or word:
        source = f"^(?:{source})$" if whole else rf"(?<!\w)(?:{source})(?!\w)"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return [match[0] for match in re.finditer(source, text, re.I if ignore_case else 0)]
    except (re.error, OverflowError, RecursionError):
        return None


def finds(
    expression: str, text: str, flavour: str, *, ignore_case: bool = False, whole: bool = False
) -> bool:
    """True also if the expression is not understood."""
    return matching_pieces(expression, text, flavour, ignore_case=ignore_case, whole=whole) != []


def _alternatives(expression: str, flavour: str) -> list[str] | None:
    choices = expression.split("|" if flavour == "extended" else "\\|")
    operators = OPERATORS - set(ESCAPED_OPERATORS[flavour])
    if all(operators.isdisjoint(choice.replace("\\.", "")) for choice in choices):
        return [choice.replace("\\.", ".") for choice in choices]
    return None


def translate(expression: str, flavour: str) -> str:
    import re

    def swap(match: re.Match[str]) -> str:
        token = match[0]
        if token in (r"\<", r"\>"):
            return r"\b"
        if token[0] != "[" and token[-1] in ESCAPED_OPERATORS[flavour]:
            return token[1:] if token[0] == "\\" else "\\" + token
        return token

    for name, members in CLASSES.items():
        expression = expression.replace(name, members)
    return re.sub(r"(?s)\[\^?\]?[^\]]*\]|\\?.", swap, expression)
