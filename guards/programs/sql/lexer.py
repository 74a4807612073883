"""Splits an SQL script into statements of tokens, the way a database's client does."""

from __future__ import annotations

import re

from ...model.words import OPAQUE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Dialect:
    """How a family of databases writes strings and comments, and its client's own commands."""

    def __init__(
        self, client_command: str, *, backslashes: bool = False, rolls_back_drops: bool = True
    ) -> None:
        self.rolls_back_drops = rolls_back_drops
        escaped = r"""'(?:[^'\\]+|\\.)*'?"""
        string = (
            rf"""{escaped}|"(?:[^"\\]+|\\.)*"?"""
            if backslashes
            else rf"[Ee]{escaped}|'(?:[^']+|'')*'?|(?P<tag>\$(?:[A-Za-z_]\w*)?\$).*?(?:(?P=tag)|\Z)"
        )
        # MySQL runs what is in a /*!50001 comment.
        comment = r"/\*!\d*|#[^\n]*|" if backslashes else ""
        part = rf'(?:[\w$%{OPAQUE}]+|"[^"]*"|`[^`]*`|\[[\w ]+\])'
        self._token = (
            rf"(?P<client>{client_command})|(?P<comment>{comment}--[^\n]*|/\*.*?(?:\*/|\Z))"
            rf"|(?P<string>{string})|{part}(?:\.{part})*|[<>!]=|<>|\S"
        )

    def statements(self, text: str) -> Iterator[tuple[list[str], str]]:
        """Yield each statement's tokens, and what ends it: `;` or a command of the client's own."""
        tokens: list[str] = []
        for found in re.finditer(self._token, text, re.DOTALL | re.MULTILINE | re.IGNORECASE):
            kind, token = found.lastgroup, found.group()
            if kind == "client" or token == ";":
                yield tokens, token.strip()
                tokens = []
            elif kind != "comment":
                tokens.append(Literal(token) if kind == "string" else token)
        yield tokens, ""


class Literal(str):
    """A string with its quotes, which is never a keyword."""

    @property
    def content(self) -> str:
        if self.startswith("$"):
            tag = self[: self.index("$", 1) + 1]
            return self.removeprefix(tag).removesuffix(tag)
        return self.lstrip("Ee")[1:-1].replace("''", "'")


DIALECTS = {
    # The rows after `COPY … FROM stdin;` are not SQL.
    "postgres": Dialect(r"\\[^\n\\]*|(?<=FROM stdin);\r?\n.*?(?:^\\\.|\Z)"),
    "sqlite": Dialect(r"^\.[^\n]*"),
    "sql-server": Dialect(r"^[ \t]*(?:GO\b|:r\b)[^\n]*"),
    "mysql": Dialect(
        r"\\\.[^\n]*|\\g|^(?:source|delimiter)[ \t]+(?![ \t])[^\s,;]*(?=;|[ \t\r]*$)",
        backslashes=True,
        rolls_back_drops=False,
    ),
    "no-rollback": Dialect(r"\\[^\n\\]*", rolls_back_drops=False),
}
