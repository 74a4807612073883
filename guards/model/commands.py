"""The commands that a call would run, with their input, their output and their conditions."""

from __future__ import annotations

from ..base.lazy import lazy
from ..base.paths import basename, inner, join
from ..base.text import quote
from .words import EACH, OPAQUE, Arg, readable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

CMDLET_VERBS = (
    "add clear close compare connect convert convertfrom convertto copy disable disconnect "
    "dismount enable enter exit export find format get import initialize install invoke measure "
    "mount move new out publish read receive register remove rename reset resolve restart restore "
    "save search select send set show start stop test unblock uninstall unregister update wait "
    "write"
)


class Surroundings:
    """Answers the questions about a command that need the disk or the other commands.

    These answers suit a file tool, whose paths are whole. A shell gives its own.
    """

    def real_path(self, command: Command, path: str) -> str:
        return join("/", path)

    def input_of(self, command: Command) -> Arg:
        return Arg(OPAQUE)

    def inherited(self, name: str) -> Arg | None:
        return None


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
        self.leads_to: Sequence[Output] = ()  # if it is a pipe that the shell copies to several


class Branch:
    """The conditions under which a command runs: those of `parent`, and one more."""

    def __init__(
        self,
        parent: Branch | None = None,
        succeeded: Sequence[Command] = (),
        *,
        failed: Sequence[Command] = (),
        fork: object = None,
        is_fallback: bool = False,
    ) -> None:
        self.parent = parent
        self.succeeded, self.failed = succeeded, failed
        self.fork = fork  # of the branches that share a fork, at most one is taken
        self.is_fallback = is_fallback  # right after a `||`
        # Set once the branch has been read, if it turns out to run whenever its parent does.
        self.always_runs = False
        self.is_repeat = False  # it lists the same commands as an earlier branch of its fork


class Command:
    """A simple command that would run. A wrapper and the command inside it are one each."""

    def __init__(
        self,
        argv: list[Arg],
        cwd: str,
        surroundings: Surroundings | None = None,
        *,
        stdin: Input | None = None,
        stdout: Output | None = None,
        conditions: Branch | None = None,
        steps_before: int = 0,
        redirections: Sequence[tuple[str, Arg]] = (),
        variables: Mapping[str, Arg] = {},
        vanished: str = "",
        host: str = "",
        mounts: Mapping[str, str] | None = None,
        script: str = "",
        launchers: Sequence[Command] = (),
        task: str = "",
        typed: Sequence[str] = (),
        declares: bool = False,
        shell: str = "bash",
    ) -> None:
        self.argv = argv
        self.name = program_name(argv[0]) if argv else ""
        self.args = argv[1:]
        self.cwd = cwd  # starts with OPAQUE when it is not known
        self._surroundings = surroundings or Surroundings()
        self.stdin, self.stdout = stdin, stdout or Output("terminal")
        self.conditions = conditions or Branch()
        self.steps_before = steps_before  # how many effects the call has had by then
        self.redirections = redirections  # the operator and path of each one that writes
        self.variables = variables  # all that the script has set, prefixes included
        self.vanished = vanished  # an unknown, unquoted variable that left no word behind
        self.host = host  # another machine or a container, whose paths are not ours
        self.mounts = mounts  # a new container's folders, and ours behind them
        self.script = script  # the file on disk that it comes from
        self.launchers = launchers  # the programs that run it, outermost first
        self.is_launched = bool(launchers)  # and so not by the agent's own shell
        self.task = task  # the package script, recipe or program file that it comes from
        self.typed = typed  # its words before expansion; none if a wrapper runs it
        self.declares = declares  # `export` or its kind, whose assignments are not among its words
        self.shell = shell  # the one that starts it
        # The shell sets this when it lists the commands that do all of this one's work.
        self.wraps = False

    @lazy
    def has_unknown_variable(self) -> bool:
        return any(arg.unset for arg in self.args)

    @property
    def is_cmdlet(self) -> bool:
        return self.shell == "powershell" and is_cmdlet(self.name)

    def path(self, word: str) -> str:
        return absolute(word, self.cwd, None if self.host else self._real_path)

    def _real_path(self, path: str) -> str:
        return self._surroundings.real_path(self, path)

    def names(self, path: str) -> bool:
        """Return whether the file is its input or one of its operands."""
        if self.stdin is not None and self.stdin.path == path:
            return True
        return self.name not in ("echo", "printf") and path in map(self.path, self.args)

    def variable(self, name: str) -> Arg | None:
        """Return the script's own value, else the hook's, or None if neither knows one."""
        if name in self.variables:
            return self.variables[name]
        return None if self.host else self._surroundings.inherited(name)

    def input(self) -> Arg:
        """Return its standard input, with OPAQUE for the parts that are not known."""
        return self._surroundings.input_of(self)

    def input_text(self) -> str | None:
        """Return its standard input, or None if nothing is known of it."""
        text = self.input()
        return None if text.strip() == OPAQUE else text

    def __str__(self) -> str:
        return readable(" ".join(map(quote, self.argv)))


class Launch:
    """What a program hands back to the shell to run: a command's words, a script, or a file."""

    argv: Sequence[Arg] = ()
    script: Arg | None = None
    file: Arg | None = None  # an absolute path, of a shell script
    arguments: Sequence[Arg] = ()  # a script's `$0`, `$1` and so on
    shell: str = ""  # "powershell" or "cmd", if the script is in one of those
    shell_flags: str = ""  # the letters of `set` that a script starts with
    cwd: str | None = None
    variables: Mapping[str, Arg] | None = None  # all of them, if they are not the program's own
    host: str = ""
    mounts: Mapping[str, str] | None = None
    keeps_input: bool = True
    is_shown: bool = True  # whether its output is the program's
    is_all: bool = True  # whether the program does nothing else, so that it is a wrapper
    is_translation: bool = False  # the words say in a POSIX program's terms what this one does
    is_a_guess: bool = False  # one more way in which the script may arrive, which need not parse
    task: str = ""  # the name of a task, which is read as far as it can be and may not all run

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    def within(self, task: str) -> Launch:
        """Return it as a part of this task, unless it has a task already."""
        return Launch(**{"task": task, **vars(self)})


def is_cmdlet(name: str) -> bool:
    verb, dash, noun = name.partition("-")
    return bool(dash) and noun.isalnum() and verb in CMDLET_VERBS.split()


def program_name(word: str) -> str:
    """Return the name of the program that a word starts: `Git.exe` is git, and `npm.cmd` is npm."""
    name = basename(word)
    if name[-4:].lower() in (".exe", ".cmd", ".com"):
        return name[:-4].rpartition("\\")[2].lower()
    return name


def absolute(word: str, cwd: str, real_path: Callable[[str], str] | None) -> str:
    """Return the absolute path that a word names, unless it starts with what is not known."""
    if word.startswith((OPAQUE, EACH)):
        return word
    word = inner(word)
    if not cwd.startswith("/") and not word.startswith("/"):
        return f"{cwd}/{word}"
    if ".." in word and real_path:  # after a symlink, `..` leads elsewhere
        above, dots, rest = f"{word}/".rpartition("../")
        if dots and above[-1:] in "/":
            folder = real_path(above + dots if word[0] == "/" else f"{cwd}/{above}{dots}")
            return join(folder, rest.lstrip("/"))
    return join(cwd, word)


def upstream(commands: Iterable[Command]) -> list[Command]:
    """Return these commands, and all whose output they read."""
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
