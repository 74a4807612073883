"""Finds a password that has no quotes around it, but brackets or quotes of its own.

Such a value looks like code at first sight. It is told from code by having neither its words nor
its grammar.
"""

from __future__ import annotations

from ..base.text import words
from .named import LONGEST_PASSWORD, QUOTES, SHORTEST_PASSWORD
from .scanning import ALPHANUMERIC, DIGITS, pieces
from .values import FOLLOWERS, is_generated, is_placeholder

SHORTEST_WORD = 5
SURE_ODD_PAIRS = 6
SYMBOLS = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
OPENERS = {")": "(", "]": "[", "}": "{"}
# What the text around a value may put right after it.
TRAILERS = ",;)]}>\\" + QUOTES
ENDINGS = ("</", "&amp;", "&quot;", "\\n", "\\r\\", '",', "',", '">', "'>")
# What stands between two operands, once brackets and signs are taken off.
OPERATORS = ("", *".,;:=+-*/%|&<>?", "->", "=>", "::", "?.", ".#", "??", "||", "&&", "==", "!=")
TEMPLATE_MARKS = ("a-z", "A-Z", "0-9", "(?", "[^", ".*", ".+", "\\S", "\\s", "${", "{{", "%(", "$(")
LDAP_WILDCARD = ("*)(", "*))")
KEYWORDS = ("this", "self", "else", "null", "void", "true", "none", "var", "let", "new")
STRING_PREFIXES = ("b", "f", "r", "u", "rb", "br", "L", "N")


def password_at(text: str, start: int) -> str:
    """Return the word that starts here, if it is such a password."""
    ahead = text[start : start + LONGEST_PASSWORD].partition("\n")[0]
    word = ahead.replace("\t", " ").partition(" ")[0].rstrip("\r")
    if len(word) == LONGEST_PASSWORD or _is_quoted(ahead) or word.startswith(LDAP_WILDCARD):
        return ""
    for ending in ENDINGS:
        word = word.partition(ending)[0]
    word = _before_next_field(word)
    return word if _is_scrambled(word) else ""


def _is_scrambled(word: str) -> bool:
    core = word.rstrip(TRAILERS)
    if len(word) < SHORTEST_PASSWORD or word.strip(ALPHANUMERIC + SYMBOLS):
        return False
    has_punctuation = any(mark in core for mark in "([{<|&?" + TRAILERS)
    if not has_punctuation or not any(map(str.isalpha, core)) or is_placeholder(core.lstrip("`")):
        return False
    in_words = sum(len(part) for part in words(core) if part in KEYWORDS or _is_word(part))
    is_plain = core in (core.lower(), core.upper()) and not any(map(str.isdigit, core))
    is_doubtful = in_words or is_plain or any(mark in core for mark in TEMPLATE_MARKS)
    # Chance puts those in a long password too.
    if is_doubtful and (4 * in_words > len(core) or not is_generated(core, least=SURE_ODD_PAIRS)):
        return False
    is_code = _nests(core) and _has_only_operators(core)
    return not is_code or any(map(_is_no_operand, pieces(core)))


def _is_quoted(line: str) -> bool:
    """Return whether it starts with a whole string, which may have a prefix or a wrapper."""
    opening = min((line.index(quote) for quote in QUOTES if quote in line), default=-1)
    closing = line.find(line[opening], opening + 1) if opening >= 0 else -1
    if closing < 0 or line[closing + 1 : closing + 2].isalnum():
        return False
    prefix = line[:opening].rstrip("\\")
    return not prefix.strip("<>([{@~#c") or prefix in STRING_PREFIXES or _is_wrapper(prefix)


def _is_wrapper(prefix: str) -> bool:
    name, bracket, rest = prefix.partition("(")
    is_call = bool(bracket) and name.replace(".", "_").isidentifier()
    return is_call and rest in ("", *STRING_PREFIXES)


def _before_next_field(word: str) -> str:
    """Cut it where another field starts, as in `;User Id=sa` or `&page=2`."""
    for at, character in enumerate(word):
        if character in "&;,":
            name = word[at + 1 :].replace(":", "=").partition("=")[0]
            is_long = len(name) >= SHORTEST_WORD and name.islower()
            is_word = any(_is_word(part, shortest=3) for part in words(name)[:1])
            if name.isidentifier() and (is_long or is_word):
                return word[:at]
    return word


def _is_word(part: str, shortest: int = SHORTEST_WORD) -> bool:
    """Return whether it has only letters, in an order that is usual for a word or nearly so."""
    if len(part) < shortest or not (part.isalpha() and part.isascii()):
        return False
    odd = sum(second not in FOLLOWERS[first] for first, second in zip(part, part[1:]))
    return odd <= len(part) // 7


def _is_no_operand(part: str) -> bool:
    """Return whether it is neither a name nor a number, as `7Lm` and `x7Kp2mQ9` are not."""
    unit = part.lstrip(DIGITS)
    is_misspelled_number = unit != part and unit != unit.lower() and not part.startswith("0x")
    return is_misspelled_number or is_generated(part)


def _nests(word: str) -> bool:
    """Return whether no brackets cross, and no name is stuck to a closing one or a string."""
    opened: list[str] = []
    for at, (character, after) in enumerate(zip(word, word[1:] + " ")):
        if character in QUOTES and opened[-1:] != [character]:
            name = word[len(word[:at].rstrip(ALPHANUMERIC)) : at]
            if name and name not in STRING_PREFIXES and after.isalnum():
                return False
            opened.append(character)
        elif character in QUOTES or character in OPENERS:
            if after.isalnum() or (opened and opened.pop() != OPENERS.get(character, character)):
                return False
        elif character in "([{":
            opened.append(character)
    return True


def _has_only_operators(word: str) -> bool:
    """Return whether each run of symbols is closing brackets, an operator, and opening ones."""
    word = word.replace("===", "==").replace("!==", "!=")
    for empty in ("()", "[]", "{}", '""', "''", '\\"', "\\'"):
        word = word.replace(empty, "_")
    runs = "".join(" " if c in ALPHANUMERIC + "_$" else c for c in word).split()
    joints = (run.lstrip(")]}" + QUOTES).rstrip("([{!@" + QUOTES) for run in runs)
    return all(joint.removesuffix("-") in OPERATORS for joint in joints)
