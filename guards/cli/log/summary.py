"""`log --summary`: counts by rule, the calls behind them, and allowances for repeated alarms."""

from __future__ import annotations

import json
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from ...base.text import one_line
from .records import Record

MOST_SHOWN = 5
REPEATED = 2
# For these verdicts the message is a person's reason or a list of files, and adds to the call.
EXPLAINED = ("granted", "revoked", "restored")
HOW_TO_QUIET = (
    "# These came up more than once. To quiet one that is a false alarm, add its\n"
    "# lines at the end of that layer's guardpack.toml."
)


class Group:
    """The records of one rule with one outcome."""

    def __init__(self) -> None:
        self.count = 0
        self.hosts: set[str] = set()
        self.users: set[str] = set()
        self.calls: Counter[tuple[str, str]] = Counter()  # each with its note

    def add(self, record: Record) -> None:
        self.count += 1
        self.hosts.add(record.text("host"))
        self.users.add(record.text("user"))
        if record.outcome in EXPLAINED:
            whole = "" if record.outcome == "restored" or record.text("call") else "the whole rule"
            self.calls[record.subject or record.text("call") or whole, record.text("message")] += 1
        elif record.outcome != "call":
            self.calls[record.subject or record.text("message"), ""] += 1


class Summary:
    def __init__(self, records: Iterable[Record]) -> None:
        groups: dict[tuple[str, str], Group] = defaultdict(Group)
        self._alarms: Counter[tuple[str, str]] = Counter()  # by rule and the lines that allow it
        self._layers: dict[tuple[str, str], set[str]] = defaultdict(set)
        denied: set[tuple[str, ...]] = set()
        for record in records:
            groups[record.text("rule"), record.outcome].add(record)
            call = (*map(record.text, ("host", "session", "rule")), record.subject)
            if record.outcome == "ask" and call in denied:
                denied.remove(call)  # the user was asked to lift that denial, so both are one alarm
                continue
            if record.outcome == "deny":
                denied.add(call)
            for alarm in _allowances(record):
                self._alarms[alarm] += 1
                self._layers[alarm].add(record.text("layer"))
        self._groups = sorted(groups.items(), key=lambda pair: (-pair[1].count, pair[0]))

    def as_json(self) -> Iterator[str]:
        repeated = self._repeated()
        for (rule, outcome), group in self._groups:
            calls = [
                {"call": call, "note": note, "count": count}
                for (call, note), count in group.calls.most_common()
            ]
            allow = [each for each in repeated if each["rule"] == rule]
            yield json.dumps({**_counts(rule, outcome, group), "calls": calls, "allow": allow})

    def as_text(self) -> Iterator[str]:
        yield from self._table()
        width = max(shutil.get_terminal_size((160, 24)).columns, 60)
        for (rule, outcome), group in self._groups:
            if group.calls:
                yield "\n" + one_line(f"{rule}: {outcome}" if rule else outcome)
                yield from _calls(group, width)
        for number, each in enumerate(self._repeated()):
            if not number:
                yield "\n" + HOW_TO_QUIET
            layers = one_line(" and the ".join(each["layers"]))
            yield f"\n# {each['count']} times, in the {layers} layer\n{each['lines']}"

    def _table(self) -> Iterator[str]:
        if rows := [_counts(*key, group) for key, group in self._groups]:
            cells = [[*rows[0]], *([one_line(str(v)) or "-" for v in row.values()] for row in rows)]
            width = max(len(row[0]) for row in cells)
            for rule, *rest in cells:
                yield "{:<{}}  {:<14}  {:>7}  {:>5}  {:>5}".format(rule, width, *rest)

    def _repeated(self) -> list[dict[str, Any]]:
        return [
            {
                "rule": rule,
                "count": count,
                "layers": sorted(self._layers[rule, lines]),
                "lines": lines,
            }
            for (rule, lines), count in self._alarms.most_common()
            if count >= REPEATED
        ]


def _counts(rule: str, outcome: str, group: Group) -> dict[str, object]:
    people = {"hosts": len(group.hosts), "users": len(group.users)}
    return {"rule": rule, "verdict": outcome, "count": group.count, **people}


def _calls(group: Group, width: int) -> Iterator[str]:
    for (call, note), count in group.calls.most_common(MOST_SHOWN):
        yield f"{count:>6}  " + one_line(" ".join(call.split()), width - 8)
        if note:
            yield " " * 10 + one_line(note, width - 10)
    if len(group.calls) > MOST_SHOWN:
        yield f"{'':>6}  and {len(group.calls) - MOST_SHOWN:,} more, which --json lists"


def _allowances(record: Record) -> set[tuple[str, str]]:
    """Return the record's allowances as TOML, each with its rule. Anyone may have written a log."""
    found = set()
    given = record.fields.get("allow")
    for entry in given if isinstance(given, list) else ():
        if isinstance(entry, dict) and isinstance(rule := entry.get("rule"), str):
            keys = (key for key in ("rule", "commands", "paths") if key in entry)
            # For printable text, JSON's strings and arrays are TOML's too.
            lines = [f"{key} = {json.dumps(entry[key], ensure_ascii=False)}" for key in keys]
            if all(map(str.isprintable, lines)):
                found.add((rule, "\n".join(["[[allow]]", *lines])))
    return found
