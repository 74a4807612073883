"""Says a thing once, though a recipe may be in several layers whose hooks all run at once."""

from __future__ import annotations

import fcntl
import os
import time

from . import storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..engine.call import Call

SAME_MOMENT_SECONDS = 5


def for_this_session(call: Call, name: str) -> bool:
    """False if it has been said in this session. With nowhere to note that, it is said again."""
    try:
        return storage.claim(call, name)
    except OSError:
        return True


def for_this_call(call: Call, name: str) -> bool:
    """False if another layer has spoken of this tool call or prompt."""
    return first_layer(call, name, call.text("tool_use_id") or call.text("prompt_id"))


def first_layer(call: Call, name: str, moment: str = "") -> bool:
    """False if another layer has just asked for this name, at the same `moment` if one is given.

    Unlike `storage.claim` this is for what recurs with no id of its own, such as a resume.
    """
    if call.is_sample:
        return True
    prefix = f"{storage.key(moment or 'now')} ".encode()
    layer = prefix + os.fsencode(f"{call.layer.name} {call.layer.bundle}")
    try:
        if not os.path.isdir(storage.session_folder(call, create=False)):
            storage.prune_sessions(call)  # no recipe with a SessionStart hook may be installed
        path = f"{storage.session_folder(call)}/once-{storage.key(name)}"
        with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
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
