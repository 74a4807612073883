"""`guardpack checkpoint`: shows what was saved at the last compaction."""

from __future__ import annotations

import argparse
import json
import sys
import time

from guardpack.guards.base.text import one_line
from guardpack.guards.cli.common import UserError, workspace
from guardpack.guards.hooks.checkpoint import store, wording


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--session", metavar="ID", help="a session's id, or its first characters")
    parser.add_argument("--json", action="store_true", help="print the stored record")


def run(options: argparse.Namespace) -> int:
    checkpoint = _latest(options.session)
    if options.json:
        print(json.dumps(checkpoint, indent=2))
        return 0
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(checkpoint["time"]))
    text = wording.render(checkpoint, 100 * store.LONGEST_TEXT)
    heading = f"Saved {when}, session {checkpoint['session']}"
    for line in f"{heading}\n\n{text}".replace("\r\n", "\n").split("\n"):
        print(one_line(line.expandtabs(4), sys.maxsize))
    return 0


def _latest(session: str | None) -> store.Checkpoint:
    here = workspace()
    if session:
        found = [each for each in store.saved(here) if each["session"].startswith(session)]
    else:
        found = [each for each in store.saved(here) if each["project"] == here.root]
    if not found:
        subject = f"session {session}" if session else here.root
        raise UserError(
            f"there is no checkpoint for {subject}\n"
            "The `checkpoint` recipe saves one each time a conversation is compacted."
        )
    return max(found, key=lambda each: each["time"])
