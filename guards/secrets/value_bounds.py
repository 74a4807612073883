"""Finds where the value after a secret's name starts and ends."""

from __future__ import annotations

from .named import GAP, LONGEST_NAME, LONGEST_PASSWORD, NAME, QUOTES
from .scanning import ALPHANUMERIC, run_end
from .values import DATA, is_generated, is_hex, looks_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .marker import Span

LONGEST_VALUE = 16_000
LONGEST_ADDRESS = 100
BARE = ALPHANUMERIC + "_-.+/=~!@#$%^*:"
# These end a value in code or a connection string, but a password may have them too.
PUNCTUATION = "&;,?()[]{}<>|"
# A URL or a web page may hold the whole assignment.
ESCAPES = {"%3D": "=", "%3A": ":", "%20": " "}
ESCAPES |= dict.fromkeys(("%22", "&quot;", "&#34;", "&#39;", "&#x27;"), '"')
ESCAPED_ENDINGS = ("%26", "%20", "%22", "&quot", "&#")
VALUE_TAGS = ("<string>", "<value>", "<td>")
# An operator, an arrow or a row of dots may stand alone between a name and its value.
LINKS = "?=->→."
TYPES = ("&str", "&'static str", "!!str")
# What may stand before a string's quote, in one language or another.
STRING_PREFIXES = ("b", "u", "r", "N", "L", "u8", "@", "r#", "<<", "~c", "~s")
# Only a secret that a person or a password manager chose has brackets and quotes.
CHOSEN_STEMS = ("pass", "pw", "secret")
ASSIGNMENTS = (" = ", ": ", "=")


def values_after(
    text: str, names: list[tuple[str, int]], shortest: int
) -> Iterator[tuple[str, int, int]]:
    """Given names and their ends, yield each name with the start and end of its value."""
    taken = range(0)
    for name, position in names:
        if position in taken:
            continue
        if end := _variable_end(text, name, position):
            if end - position > shortest:
                yield name, position + 1, end
            continue
        for start in (
            position + len(link) for link in ASSIGNMENTS if text.startswith(link, position)
        ):
            if value := scrambled_value(text, name, start):
                yield name, start, start + len(value)
        gap, start = _gap(text, position)
        if not gap or text[start : start + 1].isspace():
            continue
        if gap == ":" and _ends_resource(text[max(position - LONGEST_ADDRESS, 0) : position]):
            continue
        if gap == ":" and text.startswith("-", start):  # as in `${NAME:-default}`
            start += 1
        if gap[-1] not in QUOTES and any(mark in gap for mark in (",", "||", "==")):
            continue  # the next argument or operand
        if "," in gap and _is_pair(text, position - len(name), start):
            gap = "=" + gap[-1]
        for first, end in _values(text, name, start, gap):
            taken = range(start, end) if end - start > LONGEST_PASSWORD else taken
            if end - first >= shortest and _belongs(name, gap, text[first:end]):
                yield name, first, end


def _ends_resource(before: str) -> bool:
    """Return whether the name is the end of an ARN's type or an image, as in `ghcr.io/a/auth`."""
    word = before[len(before.rstrip(NAME + "./:")) :]
    registry, slash, path = word.partition("/")
    is_image = "." in registry.strip(".") and bool(slash) and ":" not in path
    return is_image or "arn:aws" in word


def _variable_end(text: str, name: str, position: int) -> int:
    """Return the end of a line that is only `NAME=value`, whatever its symbols, or else 0."""
    start = position - len(name)
    if (
        not name.isupper()
        or text[start - 1 : start] not in ("", "\n")
        or not text.startswith("=", position)
    ):
        return 0
    end = run_end(text, position, BARE + PUNCTUATION, LONGEST_PASSWORD)
    return end if text[end : end + 1] in ("", "\r", "\n") else 0


def scrambled_value(text: str, name: str, start: int) -> str:
    """Return the whole word that is assigned to a password here, if its punctuation is its own."""
    is_assigned = text.endswith(tuple(name + link for link in ASSIGNMENTS), 0, start)
    if not is_assigned or not any(stem in name.lower() for stem in CHOSEN_STEMS):
        return ""
    end = run_end(text, start, NAME + ".", LONGEST_PASSWORD)
    if not text[end : end + 2].strip(",) \r\n") or text[end].isspace():
        return ""
    from .scrambled import password_at

    return password_at(text, start)


def _is_pair(text: str, name_start: int, value_start: int) -> bool:
    """Return whether a tuple has just the name and the value, as in `{password, <<"x">>}`."""
    before = text[max(name_start - LONGEST_ADDRESS, 0) : name_start].rstrip(NAME).rstrip("<\\'\"")
    is_tuple = before.endswith("{") or (before.endswith("(") and not before[-2:-1].strip("[({, \n"))
    end = _quoted_end(text, value_start, text[value_start - 1])
    return is_tuple and text[end : end + 8].lstrip(">\\'\"").startswith(("}", ")"))


