"""Whether a layer's deployment freeze is in force."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..engine.call import Call

RECIPE = "deploy-freeze"


def flag_path(call: Call) -> str:
    """The file whose presence means a freeze. It lies beside the policy unless that names one."""
    chosen: str = call.policy.options(RECIPE)["flag_file"]
    if not chosen:
        return call.layer.bundle + ".freeze"
    return os.path.normpath(os.path.join(call.workspace.root, os.path.expanduser(chosen)))


def describe(call: Call) -> str:
    """The freeze in force, with its end and its reason, or nothing if there is none."""
    options = call.policy.options(RECIPE)
    if os.path.lexists(flag := flag_path(call)):
        from ..base import files

        reason = (files.read_text(flag, 1000) or "") if not os.path.islink(flag) else ""
        end = f"{call.workspace.display(flag)} is removed"
        return _sentence(end, reason.strip().partition("\n")[0].strip())
    if not options["frozen"] and not options["windows"]:
        return ""
    from ..config.freeze_schedule import in_force

    span = in_force(options, time.time())
    return _sentence(span.ending(), span.reason) if span else ""


def _sentence(end: str, reason: str) -> str:
    from ..engine.verdict import one_line

    because = f" Reason: {reason.removesuffix('.')}." if reason else ""
    return one_line(f"Deployments are frozen until {end}.{because}", 500)
