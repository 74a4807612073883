"""Subcommands that drop stashes, branches and reflogs."""

from __future__ import annotations

from ...base.text import quote
from ...model.commands import Arg, upstream
from ...model.effects import Discard, DropStash, Match, Save, Unstash
from ...model.options import Options
from ...workspace import history
from ...workspace.repo import IGNORED, UNTRACKED
from . import pathspec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ...model.effects import Effect
    from .invocation import Git

STASH_ACTIONS = "push save list show drop pop apply branch clear create store".split()
DISCARDS = ("checkout", "restore", "reset", "clean")
KEEPS_NOTHING = "-d -D --delete -n --dry-run --no-commit --squash"


def _stash_action(git: Git) -> tuple[str, Options]:
    action, args = "push", git.args
    if args and args[0] in STASH_ACTIONS:
        action, args = args[0], args[1:]
    return action, Options(args, "-m --message")


def stash(git: Git) -> Iterable[Effect]:
    action, options = _stash_action(git)
    if action in ("push", "save"):
        return _stash_saves(git, options, options.operands if action == "push" else [])
    if action == "pop":
        return [Unstash(git.command)]
    return _drop_stashes(git, action, options) if action in ("drop", "clear") else ()


def _drop_stashes(git: Git, action: str, options: Options) -> Iterable[Effect]:
    repo = git.repo_at_stake
    if repo is None:
        return git.unseen("drop a stash")
    # The stashes by then, newest first: a commit, "" for one just made, None for one applied.
    stack: list[str | None] = [*repo.stashes()]
    for earlier in git.earlier_of("stash"):
        _replay(earlier, git, stack)
    position = _position(options)
    if position is None and action == "drop":
        return [Match(git.command, "unresolved-target", "drop a stash that is not known")]
    effects: list[Effect] = []
    for index, commit in enumerate(stack):
        if commit is None or (action == "drop" and index != position):
            continue
        if not commit:
            lost = repo.changes(untracked=False)
            effects.append(Discard(git.command, "git-stash", repo, lost, named=False))
        elif not history.stash_is_applied(repo, commit):
            name = f"stash@{{{index}}}"
            effects.append(DropStash(git.command, repo, name, commit, named=action == "drop"))
    return [*effects, Unstash(git.command)]


def _position(options: Options) -> int | None:
    number = (options.operands or [Arg("0")])[-1].rpartition("{")[2].rstrip("}")
    return int(number[:9]) if number.isdecimal() else None


def _replay(earlier: Git, later: Git, stack: list[str | None]) -> None:
    action, options = _stash_action(earlier)
    position, succeeded = _position(options), earlier.command.succeeded_before(later.command)
    is_undone = any(each.subcommand in DISCARDS for each in later.earlier[earlier.number :])
    if action in ("push", "save") and earlier.repo and earlier.repo.changes(untracked=False):
        stack.insert(0, "")
    elif position is not None and position < len(stack):
        if action == "drop" or (action == "pop" and succeeded):
            del stack[position]
        elif action == "apply" and succeeded and not is_undone:
            stack[position] = None


def _stash_saves(git: Git, options: Options, specs: list[Arg]) -> Iterator[Effect]:
    repo = git.repo
    if repo is None or options.has("-p --patch -S --staged"):
        return
    takes = pathspec.matcher(specs, git.cwd if specs else repo.root, repo.root)
    left = [IGNORED] if options.has("-u --include-untracked") else [UNTRACKED, IGNORED]

    def keeps(path: str, status: str) -> bool:
        return takes(path) and (options.has("-a --all") or status not in left)

    yield Save(git.command, keeps, may_fail=False)


def branch(git: Git) -> Iterable[Effect]:
    options = git.options()
    forced = options.has("-D") or (options.has("-d --delete") and options.has("-f --force"))
    replaces = options.has("-M -C") or (
        options.has("-m --move -c --copy") and options.has("-f --force")
    )
    if replaces and options.operands:  # the branch that had the new name goes
        return _delete_branches(git, options.operands[-1:], renaming=True)
    if forced and not options.has("-r --remotes"):
        return _delete_branches(git, options.operands)
    return ()


