"""Tells whether the value after a secret's name is a credential, and not code or words."""

from __future__ import annotations

from ..base.text import words
from .named import NAME, QUOTES, SHORTEST_KEY, SHORTEST_PASSWORD
from .scanning import CAPITALS, HEX, pieces
from .tokens import SHORTEST_TOKEN
from .value_bounds import scrambled_value
from .values import (
    DATA,
    FOLLOWERS,
    SHORTEST_RANDOM,
    is_generated,
    is_placeholder,
    is_stock,
    looks_like_password,
    looks_random,
    name_words,
)

PASSWORD_ENDINGS = ("PASSWORD", "PASSWD", "PASS", "PWD")
ADDRESS_LENGTH = 42  # on Ethereum, where a token is a contract
STATUS_LENGTH = 10  # of an error code, as in `STATUS_WRONG_PASSWORD = 0xC000006A`
CODE_STARTS = ("!0", "!1", "return", "self.", "this.")
CODE_MARKS = ("=(", "?(", "),", "()")


def is_credential(name: str, text: str, start: int, end: int) -> bool:
    value, is_quoted = _without_escaped_letters(text[start:end]), text[start - 1] in QUOTES
    if not is_quoted and scrambled_value(text, name, start) == text[start:end]:
        return not _is_other_data(name, value)
    return _fits_name(name, value, is_quoted) and not (
        _is_other_data(name, value) or _is_code(value, is_quoted) or _is_stand_in(value)
    )


def _without_escaped_letters(value: str) -> str:
    """Drop each escape of a character beyond ASCII, whose digits make a translation look random."""
    for escape, digits in (("\\u", 4), ("\\U", 8)):
        first, *rest = value.split(escape)
        for part in rest:
            code = part[:digits]
            is_letter = len(code) == digits and not code.strip(HEX) and int(code, 16) > 0x7F
            first += part[digits:] if is_letter else escape + part
        value = first
    return value


def _fits_name(name: str, value: str, is_quoted: bool) -> bool:
    """Return whether the value is random enough: a password need be less so than a `key`."""
    lower = name.lower()
    if lower.endswith("key") and not name.isupper() and not _names_known_key(name):
        return looks_random(value)
    if "pass" not in lower and "pw" not in lower:
        is_common = lower.endswith(("token", "key")) and not name.isupper()
        return len(value) >= (SHORTEST_TOKEN if is_common else SHORTEST_KEY) and is_generated(value)
    if not any(map(str.isdigit, value)):
        may_be_code = not is_quoted and not name.isupper() and _is_spelled_like_a_variable(value)
        is_literal = not may_be_code and name.upper().endswith(PASSWORD_ENDINGS)
        is_name = any(word in value.lower() for word in ("pass", "pw"))
        return is_generated(value, least=1) if is_literal and not is_name else is_generated(value)
    is_variable = name.endswith(PASSWORD_ENDINGS) and value.isalnum()
    is_chosen = (is_variable or looks_like_password(value)) and "=" not in value
    return is_generated(value, least=3) or (is_chosen and not is_stock(value))


def _is_spelled_like_a_variable(value: str) -> bool:
    """Return whether it has several words, as `dbCfgStr` and `KDFInput` do, or only capitals."""
    if not value.lstrip("$@*&!").isidentifier():
        return False
    parts = words(value)
    has_humps = sum(map(str.isupper, value[1:])) == len(parts) - 1 > 0
    is_regular = has_humps and all(len(part) > 2 for part in parts[1:])
    tail = value.lstrip(CAPITALS)
    follows_acronym = value[:3].isupper() and tail.islower() and len(tail) > 3
    return is_regular or follows_acronym or "_" in value or value.isupper()


def _is_other_data(name: str, value: str) -> bool:
    """Return whether it is prose, a number, an address, a path or a hash."""
    is_contract = value.startswith("0x") and len(value) == ADDRESS_LENGTH
    is_address = "://" in value or value.startswith("arn:") or is_contract
    is_path = value.startswith(("./", "../", "~/")) and "." in value.rpartition("/")[2]
    is_place = is_path or (name == "PWD" and value.startswith("/"))
    is_label = value.endswith(":") and value[:-1].isalpha() and value.istitle()
    is_prose = " " in value or not value.isascii() or is_label
    is_status = value.startswith("0x") and len(value) == STATUS_LENGTH and not value[2:].strip(HEX)
    is_hash = value.startswith(tuple(DATA["hash_prefixes"]))
    return is_address or is_place or is_prose or is_hash or is_status or value.isdigit()


def _names_known_key(name: str) -> bool:
    """Return whether this is `api_key` or its kind. After any other key, hex is an id."""
    return ["api", *name_words(name)][-2] in DATA["secret_keys"]


def _is_stand_in(value: str) -> bool:
    is_example = any(mark in value for mark in DATA["example_marks"]) or len(set(value)) < 5
    is_template = value.endswith("}") and ("${" in value or "{{" in value)
    is_slot = is_template or (value[0] == "@" and value.isupper())
    return is_example or is_slot or is_placeholder(value)


def _is_code(value: str, is_quoted: bool) -> bool:
    """Return whether it is a pattern, a path, or an expression of words and operators."""
    parts = pieces(value)
    has_syntax = value.startswith(CODE_STARTS) or any(mark in value for mark in CODE_MARKS)
    if "a-z" in value or (not is_quoted and (has_syntax or _is_mostly_words(value))):
        return True
    if any(len(part) >= SHORTEST_PASSWORD and is_generated(part) for part in parts):
        return False
    has_word = any(len(p) >= 5 and p.isalpha() and not is_generated(p, least=0) for p in parts)
    is_chain = not value.strip(NAME + "./$:") and ("." in value or value.startswith(("/", "_")))
    is_expression = has_word and any(mark in value for mark in "=()[]{}")
    entries = value.replace(":", "=").split(",")[1:]
    declares_more = any(entry.rpartition("=")[0].isidentifier() for entry in entries)
    variable, closing, _ = value.partition("${")[2].partition("}")
    is_template = has_word and bool(closing) and variable.isidentifier()
    return is_chain or is_template or (not is_quoted and (is_expression or declares_more))


def _is_mostly_words(value: str) -> bool:
    """Return whether it is a long name that only acronyms make odd, as `XMLRPCStringEncoding`."""
    if len(value) < SHORTEST_RANDOM or not value.isalpha():
        return False
    runs = "".join(c if c in FOLLOWERS else " " for c in value[:200]).split()
    usual = (run for run in runs if all(b in FOLLOWERS[a] for a, b in zip(run, run[1:])))
    long_words = [run for run in usual if len(run) >= 5]
    return len(long_words) > 1 and sum(map(len, long_words)) * 2 >= len(value)
