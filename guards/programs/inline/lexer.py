"""Splits JavaScript, Ruby, Perl or PHP into tokens, so that strings and comments are only text."""

from __future__ import annotations

import re

from ...base.limits import NESTING, TOKENS, LimitExceeded
from ...model.commands import OPAQUE

CLOSING = {"(": ")", "[": "]", "{": "}"}
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
NAME = re.compile(rf"[$@]?[\w{OPAQUE}$]+")
OPERATOR = re.compile(r"\.\.\.|[=!]==?|=>|=~|->|::|\?\.|&&|\|\||\?\?|[+<>]=|<<|.", re.S)
REGEX = re.compile(r"/((?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\n\[]){1,2000})/[a-z]*")
SUBSTITUTION = re.compile(r"(?:s|tr|y)([/|#,!])(?:(?:\\.|(?!\1)[^\\]){0,2000}\1){2}[a-z]*")
SIGIL_VARIABLE = re.compile(r"\$\w+(?:\{\w+\})?")


class Dialect:
    def __init__(
        self, comment: str, *, member: str = ".", code_in_string: str = "", sigils: bool = False
    ) -> None:
        self.blank = re.compile(rf"(?:[^\S\n]|\\\n|{comment})*", re.S)
        self.member = member.split()  # the operators that reach into an object
        self.code_in_string = code_in_string  # what opens code inside a string
        self.sigils = sigils  # variables start with `$`, and `.` joins strings
        # In all but JavaScript, a call needs no parentheses and backticks run a command.
        self.is_shell_like = code_in_string != "${"


JAVASCRIPT = Dialect(r"//[^\n]*|/\*.*?(?:\*/|\Z)", member=". ?.", code_in_string="${")
RUBY = Dialect(r"#[^\n]*", member=". ::", code_in_string="#{")
PERL = Dialect(r"#[^\n]*", member="-> ::", sigils=True)
PHP = Dialect(r"(?:#|//)[^\n]*|/\*.*?(?:\*/|\Z)", member="-> ::", sigils=True)


class Token:
    """A name, operator, string, line end, or bracketed group (whose text is its opening)."""

    def __init__(self, kind: str, text: str, parts: list[Token] | None = None) -> None:
        self.kind, self.text = kind, text
        self.parts = parts or []  # of a group, or the text and code of a string

    def is_(self, texts: str) -> bool:
        return self.kind not in ("string", "text") and self.text in texts.split(" ")


class Lexer:
    def __init__(self, source: str, dialect: Dialect) -> None:
        self.source, self.dialect = source, dialect
        self.position = self.count = 0

    def tokens(self, closing: str = "", depth: int = 0) -> list[Token]:
        if depth > NESTING:
            raise LimitExceeded(NESTING, "levels of nesting in inline code")
        found: list[Token] = []
        while self._take(self.dialect.blank) is not None and self.position < len(self.source):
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
        if self.dialect is PERL and self._take(SUBSTITUTION):
            return Token("string", "'")
        if name := self._take(NAME):
            if name[0] == "do" and self.dialect is RUBY:
                return Token("group", "{", self.tokens("end", depth + 1))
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
        expands = quote != "'" if self.dialect.is_shell_like else quote == "`"
        opening = self.dialect.code_in_string
        plain = re.compile(rf"[^{quote}\\$#]+|.", re.S)
        parts: list[Token] = []
        text: list[str] = []
        while self.position < len(self.source):
            code = None
            if expands and opening and self.source.startswith(opening, self.position):
                self.position += len(opening)
                code = self.tokens("}", depth + 1)
            elif expands and self.dialect.sigils and (variable := self._take(SIGIL_VARIABLE)):
                code = Lexer(variable[0], self.dialect).tokens()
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
