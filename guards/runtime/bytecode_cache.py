"""Compiles runtime.zip into the one file that `cache_loader` reads, for each machine and Python.

The file records its own modification time, so the launcher sees any later write. Its checksum
costs a tenth of a Python start, and is only compared when the time is wrong.
"""

from __future__ import annotations

import gc
import marshal
import os
import sys
import time
import zlib

from ..base import cpython, files, system
from ..config.locations import CODE_NAMES, COMPILED_LAUNCHER, SPARES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# These modules only compute constants, slowly. The cache holds their values, not their code.
# Each of the large dicts that are named here becomes a `StoredTable`.
PRECOMPUTED = {
    "guardpack.guards.config.recipe_index": ("DATA", "RULES"),
    "guardpack.guards.config.pattern_index": ("BY_PROGRAM",),
    "guardpack.guards.programs.index": ("HOMES",),
    "guardpack.guards.shell.tables": (),
}
LOADER = "guardpack.guards.runtime.cache_loader"
# Seldom or never imported by a hook. They still load, from the zip.
LEFT_IN_ZIP = (
    "guardpack/installer/",
    "guardpack/recipes/",
    "guardpack/guards/runtime/launch.py",
    "bashlex/",
)
STILL_COMPILED = ("bashlex/__init__.py", "bashlex/tokenizer.py")
PROFILE = "guardpack/guards/runtime/profile.txt"
LOCK_WAIT_SECONDS = 4
UNUSED_SECONDS = 60 * 86400


def prepare(archive: str, cache: str) -> None:
    """Make the runtime importable: from a new cache if one can be written, else from the zip."""
    folder = os.path.dirname(cache)
    if not os.path.isabs(folder) or _load(archive, cache):
        return
    # Every user runs the managed layer's cache.
    public = sys.argv[2:3] == ["managed"]
    try:
        os.makedirs(folder, 0o755 if public else 0o700, exist_ok=True)
        with open(folder + "/lock", "wb") as lock:
            # One of many first calls compiles, while the others wait for it.
            if system.lock_within(lock.fileno(), LOCK_WAIT_SECONDS) and not _load(archive, cache):
                files.prune(
                    folder,
                    UNUSED_SECONDS,
                    keep=("lock", "python", "python.txt", SPARES, COMPILED_LAUNCHER, *CODE_NAMES),
                )
                _build(archive, cache, 0o644 if public else 0o600)
    except OSError:
        return


def _load(archive: str, cache: str) -> bool:
    try:
        with open(cache, "rb") as file:
            stamp, checksum, loader = marshal.load(file)
            start = file.tell()
            if zlib.crc32(loader + file.read()) != checksum:
                return False
            file.seek(start)
            exec(marshal.loads(loader), {"file": file, "archive": archive})
    except Exception:
        return False
    try:
        os.utime(cache, (stamp, stamp))  # a copy or a restored backup has lost its time
    except OSError:
        pass  # the managed layer's cache is root's
    return True


def _build(archive: str, cache: str, mode: int) -> None:
    import importlib

    from .stored_table import store

    gc.disable()  # it would go through the syntax trees again and again
    stamp = int(time.time()) // 2 * 2 - 2  # in the past, and exact on any file system
    contents = _Contents(archive)
    # The precomputed modules import many others, which the zip would compile all over again.
    draft = cache + ".draft"
    files.replace(draft, contents.packed(stamp))
    _load(archive, draft)
    os.unlink(draft)
    for name, large in PRECOMPUTED.items():
        module = importlib.import_module(name)
        values = {key: getattr(module, key) for key in module.__all__}
        tables = {key: store(values.pop(key), contents.add) for key in large}
        contents.modules[name] = (values, tables)
    files.replace(cache, contents.packed(stamp), mode, durable=True, modified=stamp)
    _load(archive, cache)


def read_profile(text: str) -> list[dict[str, list[str]]]:
    """Return the groups of modules that load together, with the hot names of each module."""
    groups = (
        [line.split() for line in part.splitlines() if line[0] != "#"]
        for part in text.split("\n\n")
    )
    return [{module: hot for module, *hot in group} for group in groups if group]


class _Contents:
    """The runtime's compiled modules, and their layout in the cache. See `CacheLoader`."""

    def __init__(self, archive: str) -> None:
        import zipfile

        from .compiler import compiled

        self._data = bytearray()
        self.modules: dict[str, Any] = {}
        with zipfile.ZipFile(archive) as runtime:
            self._groups = read_profile(runtime.read(PROFILE).decode())
            self._paths = {
                path[: -len(".py")].removesuffix("/__init__").replace("/", "."): path
                for path in runtime.namelist()
                if path.endswith(".py")
                and (path in STILL_COMPILED or not path.startswith(LEFT_IN_ZIP))
            }
            hot = {name: names for group in self._groups for name, names in group.items()}
            for name, path in self._paths.items():
                kept = hot.get(name) if cpython.IS_TESTED else None
                self.modules[name] = compiled(runtime.read(path), path, self._paths, kept, self.add)
        self._loader = marshal.dumps(self.modules.pop(LOADER))

    def add(self, value: Any) -> int:
        return _append(self._data, value)

    def packed(self, stamp: int) -> bytes:
        data = self._data.copy()

        def index_of(groups: Iterable[Iterable[str]]) -> dict[str, int]:
            index = {}
            for group in groups:
                members = {name: self.modules[name] for name in group if name in self.modules}
                place = _append(data, members)
                for name in members:
                    index[name] = place << 1 | self._paths[name].endswith("/__init__.py")
            return index

        first = index_of([name] for name in self.modules if "." not in name)
        # Their values share no names, and one large read costs more than two small ones.
        first.update(index_of([name] for name in PRECOMPUTED))
        first.update(index_of([n for n in group if n not in PRECOMPUTED] for group in self._groups))
        others = _append(data, index_of([name] for name in self.modules if name not in first))
        body = marshal.dumps(marshal.dumps((first, others))) + data
        return marshal.dumps((stamp, zlib.crc32(self._loader + body), self._loader)) + body


def _append(data: bytearray, value: Any) -> int:
    """Add a value to the data, and return its place: its offset, and 24 bits of size."""
    offset = len(data)
    data += marshal.dumps(value)
    return offset << 24 | len(data) - offset
