"""What git commands change without losing anything. Only the forecast has a use for these."""

from __future__ import annotations

from .effects import WORK, Effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .commands import Command

    # Whether a command takes a file, given its absolute path and its two letters of `git status`.
    Takes = Callable[[str, str], bool]


class GitEffect(Effect):
    """On its own, a change to the history that is not worked out, as by a rebase."""

    changes = "refs"

    def __init__(self, command: Command, root: str) -> None:
        self.command, self.root = command, root


class Transfer(GitEffect):
    """Some files' version in `source` is put into each of `targets`. None removes them there."""

    def __init__(
        self,
        command: Command,
        root: str,
        source: str | None,
        targets: Sequence[str],
        takes: Takes,
        *,
        named: Sequence[str] = (),
        reaches_clean_files: bool = False,
        rewrites: Sequence[str] | None = None,
    ) -> None:
        super().__init__(command, root)
        self.source, self.targets, self.takes = source, targets, takes
        self.named = named  # paths that git must know, or else the command fails
        self.reaches_clean_files = reaches_clean_files  # under those paths, as `git rm` does
        self.rewrites = rewrites  # every file that it may change, if those are known
        self.changes = "files" if WORK in targets else "index"


class Commit(GitEffect):
    """The files that `takes` takes are committed from the work tree, with or without the index."""

    changes = "index"

    def __init__(self, command: Command, root: str, takes: Takes, *, with_index: bool) -> None:
        super().__init__(command, root)
        self.takes, self.with_index = takes, with_index


class FoundClean(Commit):
    """If the command succeeds, as `git diff --quiet` may, these files have no changes."""


class Stash(GitEffect):
    changes = "files"

    def __init__(
        self,
        command: Command,
        root: str,
        takes: Takes,
        *,
        named: Sequence[str],
        takes_untracked: bool,
        keeps_index: bool,
    ) -> None:
        super().__init__(command, root)
        self.takes, self.named = takes, named
        self.takes_untracked, self.keeps_index = takes_untracked, keeps_index


class Unstash(GitEffect):
    changes = "files"

    def __init__(self, command: Command, root: str, position: int, *, drops: bool) -> None:
        super().__init__(command, root)
        self.position, self.drops = position, drops


class Init(GitEffect):
    """A repository is made at `root`."""


class AddWorktree(GitEffect):
    def __init__(self, command: Command, root: str, path: str) -> None:
        super().__init__(command, root)
        self.path = path


class Switch(GitEffect):
    """Another branch is checked out. With `if_exists`, the name may be a file's or a commit's."""

    def __init__(self, command: Command, root: str, name: str, *, if_exists: bool = False) -> None:
        super().__init__(command, root)
        self.name, self.if_exists = name, if_exists


class CreateRef(GitEffect):
    def __init__(
        self, command: Command, root: str, ref: str, start: str, *, tracks: bool = False
    ) -> None:
        super().__init__(command, root)
        self.ref, self.start = ref, start
        self.tracks = tracks  # a remote branch at `start` becomes its upstream


class DeleteRef(GitEffect):
    def __init__(self, command: Command, root: str, ref: str) -> None:
        super().__init__(command, root)
        self.ref = ref


class KeepCommits(GitEffect):
    """A branch's commits are merged or pushed, and so no longer depend on it."""

    def __init__(self, command: Command, root: str, name: str) -> None:
        super().__init__(command, root)
        self.name = name