def _gap(text: str, position: int) -> tuple[str, int]:
    """Return the punctuation between a name and its value, unescaped, and the value's start."""
    gap = ""
    for _ in range(8):
        end = run_end(text, position, GAP, LONGEST_NAME)
        end = position + _up_to_opening_quote(text[position:end])
        gap += text[position:end]
        step = _step_over(gap, text[end : end + LONGEST_NAME])
        if step is None:
            break
        gap, position = step[0], end + step[1]
    return gap, end


def _step_over(gap: str, after: str) -> tuple[str, int] | None:
    """If the text after a gap is not the value yet, return the gap with it, and its length."""
    word = after[: len(after) - len(after.lstrip(NAME))]
    if after.startswith("\x1b["):
        return gap, after.find("m") + 1
    if after.startswith(tuple(ESCAPES)):
        escape = next(filter(after.startswith, ESCAPES))
        return gap + ESCAPES[escape], len(escape)
    if word.lower() in DATA["gap_words"] and after[len(word) : len(word) + 1] in GAP + "%":
        # In `"name": "A", "value": "b"`, only what follows `value` ties it to the name.
        return "=" if word.lower() == "value" else gap, len(word)
    if gap == " " and word.isdigit() and after.startswith(": ", len(word)):  # as in `Key 1:`
        return gap, len(word)
    link, space, _ = after.partition(" ")
    if gap.isspace() and space and not link.strip(LINKS):
        return gap + ("=" if link.endswith("=") else ""), len(link)
    if length := _type_length(gap, after):
        return gap, length
    if not gap and after.startswith(("('", '("')):  # as in `setPassword("…")`
        return "(", 1
    if after.startswith(("** ", "**:")):  # the end of a bold label
        return gap, len("**")
    if not gap.strip() and (length := _owner_length(after)):
        return gap, length
    if not gap and after.startswith("</"):  # as in `<key>Token</key><string>`
        tag = after.partition(">")[2].lstrip()
        return ("", len(after) - len(tag) + tag.index(">")) if tag.startswith(VALUE_TAGS) else None
    if _goes_on_below(gap, after):
        return gap, len(after) - len(after.lstrip("-\r\n"))
    if length := _prefix_length(gap, after):
        return gap, length
    if gap.rstrip().endswith((":", "=", ">")) and (length := _wrapper_length(after)):
        return gap + "(", length
    return None


def _type_length(gap: str, after: str) -> int:
    """Return the length of a type between a name and its value, as in `key[32] = `, or 0."""
    if not gap and after.startswith("["):
        size, bracket, _ = after[1:].partition("]")
        return len(size) + 2 if bracket and (not size or size.isdigit()) else 0
    return next((len(each) for each in TYPES if after.startswith(each + " ")), 0)


def _owner_length(after: str) -> int:
    """Return the length of the words that say whose it is, as in `for ann is`, or 0."""
    for start, end in (("for ", " is"), ("generated for ", ":")):
        owner, found, _ = after.partition(end)
        if after.startswith(start) and found and len(owner.split()) <= 4 and "\n" not in owner:
            return len(owner)
    return 0


def _prefix_length(gap: str, after: str) -> int:
    """Return the length of what marks a string's kind, as in `b'` or Erlang's `<<"`, or 0."""
    if not gap.rstrip().endswith((":", "=", ">", ",")) or not after.startswith(STRING_PREFIXES):
        return 0
    prefix = after.replace("'", '"').replace("\\", '"').partition('"')[0]
    return len(prefix) if prefix in STRING_PREFIXES and prefix != after else 0


def _wrapper_length(after: str) -> int:
    """Return the length of a type before a quote, as in `Some("` or `[]string{"`, or 0."""
    inside = after.lstrip()
    quoted = inside.lstrip(NAME + ".([{]*")
    if inside.startswith("string("):  # PHP's var_dump gives the length
        quoted = quoted.removeprefix(") ")
    wrapper = inside[: len(inside) - len(quoted)]
    is_wrapper = wrapper.endswith(("(", "[", "{", ") "))
    is_next_entry = inside != after and not wrapper[:1].isalpha()
    is_quoted = quoted.lstrip("\\").startswith(tuple(QUOTES))
    return len(after) - len(quoted) if is_wrapper and is_quoted and not is_next_entry else 0


