"""Tells a real credential from a setting or a placeholder, by its name and its text."""

from __future__ import annotations

from ..base.text import words
from ..config.policy import RecipeData
from .scanning import HEX, pieces

DATA = RecipeData("redact-output")
SHORTEST_RANDOM = 20
# Of the neighbouring characters, 8 pairs in 10 are odd in random base64, and 1 in 10 in a name.
LEAST_ODD_SHARE = 0.45
LEAST_ODD_PAIRS = 5
FOLLOWERS = {row[0]: row[1:] for row in DATA["usual_pairs"].split()}


def is_placeholder(value: str) -> bool:
    """Return whether a value only marks the place for a real one, or says where to get it."""
    value = value.strip().strip("\"'")
    if not value.strip("xX*.-_#?0•…") or value.endswith(("...", "…")) or "****" in value:
        return True
    if _is_reference(value):
        return True
    parts = words(value[:200])
    if "".join(parts).rstrip("0123456789") in DATA["placeholders"]:
        return True
    if any(len(part) > 2 and not part.strip("x") for part in parts[-1:]):
        return True
    # A long random value holds any short word now and then, and a URL may be at example.com.
    is_prose = "://" not in value and not any(len(part) > 24 for part in parts)
    return is_prose and not looks_random(value) and _asks_for_a_value(parts)


def _is_reference(value: str) -> bool:
    """Return whether the value is a template's slot, such as `${TOKEN}`, `<token>` or `%s`."""
    if value[0] + value[-1] in ("<>", "[]", "{}", "%%", "@@") and '":' not in value:
        return True
    if value.startswith(tuple(DATA["reference_prefixes"])) or value in ("%s", "%v", "%@"):
        return True
    name = value[1:]
    is_variable = name.isdigit() or (name.isidentifier() and (name.isupper() or name.islower()))
    return value[0] == "$" and is_variable


def _asks_for_a_value(parts: list[str]) -> bool:
    spaced = f" {' '.join(parts)} "
    return any(f" {phrase} " in spaced for phrase in DATA["placeholder_phrases"])


def is_stock(value: str) -> bool:
    """Return whether manuals and development set-ups use this password, as they do `postgres`."""
    stem = value.lower().replace("-", "").replace("_", "").removesuffix("123")
    stems = (stem.removeprefix(prefix) for prefix in ("", *DATA["stock_prefixes"]))
    if any(stem in DATA["stock_passwords"] for stem in stems):
        return True
    parts = set(words(value[:200]))  # or a phrase such as `test-jwt-secret`
    rest = parts.difference(DATA["test_words"])
    return rest != parts and rest <= {*DATA["stock_passwords"], *DATA["filler_words"]}


def is_made_up(value: str) -> bool:
    """Return whether a person plainly typed this token, for a test or a manual."""
    lower = value.lower()
    return any(mark in lower for mark in DATA["made_up_marks"]) or len(set(lower[-16:])) < 4


def is_generated(value: str, least: int = LEAST_ODD_PAIRS) -> bool:
    """Return whether the characters look random: at least `least` neighbours are odd for a word."""
    value = value[:200]
    if is_hex(value):
        return True
    odd = pairs = 0
    for piece in pieces(value):
        is_mixed = not piece.isupper()
        for first, second in zip(piece, piece[1:]):
            if first.isalpha() and second.isalpha():
                is_usual = second.lower() in FOLLOWERS[first.lower()]
                odd += 1 if not is_usual or (is_mixed and second.isupper()) else 0
                pairs += 1
            elif first.isdigit() != second.isdigit():
                odd += 1
                pairs += 1
    # A short name such as `getURLById` has as many odd pairs as a short password.
    least += 3 if value.strip("_").isalpha() else 0
    return odd >= max(least, LEAST_ODD_SHARE * pairs)


def is_hex(value: str) -> bool:
    """Return whether it is a hash, a UUID or a key of the same look."""
    digits = value.replace("-", "")
    return len(digits) >= 16 and not digits.strip(HEX) and not digits.isdigit()


def looks_random(value: str) -> bool:
    """Return whether it looks like a key even with no name: long, generated, and no hash."""
    kept = "".join(c for c in value[:200] if c not in "+/=_-.~")
    is_long = len(kept) >= SHORTEST_RANDOM
    return is_long and kept.isalnum() and not is_hex(kept) and is_generated(value)


def looks_like_password(value: str) -> bool:
    """Return whether it has what password rules ask for: letters, a digit and a symbol."""
    has_symbol = any(symbol in value for symbol in "!@#$%^&*?")
    has_both = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return len(value) >= 8 and has_symbol and has_both and " " not in value


def name_words(name: str) -> list[str]:
    return [part.rstrip("0123456789") for part in words(name) if not part.isdigit()]


def names_secret(name: str) -> bool:
    """Return whether a name suggests a secret, as `apiKey` does and `TOKEN_TTL` does not."""
    parts = name_words(name)
    if not parts or names_setting(parts):
        return False
    before, last = ["", *parts][-2:]
    if last in ("key", "keys"):
        return before not in DATA["plain_keys"]
    if last.endswith("token") and (last[: -len("token")] or before) in DATA["plain_tokens"]:
        return False
    endings = tuple(DATA["secret_endings"])
    return last in DATA["secret_last_words"] or any(
        part.endswith(endings) or (part == "key" and before in DATA["secret_keys"])
        for before, part in zip(["", *parts], parts)
    )


def has_login(value: str) -> bool:
    """Return whether it may hold `user:password@`, or Oracle's `user/password@`."""
    login = value.rpartition("@")[0]
    return ":" in login or "/" in login


def names_public(parts: list[str]) -> bool:
    return any(part in DATA["public_words"] for part in parts) and "secret" not in parts


def names_setting(parts: list[str]) -> bool:
    is_folder = parts in (["pwd"], ["oldpwd"])
    return is_folder or parts[-1] in DATA["setting_last_words"] or names_public(parts)


def is_setting(value: str) -> bool:
    is_path = value.startswith(("/", "./", "../", "~/", ".\\")) or value[1:3] in (":\\", ":/")
    is_path = is_path and not looks_random(value)
    is_amount = len(value) < 6 and value.rstrip("smhd").isdigit()
    return is_path or is_amount or value.lower() in DATA["setting_values"]
