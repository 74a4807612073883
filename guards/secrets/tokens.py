"""Finds credentials that their form gives away: tokens, private keys and passwords in URLs."""

from __future__ import annotations

from .marker import merged
from .scanning import (
    ALPHANUMERIC,
    CAPITALS,
    DIGITS,
    HEX,
    TO_PIECES,
    ascii_bytes,
    occurrences,
    run_end,
    starts_word,
    translation,
)
from .values import DATA, is_generated, is_hex, is_placeholder, is_stock, looks_random, names_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .marker import Span

    Form = dict[str, Any]

ALPHABETS = {
    "hex": HEX,
    "capitals": CAPITALS + DIGITS,
    "alphanumeric": ALPHANUMERIC,
    "word": ALPHANUMERIC + "_-",
    "dotted": ALPHANUMERIC + "_-.",
    "tilde": ALPHANUMERIC + "_-.~",
    "base64": ALPHANUMERIC + "+/=",
    "any": ALPHANUMERIC + "_-.+/=",
}
SHORTEST_VALUE = 4
SHORTEST_TOKEN = 16
LONGEST_LOGIN = 4096
LONGEST_BARE_LOGIN = 200
HEX_TOKEN_LENGTH = 40
# A token with a shorter prefix must also look generated, since other text may start that way.
DISTINCT_PREFIX = 6
URL_PASSWORD, PRIVATE_KEY = "a password in a URL", "a private key"
AFTER_LABEL = " \t:=\"'\\"
HASH_LABELS = ("sha256=", "sha256-", "sha384-", "sha512-")
URL_AUTHORITY = ALPHANUMERIC + "-._~%!$&()*+,;=:@{}[]<>^|#?"


TO_RUNS = translation(ALPHABETS["any"] + "~", "x")
TO_KINDS = bytes.maketrans(ALPHANUMERIC.encode(), b"a" * 26 + b"A" * 26 + b"0" * 10)

_by_head: dict[bytes, dict[str, Form]] = {}


def spans(text: str) -> list[Span]:
    """Return the credentials' positions, in order and without overlaps."""
    return merged(span for span, _ in credentials(text))


def credentials(text: str) -> Iterator[tuple[Span, str]]:
    """Yield the position and kind of each credential."""
    scanned: dict[str, int] = {}  # how far each prefix's last body went, which keeps this linear
    for position, prefix, form in _prefixes(text):
        if position >= scanned.get(prefix, 0):
            first = position + len(prefix)
            first = run_end(text, first, AFTER_LABEL) if "label" in form else first
            scanned[prefix] = end = run_end(text, first, ALPHABETS[form["alphabet"]])
            start = first if "label" in form else position - form.get("lead", 0)
            body = text[first:end].rstrip(".")
            if span := _token(text, (start, first + len(body)), prefix, body, form):
                yield span, f"a {prefix} token from {form['issuer']}"
    if "@" in text:
        logins = (*_url_passwords(text), *_bare_passwords(text))
        yield from ((span, URL_PASSWORD) for span in logins)
    if "PRIVATE KEY" in text:
        from .private_keys import key_lines

        yield from ((span, PRIVATE_KEY) for span in key_lines(text))


def _prefixes(text: str) -> Iterator[tuple[int, str, Form]]:
    """Yield each place where a prefix stands. Only the words in long runs are looked up."""
    data = ascii_bytes(text)
    runs, long_run = data.translate(TO_RUNS) + b" ", b"x" * SHORTEST_TOKEN
    start = runs.find(long_run)
    if start < 0:
        return
    for form in DATA["loose_tokens"]:
        for prefix in form["prefixes"].split():
            yield from ((position, prefix, form) for position in occurrences(text, prefix))
    words = data.translate(TO_PIECES)
    kinds = words.translate(TO_KINDS)
    while start >= 0:
        end = runs.find(b" ", start)
        # Most names and paths have no capital, and no digit after a letter.
        if kinds.find(b"A", start, end) >= 0 or kinds.find(b"a0", start, end) >= 0:
            at, by_head = start, _by_head or _index_forms()
            for word in words[start:end].split(b" "):
                if word[:2] in by_head:
                    yield from _prefixes_at(text, at, word)
                at += len(word) + 1
            if start and text[start - 1] in "\\%[;":  # the run starts in an escape
                for at in range(start + 1, start + 6):
                    if starts_word(text, at):
                        yield from _prefixes_at(text, at, words[at : at + 2].rstrip())
        start = runs.find(long_run, end)


