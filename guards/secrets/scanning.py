"""Looks through text with `find`, `translate` and runs of characters: linear, and without `re`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .marker import Span

DIGITS = "0123456789"
CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
ALPHANUMERIC = CAPITALS.lower() + CAPITALS + DIGITS
HEX = DIGITS + "abcdefABCDEF"
BASE64 = ALPHANUMERIC + "+/-_"
# The characters that the base64 of ASCII text can have at each place in a group of four.
PLACES = (
    "CDIJKLMNOPQRSTUVWXYZabcdef",
    "ACDEFGHQSTUVWXgijklmnwyz0123",
    "ABEFIJMNQRUVYZcdghklopstwx014589=",
    BASE64 + "=",
)
THREE_GROUPS = 12
CHUNK = 1 << 16  # a number as long as a large text would take several times its memory


def translation(kept: str, to: str = "") -> bytes:
    """Return a table for `bytes.translate` that turns all other characters into spaces."""
    becomes = to * len(kept) or kept
    every_byte = bytes.maketrans(b"", b"")  # which is much quicker than from a range
    return bytes.maketrans(every_byte + kept.encode(), b" " * 256 + becomes.encode())


def _place_bits() -> bytes:
    """Return a table that gives each character a bit for each of the `PLACES` that it can have."""
    tables = (translation(kept, chr(1 << place)) for place, kept in enumerate(PLACES))
    bits = sum(int.from_bytes(table.replace(b" ", b"\0"), "little") for table in tables)
    return bits.to_bytes(256, "little")


TO_PIECES = translation(ALPHANUMERIC)
TO_BASE64 = translation(BASE64, "x")
TO_PLACES = _place_bits()


def ascii_bytes(text: str) -> bytes:
    """Return one byte for each character, so that positions stay the same."""
    return text.encode("ascii", "replace")


def pieces(text: str) -> list[str]:
    """Return the runs of ASCII letters and digits."""
    return ascii_bytes(text).translate(TO_PIECES).decode().split()


def occurrences(text: str, part: str) -> Iterator[int]:
    position = text.find(part)
    while position >= 0:
        yield position
        position = text.find(part, position + len(part))


def run_end(text: str, position: int, alphabet: str, most: int = 2**62) -> int:
    """Return the position at which a run of these characters ends, or is about `most` long."""
    limit = position + most
    while True:
        chunk = text[position : position + 128]
        rest = chunk.lstrip(alphabet)
        position += len(chunk) - len(rest)
        if rest or not chunk or position >= limit:
            return position


def starts_word(text: str, position: int) -> bool:
    """Return whether a word starts here. One may follow `\\n`, `%3D` or a colour code."""
    before = text[max(position - 16, 0) : position]
    if not (before[-1:].isalnum() and before[-1].isascii()):
        return True
    uncoloured = before[:-1].rstrip(DIGITS + ";")
    is_coloured = before[-1] in "mK" and uncoloured.endswith(("\x1b[", "\\u001b["))
    return is_coloured or before[-2:] in ("\\n", "\\r", "\\t") or before[-3:-2] == "%"


def _text_starts(data: bytes) -> bytes:
    """Return a 1 for each character at which the base64 of some text may start, and else a 0.

    ASCII has a zero in each byte's top bit, which rules out many characters at each place in a
    group of four. As one big number, the data is searched for three such groups all at once.
    """
    bits = int.from_bytes(data.translate(TO_PLACES), "little")
    for shift in (9, 18, 32, 32):  # the next place, the next two, and the next group twice
        bits &= bits >> shift
    return bits.to_bytes(len(data), "little")


def base64_runs(text: str) -> list[Span]:
    """Return the runs of base64 that start with text, or have text inside."""
    data = ascii_bytes(text)
    chunks = (data[at : at + CHUNK + THREE_GROUPS] for at in range(0, len(data), CHUNK))
    hits = b"".join([_text_starts(chunk)[:CHUNK] for chunk in chunks])
    if 1 not in hits:
        return []
    runs, found = data.translate(TO_BASE64) + b" ", []
    at = hits.find(1)
    while at >= 0:
        is_first, end = starts_word(text, at), at + 1
        # Inside random base64, three groups pass now and then.
        if is_first or hits[at + 8] or runs[at + THREE_GROUPS] == ord(" "):
            start, end = at if is_first else runs.rfind(b" ", 0, at) + 1, runs.find(b" ", at)
            found.append((start + (at - start) % 4, end))
        at = hits.find(1, end)
    return found
