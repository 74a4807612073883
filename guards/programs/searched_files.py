"""Which files below a folder grep, rg, ag, ack and fd look at."""

from __future__ import annotations

from ..base.ignore_rules import parse, without_groups
from ..base.lazy import lazy
from ..base.paths import basename, inside, parent, upward
from ..base.wildcards import matches
from ..secrets.paths import kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..base.ignore_rules import Rule
    from ..model.options import Options
    from ..workspace.present import Present

MOST_IGNORE_BYTES = 1 << 20
IGNORE_FILES = (".gitignore", ".ignore", ".rgignore", ".fdignore")
# The commonest types of rg, and those that take in a secret file. Any other is source code.
RG_TYPES = {
    "all": "*", "config": "*.@(cfg|conf|config|ini)", "go": "*.go", "js": "*.@(?(c|m)js|jsx|vue)",
    "json": "@(*.json|*.sarif|composer.lock)", "py": "*.py?(i)", "rust": "*.rs",
    "sh": "@(*.env|*sh|*shrc|*shenv|*login|*logout|*profile)", "ts": "*.@(?(c|m)ts|tsx)",
    "tf": "@(*.tf*|*terraform*)", "toml": "@(*.toml|Cargo.lock)", "yaml": "*.@(yml|yaml)",
}  # fmt: skip


class SearchedFiles:
    """Tells whether a recursive search may look at a path, given the folder where it starts."""

    def __init__(self, name: str, options: Options, files: Present) -> None:
        self._name, self._options, self._files = name, options, files

    def by_grep(self, root: str, path: str) -> bool:

        *folders, name = path[len(root) :].lstrip("/").split("/")
        for glob in self._options.values("--exclude-dir"):
            if any(matches(without_groups(glob.rstrip("/")), folder) for folder in folders):
                return False
        including = self._options.spellings("--include")
        rules = [
            (flag in including, glob)
            for flag, glob in self._options.flags
            if glob is not None
            and flag in self._options.spellings("--include --exclude --exclude-from")
        ]
        # The last rule that fits decides. If none does, the first one says what the default is.
        for includes, glob in reversed(rules):
            if matches(without_groups(glob), name) or (includes and not glob.known):
                return includes
        return not rules or not rules[0][0]

    @lazy
    def _walk(self) -> Walk:
        options = self._options
        loosened = options.count("-u --unrestricted")
        searches_all = self._name == "ack" or (self._name == "ag" and loosened > 0)
        hidden = searches_all or loosened > 1 or options.has("--hidden -. --ignore-file")
        ignored = searches_all or loosened > 0 or (self._name == "ag" and options.has("-U -t -a"))
        return Walk(self._files, options, hidden=hidden, ignored=ignored)

    def by_rg(self, word: str, root: str, cwd: str, path: str) -> bool:
        options = self._options
        folds_all = options.has("--glob-case-insensitive")
        globs = [(glob, folds_all) for glob in options.values("-g --glob")]
        globs += [(glob, True) for glob in options.values("--iglob")]
        if not all(glob.known for glob, _ in globs):
            return True

        def override(path: str, is_folder: bool) -> bool | None:
            # Globs are matched against the path as it is printed, and not from the operand.
            printed = f"{word.rstrip('/')}/{path[len(root) :].lstrip('/')}"
            relative = printed.removeprefix("./").removeprefix(cwd + "/")
            for glob, folds in reversed(globs):
                pattern, text = (glob.lower(), relative.lower()) if folds else (glob, relative)
                if glob_fits(pattern.removeprefix("!"), text, is_folder):
                    return not glob.startswith("!")
            return None if is_folder or all(glob[:1] == "!" for glob, _ in globs) else False

        is_typed = self._is_of_type(path)
        if is_typed is False and not override(path, False):
            return False
        return self._walk.reaches(root, path, override, is_typed=bool(is_typed))

    def _is_of_type(self, path: str) -> bool | None:
        """Return whether rg's `--type` may take the file. None if it is not given."""

        if not (types := self._options.values("-t --type")):
            return None
        return self._options.has("--type-add") or any(
            matches(RG_TYPES.get(kind, "*." + kind), basename(path))
            or (kind not in RG_TYPES and not (kind.known and kind_of(path)))
            for kind in types
        )


class Walk:
    """How rg and fd pass over hidden and ignored files, unless they are told to take them."""

    def __init__(self, files: Present, options: Options, *, hidden: bool, ignored: bool) -> None:
        self._files, self._takes_hidden = files, hidden
        self._takes_ignored = ignored or any(f.startswith("--no-ignore") for f, _ in options.flags)
        self._exceptions: dict[str, list[Rule]] = {}

    def reaches(
        self,
        root: str,
        path: str,
        override: Callable[[str, bool], bool | None],
        *,
        is_typed: bool = False,
    ) -> bool:
        """Return whether it may come upon a path. `override` takes or skips one outright."""
        is_ignored = self._files.is_ignored
        for step in reversed([step for step in upward(path) if not inside(root, step)]):
            is_folder = step != path or self._files.is_folder(path)
            decision = override(step, is_folder)
            if decision is False:
                return False
            is_hidden = basename(step)[0] == "." and not self._takes_hidden
            is_hidden &= is_folder or not is_typed
            # Git takes all that is in an ignored folder as ignored. These programs do not.
            is_skipped = is_hidden or (
                not self._takes_ignored
                and is_ignored(path)
                and is_ignored(step)
                and not is_ignored(parent(step))
            )
            if is_skipped and not decision and not self._is_taken_back(step, is_folder):
                return False
        return True

    def _is_taken_back(self, path: str, is_folder: bool) -> bool:
        """Return whether a `!` line in an ignore file fits, which shows even a hidden path."""

        for folder in list(upward(path))[1:]:
            prefix = folder.rstrip("/") + "/"
            if folder not in self._exceptions:
                texts = (
                    self._files.text(prefix + name, MOST_IGNORE_BYTES) for name in IGNORE_FILES
                )
                lines = "\n".join(filter(None, texts)).split("\n")
                self._exceptions[folder] = parse(line for line in lines if line.startswith("!"))
            if any(rule.fits(path[len(prefix) :], is_folder) for rule in self._exceptions[folder]):
                return True
        return False


def glob_fits(glob: str, path: str, is_folder: bool) -> bool:
    """Match a glob of rg or fd, which is a line of a .gitignore that may have braces."""
    from ..shell import braces

    choices = braces.expand([("text", glob, False)])
    rules = parse("".join(text for _, text, _ in parts) for parts in choices)
    return any(rule.fits(path, is_folder) for rule in rules)
