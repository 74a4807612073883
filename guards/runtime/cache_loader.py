"""Imports modules from the compiled image, at a fraction of the cost of one file each.

This file's code heads the image. The launcher runs it with the open image in `file`.
"""

import marshal
import os
import sys
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, BinaryIO

    file: BinaryIO
    archive: str
else:
    ModuleSpec = type(os.__spec__)  # without the import of importlib


class ImageLoader:
    def __init__(self, image: "BinaryIO", archive: str) -> None:
        checksum, index = marshal.load(image)
        if zlib.crc32(index) != checksum:
            raise ValueError(image.name)
        self.index: dict[str, tuple[int, int, int, bool]] = marshal.loads(index)
        self.path, self.archive = image.name, archive
        self.start, self.descriptor = image.tell(), os.dup(image.fileno())
        self.found: dict[str, bytes] = {}

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if name not in self.index:
            return None
        offset, size, checksum, is_package = self.index[name]
        self.found[name] = os.pread(self.descriptor, size, self.start + offset)
        if zlib.crc32(self.found[name]) != checksum:
            self._abandon()
            return None
        spec = ModuleSpec(name, self)  # type: ignore[arg-type]
        if is_package:
            spec.submodule_search_locations = [f"{self.archive}/{name.replace('.', '/')}"]
        return spec

    def _abandon(self) -> None:
        """Finish this call from the zip, and let the next one compile a new image."""
        self.index = {}
        sys.path.insert(0, self.archive)
        try:
            os.unlink(self.path)
        except OSError:
            pass

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def get_code(self, name: str) -> "Any":
        return marshal.loads(self.found.pop(name))

    def exec_module(self, module: "ModuleType") -> None:
        stored = self.get_code(module.__name__)
        if isinstance(stored, dict):
            vars(module).update(stored)
        else:
            exec(stored, vars(module))


sys.meta_path.insert(0, ImageLoader(file, archive))  # noqa: F821
