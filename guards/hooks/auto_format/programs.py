"""What built-in formatters need beyond their data. Several forget their ignore list on stdin."""

from __future__ import annotations

import os
import re

from ...base import disk, files
from .formatter import FILE, Formatter, Rejection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ...workspace import Workspace

BLACK_DEFAULT_EXCLUDE = r"/(\.eggs|\.nox|\.tox|__pypackages__|_build|buck-out|build|dist)/"


def adapt(name: str, formatter: Formatter, folders: list[str]) -> None:
    if name == "prettier":
        formatter.may_decline = True
        # It reads only its working folder's list. Before version 3, the last one given wins.
        lists = [f"{folder}/.prettierignore" for folder in reversed(folders)]
        formatter.argv += [f"--ignore-path={path}" for path in lists if disk.is_file(path)]
    elif name == "rustfmt":
        formatter.cwd = folders[0]
        formatter.argv += ["--edition", _rust_edition(folders)]


def ignores(name: str, formatter: Formatter, folders: list[str], workspace: Workspace) -> bool:
    """Return whether the formatter's ignore list has a file that it would not skip on stdin."""
    if name == "black":
        return _black_ignores(formatter.path, folders)
    if name == "shfmt":
        return _shfmt_ignores(formatter, folders)
    if name == "rustfmt":
        return any(
            workspace.places.listed(
                [f"{folder}/{entry}" for entry in table["ignore"]], formatter.path
            )
            for folder, table in _tables(folders, "rustfmt.toml", ".rustfmt.toml")
            if "ignore" in table
        )
    if name == "biome":
        return _accepts(formatter, "format", "--no-errors-on-unmatched", FILE)
    return name == "clang-format" and _accepts(formatter, "--dry-run", "--Werror", FILE)


def _accepts(formatter: Formatter, *check: str) -> bool:
    try:
        formatter.run(list(check))
    except Rejection:
        return False
    return True


def _black_ignores(path: str, folders: list[str]) -> bool:
    for folder, table in _tables(folders, "pyproject.toml"):
        if "black" in table.get("tool", {}):
            given = {key.replace("_", "-"): value for key, value in table["tool"]["black"].items()}
            patterns = [given.get("exclude", BLACK_DEFAULT_EXCLUDE), given.get("extend-exclude")]
            return any(
                re.search(pattern, path[len(folder) :], re.VERBOSE if "\n" in pattern else 0)
                for pattern in filter(None, patterns)
            )
    return False


def _shfmt_ignores(formatter: Formatter, folders: list[str]) -> bool:
    """Ask shfmt which scripts it finds, since it obeys `ignore` only in its own search."""
    for folder in reversed(folders):
        if "ignore" in (files.read_text(folder + "/.editorconfig") or ""):
            return formatter.path not in os.fsdecode(formatter.run(["-f", folder])).splitlines()
    return False


def _rust_edition(folders: list[str]) -> str:
    """Find the edition as `cargo fmt` does. Without one, rustfmt refuses `async`."""
    editions = [
        section.get("package", {}).get("edition")
        for _, table in _tables(folders, "Cargo.toml")
        for section in (table, table.get("workspace", {}))
    ]
    editions += [t.get("edition") for _, t in _tables(folders, "rustfmt.toml", ".rustfmt.toml")]
    return next((edition for edition in editions if isinstance(edition, str)), "2015")


def _tables(folders: list[str], *names: str) -> Iterator[tuple[str, dict[str, Any]]]:
    import tomli

    for folder in folders:
        for text in filter(None, (files.read_text(f"{folder}/{name}") for name in names)):
            yield folder, tomli.loads(text)
