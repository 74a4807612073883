"""Which unsaved changes a git command throws away, for the subcommands in `work_tree`."""

from __future__ import annotations

from ...base import disk
from ...base.paths import inside, parent, upward
from ...model.effects import HEAD, INDEX, WORK, Discard, RuleHit
from ...model.git_effects import Transfer
from ...model.words import OPAQUE, Arg
from ...workspace.present import FOLDER
from ...workspace.repo import UNMERGED, UNTRACKED, is_tracked
from . import pathspec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ...model.commands import Command
    from ...model.effects import Effect
    from ...workspace.repo import Repo
    from .invocation import Git


MOST_PATHSPECS = 500


def is_unstaged(status: str) -> bool:
    return status[1:] in ("M", "T", "A") and status not in UNMERGED


def is_staged(status: str) -> bool:
    return status[:1] in ("M", "T", "A") and status not in UNMERGED


def is_changed(status: str) -> bool:
    return is_unstaged(status) or is_staged(status)


def is_changed_or_unmerged(status: str) -> bool:
    return is_changed(status) or status in UNMERGED[1:]


def statuses(
    git: Git, repo: Repo, specs: list[Arg], *, untracked: bool = True, ignored: bool = False
) -> dict[str, list[str]]:
    """Return the statuses of what the pathspecs take, or with none, of the whole work tree."""
    files = git.files
    is_plain = all(spec.known and spec for spec in specs) and len(specs) < MOST_PATHSPECS
    roots = (pathspec.resolve(spec, git.cwd, repo.root)[0] for spec in specs)
    if is_plain and not files.is_changed and all(inside(root, repo.root) for root in roots):
        if repo.is_large and repo.overviews and (paths := _folders(git, specs)):
            listed = repo.changes_at(paths, untracked=untracked, ignored=ignored)
        else:
            listed = repo.changes(*specs, cwd=git.cwd, untracked=untracked, ignored=ignored)
        return {path: [status] for path, status in listed.items()}
    takes = git.matcher([spec for spec in specs if spec] or ([Arg(".")] if specs else []))
    everything = files.changes(repo, untracked=untracked, ignored=ignored)
    return {path: possible for path, possible in everything.items() if takes(path)}


def _folders(git: Git, specs: list[Arg]) -> list[str]:
    """Return the paths if each pathspec plainly names a folder, and otherwise none."""
    paths = git.named_paths(specs)
    is_plain = len(paths) == len(specs) and all(path == disk.real(path) for path in paths)
    return paths if is_plain and all(map(disk.is_folder, paths)) else []


def discard(
    git: Git,
    specs: list[Arg],
    loses: Callable[[str], bool],
    revision: str | None = None,
    *,
    command: Command | None = None,
    restores: bool = True,
) -> Iterator[Effect]:
    """Yield the loss of the changes, and of untracked files in the way of the restored ones."""
    command, repo = command or git.command, git.repo_at_stake
    if repo is None:
        yield from git.unseen("discard uncommitted changes")
        return
    is_other_commit = revision not in (None, "HEAD", "@")
    # Without another commit, git writes only the files that its status lists.
    is_confined = restores and not is_other_commit and not git.files.is_changed
    if not is_confined and (folders := _folders(git, specs) if specs else [repo.root]):
        repo.expect_overview(folders)
    index = repo.index()
    listed = statuses(git, repo, specs, untracked=is_other_commit)
    takes = git.matcher(specs)
    listed.update((path, [" M"]) for path in index.overlooked_edits(repo.root, "h") if takes(path))
    lost = {path: status for path, each in listed.items() for status in each if loses(status)}
    if any(map(disk.is_real_folder, lost)) and not _enters_submodules(git):
        lost = {path: status for path, status in lost.items() if not disk.is_real_folder(path)}
    source = INDEX if loses is is_unstaged and revision is None else HEAD
    if restores:
        lost.update(dict.fromkeys(_in_the_way(git, repo, listed, source), UNTRACKED))
    if revision and is_other_commit:
        loose = [path for path, each in listed.items() if UNTRACKED in each]
        lost.update(dict.fromkeys(_also_in(repo, revision, loose), UNTRACKED))
    if lost and any(OPAQUE in spec for spec in specs):
        yield RuleHit(command, "unresolved-target", "discard changes to unknown files")
        return
    yield Discard(command, "git-discard", repo.root, lost)
    if restores:
        targets = [WORK] if source == INDEX else [INDEX, WORK]
        tracked, named = git.taking(specs, is_tracked), git.named_paths(specs)
        # A version that only the index has is found by a look at the folder, not at the file.
        is_plain = all(" " in status for each in listed.values() for status in each)
        is_known = is_confined and is_plain and not index.gitlinks and not index.overlooked_tags
        rewrites = list(listed) if is_known else None
        yield Transfer(command, repo.root, source, targets, tracked, named=named, rewrites=rewrites)


def _in_the_way(git: Git, repo: Repo, listed: dict[str, list[str]], source: str) -> Iterator[str]:
    """Yield whatever stands where git puts a deleted file back, or where its folder belongs."""
    files = git.files
    for path, possible in listed.items():
        if any(status[1:] == "D" or (status == "D " and source == HEAD) for status in possible):
            above = (up for up in upward(parent(path)) if inside(up, repo.root))
            blocking = [up for up in above if files.kinds(up, follow=False) - {"", FOLDER}]
            if blocking:
                yield blocking[-1]
            elif files.is_real_folder(path) or ("D " in possible and files.exists(path)):
                yield path


def _enters_submodules(git: Git) -> bool:
    is_asked = "rm" in git.command.args or git.options.has("--recurse-submodules")
    return is_asked or git.is_on("submodule.recurse")


def _also_in(repo: Repo, revision: str, paths: list[str]) -> set[str]:
    if not paths:
        return set()
    narrowing = paths if len(paths) < MOST_PATHSPECS else []
    listed = repo.ask("ls-tree", "-rz", "--name-only", "--end-of-options", revision, *narrowing)
    return {f"{repo.root}/{name}" for name in (listed or "").split("\0")}.intersection(paths)


def is_path(git: Git, word: Arg) -> bool:
    """Return whether an operand is a pathspec, and not a revision."""
    if word.selection or word in (".", "./"):
        return True
    looks_so = word.startswith(":") or "*" in word or disk.exists(git.path(word))
    if git.repo is None or not (looks_so or git.files.is_changed):
        return False
    return git.repo.commit(word) is None and (looks_so or git.files.exists(git.path(word)))
