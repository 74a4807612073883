"""Git's pathspecs, for the few paths that are worth asking about."""

from __future__ import annotations

from ...base import wildcards
from ...base.paths import inside, join
from ...model.words import EACH, OPAQUE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...model.words import Arg


def matcher(pathspecs: Sequence[Arg], cwd: str, root: str) -> Callable[[str], bool]:
    """Return a test for absolute paths. With nothing to include, it takes all under `cwd`."""
    parsed = [(spec, *resolve(spec, cwd, root)) for spec in pathspecs]

    def any_takes(path: str, excluding: bool) -> bool:
        return any(
            _takes(spec, wanted, path) for spec, wanted, excludes in parsed if excludes == excluding
        )

    includes = not all(excludes for _, _, excludes in parsed)
    return lambda path: (
        (any_takes(path, False) if includes else inside(path, cwd)) and not any_takes(path, True)
    )


def resolve(spec: str, cwd: str, root: str) -> tuple[str, bool]:
    """Return the absolute path or pattern, and whether it excludes."""
    magic = ""
    if spec.startswith(":("):
        magic, _, spec = spec[2:].partition(")")
    elif spec.startswith(":"):
        rest = spec[1:].lstrip("/!^")
        magic, spec = spec[1 : len(spec) - len(rest)], rest
    from_top = "top" in magic or "/" in magic
    excludes = "exclude" in magic or "!" in magic or "^" in magic
    return join(root if from_top else cwd, spec), excludes


def _takes(spec: Arg, wanted: str, path: str) -> bool:
    if EACH in spec and spec.selection:
        return spec.selection.covers(path, recursive=True)
    wild = wanted.replace(OPAQUE, "*")
    return inside(path, wanted) or wildcards.matches_any((wild, wild + "/*"), path)
