"""`guardpack undo`: lists snapshots and restores one, never over newer work."""

from __future__ import annotations

import argparse
import os
import subprocess
import time
from pathlib import Path
from typing import Any

from ..base import disk
from ..base.text import listing, one_line, quote
from ..state import snapshots
from ..workspace import Workspace
from .common import UserError, workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("snapshot", nargs="?", help="the id of the one to restore, or `last`")
    parser.add_argument("--all", action="store_true", help="take in those of other projects")


def run(options: argparse.Namespace) -> int:
    here = workspace()
    stored = {Path(folder): manifest for folder, manifest in snapshots.load_all(here).items()}
    ours = {f: m for f, m in stored.items() if options.all or here.in_project(m["project"])}
    if options.snapshot is None:
        _list(ours, here, options.prog)
        return 0
    chosen = [folder for folder in stored if folder.name.startswith(options.snapshot)]
    if options.snapshot == "last":
        chosen = list(ours)[:1]
    if len(chosen) != 1:
        count = "more than one snapshot" if chosen else "no snapshot"
        raise UserError(f"`{options.snapshot}` names {count}; `{options.prog} undo` lists them")
    manifest = stored[chosen[0]]
    if manifest["format"] > snapshots.FORMAT:
        raise UserError("a newer guardpack saved this snapshot; restore it with that one")
    status = 0
    for number, entry in enumerate(manifest["entries"]):
        copy = chosen[0] / str(number)
        try:
            if entry["kind"] == "folder":
                os.makedirs(entry["path"], exist_ok=True)
            elif entry["kind"] == "stash":
                print(one_line(_restore_stash(entry, copy), 1000))
            else:
                print(one_line(_restore_file(entry, copy, manifest["head"], here), 1000))
        except OSError as error:
            status = 1
            name = here.display(entry["path"])
            print(one_line(f"failed     {name}: {error.strerror}. Its copy is {copy}", 1000))
    return status


def _list(stored: dict[Path, dict[str, Any]], here: Workspace, prog: str) -> None:
    for folder, manifest in stored.items():
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(manifest["time"]))
        names = [
            "a stash" if entry["kind"] == "stash" else here.display(entry["path"])
            for entry in manifest["entries"]
            if entry["kind"] != "folder"
        ]
        print(f"{folder.name}  {when}  {one_line(manifest['command'], 50)}")
        print(f"  {one_line(listing(names))}")
    print(f"\nRestore one with: {prog} undo ID" if stored else "This project has no snapshots.")


def _restore_file(entry: dict[str, Any], copy: Path, head: str | None, here: Workspace) -> str:
    path, data, is_link = Path(entry["path"]), copy.read_bytes(), entry["kind"] == "link"
    name = here.display(str(path))
    if _contents(path) == (is_link, data):
        return f"unchanged  {name}"
    if head and _is_as_committed(path, head, here):
        path.unlink()
    target, number = path, 0
    while disk.exists(target):
        number += 1
        target = path.with_name(f"{path.name}.restored{number if number > 1 else ''}")
        if _contents(target) == (is_link, data):
            return f"unchanged  {here.display(str(target))}"
    target.parent.mkdir(parents=True, exist_ok=True)
    if is_link:
        target.symlink_to(os.fsdecode(data))
    else:
        with target.open("xb") as file:
            file.write(data)
        target.chmod(entry["mode"])
    if target == path:
        return f"restored   {name}"
    return f"restored   {here.display(str(target))} ({name} is newer, and was left alone)"


def _is_as_committed(path: Path, head: str, here: Workspace) -> bool:
    """Return whether the file holds just what was committed when the snapshot was made."""
    repo = here.repo_at(disk.real(str(path.parent)))
    if repo is None or path.is_symlink() or not path.is_file():
        return False
    then = repo.ask("rev-parse", "--verify", f"{head}:{os.path.relpath(path, repo.root)}")
    return then is not None and then == repo.ask("hash-object", "--", str(path))


def _contents(path: Path) -> tuple[bool, bytes] | None:
    if path.is_symlink():
        return True, os.fsencode(path.readlink())
    return (False, path.read_bytes()) if path.is_file() else None


def _restore_stash(entry: dict[str, Any], patch: Path) -> str:
    store = ["git", "-C", entry["path"], "stash", "store", "-m", "restored by guardpack"]
    if subprocess.run([*store, entry["commit"]], capture_output=True).returncode == 0:
        return "restored   stash@{0}"
    return f"git no longer has the stash. Its changes: git apply {quote(str(patch))}"
