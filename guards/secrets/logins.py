"""Finds the password in a login that has no scheme, and so may be a path, a package or an image."""

from __future__ import annotations

from .named import NAME
from .scanning import ALPHANUMERIC, DIGITS
from .tokens import LONGEST_BARE_LOGIN, URL_AUTHORITY, is_password
from .values import DATA, is_generated, looks_like_password

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .marker import Span

# Go's MySQL driver names the network, and Oracle's clients take an address in these forms.
NETWORKS = ("tcp(", "unix(")
ORACLE_ADDRESSES = ("//", "(DESCRIPTION", "(description")
BEFORE_LOGIN = " \t=:(\"'`"
AFTER_HOST = " \t\r\n:/,;()\\\"'`<"
LONGEST_CHOSEN = 40
PASSWORD = ALPHANUMERIC + "_-.!#$%^&*+~?"


def password_before(text: str, at: int) -> Iterator[Span]:
    """Yield the password, if the `@` at this position ends a login."""
    before = text[max(at - LONGEST_BARE_LOGIN, 0) : at].rpartition("\n")[2]
    host = text[at + 1 : at + LONGEST_BARE_LOGIN]
    if host.startswith(NETWORKS):
        user, _, password = before[len(before.rstrip(URL_AUTHORITY)) :].partition(":")
        if is_password(user.rpartition("=")[2], password):
            yield at - len(password), at
        return
    # Oracle wants quotes around a password with symbols.
    quote = next((each for each in ('\\"', '"') if before.endswith(each)), "")
    rest, password = _split_quoted(before, quote) if quote else _split(before, PASSWORD)
    separator = rest[-1:]
    context, user = _split(rest[:-1], NAME + "$#")
    if separator not in (":", "/") or not user[:1].isalpha() or context[-1:] not in BEFORE_LOGIN:
        return
    if user in DATA["address_schemes"] or not _is_host(host):
        return
    is_oracle = separator == "/" and _is_for_oracle(context, host)
    if (is_oracle or _is_chosen(password)) and is_password(user.replace("#", ""), password):
        yield at - len(quote) - len(password), at - len(quote)


def _split(text: str, alphabet: str) -> tuple[str, str]:
    rest = text.rstrip(alphabet)
    return rest, text[len(rest) :]


def _split_quoted(text: str, quote: str) -> tuple[str, str]:
    rest, _, password = text.removesuffix(quote).rpartition(quote)
    return rest, "" if " " in password else password


def _is_for_oracle(context: str, host: str) -> bool:
    """Return whether the address, or the word before the login and its flags, is Oracle's."""
    address, _, service = host.partition("/")
    has_port = address.endswith(":1521") and service[:1].isalpha() and " " not in address
    words = [word for word in context.lower().split() if not word.startswith("-")]
    follows_mark = any(mark in "".join(words[-1:]) for mark in DATA["oracle_marks"])
    return host.startswith(ORACLE_ADDRESSES) or has_port or follows_mark


def _is_host(host: str) -> bool:
    """Return whether a host follows, and not a version, a digest or a picture's scale."""
    name = host[: len(host) - len(host.lstrip(NAME + "."))]
    if host[len(name) :][:1] not in AFTER_HOST:
        return False
    is_address = name.count(".") == 3 and not name.strip(DIGITS + ".")
    is_version = name[:1] == "v" and name[1:2].isdigit()
    is_name = name[:1].isalpha() and len(name) > 1 and name in (name.lower(), name.upper())
    is_name = is_name and not is_version and not name.startswith(("sha1", "sha2", "sha5"))
    return is_address or is_name or host.startswith(ORACLE_ADDRESSES)


def _is_chosen(password: str) -> bool:
    """Return whether it is a strong password, and not a file's name or a compiler's symbol."""
    if password in (password.lower(), password.upper()) or len(password) > LONGEST_CHOSEN:
        return False
    is_name = password.isalpha() or "." in password or password.startswith("_")
    return looks_like_password(password) or (not is_name and is_generated(password))
