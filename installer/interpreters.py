"""Choosing the Python that the user and managed layers name by its absolute path."""

from __future__ import annotations

import os
import stat
import subprocess
from pathlib import Path

from guardpack.guards.base.paths import IS_WINDOWS
from guardpack.guards.cli.common import UserError

OLDEST_PYTHON = (3, 9)
SEARCHED = ("python3", "python", "py")
MANAGED_DEFAULT = "/usr/bin/python3"


def is_usable(python: str) -> bool:
    """A program that is no Python may exit with 0 too, so it has to print the answer."""
    check = f"import sys; print(sys.version_info >= {OLDEST_PYTHON})"
    try:
        argv = [python, "-I", "-S", "-c", check]
        done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True)
        return done.stdout.split()[-1:] == [b"True"]
    except OSError:
        return False


def on_path() -> str:
    """Return the Python that a hook script's search would find, or else the first that it tries."""
    return next(filter(is_usable, SEARCHED), SEARCHED[0])


def require_trusted(python: str) -> None:
    """Refuse a Python that a user could replace, and so switch the managed layer off."""
    cure = "Name another with --python."
    if not is_usable(python):
        raise UserError(f"{python} is not a working Python 3.9 or later. {cure}")
    given, real = Path(python), Path(python).resolve()
    with real.open("rb") as file:
        is_script = file.read(2) == b"#!"
    if is_script or (given.parent.parent / "pyvenv.cfg").exists():
        raise UserError(f"{python} is a shim or belongs to a virtual environment. {cure}")
    if IS_WINDOWS:  # there the folder's access list decides, and not a mode
        if not real.is_relative_to(os.environ["PROGRAMFILES"]):
            raise UserError(f"{python} is outside Program Files, so users may change it. {cure}")
        return
    for path in (real, *real.parents, *given.parents):
        status = path.stat()
        shared = status.st_mode & stat.S_IWOTH or (status.st_mode & stat.S_IWGRP and status.st_gid)
        if status.st_uid or shared:
            raise UserError(f"users other than root can change {path}, and so {python}. {cure}")
        if not status.st_mode & stat.S_IXOTH:
            raise UserError(f"{path} is closed to other users, who must run {python}. {cure}")
