"""What a command or a file tool would do. Effects describe; the recipes decide."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..programs.git.invocation import Git
    from ..workspace.repo import Repo
    from .commands import Arg, Command
    from .selection import Selection

    Filter = Callable[[str], list[str]]


class Effect:
    def __init__(self, command: Command) -> None:
        self.command = command  # a file tool is a command of that name


class FileEffect(Effect):
    """Something done to the file that `word` names, relative to the command's folder."""

    recursive = False
    spares_unsaved = False  # as `git rm` does

    def __init__(self, command: Command, word: Arg) -> None:
        self.command = command
        self.word = word
        self.path = command.path(word)

    def result(self, old: str) -> str | None:
        """The file's text afterwards, if that is known."""
        return None


class Delete(FileEffect):
    def __init__(self, command: Command, word: Arg, *, recursive: bool = False) -> None:
        super().__init__(command, word)
        self.recursive = recursive

    def result(self, old: str) -> str | None:
        return ""


class Overwrite(FileEffect):
    """The file's contents are replaced from the shell, or it is made if absent."""

    def __init__(self, command: Command, word: Arg, text: str | None = None) -> None:
        super().__init__(command, word)
        self.text = text  # the new contents, where they are known

    def result(self, old: str) -> str | None:
        return self.text


class Edit(FileEffect):
    """A change in place: an editing tool, `sed -i` or `>>`."""

    # Turns an old line into the new ones, or into None if they are not known.
    foresee: Callable[[str], list[str] | None] | None = None

    def __init__(
        self, command: Command, word: Arg, text: str | None = None, *, appends: bool = False
    ) -> None:
        super().__init__(command, word)
        self.text = text  # the text that goes in, where it is known
        self.appends = appends

    def result(self, old: str) -> str | None:
        if self.foresee:
            lines = [self.foresee(line) for line in old.split("\n")]
            return None if None in lines else "\n".join(new for made in lines for new in made or ())
        return old + self.text if self.appends and self.text is not None else self.text


class Create(FileEffect):
    """A file or folder is made if it is absent, as by `mkdir` or `touch`."""


class SetPermissions(FileEffect):
    def __init__(self, command: Command, word: Arg, *, recursive: bool) -> None:
        super().__init__(command, word)
        self.recursive = recursive


class Copy(FileEffect):
    recursive = True

    def __init__(self, command: Command, word: Arg, destination: str) -> None:
        super().__init__(command, word)
        self.destination = destination  # absolute, with the file's new name


class Move(Copy):
    pass


class Save(Effect):
    """A commit or a stash, after which some files are no longer unsaved."""

    def __init__(
        self, command: Command, keeps: Callable[[str, str], bool], *, may_fail: bool
    ) -> None:
        self.command = command
        self.keeps = keeps  # takes a path and its status
        self.may_fail = may_fail


class Unstash(Effect):
    """What was stashed is unsaved again."""


class Discard(Effect):
    """Git throws away the unsaved state of these paths, each given with its status."""

    # Whether it would also take a file that an earlier command, given second, has moved there.
    takes_moved: Callable[[str, Command], bool] | None = None

    def __init__(
        self, command: Command, rule: str, repo: Repo, entries: dict[str, str], *, named: bool
    ) -> None:
        self.command, self.rule, self.repo = command, rule, repo
        self.entries = entries
        self.named = named  # whether the command names each target


class DropStash(Effect):
    def __init__(
        self, command: Command, repo: Repo, name: str, commit: str, *, named: bool
    ) -> None:
        self.command, self.repo, self.name, self.commit = command, repo, name, commit
        self.named = named


class Push(Effect):
    """A push that forces, deletes or mirrors."""

    def __init__(self, git: Git) -> None:
        self.command, self.git = git.command, git


class Flow(Effect):
    """Data that goes `to` stdout, terminal, file, archive, git, network, or a request's field."""

    to = "stdout"
    destination = ""  # absolute, for a file or an archive


class Read(Flow):
    """The contents of a file go somewhere. Without a word, or with `-`, standard input does."""

    text: str | None = None  # the contents, if they come from git and not from the disk
    follows_links = False  # within the tree
    labels_lines = False  # with the file's name
    picks_lines = False  # whether the search only picks whole lines
    with_context = False  # and their neighbours

    def __init__(
        self,
        command: Command,
        word: Arg | None = None,
        *,
        to: str = "stdout",
        destination: str = "",
        tree: Selection | None = None,
        search: Filter | None = None,
    ) -> None:
        self.command, self.to, self.destination = command, to, destination
        self.word = None if word in ("-", "/dev/stdin") else word
        self.tree = tree  # the files that are read if the word names a folder
        self.search = search  # turns a line into what is printed of it, if that is not all


class Print(Flow):
    """Words go somewhere, as in `echo "$KEY"` or `env`."""

    def __init__(self, command: Command, words: Sequence[Arg], *, to: str = "stdout") -> None:
        self.command, self.to = command, to
        self.words = words


class PrintEnvironment(Flow):
    """Every variable's name and value is printed."""


class Match(Effect):
    """The command runs into a rule that needs no look at the disk."""

    def __init__(self, command: Command, rule: str, detail: str = "", safer: str = "") -> None:
        self.command = command
        self.safer = safer
        self.rule = rule
        self.detail = detail  # what it would do, as in "drop the table `orders`"


DESTRUCTIVE = (Delete, Overwrite, Move, SetPermissions, Discard, DropStash)