def _prefixes_at(text: str, position: int, word: bytes) -> list[tuple[int, str, Form]]:
    forms = _by_head.get(word[:2], {})
    return [(position, p, forms[p]) for p in forms if text.startswith(p, position)]


def _index_forms() -> dict[bytes, dict[str, Form]]:
    """File each prefix under the first two characters of its first word."""
    for form in DATA["tokens"]:
        for prefix in form["prefixes"].split():
            head = prefix[:2] if prefix[1].isalnum() else prefix[0]
            _by_head.setdefault(head.encode(), {})[prefix] = form
    return _by_head


def _token(text: str, span: Span, prefix: str, body: str, form: Form) -> Span | None:
    """Return the token's position, if the text at this one has the form."""
    start, end = span
    lead = text[max(start, 0) : start + form.get("lead", 0)]
    if not form["least"] <= len(body) <= form.get("most", len(body)):
        return None
    if start < 0 or lead.strip(ALPHABETS["base64"] + "_-.~"):
        return None
    if form.get("holds", "") not in body or form.get("dots", body.count(".")) != body.count("."):
        return None
    if lead:
        start -= len(before := text[max(start - 4, 0) : start]) - len(before.rstrip(DIGITS))
    if text.endswith(("_", "-") if len(prefix) < 3 else HASH_LABELS, 0, start):
        return None  # a hash in URL-safe base64 may have any prefix by chance
    if prefix.isalnum() and _is_in_base64(text, start, end):
        return None
    return (start, end) if _is_real(prefix, lead + body) else None


def _is_in_base64(text: str, start: int, end: int) -> bool:
    """Return whether base64 goes on to either side. Any short prefix turns up in it by chance."""
    sides = (text[max(start - 24, 0) : start], text[end : end + 24])
    return any(
        edge in ("+", "/") and not side.strip(ALPHABETS["base64"] + "\r\n") and is_generated(side)
        for side, edge in zip(sides, (text[start - 1 : start], text[end : end + 1]))
    )


def _is_real(prefix: str, body: str) -> bool:
    if any(mark in body for mark in DATA["example_marks"]):
        return False
    if len(prefix) < DISTINCT_PREFIX and not prefix.isupper() and not prefix.startswith("gh"):
        return is_generated(body) and not (prefix.isalnum() and is_hex(prefix + body))
    letters = body.replace("-", "").replace("_", "").replace(".", "")
    is_phrase = letters != body and letters.isalpha() and (body.islower() or body.isupper())
    return not is_phrase and not is_placeholder(body)


def _url_passwords(text: str) -> Iterator[Span]:
    for scheme_end in occurrences(text, "://"):
        start = scheme_end + len("://")
        if text.find("@", start, start + LONGEST_LOGIN) < 0:
            continue
        login, _, host = text[start : run_end(text, start, URL_AUTHORITY)].rpartition("@")
        user, _, password = login.partition(":")
        # A manual names the parts, as in `AccountSid:AuthToken@Phone`.
        is_legend = all(part.isalpha() and part[0].isupper() for part in (user, password, host))
        is_token = looks_random(user) or (len(user) == HEX_TOKEN_LENGTH and is_hex(user))
        if is_password(user, password) and not (is_legend and names_secret(password)):
            yield start + len(user) + 1, start + len(login)
        elif is_token:
            yield start, start + len(user)


def _bare_passwords(text: str) -> Iterator[Span]:
    """Find the password in a login with no scheme: `user:password@host`, or Oracle's with a `/`."""
    before, *rest = text.split("@")
    at = len(before)
    for after in rest:
        # Most are a version, a decorator, a package's scope or an address.
        is_version = after[:2].lstrip("v")[:1] in DIGITS and after.count(".", 0, 12) < 3
        if not is_version and before[-1:] not in " \n'(/":
            word = before[-LONGEST_BARE_LOGIN:].rpartition(" ")[2].rpartition("\n")[2]
            if ":" in word or "/" in word:
                from .logins import password_before

                yield from password_before(text, at)
        before, at = after, at + 1 + len(after)


def is_password(user: str, password: str) -> bool:
    if len(password) < SHORTEST_VALUE or password == user or any(mark in user for mark in "?#["):
        return False
    is_port = password[0].isdigit() and password.lstrip(DIGITS)[:1] in tuple("?#,;)]>|")
    is_slot = password.isupper() and "_" in password and password.replace("_", "").isalpha()
    is_pattern = password[0] in "([{<" or "${" in password or is_slot
    return not (is_port or is_pattern or is_placeholder(password) or is_stock(password))
