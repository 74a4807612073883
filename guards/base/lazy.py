"""Work that waits until it is needed, without the cost of importing functools or importlib."""

import builtins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from functools import cached_property as lazy
    from typing import Any
else:

    class lazy:
        def __init__(self, compute):
            self.compute = compute

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = vars(instance)[self.compute.__name__] = self.compute(instance)
            return value


__all__ = ["lazy", "load"]


def load(module: str) -> "Any":
    """Import a module by its name."""
    if modules := getattr(builtins, "__modules__", None):  # the bytecode cache's quicker way
        return modules[module]
    return __import__(module, fromlist=["__name__"])