def update_ref(git: Git) -> Iterable[Effect]:
    options = git.options("-m")
    if options.has("-d") and options.operands[:1] == ["refs/stash"]:
        return _drop_stashes(git, "clear", Options([]))
    names = [word for word in options.operands[:1] if word.startswith("refs/heads/")]
    branches = [word.like(word.removeprefix("refs/heads/")) for word in names]
    return _delete_branches(git, branches) if options.has("-d") else ()


def _delete_branches(git: Git, names: list[Arg], *, renaming: bool = False) -> Iterator[Effect]:
    repo = git.repo_at_stake
    if repo is None:
        if not renaming:
            yield from git.unseen("delete a branch")
        return
    going = [*(f"refs/heads/{name}" for name in names), *git.refs_deleted_earlier()]
    for name in names:
        if not name.known:
            if not any("--merged" in source.args for source in upstream(name.sources)):
                yield Match(git.command, "unresolved-target", "delete branches that are not known")
            continue
        if (renaming and name == repo.branch) or _kept_earlier(git, name):
            continue
        count = history.commits_only_on(repo, f"refs/heads/{name}", going)
        if not count and not renaming:
            count = _committed_earlier(git, name)
        if count:
            detail = f"delete {name}, with {history.commits(count)} found nowhere else"
            safer = f"{git.prefix()} branch -m {quote(name)} {quote('archive/' + name)}"
            yield Match(git.command, "git-branch", detail, safer)


def _kept_earlier(git: Git, name: str) -> bool:
    def keeps(earlier: Git) -> bool:
        options = earlier.options("-m")
        if earlier.subcommand in ("tag", "branch"):
            return options.operands[1:] == [name] and not options.has("--contains --list -d -D")
        merges = earlier.subcommand in ("merge", "push") and not options.has(KEEPS_NOTHING)
        return merges and name in options.operands

    return any(keeps(each) and each.command.succeeded_before(git.command) for each in git.earlier)


def _committed_earlier(git: Git, name: str) -> int:
    """How many commits the same call makes while it is on this branch."""
    count, is_on_it = 0, False
    for earlier in git.earlier:
        if earlier.subcommand in ("switch", "checkout") and "--" not in earlier.args:
            is_on_it = name in earlier.args
        elif is_on_it and earlier.subcommand == "commit":
            count += 1
    return count


def reflog(git: Git) -> Iterable[Effect]:
    options = git.options("--expire --expire-unreachable")
    action = options.operands[0] if options.operands else ""
    times = options.values("--expire --expire-unreachable")
    expires = action == "expire" and any(time not in ("never", "false") for time in times)
    if options.has("-n --dry-run") or not (expires or action in ("delete", "drop")):
        return ()
    return _forget_reflogs(git)


def filter_repo(git: Git) -> Iterable[Effect]:
    """It expires all reflogs, and without --force it runs only in a fresh clone."""
    options = git.options()
    if not options.has("-f --force") or options.has("--dry-run --analyze"):
        return ()
    detail = "rewrite the history and delete the old commits for good"
    return [Match(git.command, "git-reflog", detail)] if git.repo_at_stake else ()


def _forget_reflogs(git: Git) -> Iterable[Effect]:
    repo = git.repo_at_stake
    if repo is None:
        return git.unseen("expire reflogs")
    elsewhere = ("--branches", "--tags", "--remotes")
    count = int(repo.git("rev-list", "--count", "--reflog", "--not", *elsewhere))
    rewrites = any(earlier.subcommand != "reflog" for earlier in git.earlier)
    lost = history.commits(count) + ", stashes included," if count else "the commits"
    detail = f"forget {lost} that only the reflogs still hold"
    return [Match(git.command, "git-reflog", detail)] if count or rewrites else ()
