"""`guardpack undo`: lists what calls took away, and brings it back without harming newer work."""

from __future__ import annotations

import argparse

from ...base import disk, text
from ...base.text import one_line
from ...clients import is_agents_shell
from ...state import history, log_records
from ...state.history import snapshots, upkeep
from ...state.history.record import Record
from ...workspace import Workspace
from ..common import UserError, workspace
from ..layer_logs import installed_policies, log_in_each
from . import entries, listing
from .entries import CALL, LOSS, RESTORE, TURN, Entry
from .masking import Masker
from .preview import print_diff
from .restore import restore

USUALLY_LISTED = 20
MOST_LOGGED = 8


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("entry", nargs="?", metavar="ID", help="the entry to restore, or `last` for the last loss")
    add("--path", metavar="FILE", help="restore this as it was before the last call changed it")
    add("--all", action="store_true", help="take in other projects too")
    add("-n", type=int, metavar="N", help=f"list N entries (default: {USUALLY_LISTED})")
    action = parser.add_mutually_exclusive_group().add_argument
    action("--diff", action="store_true", help="show what would be restored, and change nothing")
    action("--json", action="store_true", help="list as JSON, one object a line")
    action("--forget", metavar="PATH", help="purge every copy of this file or folder")


def run(options: argparse.Namespace) -> int:
    here = workspace()
    if "" in (options.entry, options.path, options.forget):
        raise UserError("an id or a path is empty")
    if options.n is not None and options.n < 1:
        raise UserError("-n takes a number of entries, 1 or more")
    if options.forget:
        if options.entry or options.path:
            raise UserError("--forget takes one path, and no ID or --path")
        return _forget(_resolved(options.forget, here), here)
    known = entries.load(here)
    ours = [entry for entry in known if options.all or entry.concerns(here)]
    masker = Masker(known, here)
    if not (options.entry or options.path or options.diff):
        listed = [entry for entry in ours if entry.is_listed]
        if options.json:
            listing.print_json(listed[: options.n], masker)
        else:
            listing.print_table(listed, options.n or USUALLY_LISTED, here, masker, options.prog)
        return 0
    entry = _choose(options, known, ours, here)
    if options.json:
        listing.print_json([entry], masker)
        return 0
    if options.diff:
        return print_diff(entry, here, masker)
    outcomes = restore(entry, here, options.prog)
    status = int("failed" in outcomes)
    if outcomes - {"unchanged", "left"} and (names := listing.names_in(entry, here)):
        # The log holds no prompt, which is a turn's title.
        call = masker.title(entry) if entry.kind in (LOSS, CALL) else f"undo {entry.id}"
        log_in_each(
            installed_policies(here, options.bundle),
            here,
            "restored",
            command=log_records.for_the_log(log_records.without_heredoc_bodies(call), here),
            message=("Not in full: " if status else "") + text.listing(names, MOST_LOGGED),
        )
    return status


def _choose(
    options: argparse.Namespace, known: list[Entry], ours: list[Entry], here: Workspace
) -> Entry:
    hint = f"`{options.prog} undo` lists what is kept"
    if options.entry not in (None, "last"):
        found = [entry for entry in known if entry.id.startswith(options.entry)]
        if len(found) != 1:
            count = "more than one entry" if found else "no entry"
            raise UserError(f"`{options.entry}` names {count}; {hint}")
    elif not options.path:
        found = list(filter(None, [entries.latest_loss(ours)]))
    elif options.entry:
        found = [entry for entry in known if entry.kind == LOSS]
    else:
        found = [entry for entry in known if entry.kind not in (TURN, RESTORE)]
    if not options.path:
        if not found:
            raise UserError(f"no loss is on record for this project; {hint}")
        return found[0]
    path = _resolved(options.path, here)
    # An editing tool writes through a link, to the file that it points at.
    for place in (path, disk.real(path)):
        if narrowed := [part for entry in found if (part := entry.only(place)).changes]:
            return narrowed[0] if options.entry else entries.likeliest(narrowed, place)
    raise UserError(f"no earlier version of {here.display(path)} is kept; {hint}")


def _resolved(path: str, here: Workspace) -> str:
    return disk.real(here.absolute(path), follow=False)


def _forget(path: str, here: Workspace) -> int:
    if is_agents_shell():
        raise UserError("only a person can purge copies. Run this in your own terminal.")
    count = snapshots.forget(here, path)
    for store in history.stores(here):
        with Record(here, store) as record:
            count += upkeep.forget(record, path)
    name = one_line(here.display(path), 1000)
    if not count:
        raise UserError(f"no copy of {name} is kept")
    print(f"Purged every copy of {name}.")
    if disk.exists(path):
        print("While it is unsaved it will be copied again, unless the policy excludes it.")
    return 0
