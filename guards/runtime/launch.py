"""guardpack's launcher: runs the code in runtime.zip, which lies beside this file.

Python caches no bytecode for a zip, so the first call compiles it into one image file.
Try `python3 launch.py --help`.
"""
# ruff: noqa
# fmt: off

import marshal
import os
import sys
import zlib

bundle = os.path.dirname(os.path.abspath(__file__))
# A project can set HOME for every hook, so the layers above it keep their own cache.
shared = sys.argv[2:3] not in (["managed"], ["user"])
cache = os.path.expanduser("~/.cache/guardpack") if shared else bundle + "/cache"
try:
    if sys.version_info < (3, 9):
        raise RuntimeError(f"{sys.executable} is older than Python 3.9")
    with open(bundle + "/runtime.zip", "rb") as file:
        digest = f"{zlib.crc32(file.read()):08x}{file.tell():x}"
    image = f"{cache}/{digest}.{sys.implementation.cache_tag}"
    try:
        with open(image, "rb") as file:
            checksum, loader = marshal.load(file)
            if zlib.crc32(loader) != checksum:
                raise ValueError(image)
            scope = {"file": file, "archive": bundle + "/runtime.zip"}
            exec(marshal.loads(loader), scope)
    except Exception:
        sys.path.insert(0, bundle + "/runtime.zip")
        from guardpack.guards.runtime.bytecode_cache import prepare

        prepare(bundle + "/runtime.zip", image)
    from guardpack.guards.runtime.main import main
except Exception as error:
    sys.exit(f"guardpack cannot start from {bundle}: {error}")
main(sys.argv[1:], bundle, image)
