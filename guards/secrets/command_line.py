"""Finds the passwords in a command's text. It need not parse: a log records those commands too."""

from __future__ import annotations

from .marker import merged
from .named import LONGEST_NAME, NAME
from .scanning import ALPHANUMERIC, occurrences, run_end
from .values import DATA, is_placeholder, names_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .marker import Span

BARE_WORD = ALPHANUMERIC + "_-.+/=:@%~^!*#?${}[],"
LONGEST_VALUE = 4096


def password_spans(command: str) -> Iterator[Span]:
    for start, end in [*_named(command), *_flagged(command), *program_spans(command)]:
        if not is_placeholder(command[start:end]):
            yield start, end


def _word(command: str, start: int) -> Span:
    """Find the next word from `start`, without its quotes."""
    start = run_end(command, start, " \t\\")
    quote = command[start : start + 1]
    if quote in ("'", '"'):
        end = command.find(quote, start + 1, start + LONGEST_VALUE)
        return start + 1, end if end >= 0 else run_end(command, start + 1, BARE_WORD)
    return start, start + run_end(command[start : start + LONGEST_VALUE], 0, BARE_WORD)


def _named(command: str) -> Iterator[Span]:
    """Find the values in `PASSWORD=x`, `--token=x`, `"apiKey": "x"` and `Authorization: x`."""
    for separator in "=:":
        for position in occurrences(command, separator):
            before = command[max(position - LONGEST_NAME, 0) : position].rstrip("\\\"'")
            name = before[len(before.rstrip(NAME)) :]
            if separator == "=" and not command[position + 1 : position + 2].strip(" \n="):
                continue
            if _closes_quote(command, position + 1):  # as in `grep '^API_KEY=' .env`
                continue
            if name.lower() != "key" and names_secret(name):
                start, end = _word(command, position + 1)
                has_scheme = command[start:end].lower() in ("bearer", "basic", "token", "bot")
                is_prose = command[end : end + 1] == " " and command[start:end].isalpha()
                if has_scheme:
                    yield _word(command, end)
                elif separator == "=" or not is_prose:
                    yield start, end


def _closes_quote(command: str, position: int) -> bool:
    quote = command[position : position + 1]
    word = command[max(position - LONGEST_NAME, 0) : position].rpartition(" ")[2]
    return quote in ("'", '"') and word.count(quote) % 2 == 1


def _flagged(command: str) -> Iterator[Span]:
    """Find the value in `--password x`."""
    for position in occurrences(command, " --"):
        end = run_end(command, position + 1, NAME)
        flag = command[position + 1 : end]
        takes_value = command[end : end + 1] == " " and not flag.startswith("--no-")
        if takes_value and flag != "--key" and names_secret(flag):
            start, end = _word(command, end)
            if not command.startswith("-", start):
                yield start, end


def spans_near(text: str, flags: tuple[str, ...]) -> Iterator[Span]:
    """Find `program_spans` in a long text, which is read only around these flags."""
    places = (at for flag in flags for at in occurrences(text, flag))
    for first, last in merged((max(at - LONGEST_VALUE, 0), at + LONGEST_VALUE) for at in places):
        yield from ((first + start, first + end) for start, end in program_spans(text[first:last]))


def program_spans(command: str) -> Iterator[Span]:
    """Find the values of flags that only some programs take for a password, as in `mysql -px`."""
    for entry in DATA["password_flags"]:
        has_flag = any(" " + flag.removesuffix("USER:") in command for flag in entry["flags"])
        for program in entry["programs"] if has_flag else ():
            end = 0
            for position in occurrences(command, program + " "):
                if position >= end:
                    end = _command_end(command, position)
                    for start, stop in _flag_values(command[position:end], entry["flags"]):
                        yield position + start, position + stop


def _command_end(command: str, position: int) -> int:
    rest = command[position : position + LONGEST_VALUE].replace("\\\n", "  ")
    for separator in ("\n", " && ", " | ", "; "):
        rest = rest.partition(separator)[0]
    return position + len(rest)


def _flag_values(command: str, flags: list[str]) -> Iterator[Span]:
    for flag in flags:
        for position in occurrences(command, " " + flag.removesuffix("USER:")):
            after = position + 1 + len(flag.removesuffix("USER:"))
            if flag.endswith("USER:"):
                start, end = _word(command, after)
                yield (command.find(":", start, end) + 1 or end), end
            elif flag.endswith(" ") or command[after : after + 1].strip():
                yield _word(command, after)
