"""What shell reading yields: commands, with their words, input and output."""

from __future__ import annotations

import os

from ..base.disk import real
from ..base.paths import basename, join
from ..base.text import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from ..shell.nodes import Word
    from .selection import Selection

# Two Unicode noncharacters stand for the parts of a word that are not known.
OPAQUE = "\ufdd0"  # any text, such as the output of a program
EACH = "\ufdd1"  # each path of the word's selection in turn


class Arg(str):
    """An expanded word, with what is known of its origin."""

    sources: tuple[Command, ...] = ()  # commands whose output is in it
    origins: tuple[str, ...] = ()  # the secret files, and the hook's `$VARIABLES`, that it is from
    selection: Selection | None = None  # what EACH stands for
    unset = ""  # an unknown variable in it, which was judged as empty
    starts_unset = False
    globbed = False

    def like(self, text: str) -> Arg:
        """Other text of the same origin, such as the value in `--flag=value`."""
        derived = Arg(text)
        vars(derived).update(vars(self))
        return derived

    @property
    def known(self) -> bool:
        return OPAQUE not in self and EACH not in self


def joined(args: Iterable[Arg], separator: str = " ") -> Arg:
    """Several words as one, keeping their origins."""
    args = list(args)
    return made_from(separator.join(args), args)


def made_from(text: str, args: Iterable[Arg]) -> Arg:
    whole = Arg(text)
    for arg in filter(vars, args):
        whole.sources += tuple(source for source in arg.sources if source not in whole.sources)
        whole.origins += tuple(origin for origin in arg.origins if origin not in whole.origins)
        whole.selection = whole.selection or arg.selection
        whole.unset = whole.unset or arg.unset
        whole.globbed = whole.globbed or arg.globbed
    return whole


def look_up(name: str, variables: Mapping[str, Arg], host: str) -> Arg | None:
    """A variable's value: the script's own, else the hook's. None if neither knows it."""
    if name in variables:
        return variables[name]
    if host or name not in os.environ:
        return None
    value = Arg(os.environ[name])
    value.origins = ("$" + name,)
    return value


def unknown(name: str) -> Arg:
    """The empty value that stands in for a variable that nobody knows."""
    empty = Arg()
    empty.unset, empty.starts_unset = name, True
    return empty


def readable(text: str) -> str:
    return text.replace(OPAQUE, "…").replace(EACH, "{}")


class Input:
    """Standard input: text from a heredoc, a file, or the commands before a pipe."""

    def __init__(
        self, *, text: Arg | None = None, path: Arg | None = None, commands: Sequence[Command] = ()
    ) -> None:
        self.text = text
        self.path = path  # absolute
        self.commands = commands


class Output:
    """Where standard output goes."""

    def __init__(self, kind: str, path: Arg | None = None) -> None:
        self.kind = kind  # terminal, pipe (a substitution too), file or null
        self.path = path  # absolute
        self.writers: list[Command] = []
        self.after: Output | None = None  # what the same script wrote there before a `>>`


class Branch:
    """The conditions under which a command runs: a chain of earlier commands and their results."""

    def __init__(
        self, parent: Branch | None, succeeded: Sequence[Command] = (), *, is_fallback: bool = False
    ) -> None:
        self.parent = parent
        self.succeeded = succeeded
        self.is_fallback = is_fallback  # right after a `||`


class Command:
    """A simple command that would run. A wrapper and the command inside it are one each."""

    def __init__(self, argv: list[Arg], cwd: str, stdout: Output, branch: Branch) -> None:
        self.argv = argv
        self.name = basename(argv[0]) if argv else ""
        self.args = argv[1:]
        self.cwd = cwd  # starts with OPAQUE when it is not known
        self.stdin: Input | None = None
        self.stdout = stdout
        self.branch = branch
        self.redirections: list[tuple[str, Arg]] = []  # operator and path, of those that write
        self.variables: Mapping[str, Arg] = {}  # all that the script has set, prefixes included
        self.vanished = ""  # an unknown, unquoted variable that left no word behind
        self.host = ""  # another machine or a container, whose paths are not ours
        self.script = ""  # the file on disk that it comes from
        self.mounts: dict[str, str] | None = None  # a new container's folders, and ours behind them
        self.declares = False  # `export` or its kind, whose assignments are not among its words
        self.typed: Sequence[Word] = ()  # empty for a command that a wrapper runs
        self.is_traced = False  # by `set -x`, which prints its words
        self.loaded: list[Arg] = []  # the values that it sources from a secret file
        self.depth = 0  # of nesting
        self.wraps = False  # whether the commands that it runs are listed after it
        self.unseen_code: Arg | None = None  # a script that it runs, whose text is not known

    def path(self, word: str) -> str:
        """The absolute path that a word names, unless it starts with what is not known."""
        if word.startswith((OPAQUE, EACH)):
            return word
        if not self.cwd.startswith("/") and not word.startswith("/"):
            return f"{self.cwd}/{word}"
        if ".." in word and not self.host:  # after a symlink, `..` leads elsewhere
            above, dots, rest = f"{word}/".rpartition("../")
            if dots and above[-1:] in "/":
                return join(real(os.path.join(self.cwd, above + dots)), rest)
        return join(self.cwd, word)

    def names(self, path: str) -> bool:
        """Whether the file is its input or one of its operands."""
        if self.stdin is not None and self.stdin.path == path:
            return True
        return self.name not in ("echo", "printf") and path in map(self.path, self.args)

    def variable(self, name: str) -> Arg | None:
        return look_up(name, self.variables, self.host)

    def ran_before(self, later: Command) -> bool:
        """Whether this earlier command is sure to have run by then."""
        return any(branch is self.branch for branch in later._conditions())

    def succeeded_before(self, later: Command) -> bool:
        return any(self in branch.succeeded for branch in later._conditions())

    def is_done_by(self, later: Command, may_fail: bool) -> bool:
        return self.succeeded_before(later) or (not may_fail and self.ran_before(later))

    def _conditions(self) -> Iterable[Branch]:
        branch: Branch | None = self.branch
        while branch is not None:
            yield branch
            branch = branch.parent

    def __str__(self) -> str:
        return readable(" ".join(map(quote, self.argv)))


def family(program: str) -> str:
    """`python3.12` is python, and `mkfs.ext4` is mkfs."""
    if program.rstrip("0123456789.") in ("python", "pypy"):
        return "python"
    return "mkfs" if program.startswith(("mkfs.", "newfs")) else program


def upstream(commands: Iterable[Command]) -> list[Command]:
    """These commands, and all whose output they read."""
    found = list(dict.fromkeys(commands))
    seen = set(found)
    for command in found:  # which grows on the way
        for feeder in _feeders(command):
            if feeder not in seen:
                seen.add(feeder)
                found.append(feeder)
    return found


def _feeders(command: Command) -> list[Command]:
    feeders = [source for arg in command.args for source in arg.sources]
    if stdin := command.stdin:
        feeders += (stdin.text or stdin.path or Arg()).sources
        feeders += stdin.commands
    return feeders
