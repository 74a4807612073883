"""Finds the values that follow a secret's name, as in `a=b`, JSON, YAML, XML or a header."""

from __future__ import annotations

from .scanning import ALPHANUMERIC, ascii_bytes, translation
from .values import DATA, name_words, names_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from .marker import Span

NAME = ALPHANUMERIC + "_-"
TO_NAMES = translation(NAME, "x")
STEMS = [stem.encode() for stem in DATA["name_stems"]]
LONGEST_NAME = 64
SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 128
SHORTEST_KEY = 12
QUOTES = "\"'`"
GAP = " \t\\:=>|│┃║]," + QUOTES
ESCAPE_STARTS = (b"%2", b"%3", b"\\n", b"\\r", b"\\t")
AFTER_NAME = GAP + "%&<*([\x1b\r\n"


def named_spans(text: str) -> Iterator[Span]:
    """Yield the positions of the values that look like credentials, and not like code or words."""
    for name, start, end in named_values(text, SHORTEST_PASSWORD):
        from .named_credentials import is_credential

        if is_credential(name, text, start, end):
            yield start, end


def named_values(
    text: str, shortest: int, also: Collection[str] = ()
) -> Iterator[tuple[str, int, int]]:
    """Yield each secret's name, or one of `also`, with the start and end of its value."""
    if names := list(_names(text, also)):
        from .value_bounds import values_after

        yield from values_after(text, names, shortest)


def _names(text: str, also: Collection[str]) -> Iterator[tuple[str, int]]:
    """Yield each secret's name with its end."""
    data = ascii_bytes(text).lower()
    names, verdicts = data.translate(TO_NAMES) + b" ", dict.fromkeys(also, True)
    for stem in STEMS:
        position = data.find(stem)
        while position >= 0:
            end = names.find(b" ", position)
            if text[end : end + 1] in AFTER_NAME:
                start = names.rfind(b" ", 0, position) + 1
                if data.startswith(ESCAPE_STARTS, max(start - 1, 0)):  # as in `%22token`, `\ntoken`
                    start = min(start + (2 if text[start - 1] == "%" else 1), position)
                if data[start:end] in (b"key", b"token") and data[start - 1 : start] == b" ":
                    start = names.rfind(b" ", 0, start - 1) + 1  # as in `API key`, `page token`
                name = text[start:end][-LONGEST_NAME:].lstrip()
                if name not in verdicts:
                    verdicts[name] = _is_secrets_name(name)
                if verdicts[name] or (name in DATA["query_names"] and _is_in_query(text, start)):
                    yield name, end
            position = data.find(stem, end)


def _is_secrets_name(name: str) -> bool:
    """Return whether the name is surely a secret's, as `key` and `token_index` are not."""
    if name in ("bearer", "Bearer", "pwd", "Pwd", "PWD"):
        return True
    if len(name) < 3 or not names_secret(name) or name in DATA["plain_names"]:
        return False
    parts = name_words(name)
    if name.isupper() and "_" in name:
        return True
    if name.endswith("Pw") and not name.isalpha():
        return False  # so short a word turns up in any packed data
    while parts[1:] and parts[-1] in DATA["trailing_words"] and parts[-2:] != ["token", "data"]:
        parts.pop()
    if parts[-1] == "key":
        return len(parts) > 1 and (" " not in name or parts[-2] in DATA["secret_keys"])
    return parts[-1] != "keys" and names_secret(parts[-1].replace("pwd", "pw"))


def _is_in_query(text: str, position: int) -> bool:
    return text.endswith(("?", "&", "&amp;", "\\u0026"), 0, position)
