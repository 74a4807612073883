"""Splits JavaScript into tokens, so that strings and comments are only text."""

from __future__ import annotations

import re

from ...base.limits import NESTING, TOKENS, LimitExceeded
from ...model.words import OPAQUE

CLOSING = {"(": ")", "[": "]", "{": "}"}
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
NAME = re.compile(rf"@?[\w{OPAQUE}$]+")
OPERATOR = re.compile(r"\.\.\.|[=!]==?|=>|\?\.|&&|\|\||\?\?|[+<>]=|<<|.", re.S)
REGEX = re.compile(r"/((?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\n\[]){1,2000})/[a-z]*")
JAVASCRIPT_BLANK = re.compile(r"(?:[^\S\n]|\\\n|//[^\n]*|/\*.*?(?:\*/|\Z))*", re.S)
PYTHON_BLANK = re.compile(r"(?:[^\S\n]|\\\n|#[^\n]*)*")


class Token:
    """A name, operator, string, line end, or bracketed group (whose text is its opening)."""

    def __init__(self, kind: str, text: str, parts: list[Token] | None = None) -> None:
        self.kind, self.text = kind, text
        self.parts = parts or []  # of a group, or the text and code of a string

    def is_(self, texts: str) -> bool:
        return self.kind not in ("string", "text") and self.text in texts.split(" ")


class Lexer:
    def __init__(self, source: str, blank: re.Pattern[str]) -> None:
        self.source = source
        self.blank = blank  # white space and comments
        self.position = self.count = 0

    def tokens(self, closing: str = "", depth: int = 0) -> list[Token]:
        if depth > NESTING:
            raise LimitExceeded(NESTING, "levels of nesting in inline code")
        found: list[Token] = []
        while self._take(self.blank) is not None and self.position < len(self.source):
            token = self._next(found[-1] if found else None, depth)
            if token.is_(closing) or (token.is_(") ] }") and closing in ")]}" and closing):
                break
            found.append(token)
        return found

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.source, self.position)
        if match:
            self.position = match.end()
        return match

    def _next(self, previous: Token | None, depth: int) -> Token:
        self.count += 1
        if self.count > TOKENS:
            raise LimitExceeded(TOKENS, "tokens of inline code")
        if name := self._take(NAME):
            return Token("name", name[0])
        starts_value = previous is None or previous.kind == "operator" or previous.is_("return if")
        if starts_value and (regex := self._take(REGEX)):
            return Token("string", "'", [Token("text", regex[1])])
        operator = self._take(OPERATOR)
        text = operator[0] if operator else ""
        if text in CLOSING:
            return Token("group", text, self.tokens(CLOSING[text], depth + 1))
        if text in ("'", '"', "`"):
            return Token("string", text, self._string(text, depth))
        return Token("operator", text)

    def _string(self, quote: str, depth: int) -> list[Token]:
        plain = re.compile(rf"[^{quote}\\$]+|.", re.S)
        parts: list[Token] = []
        text: list[str] = []
        while self.position < len(self.source):
            code = None
            if quote == "`" and self.source.startswith("${", self.position):
                self.position += len("${")
                code = self.tokens("}", depth + 1)
            elif (piece := self._take(plain)) is None or piece[0] == quote:
                break
            elif piece[0] == "\\":
                escaped = self.source[self.position : self.position + 1]
                self.position += 1
                text.append(ESCAPES.get(escaped, escaped))
            else:
                text.append(piece[0])
            if code is not None:
                parts += [Token("text", "".join(text)), Token("group", "(", code)]
                text = []
        return [*parts, Token("text", "".join(text))]
