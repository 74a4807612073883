"""Finds logs, and reads their records in the order of time."""

from __future__ import annotations

import gzip
import heapq
import io
import json
import sys
import zlib
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...base import disk, files
from ...base.text import one_line
from ...state import log_file, log_records, storage
from ..common import UserError, workspace

# Layers log one call within moments of each other, so a copy is never far from its original.
RECENT_RECORDS = 10_000
MOST_COPIES = 5  # of a record in one log: one for each layer
OUT_OF_ORDER = 100  # records, as when hooks run side by side or the clock is set
BLOCK_BYTES = 1 << 16


class Record(NamedTuple):
    time: datetime
    fields: dict[str, object]

    def text(self, key: str) -> str:
        return str(self.fields.get(key, ""))

    @property
    def outcome(self) -> str:
        """The verdict, or `would-deny` and so on for one that monitor mode only noted."""
        return log_records.outcome(self.text("verdict"), self.text("mode"))

    @property
    def subject(self) -> str:
        """What the call acts on. A tool other than the shell comes with its name."""
        subjects = [*filter(None, map(self.text, log_records.SUBJECTS))]
        is_named = self.text("tool") and not self.text("command")
        return " ".join([self.text("tool"), *subjects] if is_named else subjects)


def merged(
    paths: list[Path],
    is_wanted: Callable[[Record], object],
    *,
    last: int | None = None,
    since: datetime | None = None,
) -> Iterable[Record]:
    """Return the wanted records of these logs, oldest first.

    With `last` or `since`, each log is read from its end, and only as far back as those need.
    """
    streams: list[Iterable[Record]]
    if last is None and since is None:
        streams = [filter(is_wanted, _read(path)) for path in paths]
    else:
        most = None if last is None else last * MOST_COPIES + OUT_OF_ORDER
        ends = (filter(is_wanted, _back_to(since, _read_backwards(path))) for path in paths)
        streams = [list(islice(end, most))[::-1] for end in ends]
    # A fleet's thousands of files can't all be open at once, so each is read in its turn.
    records = _once(
        heapq.merge(*streams, key=_time)
        if len(streams) <= 100
        else sorted((record for stream in streams for record in stream), key=_time)
    )
    return records if last is None else deque(records, last)


def _back_to(since: datetime | None, records: Iterable[Record]) -> Iterator[Record]:
    older = 0
    for record in records:
        older = older + 1 if since and record.time < since else 0
        if older > OUT_OF_ORDER:
            return
        yield record


def _time(record: Record) -> datetime:
    return record.time


def own_logs() -> list[Path]:
    """Return the default logs, those that a policy put elsewhere, and their older generations."""
    folder = Path(storage.folder(workspace(), "log", create=False))
    found: list[Path] = []
    named = (
        (files.linked(str(path)) if path.name.startswith(log_file.POINTER) else None) or path
        for path in folder.glob("*")
    )
    for log in {Path(disk.real(str(path).rstrip(".0123456789"))) for path in named}:
        siblings = log.parent.glob("*")
        found += [each for each in siblings if each == log or _is_generation(each, log)]
    return sorted(path for path in found if path.is_file())


def _is_generation(path: Path, log: Path) -> bool:
    return path.stem == log.name and path.suffix[1:].isdigit()


def named_logs(names: list[str]) -> list[Path]:
    found: list[Path] = []
    for path in map(Path, names):
        if path.is_dir():
            found += sorted(each for each in path.rglob("*") if each.is_file())
        elif path.exists():
            found.append(path)
        else:
            raise UserError(f"there is no file {path}")
    return list({path.resolve(): path for path in found}.values())


def _read(path: Path) -> Iterator[Record]:
    skipped = []
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, 1):
                if record := _parse(line):
                    yield record
                elif line.strip():
                    skipped.append(number)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UserError(f"{path} is damaged: {error}") from None
    if skipped:
        _warn(f"{path}: skipped {len(skipped)} line(s) with no record, from line {skipped[0]}")


def _read_backwards(path: Path) -> Iterator[Record]:
    if path.suffix == ".gz" or not path.is_file():  # a pipe has no end to start from either
        yield from reversed(list(_read(path)))
        return
    has_warned = False
    for line in _lines_backwards(path):
        if record := _parse(line.decode(errors="replace")):
            yield record
        elif line.strip() and not has_warned:
            has_warned = True
            _warn(f"{path}: skipped line(s) with no record")


def _lines_backwards(path: Path) -> Iterator[bytes]:
    with path.open("rb") as log:
        end, partial = log.seek(0, io.SEEK_END), b""
        while end:
            start = log.seek(max(end - max(BLOCK_BYTES, len(partial)), 0))
            partial, *lines = (log.read(end - start) + partial).replace(b"\r", b"\n").split(b"\n")
            yield from reversed(lines)
            end = start
        yield partial


def _warn(text: str) -> None:
    print(f"guardpack: {one_line(text, 1000)}", file=sys.stderr)


def _parse(line: str) -> Record | None:
    try:
        fields = json.loads(line.lstrip("\ufeff"))
        time = datetime.fromisoformat(fields["time"].replace("Z", "+00:00")).astimezone()
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
    return Record(time, fields) if "verdict" in fields else None


def _once(records: Iterable[Record]) -> Iterator[Record]:
    """Leave out a record that another layer has also written, to another file."""
    first_layer: OrderedDict[tuple[str, ...], str] = OrderedDict()
    for record in records:
        identity = tuple(map(record.text, ("host", *log_file.IDENTITY)))
        layer = record.text("layer")
        if not record.text("id") or first_layer.setdefault(identity, layer) == layer:
            yield record
        if len(first_layer) > RECENT_RECORDS:
            first_layer.popitem(last=False)
