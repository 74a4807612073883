"""What `guardpack doctor` finds."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

# An error means that the answer to "am I protected?" is no.
ERROR, WARNING, NOTE = SEVERITIES = ("error", "warning", "note")


class Finding(NamedTuple):
    severity: str
    code: str  # stable, for scripts; docs/doctor.md lists them
    file: Path | None
    message: str
    fix: str
