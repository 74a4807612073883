"""Work that waits until it is needed, without the cost of importing functools or importlib."""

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


__all__ = ["find", "lazy"]


def find(module: str, name: str) -> "Any":
    """Import a module now, for one thing in it."""
    return getattr(__import__(module, fromlist=[name]), name)
