"""grep, rg, ag and ack: which files they look through, and which lines they print."""

from __future__ import annotations

from ..base.paths import basename, inside
from ..model.effects import LineFilter, Read
from ..model.selection import Selection
from ..model.words import EACH, OPAQUE, Arg, is_known
from .program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Sequence

    from ..model.effects import Effect
    from ..model.options import Options
    from ..workspace.present import Present
    from .program import Invocation

CONTEXT = "-A -B -C --after-context --before-context --context"
PRINTS_NO_LINES = "-q --quiet --silent -c --count --count-matches --type-list --version --help"
COMMON_VALUED = CONTEXT + " -e --regexp -f --file -m --max-count"
GREP_VALUED = (
    COMMON_VALUED + " -d --directories -D --include --exclude --exclude-dir --label --binary-files"
)
RG_VALUED = COMMON_VALUED + (
    " -g --glob --iglob -t --type -T --type-not -r --replace -j --threads -M --max-columns -d"
    " --max-depth --max-filesize --sort --sortr --color --colors -E --encoding --type-add --pre"
    " --ignore-file --ignore --ignore-dir -G"
)
AG_VALUED = "-G --file-search-regex --ignore --ignore-dir --depth -m --max-count -A -B"
SWITCHES = "--binary --color --colour --files --no-ignore --no-ignore-vcs"
# The types of rg that take in a secret file. Any other is source code.
RG_TYPES = {
    "all": "*", "config": "*.@(cfg|conf|config|ini)", "json": "*.json", "sh": "@(.env|*.env|*.sh)",
    "tf": "*.@(tf|tfvars)", "toml": "*.toml", "xml": "*.xml", "yaml": "*.@(yml|yaml)",
}  # fmt: skip


class Search:
    """Which lines match."""

    def __init__(self, expressions: Sequence[str], flavour: str, options: Options) -> None:
        self._expressions = [line for each in expressions for line in each.split("\n")]
        self._flavour = flavour
        smart = options.has("-S --smart-case") and all(each.islower() for each in expressions)
        self._ignores_case = smart or options.has("-i --ignore-case")
        self._whole = options.has("-x --line-regexp")
        self._word = options.has("-w --word-regexp")
        self._inverts = options.has("-v --invert-match")
        self.only_matching = options.has("-o --only-matching")
        self._replacement = options.value("-r --replace")
        is_classic_inverse = flavour == "basic" and options.has("-L")
        self._lists_others = is_classic_inverse or options.has("--files-without-match")

    def printed(self, line: str) -> list[str]:
        from .regex import matching_pieces

        found: list[str] = []
        for expression in self._expressions:
            pieces = matching_pieces(
                expression,
                line,
                self._flavour,
                ignore_case=self._ignores_case,
                whole=self._whole,
                word=self._word,
            )
            if pieces is None:
                return [line]
            found += pieces
        if self._inverts:
            return [] if found else [line]
        if self._replacement is not None and found:
            return self._replaced(line, found)
        return found if self.only_matching or not found else [line]

    def _replaced(self, line: str, found: list[str]) -> list[str]:
        """rg's `--replace`. What a group in it stands for is not worked out."""
        assert self._replacement is not None
        if "$" in self._replacement:
            return found if self.only_matching else [line]
        if self.only_matching:
            return [self._replacement] * len(found)
        for piece in filter(None, found):
            line = line.replace(piece, self._replacement, 1)
        return [line]

    def keeps(self, line: str) -> bool:
        return bool(self.printed(line))

    def lists(self, path: str, files: Present) -> bool:
        lines = (files.text(path, 1 << 20) or "").splitlines()
        return any(map(self.keeps, lines)) != self._lists_others