def _up_to_opening_quote(gap: str) -> int:
    """Return the gap's length without the symbols that a quoted value itself starts with."""
    rest = gap.lstrip(" \t\\]" + QUOTES)
    quoted = rest.lstrip(" \t\\:=>")
    if rest[:1] not in (":", "=") or not quoted.startswith(tuple(QUOTES)):
        return len(gap)
    return len(gap) - len(quoted) + (3 if quoted.startswith(quoted[0] * 3) else 1)


def _goes_on_below(gap: str, after: str) -> bool:
    """Return whether a YAML block follows, or the `value` that belongs to a `name`."""
    if after[:1] not in ("\n", "\r", "-"):
        return False
    is_block = gap.endswith((": |", ": >")) and after.lstrip("-")[:1].isspace()
    return is_block or after.lstrip('\r\n\t "').startswith(("value:", 'value":', 'Value":'))


def _belongs(name: str, gap: str, value: str) -> bool:
    """Return whether the value is the name's. Unless the gap assigns it, it must look random."""
    if "(" in gap:
        # Other arguments may be patterns, or the names of variables.
        is_tied = name.lower() in ("setpassword", "set_password", "withpassword") or is_hex(value)
    elif "," in gap or name == "PASS":  # a test runner's word too
        is_tied = gap == "="
    else:
        is_tied = name.startswith("--") or name.lower() == "bearer" or any(c in gap for c in ":=>")
    return is_tied or looks_random(value)


def _values(text: str, name: str, start: int, gap: str) -> Iterator[Span]:
    if name.lower().endswith("cookie") and "=" in text[start : start + LONGEST_NAME]:
        yield from _cookies(text, start)
    elif text.endswith(tuple(ESCAPES), 0, start):
        value = text[start : _bare_end(text, start)]
        for ending in ESCAPED_ENDINGS:
            value = value.partition(ending)[0]
        yield start, start + len(value)
    elif (quote := gap[-1]) in QUOTES:
        yield start, (end := _quoted_end(text, start, quote))
        # A second value, as in `("ann", "x")` or a plan's `"old" -> "new"`.
        link = quote + (", " if "(" in gap else " -> ") + quote
        if text.startswith(link, end):
            yield end + len(link), _quoted_end(text, end + len(link), quote)
    else:
        yield start, _bare_end(text, start)


def _cookies(text: str, start: int) -> Iterator[Span]:
    for pair in text[start : run_end(text, start, BARE + "; ", LONGEST_VALUE)].split("; "):
        name, equals, value = pair.partition("=")
        if equals and name.lower() != "expires":
            yield start + len(name) + 1, start + len(name) + 1 + len(value.partition(" ")[0])
        start += len(pair) + 2


def _quoted_end(text: str, start: int, quote: str) -> int:
    end = text.find(quote, start, start + LONGEST_VALUE)
    is_nested = text[start - 2] == "\\"  # as in JSON inside JSON
    while end > start and text[end - 1] == "\\" and not is_nested:
        end = text.find(quote, end + 1, start + LONGEST_VALUE)
    if end < 0 or "\n" in text[start:end]:
        return _bare_end(text, start)
    return start + len(text[start:end].rstrip("\\"))


def _bare_end(text: str, start: int) -> int:
    end = run_end(text, start, BARE, LONGEST_VALUE)
    if text[end : end + 1] in PUNCTUATION:
        stop = run_end(text, end, BARE + PUNCTUATION, LONGEST_PASSWORD)
        is_last = not text[stop : stop + 1].strip()
        is_call = text[end : end + 1] in ("(", "[") and (not is_last or text[stop - 1] in "()[],;:")
        if is_call and not text[start:end].strip(NAME + ".$"):
            return end if looks_random(text[start:end]) else start
        if stop - end < LONGEST_PASSWORD:
            end += len(_before_next_field(text[end:stop], is_last).rstrip("&,;)]}>"))
    return start + len(text[start:end].rstrip(".:"))


def _before_next_field(rest: str, is_last: bool) -> str:
    """Cut the text where another field starts, as in `;User Id=sa`, `&page=2` or `</a>`."""
    for position, character in enumerate(rest):
        if character in PUNCTUATION:
            after = rest[position + 1 :]
            name = after[: len(after) - len(after.lstrip(NAME))]
            is_field = after[len(name) : len(name) + 1] in ("=", ":", "") and character in "&;,"
            if (is_field and _is_word(name)) or rest.startswith(("</", "&amp;"), position):
                return rest[:position]
    return rest if is_last else ""


def _is_word(name: str) -> bool:
    letters = name.replace("_", "").replace("-", "")
    is_short = len(name) < 4 and not name.islower()
    is_plain = letters.isalpha() and not is_short and not is_generated(name, least=1)
    return is_plain or (letters.isalnum() and name.islower() and len(name) > 3)
