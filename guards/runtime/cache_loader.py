"""Imports modules from the bytecode cache, at a fraction of the cost of one file each.

This file's code heads the cache. The launcher runs it with the open cache in `file`.
"""

import gc
import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, BinaryIO

    file: BinaryIO
    archive: str
else:
    ModuleSpec, ModuleType = type(sys.__spec__), type(sys)  # without two slow imports

# The built-in half of `os`. See `defer_os`.
system = sys.modules.get("posix") or sys.modules["nt"]


class CacheLoader:
    """A place in the cache is one number: an offset, and 24 bits of size.

    Modules that load together share a place, so that the names that they share are made once.
    """

    def __init__(self, cache: "BinaryIO", archive: str) -> None:
        # Each module's place, and one more bit if it is a package. At first, only those of the
        # top packages and the everyday modules are read.
        self.index: dict[str, int]
        self.index, self.rest_of_index = marshal.loads(marshal.load(cache))
        self.unpacked: dict[str, Any] = {}
        self.archive = archive
        self.start = cache.tell()
        # Windows has no `pread`, and can't replace a cache that a hook holds open.
        self.whole = b"" if hasattr(system, "pread") else cache.read()
        self.descriptor = -1 if self.whole else system.dup(cache.fileno())
        self.shared_spec = self._spec("")

    def read(self, place: int) -> "Any":
        offset, size = divmod(place, 1 << 24)
        return marshal.loads(
            self.whole[offset : offset + size]
            or system.pread(self.descriptor, size, self.start + offset)
        )

    def defer(self, function: "Any", name: str, place: int) -> "Any":
        """Tell a function whose code is a stub where its own is. See `compiler`."""
        function.__name__, deferred = name, {"__deferred__": (function, self, place)}
        defaults = function.__kwdefaults__
        function.__kwdefaults__ = {**defaults, **deferred} if defaults else deferred
        return function

    def complete(self, module_name: str, place: int) -> "ModuleType":
        """Have a module define on demand the globals that it was stored without. See `linker`."""
        module = sys.modules[module_name]
        places: dict[str, int] = {}

        def define(name: str) -> "Any":
            if not places:
                places.update(self.read(place))
            if name not in places:
                raise AttributeError(f"module {module_name!r} has no attribute {name!r}")
            defined: dict[str, Any] = {}
            exec(self.read(places[name]), module.__dict__, defined)
            return module.__dict__.setdefault(name, defined[name])  # another thread may be first

        module.__dict__["__getattr__"] = define
        return module

    def has(self, name: str) -> bool:
        if name not in self.index and self.rest_of_index and name.partition(".")[0] in self.index:
            self.index.update(self.read(self.rest_of_index))
            self.rest_of_index = 0
        return name in self.index

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if not self.has(name):
            return None
        spec = self._spec(name)
        if self.index[name] & 1:
            spec.submodule_search_locations = [f"{self.archive}/{name.replace('.', '/')}"]
        return spec

    def _spec(self, name: str) -> "ModuleSpec":
        spec = ModuleSpec(name, self)  # type: ignore[arg-type]
        vars(spec)["_initializing"] = False  # or each import of it makes and drops an exception
        return spec

    def create_module(self, spec: "ModuleSpec") -> None:
        return None

    def get_code(self, name: str) -> "Any":
        """Return the module's code, or its values and tables."""
        if name not in self.unpacked:
            self.unpacked.update(self.read(self.index[name] >> 1))
        return self.unpacked.pop(name)

    def exec_module(self, module: "ModuleType") -> None:
        stored = self.get_code(module.__name__)
        if isinstance(stored, tuple):
            from .stored_table import StoredTable

            values, places = stored
            tables = {name: StoredTable(self.read, *places[name]) for name in places}
            vars(module).update(values, **tables)
        else:
            exec(stored, vars(module))


class Modules(dict):  # type: ignore[type-arg]
    """The cache's modules by name, imported without the import system's locks and searches."""

    def __missing__(self, name: str) -> "ModuleType":
        parent, _, child = name.rpartition(".")
        package = self[parent] if parent else None
        if name in sys.modules or not loader.has(name):
            __import__(name)
            return self.setdefault(name, sys.modules[name])  # type: ignore[no-any-return]
        module = self[name] = sys.modules[name] = ModuleType(name)
        module.__spec__ = loader.shared_spec  # its imports are absolute, so nothing reads the name
        if loader.index[name] & 1 and (spec := loader.find_spec(name)):
            module.__spec__, module.__path__ = spec, spec.submodule_search_locations or []
        try:
            loader.exec_module(module)
        except BaseException:
            del self[name], sys.modules[name]
            raise
        if package:
            setattr(package, child, module)
        return module


gc.disable()  # a hook ends before its garbage matters
loader, modules = CacheLoader(file, archive), Modules()  # noqa: F821
sys.meta_path.insert(0, loader)
# The compiler puts uses of these into every module.
vars(sys.modules["builtins"]).update(
    __modules__=modules, __complete__=loader.complete, __defer__=loader.defer
)
modules["guardpack.guards.base.cpython"].defer_os()
