"""`guardpack log`: filters, prints and counts records, from this machine or from a fleet."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Iterator

from ...base.text import one_line
from ...clients import AGENTS, DEFAULT
from ...config.policy_file import suggestion
from ...config.recipe_index import RULES
from ...state import log_records
from ..common import UserError, moment, workspace
from ..output import say
from .records import Record, merged, named_logs, own_logs
from .summary import Summary

NOTED = ("would-deny", "would-ask", "would-rewrite")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="logs or folders of logs (default: your own)")
    add("--since", metavar="WHEN", help="an age such as 2h or 7d, a date, or a date and time")
    add("--until", metavar="WHEN", help="the same; a date alone includes that day")
    add(
        "--verdict",
        action="append",
        choices=[*log_records.VERDICTS, *NOTED],
        metavar="VERDICT",
        help=f"one of {', '.join([*log_records.VERDICTS, *NOTED])}; may be repeated",
    )
    add("--rule", action="append", help="a rule's id; may be repeated")
    add("--mode", choices=("enforce", "monitor"), help="only what was logged in this mode")
    add("--session", metavar="ID", help="a session's id, or the start of it")
    add("--agent", action="append", choices=AGENTS, help="only this agent's calls; may be repeated")
    add("--here", action="store_true", help="only the project that you are in")
    add("-n", "--last", type=int, metavar="N", help="only the last N records")
    add("--summary", action="store_true", help="counts and calls by rule, and policy lines")
    add("--json", action="store_true", help="print JSON, one object a line")


def run(options: argparse.Namespace) -> int:
    if options.last is not None and options.last < 0:
        raise UserError("--last takes a number of records, 0 or more")
    is_wanted = _filter(options)
    paths = named_logs(options.files) if options.files else own_logs()
    # A file that is named may be several logs joined, and so not in the order of time.
    since = moment(options.since) if options.since and not options.files else None
    records = merged(paths, is_wanted, last=options.last, since=since)
    if options.summary:
        summary = Summary(records)
        lines = summary.as_json() if options.json else summary.as_text()
    else:
        lines = _lines(records, options.json)
    show = print if options.json or options.summary else say  # JSON and TOML must stay whole
    found = False
    for line in lines:
        show(line)
        found = True
    if not found:
        print(_nothing_found(options), file=sys.stderr)
    return 0


def _filter(options: argparse.Namespace) -> Callable[[Record], object]:
    since = options.since and moment(options.since)
    until = options.until and moment(options.until, end_of_day=True)
    wanted = {
        "rule": options.rule,
        "mode": options.mode and [options.mode],
        "project": options.here and [workspace().root],
    }
    return lambda record: (
        (not since or record.time >= since)
        and (not until or record.time < until)
        and (not options.verdict or {record.text("verdict"), record.outcome} & {*options.verdict})
        and (not options.agent or (record.text("client") or DEFAULT) in options.agent)
        and record.text("session").startswith(options.session or "")
        and all(not values or record.text(key) in values for key, values in wanted.items())
    )


def _lines(records: Iterable[Record], as_json: bool) -> Iterator[str]:
    for record in records:
        if as_json:
            yield json.dumps(record.fields)
            continue
        subjects = map(record.text, dict.fromkeys(log_records.SUBJECTS))
        agent = "" if record.text("client") == DEFAULT else record.text("client")
        parts = [record.text("rule"), agent, record.text("tool"), *subjects]
        line = f"{record.time:%Y-%m-%d %H:%M:%S}  {record.outcome:<7}  " + "  ".join(
            filter(None, parts)
        )
        yield one_line(line, 2 * log_records.MOST_CHARACTERS)
        if record.text("message"):
            yield "    " + one_line(record.text("message"), log_records.MOST_CHARACTERS)


def _nothing_found(options: argparse.Namespace) -> str:
    unknown = [rule for rule in options.rule or () if rule not in RULES]
    if not unknown:
        return "No records."
    return one_line(
        f"No records. `{unknown[0]}` is no built-in rule. {suggestion(unknown[0], RULES)}"
    )
