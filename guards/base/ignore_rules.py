"""The rules of a `.gitignore`, for the paths and files that git itself cannot be asked about."""

from __future__ import annotations

from . import wildcards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence


class Rule:
    """One line, which ignores the paths that it fits or, after a `!`, takes them back."""

    def __init__(self, line: str) -> None:
        self.ignores = not line.startswith("!")
        self._only_folders = line.endswith("/")
        glob = _as_bytes(line.removeprefix("!").removesuffix("/"))
        glob = glob.removeprefix("/") if "/" in glob else "**/" + glob
        pieces = [piece.replace("\\/", "/") for piece in without_groups(glob).split("\\\\")]
        has_open_bracket = "[" in "".join(pieces).replace("\\[", "").rpartition("]")[2]
        self._is_malformed = has_open_bracket or pieces[-1].endswith("\\")
        glob = "\\\\".join(pieces)
        steps = [
            "**" if len(step) > 1 and not step.strip("*") else step for step in glob.split("/")
        ]
        # A `**` at the end takes all that is inside a folder, but not the folder.
        self._glob = "/".join([*steps, "*"] if steps[-1] == "**" else steps)

    def fits(self, path: str, is_folder: bool) -> bool:
        if self._is_malformed or (self._only_folders and not is_folder):
            return False
        return wildcards.matches_path(self._glob, _as_bytes(path))


def parse(lines: Iterable[str]) -> list[Rule]:
    bare = (line.removeprefix("\ufeff").removesuffix("\r") for line in lines)
    trimmed = map(_without_trailing_spaces, bare)
    return [Rule(line) for line in trimmed if line and not line.startswith("#")]


def ignores(lines: Iterable[str], path: str, *, is_folder: bool = False) -> bool:
    """Return whether one file's lines ignore a path, which is given from that file's folder."""
    rules = parse(lines)
    return is_ignored(lambda folder: () if folder else rules, path, is_folder=is_folder)


def is_ignored(
    rules_in: Callable[[str], Sequence[Rule]], path: str, *, is_folder: bool = False
) -> bool:
    """Return whether a relative path is ignored. `rules_in` gives each folder's rules.

    As in git, the last rule that fits decides, a deeper file outranks a higher one, and nothing in
    an ignored folder can be taken back.
    """
    names = path.split("/")
    for depth in range(1, len(names) + 1):
        is_a_folder = is_folder or depth < len(names)
        fitting = (
            rule
            for start in reversed(range(depth))
            for rule in reversed(rules_in("/".join(names[:start])))
            if rule.fits("/".join(names[start:depth]), is_a_folder)
        )
        deciding = next(fitting, None)
        if deciding and deciding.ignores:
            return True
    return False


def _as_bytes(text: str) -> str:
    """Return one character for each byte, which is what git's `?` and `[…]` match."""
    return text.encode("utf-8", "surrogatepass").decode("ascii", "surrogateescape")


def _without_trailing_spaces(line: str) -> str:
    bare = line.rstrip(" ")
    is_escaped = (len(bare) - len(bare.rstrip("\\"))) % 2 == 1
    return line[: len(bare) + 1] if is_escaped else bare


def without_groups(glob: str) -> str:
    """Return the pattern with its parentheses escaped, as only a shell has extended groups."""
    pieces = (piece.replace("\\(", "(").replace("(", "\\(") for piece in glob.split("\\\\"))
    return "\\\\".join(pieces)
