"""One git work tree, and read-only questions to it."""

from __future__ import annotations

import os
import time

from ..base import disk, files
from ..base.lazy import lazy
from ..base.limits import Unchecked
from ..base.paths import common_top, inside, join, parent, upward

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..base.process import Process
    from . import Workspace
    from .git_index import Index

UNTRACKED, IGNORED = "??", "!!"
UNMERGED = ("DD", "AU", "UD", "UA", "DU", "AA", "UU")
SUBMODULE_MODE = "160000"
# After this many, one answer for the whole tree is cheaper than another for one path.
MOST_PARTIAL_ANSWERS = 3
LARGE_INDEX = 500_000  # bytes, or about 5,000 files
MOST_PATHSPECS = 200
MANY_SIBLINGS = 5
OVERVIEW = (
    "status --porcelain=v2 -z --no-renames -unormal --ignored=matching --ignore-submodules=all --"
)
# What git keeps in its folder while an operation waits for the user.
UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# These say "no" with exit status 1.
PREDICATES = ("check-ignore", "config", "grep", "rev-parse", "symbolic-ref")
# Git has one exit status for a name that stands for nothing and for a damaged repository.
NO_SUCH_THING = (
    *("unknown revision", "bad revision", "unable to resolve revision", "invalid revision range"),
    *("valid object name", "invalid symmetric difference", "no merge base", "only has"),
    *("does not have any commits", "bad default revision", "dereferences to", "not a tree object"),
    *("no upstream configured", "not stored as a remote-tracking", "does not point to a branch"),
    *("no such branch", "does not exist", "but not", "bad file", "no such file or directory"),
    *("outside repository", "is in submodule", "beyond a symbolic link", "usage: git diff ["),
)


def is_tracked(status: str) -> bool:
    return status not in (UNTRACKED, IGNORED)


def git_dir_at(path: str) -> str:
    """Return the real folder that a `.git` is, or that it points to if it is a file."""
    pointer = (files.read_text(path, 4096) or "").partition(":")[2].strip()
    return disk.real(join(parent(path), pointer) if pointer else path)


def _is_no(arguments: tuple[str, ...], status: int, error: str) -> bool:
    complaints = [
        line for line in error.splitlines() if "broken" in line or not line.startswith("warning:")
    ]
    if not complaints:
        return arguments[0] in PREDICATES and (
            status == 1 or ("--quiet" in arguments and status == 128)
        )
    first = complaints[0]
    is_unknown_id = first.removeprefix("fatal: bad object ") in arguments and "/" not in first
    is_from_git = first.startswith(("fatal:", "error:", "usage:")) and ".git/" not in first
    return is_unknown_id or (is_from_git and any(phrase in first for phrase in NO_SUCH_THING))


