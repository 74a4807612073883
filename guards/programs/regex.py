"""The regular expressions of grep, sed, rg, find and fd, by way of Python's.

The flavours are fixed, basic, extended, emacs (find's) and perl (which rg's is a part of).
"""

from __future__ import annotations

from ..base.lazy import lazy
from ..model.words import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from re import Match, Pattern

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
OPERATORS = frozenset(".*[]^$\\|(){}+?")
# The characters that are operators only after a backslash.
ESCAPED_OPERATORS = {"basic": "|(){}+?", "emacs": "|()"}
TOKEN = r"(?s)\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\\?\{\d+,?\d*\\?\}|\\?."
WORD_EDGES = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)"}


class Regex:
    """Matches any of `choices` in one line. A method returns None for what it cannot work out."""

    def __init__(
        self,
        choices: Sequence[str],
        flavour: str,
        *,
        ignore_case: bool = False,
        whole: bool = False,
        word: bool = False,
    ) -> None:
        self._choices, self._flavour = choices, flavour
        self._ignores_case, self._whole, self._word = ignore_case, whole, word

    @property
    def is_understood(self) -> bool:
        """Whether `finds` has an answer for every line."""
        return self.finds("\N{SNOWMAN}") is not None

    def finds(self, line: str) -> bool | None:
        if self._plain_words is not None:
            folded = line.lower() if self._ignores_case else line
            is_found = any(word in folded for word in self._plain_words)
            if not is_found or not (self._whole or self._word):
                return is_found
        # What a class takes beyond ASCII depends on the locale.
        if not self._pattern or (not line.isascii() and "[:" in "".join(self._choices)):
            return None
        return bool(self._pattern.search(line))

    def matches(self, line: str) -> list[Match[str]] | None:
        """Return the matches that `s///g` would replace."""
        is_found = self.finds(line)
        if not is_found or not self._pattern:
            return [] if is_found is False else None
        found: list[Match[str]] = []
        at = 0
        while at <= len(line) and (match := self._pattern.search(line, at)):
            if self._flavour != "perl" and _could_be_longer(match):
                return None
            if match[0] or not found or match.start() > found[-1].end():
                found.append(match)
            at = max(match.end(), match.start() + 1)
        return found

    @lazy
    def _plain_words(self) -> list[str] | None:
        """The choices if all are plain text, as most are, which needs no import of `re`."""
        words = list(self._choices)
        if self._flavour != "fixed":
            escaped = ESCAPED_OPERATORS.get(self._flavour, "")
            words = [word for each in words for word in each.split("\\|" if escaped else "|")]
            if OPERATORS.difference(escaped) & set("".join(w.replace("\\.", "") for w in words)):
                return None
            words = [word.replace("\\.", ".") for word in words]
        words = [word.lower() for word in words] if self._ignores_case else words
        return words if all(map(is_known, words)) else None

    @lazy
    def _pattern(self) -> Pattern[str] | None:
        import re
        import warnings

        try:
            source = "|".join(_translate(choice, self._flavour) for choice in self._choices)
            with warnings.catch_warnings():
                warnings.simplefilter("error")  # as for rg's nested sets, which Python lacks
                re.compile(source)  # before a wrapping could balance its parentheses
                if self._whole or self._word:
                    source = rf"^(?:{source})\Z" if self._whole else rf"(?<!\w)(?:{source})(?!\w)"
                return re.compile(source, re.IGNORECASE if self._ignores_case else 0)
        except (re.error, ValueError, Warning, OverflowError, RecursionError):
            return None


def _could_be_longer(match: Match[str]) -> bool:
    """Return whether POSIX, which takes the longest choice and not the first, may differ."""
    import re

    source, rest = match.re.pattern, len(match.string) - match.end()
    if not rest or not re.search(r"\||\)[*+?{]", source):
        return False
    longer = re.compile(f"(?:{source})(?!.{{{rest}}})", match.re.flags)
    return bool(longer.match(match.string, match.start()))


def _translate(expression: str, flavour: str) -> str:
    """Return the expression as Python writes it. Raise ValueError if it may mean something else."""
    import re

    if not is_known(expression) or (flavour == "emacs" and re.search(r"\[:|\{", expression)):
        raise ValueError(expression)
    if flavour == "fixed":
        return re.escape(expression)
    if flavour == "perl" and expression.startswith("(?i)"):
        expression = f"(?i:{expression[4:]})"
    escaped = ESCAPED_OPERATORS.get(flavour, "")
    tokens = [
        (token.replace("\\", "") if token[0] == "\\" else re.escape(token))
        if token[-1] in escaped
        else token
        for token in re.findall(TOKEN, expression)
    ]
    neighbours = zip(["(", *tokens], tokens, [*tokens[1:], ")"])
    return "".join(_translate_token(*each, flavour) for each in neighbours)


def _translate_token(before: str, token: str, after: str, flavour: str) -> str:
    is_posix = flavour != "perl"
    is_inner = (token == "^" and before not in "(|") or (token == "$" and after not in "|)")
    if is_inner and flavour in ESCAPED_OPERATORS:
        return "\\" + token
    if is_posix and token in WORD_EDGES:
        return WORD_EDGES[token]
    if token[0] == "[":
        is_understood = "\\" not in token or not is_posix
        for name, members in CLASSES.items():
            token = token.replace(name, members)
        is_understood &= "[" not in token[1:].replace("\\[", "") and not token.startswith("[:")
    elif token[0] == "\\":
        letters = "bsSwW" if is_posix else "bdDsStwW"
        is_understood = token[-1] in letters or not (token[-1].isalnum() or token[-1] in "<>`'")
    elif token[0] in "*+?{":  # only Perl has lazy repeats and `(?`
        is_understood = token != "{" and (
            before[0] not in "*+?{(" or (token == "?" and not is_posix)
        )
    else:
        is_understood = True
    if not is_understood:
        raise ValueError(token)
    return token