class Grep:
    def __init__(self, name: str, options: Options, files: Present, *, is_piped: bool) -> None:
        self._name, self._options, self._files = name, options, files
        self._is_classic = name.endswith("grep") and name != "git-grep"
        expressions, self.files = _expressions_and_files(self._options)
        if not self.files and self._is_recursive and (self._is_classic or not is_piped):
            self.files = [Arg(".")]
        self.search = Search(expressions or [""], self._flavour, self._options)

    @property
    def lists_files(self) -> bool:
        if self._is_classic and self._options.has("-L"):
            return True
        return self._options.has("-l --files-with-matches --files-without-match --files")

    @property
    def prints_lines(self) -> bool:
        return not self.lists_files and not self._options.has(PRINTS_NO_LINES)

    @property
    def prints_whole_lines(self) -> bool:
        return self.prints_lines and not self._options.has("-o --only-matching -n")

    @property
    def has_context(self) -> bool:
        return self._options.has(CONTEXT)

    @property
    def labels_lines(self) -> bool:
        options = self._options
        if options.has("-h --no-filename") or (self._name == "rg" and options.has("-I")):
            return False
        return self._is_recursive or len(self.files) > 1 or options.has("-H --with-filename")

    @property
    def follows_links(self) -> bool:
        flags = "-R --dereference-recursive" if self._is_classic else "-L --follow"
        return self._options.has(flags)

    @property
    def _is_recursive(self) -> bool:
        return (
            not self._is_classic
            or self._options.has("-r -R --recursive --dereference-recursive")
            or self._options.value("-d --directories") == "recurse"
        )

    @property
    def _flavour(self) -> str:
        if self._name == "fgrep" or self._options.has("-F --fixed-strings"):
            return "fixed"
        starts_basic = self._name in ("grep", "zgrep", "ggrep", "git-grep")
        if starts_basic and not self._options.has("-E --extended-regexp -P --perl-regexp"):
            return "basic"
        return "extended"

    def tree(self, root: str) -> Selection | None:
        """The files that are searched under a folder."""
        if not self._is_recursive:
            return None
        from ..model.selection import Selection

        takes = self._grep_takes if self._is_classic else self._rg_takes
        return Selection({root: root}, lambda path: takes(root, path))

    def _grep_takes(self, root: str, path: str) -> bool:
        from ..base.wildcards import matches_any

        *folders, name = path[len(root) :].split("/")
        wanted = self._options.values("--include")
        skipped = [folder.rstrip("/") for folder in self._options.values("--exclude-dir")]
        return (
            (not wanted or matches_any(wanted, name))
            and not matches_any(self._options.values("--exclude"), name)
            and not any(matches_any(skipped, folder) for folder in folders)
        )

    def _rg_takes(self, root: str, path: str) -> bool:
        from ..base.wildcards import matches

        options = self._options
        below = path[len(root) :].lstrip("/")
        globs = options.values("-g --glob --iglob")
        deciding = [glob for glob in globs if _glob_takes(glob.removeprefix("!"), below)]
        if deciding and deciding[-1].startswith("!"):
            return False
        if not deciding and any(not glob.startswith("!") for glob in globs):
            return False
        types = [RG_TYPES.get(kind, "*." + kind) for kind in options.values("-t --type")]
        if not deciding and types and not any(matches(each, basename(path)) for each in types):
            return False
        loosened = options.count("-u --unrestricted")
        searches_all = self._name == "ack" or (self._name == "ag" and loosened > 0)
        hidden = searches_all or loosened > 1 or options.has("--hidden -.")
        ignored = searches_all or loosened > 0 or options.has("--no-ignore --no-ignore-vcs")
        ignored = ignored or (self._name == "ag" and options.has("-U -t -a"))
        visible = visibility(self._files, [root], hidden=hidden, ignored=ignored)
        # A glob that takes the file itself outranks the rules for hidden and ignored files.
        return visible(path.rpartition("/")[0] if deciding else path)


def _expressions_and_files(options: Options) -> tuple[list[Arg], list[Arg]]:
    expressions = options.values("-e --regexp")
    if options.has("-f --file"):
        expressions.append(Arg(OPAQUE))
    if expressions or options.has("--files"):
        return expressions, options.operands
    return options.operands[:1], options.operands[1:]


def _glob_takes(glob: str, path: str) -> bool:
    from ..base.ignore_rules import ignores
    from ..shell import braces

    choices = braces.expand([("text", glob, False)])
    return ignores(("".join(text for _, text, _ in parts) for parts in choices), path)


def visibility(
    files: Present, roots: Collection[str], *, hidden: bool, ignored: bool
) -> Callable[[str], bool]:
    """Return whether rg or fd, with or without hidden and ignored files, would come upon a path."""

    def is_visible(path: str) -> bool:
        root = max((root for root in roots if inside(path, root)), key=len)
        if not hidden and "/." in path[len(root) :]:
            return False
        return ignored or not files.is_ignored(path) or files.is_ignored(root)

    return is_visible


def _parsed(run: Invocation) -> Grep:
    return Grep(run.command.name, run.options, run.files, is_piped=run.command.stdin is not None)


def _effects(run: Invocation) -> Iterator[Effect]:
    command, grep = run.command, _parsed(run)
    if not grep.prints_lines:
        return
    search = LineFilter(
        grep.search.printed,
        picks_lines=not grep.search.only_matching,
        with_context=grep.has_context,
        labels_lines=grep.labels_lines,
    )
    for word in grep.files or [Arg("-")]:
        tree = grep.tree(command.path(word))
        yield Read(command, word, tree=tree, follows_links=grep.follows_links, filter=search)


def _printed(run: Invocation) -> str | None:
    grep = _parsed(run)
    if grep.lists_files:
        return _matching_files(run, grep)
    if grep.files or not grep.prints_whole_lines:
        return None
    text = run.command.input()
    if text.selection and text.strip() == EACH:
        return text.selection.narrowed(grep.search.keeps).lines()
    kept = [line for line in text.splitlines() if not is_known(line) or grep.search.keeps(line)]
    return text.like("".join(line + "\n" for line in kept))


def _matching_files(run: Invocation, grep: Grep) -> str | None:
    roots = {run.command.path(word): str(word) for word in grep.files if word.known}
    if len(roots) < len(grep.files) or run.command.host:
        return None
    trees = {root: grep.tree(root) for root in roots}

    def has_a_match(path: str) -> bool:
        is_reached = any(path == root or (tree and path in tree) for root, tree in trees.items())
        return is_reached and run.files.is_file(path) and grep.search.lists(path, run.files)

    return Selection(roots, has_a_match, is_exact=False).lines()


PROGRAMS = {
    "grep|egrep|fgrep|ggrep|zgrep": Program(
        GREP_VALUED, SWITCHES, effects=_effects, prints=_printed
    ),
    "rg|ack": Program(RG_VALUED, SWITCHES, effects=_effects, prints=_printed),
    "ag": Program(AG_VALUED, effects=_effects),
}