class Repo:
    def __init__(self, root: str, workspace: Workspace, *, given_git_dir: str = "") -> None:
        self.root = root
        self.given_git_dir = given_git_dir  # as by `--git-dir`, if it is not the root's own
        self._expected: list[str] = []  # paths for the next status to cover as well
        self.workspace = workspace
        self._processes: dict[tuple[str, ...], Process] = {}
        self.overviews: dict[tuple[str, ...], int] = {}  # the scopes of each, and when it began
        self._coverings: dict[tuple[str, ...], list[str]] = {}
        self._known: set[str] = set()
        self._status: dict[str, str] = {}
        self._statuses = 0
        self._indexes: dict[str, Index] = {}
        self._stashed: dict[str, dict[str, str]] = {}

    @lazy
    def git_dir(self) -> str:
        usual = self.root + "/.git"
        return self.given_git_dir or (usual if disk.is_real_folder(usual) else git_dir_at(usual))

    @lazy
    def common_dir(self) -> str:
        """The `.git` folder that all of the repository's worktrees share."""
        pointer = files.read_text(self.git_dir + "/commondir", 4096) or ""
        is_real = not pointer and not self.given_git_dir
        return self.git_dir if is_real else disk.real(join(self.git_dir, pointer.strip()))

    def loose_object(self, name: str) -> str:
        return f"{self.common_dir}/objects/{name[:2]}/{name[2:]}"

    def index_stamp(self) -> str:
        """Return what changes whenever something is staged or committed."""
        index = disk.status(self.git_dir + "/index")
        return f"{index.st_size} {index.st_mtime_ns} {index.st_ino}" if index else ""

    @lazy
    def is_large(self) -> bool:
        return int(self.index_stamp().partition(" ")[0] or 0) >= LARGE_INDEX

    def git(self, *arguments: str) -> str:
        """Return the output of a git command, or raise Unchecked if it fails."""
        status, output, error = self.start(*arguments).result
        if status:
            raise self._failure(status, error)
        return os.fsdecode(output)

    def ask(self, *arguments: str) -> str | None:
        """Return a git command's output without the last line end, or None if git says no.

        Raise Unchecked if it fails for any other reason.
        """
        status, output, error = self.start(*arguments).result
        if not status:
            return os.fsdecode(output).removesuffix("\n")
        if _is_no(arguments, status, os.fsdecode(error).lower()):
            return None
        raise self._failure(status, error)

    def _failure(self, status: int, error: bytes) -> Unchecked:
        cause = os.fsdecode(error).strip().partition("\n")[0] or f"exit status {status}"
        return Unchecked(f"git failed in {self.root}: {cause}")

    def start(self, *arguments: str) -> Process:
        """Start a git command, once. Started early, it runs beside the commands before it."""
        if arguments not in self._processes:
            self._processes[arguments] = self._spawn([*self._location, *arguments], {})
        return self._processes[arguments]

    def _spawn(self, arguments: list[str], variables: dict[str, str]) -> Process:
        from ..base.process import Process

        git = self.workspace.find_program("git")
        if git is None:
            raise Unchecked("git is not installed, or is not on PATH")
        argv = [git, "-C", self.root, "--no-optional-locks", "-c", "core.fsmonitor=false"]
        argv += ["-c", "core.longpaths=true"]  # or Git for Windows would pass over deep files
        environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        environment.update(LC_ALL="C", PATH=self.workspace.search_path, GIT_NO_LAZY_FETCH="1")
        return Process([*argv, *arguments], {**environment, **variables})

    @lazy
    def _location(self) -> list[str]:
        """The flags that name the repository, where git would not find it or not trust it."""
        if self.given_git_dir or self._is_trusted_by_variables():
            return ["--git-dir", self.git_dir, "--work-tree", self.root]
        return []

    def _is_trusted_by_variables(self) -> bool:
        """Return whether it is another user's, and `GIT_CONFIG_*` has the user's git accept it.

        Without that consent it stays closed, since `git status` runs the filters that it sets up.
        """
        variables = {k: v for k, v in os.environ.items() if k.startswith("GIT_CONFIG_")}
        if not variables or all(map(disk.is_own, (self.root, self.git_dir))):
            return False
        return not self._spawn(["rev-parse", "--git-dir"], variables).result[0]

    @lazy
    def branch(self) -> str | None:
        """The branch that is checked out, or None on a detached HEAD."""
        ref = self.ask("symbolic-ref", "--quiet", "HEAD")
        return ref.removeprefix("refs/heads/") if ref else None

    @property
    def unfinished_operation(self) -> str:
        """The merge, rebase or the like that is waiting for the user, if there is one."""
        marks = UNFINISHED.items()
        return next((name for mark, name in marks if disk.resolves(f"{self.git_dir}/{mark}")), "")

    def commit(self, revision: str) -> str | None:
        peeled = revision + "^{commit}"
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", peeled)

    def linked_worktrees(self) -> list[str]:
        roots = []
        for entry in disk.entries(self.common_dir + "/worktrees"):
            if pointer := (files.read_text(entry.path + "/gitdir") or "").strip():
                roots.append(os.path.dirname(join(entry.path, pointer)))
        return roots

    def index(self, path: str = "") -> Index:
        """Return the index, or of a large one a part that has the entries at and under a path."""
        from .git_index import Index

        for top in (*upward(path), self.root):
            if top in self._indexes:
                return self._indexes[top]
        if not path or not self.is_large or len(self._indexes) >= MOST_PARTIAL_ANSWERS:
            path = self.root
        elif len(self._expected) > MOST_PARTIAL_ANSWERS:
            path = common_top([path, *self._expected])
        pathspecs = [] if path == self.root else [self._pathspec(path)]
        return self._indexes.setdefault(path, Index(self, *pathspecs))

    def _pathspec(self, path: str) -> str:
        return (":(literal,icase)" if self._is_spelled_freely else ":(literal)") + path

    def tracks_any(self, names: list[str]) -> bool:
        """Return whether a tracked file, in a submodule too, may fit one of these wildcards."""
        pathspecs = (":(icase)*" + name for name in names)
        return bool(self.git("ls-files", "--recurse-submodules", "--", *pathspecs))

    def has_unpushed_commits(self) -> bool:
        """Return whether a branch, a stash or a HEAD has commits that are on no remote branch."""
        # A clone brings tags that are on none of the remote's branches, but those it packs.
        own_tags = disk.files_under(self.common_dir + "/refs/tags")
        tags = [path[len(self.common_dir) + 1 :] for path in own_tags if not path.endswith(".lock")]
        refs = ("--exclude=refs/tags/*", "--all", *tags[:MOST_PATHSPECS])
        return bool(self.git("rev-list", "-1", *refs, "--not", "--remotes", "--"))

    def branch_tips(self) -> dict[str, str]:
        """Return each branch's commit. Reading git's own files spares a call of it."""
        heads = self.common_dir + "/refs/heads"
        if disk.is_folder(heads):
            listed = files.read_text(self.common_dir + "/packed-refs") or ""
        else:  # they are in a reftable
            listed = self.ask("for-each-ref", "--format=%(objectname) %(refname)") or ""
        rows = listed[: listed.find("\n", listed.rfind(" refs/heads/")) + 1 or None].splitlines()
        tips = {name: commit for commit, _, name in (row.partition(" refs/heads/") for row in rows)}
        for path in disk.files_under(heads):
            tips[path[len(heads) + 1 :]] = (files.read_text(path, 100) or "").strip()
        return {name: commit for name, commit in tips.items() if name and commit.isalnum()}

    def stashes(self) -> list[str]:
        """Return the stashes' commit ids, newest first."""
        return (self.ask("rev-list", "--walk-reflogs", "refs/stash", "--") or "").split()

    def stashed(self, stash: str) -> dict[str, str]:
        """Return the absolute path of each file in a stash, with the status that it had."""
        from .history import PLAIN_DIFF

        if stash not in self._stashed:
            diff = self.git("diff", "--name-status", "-z", *PLAIN_DIFF, stash + "^", stash, "--")
            fields = diff.split("\0")
            found = {
                name: "A " if kind == "A" else " " + kind
                for kind, name in zip(fields[::2], fields[1::2])
            }
            loose = self.ask("ls-tree", "-rz", "--name-only", stash + "^3") or ""
            found.update((name, UNTRACKED) for name in loose.split("\0") if name)
            self._stashed[stash] = {f"{self.root}/{name}": code for name, code in found.items()}
        return self._stashed[stash]

    def exclude_files(self) -> list[str]:
        """Return the files that hold ignore rules besides `.gitignore`, the weakest first."""
        settings = os.environ.get("XDG_CONFIG_HOME") or self.workspace.home + "/.config"
        chosen = self.ask("config", "--path", "core.excludesFile") or settings + "/git/ignore"
        return [join(self.root, chosen), self.common_dir + "/info/exclude"]

    def overview(self, scopes: Sequence[str]) -> Process:
        """Start the status that local history takes of these paths, once."""
        paths = (self.root,) if self.root in scopes else tuple(sorted(scopes))
        self.overviews.setdefault(paths, time.time_ns())
        pathspecs = (":(literal)" + path for path in self._covering(paths) if path != self.root)
        return self.start(*OVERVIEW.split(), *pathspecs)

    def overview_text(self, scopes: Sequence[str]) -> str | None:
        """Return that status, or None if git has failed."""
        status, output, _ = self.overview(scopes).result
        if status:
            return None
        if not self._are_many(scopes):
            return os.fsdecode(output)
        from . import overview

        return overview.narrowed(os.fsdecode(output), self.root, scopes)

    def _are_many(self, paths: Sequence[str]) -> bool:
        return len(paths) >= MANY_SIBLINGS and self.is_large and not self._is_spelled_freely

    def _covering(self, paths: Sequence[str]) -> Sequence[str]:
        """Return what to ask git for. It is chosen once, so that git is started only once."""
        if not self._are_many(paths):
            return paths
        if (key := tuple(paths)) not in self._coverings:
            from .siblings import covering

            self._coverings[key] = covering(paths, self.root)
        return self._coverings[key]

    def expect_overview(self, folders: Sequence[str]) -> None:
        """Say that the call changes files here, so that local history's status can serve all."""
        if self.is_large and not self.given_git_dir:
            self.overview(folders)

    def changes(
        self, *pathspecs: str, untracked: bool = True, ignored: bool = False, cwd: str = ""
    ) -> dict[str, str]:
        """Map absolute paths to their `git status` letters. An ignored folder is one entry."""
        is_all = not pathspecs or (pathspecs == (".",) and cwd in ("", self.root))
        found = self._from_overview([self.root], untracked, ignored) if is_all else None
        if found is None:
            flags = ["--porcelain", "-z", "--no-renames", "--ignore-submodules=none"]
            flags.append("-uall" if untracked else "-uno")
            flags += ["--ignored=matching"] if ignored else []
            listing = self.git("-C", cwd or self.root, "status", *flags, "--", *pathspecs)
            prefix = self.root.rstrip("/") + "/"
            found = {prefix + row[3:].rstrip("/"): row[:2] for row in listing.split("\0") if row}
        if self._is_spelled_freely:
            found = {disk.spelled(path): status for path, status in found.items()}
        if untracked and ignored and pathspecs in ((), (".",)):  # it answers `status_of` too
            self._status.update(found)
            self._known.add(disk.real(cwd) if pathspecs and cwd else self.root)
        return found

    def changes_at(
        self, paths: Sequence[str], *, untracked: bool = True, ignored: bool = False
    ) -> dict[str, str]:
        """Return the changes at and under these absolute paths."""
        if self.root in paths:
            return self.changes(untracked=untracked, ignored=ignored)
        found = None if self._is_spelled_freely else self._from_overview(paths, untracked, ignored)
        if found is not None:
            return found
        pathspecs = map(self._pathspec, self._covering(paths))
        found = self.changes(*pathspecs, untracked=untracked, ignored=ignored)
        if not self._are_many(paths):
            return found
        from .siblings import bearing_on

        return {path: found[path] for path in filter(bearing_on(paths), found)}

    def _from_overview(
        self, paths: Sequence[str], untracked: bool, ignored: bool
    ) -> dict[str, str] | None:
        """A wider overview is of no use, since a status of less is done sooner."""
        scopes = next(filter(set(paths).issuperset, self.overviews), None)
        if scopes is None or not self.is_large:
            return None
        from . import overview

        return overview.changes(self, scopes, paths, untracked=untracked, ignored=ignored)

    @lazy
    def _is_spelled_freely(self) -> bool:
        """Whether the index may spell a name otherwise than the disk does."""
        return disk.IS_MAC or disk.ignores_case(self.root)

    def expect(self, path: str) -> None:
        """Have the next `git status` cover this path too, so that it needs none of its own."""
        if path not in self._known:
            self._expected.append(path)

    def _load_status(self, path: str) -> None:
        if not self._known.isdisjoint(upward(path)):
            return
        wanted, self._expected = [*dict.fromkeys([path, *self._expected])], []
        self._statuses += 1
        if self._statuses > MOST_PARTIAL_ANSWERS or len(wanted) > MOST_PATHSPECS:
            wanted = [self.root]
        self._status.update(self.changes_at(wanted, ignored=True))
        self._known.update(wanted)

    def status_of(self, path: str) -> str:
        """Return the status of the path or the untracked folder around it, or "" if clean."""
        self._load_status(path)
        if path in self._status:
            return self._status[path]
        above = (self._status.get(folder) for folder in upward(path))
        return next((code for code in above if code in (UNTRACKED, IGNORED)), "")

    def is_ignored(self, path: str) -> bool:
        """Return whether git ignores a path, which need not exist."""
        if disk.exists(path):
            return self.status_of(path) == IGNORED
        return self.ask("check-ignore", "--quiet", "--", path) is not None

    def status_under(self, folder: str) -> dict[str, str]:
        self._load_status(folder)
        return {path: code for path, code in self._status.items() if inside(path, folder)}
