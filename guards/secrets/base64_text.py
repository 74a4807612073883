"""Decodes the base64 in a text, and says where each part of the result came from."""

from __future__ import annotations

from binascii import a2b_base64

from .scanning import BASE64, run_end

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .marker import Span

LINE_WIDTHS = (60, 64, 76)  # at which Ruby, PEM and MIME wrap it
LONGEST_LINE = 400
FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")


class Decoded:
    """The text that some runs of base64 stand for, with line ends between them."""

    def __init__(self, text: str, runs: list[Span]) -> None:
        self._lines: list[Span] = []
        self._offsets: list[int] = []  # of each line's first byte
        data, ends, last = bytearray(), dict(runs), 0
        for start, end in runs:
            if end <= last:
                continue
            for first, last in _wrapped(text, start, end, ends):
                self._lines.append((first, last))
                self._offsets.append(len(data))
                data += _decode(text[first:last])
            data += b"\n"
        self.text = data.decode("utf-8", "surrogateescape")

    def places(self, spans: list[Span]) -> Iterator[list[Span]]:
        """For each part of the decoded text, yield the groups that encode it, line by line."""
        from bisect import bisect_left, bisect_right

        offsets, previous = {0: 0}, 0
        for edge in sorted({edge for span in spans for edge in span}):
            between = self.text[previous:edge].encode("utf-8", "surrogateescape")
            offsets[edge], previous = offsets[previous] + len(between), edge
        for start, end in spans:
            first, last = offsets[start], offsets[end]
            lines = range(bisect_right(self._offsets, first) - 1, bisect_left(self._offsets, last))
            yield [self._part_of(line, first, last) for line in lines]

    def _part_of(self, line: int, first: int, last: int) -> Span:
        (start, end), offset = self._lines[line], self._offsets[line]
        groups_before, groups_through = max(first - offset, 0) // 3, (last - offset + 2) // 3
        return start + 4 * groups_before, min(start + 4 * groups_through, end)


def _wrapped(text: str, start: int, end: int, ends: dict[int, int]) -> Iterator[Span]:
    """Yield a run with its padding, and then each line on which it goes on while it is text."""
    is_text = True
    while is_text and end - start in LINE_WIDTHS:
        yield start, end
        if end + 1 in ends and text[end] == "\n":
            start, end = end + 1, ends[end + 1]
        elif following := _next_line(text, end):
            start, end = following
            is_text = start in ends
        else:
            return
    padding = "=" * ((start - end) % 4)
    yield start, end + (len(padding) if text.startswith(padding, end) else 0)


def _next_line(text: str, position: int) -> Span | None:
    """Return the base64 after an escaped line end, or after the next line's margin."""
    after = text[position : position + LONGEST_LINE]
    rest = after.lstrip("\\").removeprefix("r").lstrip("\\")
    if after.startswith("\\") and rest.startswith("n"):
        start = position + len(after) - len(rest) + 1
        return start, run_end(text, start, BASE64)
    tail, newline, rest = after.partition("\n")
    if not newline or tail.strip("\r \"',+\\n"):
        return None
    padded = rest.partition("\n")[0].rstrip("\r \"',;")
    line = padded.rstrip("=")
    margin = len(line.rstrip(BASE64))
    margin += (len(padded) - margin) % 4  # a diff's sign is base64 too
    start = position + len(tail) + 1
    return (start + margin, start + len(line)) if margin < len(line) else None


def _decode(run: str) -> bytes:
    data = run.encode().rstrip(b"=").translate(FROM_URL_SAFE)
    return a2b_base64((data[:-1] if len(data) % 4 == 1 else data) + b"==")
