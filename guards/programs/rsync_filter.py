"""Which paths rsync's filter rules and `--files-from` let through."""

from __future__ import annotations

from ..base import wildcards
from ..base.ignore_rules import without_groups
from ..base.lazy import lazy
from ..base.paths import inside, join, upward
from ..model.words import OPAQUE, Arg, is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .program import Invocation

    Rule = tuple[str, str]  # a kind and a pattern, or for MERGE the name of a file

INCLUDE, EXCLUDE, PROTECT, MERGE = "+", "-", "P", ":-"
KINDS = {
    "+": INCLUDE, "include": INCLUDE, "-": EXCLUDE, "exclude": EXCLUDE,
    "P": PROTECT, "protect": PROTECT, ":-": MERGE, "dir-merge,-": MERGE,
}  # fmt: skip
UNKNOWN_RULES = [(INCLUDE, OPAQUE), (EXCLUDE, OPAQUE)]


class Filter:
    """The filter for a source, whose own `name` in the transfer the rules see too."""

    def __init__(self, run: Invocation, name: str) -> None:
        self._run, self._name = run, name
        self._texts: dict[str, Arg] = {}
        self._rules = list(self._given_rules())
        if any(pattern == "!" for _, pattern in self._rules):  # which clears those before it
            self._rules = UNKNOWN_RULES
        listing = run.options.value("--files-from")
        self._listed = None if listing is None else self._text(listing)
        if listing is not None:  # then the merged files are looked for in other folders
            self._rules = [(EXCLUDE, OPAQUE) if rule[0] == MERGE else rule for rule in self._rules]
        self.is_exact = listing is None and all(
            kind not in (MERGE, PROTECT) and _fits(pattern, "", False) is not None
            for kind, pattern in self._rules
        )

    def sends(self, root: str, below: str) -> bool | None:
        """Return whether a path below the source passes, or None if that is not known."""
        is_listed = self._is_listed(root, below)
        if is_listed is False:
            return False
        passes = self._passes([rule for rule in self._rules if rule[0] != PROTECT], root, below)
        return passes and is_listed

    def protects(self, root: str, below: str) -> bool:
        """Return whether `--delete` is sure to spare a path below the destination."""
        options, rules = self._run.options, self._rules
        if options.has("--delete-excluded"):
            rules = [rule for rule in rules if rule[0] == PROTECT or rule in UNKNOWN_RULES]
        elif options.has("--delete-after"):  # by then, the transfer has replaced the merged files
            rules = [rule for rule in rules if rule[0] != MERGE]
        return self._is_listed(root, below) is False or self._passes(rules, root, below) is False

    def _passes(self, rules: list[Rule], root: str, below: str) -> bool | None:
        """Return whether the path and each folder above it pass. The first fitting rule decides."""
        names = f"{self._name}/{below}".strip("/").split("/") if self._name or below else []
        ends_in_folder = self._run.files.is_real_folder(join(root, below))
        is_sure = is_known(self._name) or not rules
        for depth in range(1, len(names) + 1):
            path, outcomes = "/".join(names[:depth]), set()
            for kind, pattern in self._with_merged(rules, root, path):
                fits = _fits(pattern, path, ends_in_folder or depth < len(names))
                if fits and kind == PROTECT and depth < len(names):
                    fits = None  # a protected folder is still entered if the source has it too
                if fits is not False:
                    outcomes.add(kind == INCLUDE)
                if fits:
                    break
            else:
                outcomes.add(True)
            # A file that is asked for by name may come out of an excluded folder.
            may_be_named = self._listed is not None or depth <= self._name.count("/")
            if outcomes == {False} and (depth == len(names) or not may_be_named):
                return False
            is_sure &= outcomes == {True}
        return is_sure or None

    def _with_merged(self, rules: list[Rule], root: str, path: str) -> Iterator[Rule]:
        """Yield the rules, each merge replaced by the lines of its file in the folders above."""
        for kind, pattern in rules:
            if kind != MERGE:
                yield kind, pattern
                continue
            above = list(upward("/" + path))[1:]
            for folder in (each.rstrip("/") for each in above if inside(each, "/" + self._name)):
                file = join(root, f"./{folder[len(self._name) + 1 :]}/{pattern}")
                for line in _lines(self._text(file)) if self._run.files.exists(file) else ():
                    yield EXCLUDE, folder + line if line[0] == "/" else line

    def _is_listed(self, root: str, below: str) -> bool | None:
        """Return whether `--files-from`, if it is given, names the path or something in it."""
        run, listed, path = self._run, self._listed, "/" + below
        if listed is None or not below:
            return True
        if selection := listed.selection:
            readings = (run.command.path(below), path)
            is_covered = any(selection.covers(each, recursive=True) for each in readings)
            return None if is_covered or run.files.is_folder(root + path) else False
        if not listed.known or "/./" in listed:
            return None
        if path in self._names_and_parents:
            return True
        if self._names.isdisjoint(upward(path)):
            return False
        return run.options.has("-r --recursive") or None

    @lazy
    def _names(self) -> set[str]:
        return {join("/", name) for name in _lines(self._listed or "")}

    @lazy
    def _names_and_parents(self) -> set[str]:
        return {path for name in self._names for path in upward(name)}

    def _given_rules(self) -> Iterator[Rule]:
        for flag, value in self._run.options.flags:
            if flag.startswith(("--include", "--exclude")) and value:
                kind = INCLUDE if flag.startswith("--include") else EXCLUDE
                for line in _lines(self._text(value)) if flag.endswith("-from") else [value]:
                    yield (line[0], line[2:]) if line[:2] in ("+ ", "- ") else (kind, line)
            elif value in ("!", "clear") and flag in ("-f", "--filter"):
                yield EXCLUDE, "!"
            elif flag in ("-f", "--filter", "-F"):
                word, _, pattern = (value or "").partition(" ")
                is_plain = word in KINDS and not (KINDS[word] == MERGE and "/" in pattern)
                yield from [(KINDS[word], pattern)] if is_plain else UNKNOWN_RULES
        if self._run.options.has("-C --cvs-exclude"):
            yield EXCLUDE, OPAQUE

    def _text(self, file: str) -> Arg:
        if file not in self._texts:
            text = self._run.listed_in(file if isinstance(file, Arg) else Arg(file))
            self._texts[file] = Arg(OPAQUE) if text is None else text
        return self._texts[file]


def _lines(text: str) -> list[str]:
    lines = text.replace("\r", "\n").replace("\0", "\n").split("\n")
    return [line for line in lines if line and line[0] not in "#;"]


def _fits(pattern: str, path: str, is_folder: bool) -> bool | None:
    if pattern.endswith("/***"):
        start = pattern.removesuffix("***")
        return _fits(start + "**", path, is_folder) or _fits(start, path, is_folder)
    steps = pattern.removeprefix("/").removesuffix("/").split("/")
    crosses_slashes = any("**" in step and step != "**" for step in steps)
    if not is_known(pattern) or "\\" in pattern or crosses_slashes:
        return None
    # Unlike git's, a pattern is anchored only by a slash in front, and an inner `**` is not empty.
    globs = ["*/**" if step == "**" else without_groups(step) for step in steps]
    if not pattern.startswith("/"):
        globs = ["**", *(globs[1:] if steps[0] == "**" and steps[1:] else globs)]
    return (is_folder or pattern[-1:] != "/") and wildcards.matches_path("/".join(globs), path)
