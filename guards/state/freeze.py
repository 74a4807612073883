"""Whether a layer's deployment freeze is in force."""

from __future__ import annotations

import os
import time

from ..base import disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .session import Session

RECIPE = "deploy-freeze"


def flag_path(session: Session) -> str:
    """Return the file whose presence means a freeze. By default it lies beside the policy."""
    chosen: str = session.policy.options(RECIPE)["flag_file"]
    if not chosen:
        return session.layer.bundle + ".freeze"
    return os.path.normpath(os.path.join(session.workspace.root, os.path.expanduser(chosen)))


def describe(session: Session) -> str:
    """Describe the freeze in force, with its end and its reason. Return "" if there is none."""
    options = session.policy.options(RECIPE)
    if disk.exists(flag := flag_path(session)):
        from ..base import files

        reason = (files.read_text(flag, 1000) or "") if not disk.is_link(flag) else ""
        end = f"{session.workspace.display(flag)} is removed"
        return _sentence(end, reason.strip().partition("\n")[0].strip())
    if not options["frozen"] and not options["windows"]:
        return ""
    from ..config.freeze_schedule import in_force

    span = in_force(options, time.time())
    return _sentence(span.ending(), span.reason) if span else ""


def _sentence(end: str, reason: str) -> str:
    from ..base.text import one_line

    because = f" Reason: {reason.removesuffix('.')}." if reason else ""
    return one_line(f"Deployments are frozen until {end}.{because}", 500)
