"""Copies of what an agent's command is about to lose, kept outside any repository.

A snapshot is a folder with `manifest.json` and one numbered file for each entry in it.
"""

from __future__ import annotations

import hashlib
import os
import stat
import time

from ..base import cpython, disk, files
from . import storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from ..workspace import Workspace
    from ..workspace.repo import Repo
    from .session import Session

FORMAT = 1
MOST_SNAPSHOTS = 500
TOTAL_FACTOR = 10


class TooLarge(Exception):
    def __init__(self, most_bytes: int) -> None:
        super().__init__(f"it is larger than {most_bytes >> 20} MB")


def save(session: Session, paths: Sequence[str], stashes: Sequence[tuple[Repo, str]]) -> None:
    if session.request.dry_run:
        return
    from ..secrets.mask import mask_command

    options = session.policy.options("destructive-commands")
    most_bytes = int(options["snapshot_megabytes"] * 2**20)
    entries, contents = [], []
    for entry, data in _collect(session.workspace, paths, stashes, most_bytes):
        entries.append(entry)
        contents.append(data)
    # Two layers that judge the same call come to the same name, and the second one's copy goes.
    digest = hashlib.sha256(cpython.to_json([session.request.session, entries]).encode())
    for data in contents:
        digest.update(hashlib.sha256(data).digest())
    name = digest.hexdigest()[:10]
    home = storage.folder(session.workspace, "snapshots")
    manifest = {
        "format": FORMAT,
        "time": time.time(),
        "project": session.workspace.root,
        "command": mask_command(session.request.command[:2000], session.workspace),
        "head": session.workspace.repo.commit("HEAD") if session.workspace.repo else None,
        "bytes": sum(map(len, contents)),
        "entries": entries,
    }
    folder = f"{home}/{name}"
    os.makedirs(folder, 0o700, exist_ok=True)
    for number, data in enumerate(contents):
        files.replace(f"{folder}/{number}", data)
    files.replace(folder + "/manifest.json", cpython.to_json(manifest).encode())
    files.prune(home, options["snapshot_days"] * 86400, keep=[name])
    _trim(session.workspace, TOTAL_FACTOR * most_bytes)


def _collect(
    workspace: Workspace, paths: Sequence[str], stashes: Sequence[tuple[Repo, str]], most_bytes: int
) -> Iterator[tuple[dict[str, Any], bytes]]:
    present = {path: status for path in paths if (status := disk.status(path))}
    if sum(status.st_size for status in present.values()) > most_bytes:
        raise TooLarge(most_bytes)
    for path in paths:
        status = present.get(path)
        if status is None:  # deleted from the disk, but still staged
            owner = workspace.repo_at(path)
            staged = owner and owner.git("cat-file", "blob", ":" + path[len(owner.root) + 1 :])
            yield {"kind": "file", "path": path, "mode": 0o644}, os.fsencode(staged or "")
        elif stat.S_ISLNK(status.st_mode):
            yield {"kind": "link", "path": path}, os.fsencode(disk.link_target(path) or "")
        elif stat.S_ISREG(status.st_mode):
            with open(path, "rb") as file:
                yield {"kind": "file", "path": path, "mode": status.st_mode & 0o777}, file.read()
        # Git does not know a repository without this folder, which may have no file in it.
        if path.endswith("/.git/HEAD"):
            yield {"kind": "folder", "path": path.removesuffix("HEAD") + "refs"}, b""
    for repo, commit in stashes:
        # Git may collect the commit itself, so the patch is kept as well.
        show = ("stash", "show", "--patch", "--binary", "--no-color", "--no-ext-diff")
        patch = os.fsencode(repo.git(*show, "--include-untracked", commit))
        if len(patch) > most_bytes:
            raise TooLarge(most_bytes)
        yield {"kind": "stash", "path": repo.root, "commit": commit}, patch


def load_all(workspace: Workspace) -> dict[str, dict[str, Any]]:
    """Return each complete snapshot's folder and manifest, newest first."""
    found = {}
    for entry in disk.entries(storage.folder(workspace, "snapshots", create=False)):
        try:
            manifest = cpython.from_json(files.read_text(entry.path + "/manifest.json") or "")
            found[entry.path] = {**manifest, "time": float(manifest["time"])}
        except (ValueError, LookupError, TypeError):
            continue
    return dict(sorted(found.items(), key=lambda pair: -pair[1]["time"]))


def _trim(workspace: Workspace, most_bytes: int) -> None:
    total = 0
    for count, (folder, manifest) in enumerate(load_all(workspace).items()):
        total += manifest["bytes"]
        if count and (total > most_bytes or count >= MOST_SNAPSHOTS):
            import shutil

            shutil.rmtree(folder, ignore_errors=True)
