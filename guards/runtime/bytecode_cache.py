"""Compiles runtime.zip into the image that `cache_loader` reads, once per machine and Python."""

from __future__ import annotations

import marshal
import os
import sys
import time
import zlib

from ..base import files, system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

# These modules only compute constants, slowly. The image holds their values, not their code.
PRECOMPUTED = (
    "guardpack.guards.config.catalog",
    "guardpack.guards.config.rulebook",
    "guardpack.guards.programs.index",
    "guardpack.guards.shell.tables",
)
# Seldom or never imported by a hook. They still load, from the zip.
LEFT_IN_ZIP = ("guardpack/recipes/", "guardpack/guards/runtime/launch.py", "bashlex/")
STILL_COMPILED = ("bashlex/__init__.py", "bashlex/tokenizer.py")
LOCK_WAIT_SECONDS = 4
UNUSED_SECONDS = 60 * 86400


def prepare(archive: str, image: str) -> None:
    """Make the runtime importable: from a new image if one can be written, else from the zip."""
    folder = os.path.dirname(image)
    if not os.path.isabs(folder):
        return
    # Every user runs the managed layer's image.
    public = sys.argv[2:3] == ["managed"]
    try:
        os.makedirs(folder, 0o755 if public else 0o700, exist_ok=True)
        with open(folder + "/lock", "wb") as lock:
            if _acquire(lock.fileno()) and not _load(archive, image):
                files.prune(folder, UNUSED_SECONDS, keep=("lock", "python"))
                files.replace(image, _compile(archive), 0o644 if public else 0o600)
                _load(archive, image)
    except OSError:
        return


def _acquire(lock: int) -> bool:
    """Let one of many first calls compile while the others wait for it."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while time.monotonic() < deadline:
        try:
            system.lock(lock, wait=False)
        except BlockingIOError:
            time.sleep(0.01)
        else:
            return True
    return False


def _load(archive: str, image: str) -> bool:
    try:
        with open(image, "rb") as file:
            checksum, loader = marshal.load(file)
            if zlib.crc32(loader) != checksum:
                return False
            exec(marshal.loads(loader), {"file": file, "archive": archive})
    except Exception:
        return False
    return True


def _compile(archive: str) -> bytes:
    import importlib
    import zipfile

    blobs: dict[str, bytes] = {}
    packages = set()
    with zipfile.ZipFile(archive) as runtime:
        for path in runtime.namelist():
            skipped = path.startswith(LEFT_IN_ZIP) and path not in STILL_COMPILED
            if skipped or not path.endswith(".py"):
                continue
            name = path[: -len(".py")].removesuffix("/__init__").replace("/", ".")
            if path.endswith("/__init__.py"):
                packages.add(name)
            if name in PRECOMPUTED:
                module = importlib.import_module(name)
                blobs[name] = marshal.dumps({key: getattr(module, key) for key in module.__all__})
            else:
                blobs[name] = marshal.dumps(_code(runtime.read(path), path))
    loader = blobs.pop("guardpack.guards.runtime.cache_loader")
    index, offset = {}, 0
    for name, blob in blobs.items():
        index[name] = (offset, len(blob), zlib.crc32(blob), name in packages)
        offset += len(blob)
    return b"".join([_checked(loader), _checked(marshal.dumps(index)), *blobs.values()])


def _code(source: bytes, path: str) -> CodeType:
    import __future__

    # The compiler flag does the same as the import, which would cost a search of sys.path.
    future = b"\nfrom __future__ import annotations\n"
    flags = __future__.annotations.compiler_flag if future in source else 0
    code: CodeType = compile(source.replace(future, b"\n\n"), path, "exec", flags, True, optimize=2)
    return code


def _checked(blob: bytes) -> bytes:
    return marshal.dumps((zlib.crc32(blob), blob))
