"""Says a thing once, though a recipe may be in several layers whose hooks all run at once."""

from __future__ import annotations

import os
import time

from ..base import disk, system
from . import storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .session import Session

SAME_MOMENT_SECONDS = 5


def for_this_session(session: Session, name: str) -> bool:
    """False if it has been said in this session. With nowhere to note that, it is said again."""
    try:
        storage.session_folder(session)
        try:
            os.close(os.open(_mark(session, name), os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            return False
    except OSError:
        pass
    return True


def was_said(session: Session, name: str) -> bool:
    return disk.resolves(_mark(session, name))


def _mark(session: Session, name: str) -> str:
    """A layer that only monitors says nothing, so it must not use up another layer's turn."""
    key = storage.key(f"monitor-{name}" if session.policy.only_monitors else name)
    return f"{storage.session_folder(session, create=False)}/{key}"


def for_this_call(session: Session, name: str) -> bool:
    """False if another layer has spoken of this tool call or prompt."""
    return first_layer(session, name, session.request.moment)


def first_layer(session: Session, name: str, moment: str = "") -> bool:
    """False if another layer has just asked for this name, at the same `moment` if one is given.

    Unlike `for_this_session` this is for what recurs with no id of its own, such as a resume.
    """
    if session.request.dry_run:
        return True
    prefix = f"{storage.key(moment or 'now')} ".encode()
    layer = prefix + os.fsencode(f"{session.layer.name} {session.layer.bundle}")
    try:
        if not disk.is_folder(storage.session_folder(session, create=False)):
            storage.prune_sessions(session)  # no recipe with a SessionStart hook may be installed
        storage.session_folder(session)
        path = _mark(session, "once-" + name)
        with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
            system.lock(file.fileno(), wait=True)
            age = time.time() - os.fstat(file.fileno()).st_mtime
            last = file.read()
            if last.startswith(prefix) and last != layer and age < SAME_MOMENT_SECONDS:
                return False
            file.seek(0)
            file.truncate()
            file.write(layer)
    except OSError:
        pass  # twice is better than never
    return True
