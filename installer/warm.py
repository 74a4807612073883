"""Compiles a layer's runtime and policy ahead of its first hook call."""

from __future__ import annotations

import os
import subprocess

from guardpack.guards.runtime.interpreter import base_interpreter

from . import bundle, plan
from .changes import PUBLIC_FOLDER
from .layers import Location
from .settings_file import SettingsFile


def warm(location: Location) -> str:
    """Compile the layer's cache, and return the Python that was used."""
    python = plan.python_for(location, SettingsFile(location))
    python = python if os.access(python, os.X_OK) else base_interpreter()
    command = [python, "-IS", str(location.bundle / bundle.LAUNCHER), "warm", location.layer]
    readable = 0o777 & ~PUBLIC_FOLDER if location.layer == "managed" else -1
    subprocess.run(command, capture_output=True, umask=readable)
    return python
