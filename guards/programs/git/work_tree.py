"""Subcommands that discard or delete what is in the work tree."""

from __future__ import annotations

import os

from ...base import disk, wildcards
from ...base.paths import basename, inside, upward
from ...base.text import quote
from ...model.commands import OPAQUE, Arg
from ...model.effects import Delete, Discard, Match
from ...model.options import Options
from ...workspace import history
from ...workspace.repo import IGNORED, UNTRACKED
from . import pathspec
from .by_then import after_staging, popped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from ...model.effects import Effect
    from ...workspace.repo import Repo
    from .invocation import Git

UNMERGED = ("DD", "AU", "UD", "UA", "DU", "AA", "UU")
MOST_PATHSPECS = 500


def _unstaged(status: str) -> bool:
    return status[1] in "MTA" and status not in UNMERGED


def _staged(status: str) -> bool:
    return status[0] in "MTA" and status not in UNMERGED


def _either(status: str) -> bool:
    return _unstaged(status) or _staged(status)


def _any_change(status: str) -> bool:
    return _either(status) or status in UNMERGED[1:]


def _status(
    git: Git, repo: Repo, specs: list[Arg], untracked: bool = True, ignored: bool = False
) -> dict[str, str]:
    """The status of what the pathspecs take, or of the whole work tree without any."""
    plain = all(spec.known and spec for spec in specs) and len(specs) < MOST_PATHSPECS
    roots = (pathspec.resolve(spec, git.cwd, repo.root)[0] for spec in specs)
    if plain and os.path.isdir(git.cwd) and all(inside(root, repo.root) for root in roots):
        return repo.changes(*specs, cwd=git.cwd, untracked=untracked, ignored=ignored)
    takes = pathspec.matcher([spec for spec in specs if spec], git.cwd, repo.root)
    status = repo.changes(untracked=untracked, ignored=ignored)
    return {path: code for path, code in status.items() if takes(path)}


def _names_each(git: Git, specs: list[Arg]) -> bool:
    sweeping = ("*", "?", ":", OPAQUE)
    return bool(specs) and all(
        spec.known
        and not spec.globbed
        and not any(mark in spec for mark in sweeping)
        and not inside(git.cwd, git.path(spec))
        for spec in specs
    )


def _discard(
    git: Git, specs: list[Arg], loses: Callable[[str], bool], source: str | None = None
) -> Iterable[Effect]:
    """Changes go, and so do untracked files in the way of those that `source` has."""
    repo = git.repo_at_stake
    if repo is None:
        return git.unseen("discard uncommitted changes")
    in_the_way = source not in (None, "HEAD", "@")
    takes = pathspec.matcher(specs or [Arg(":/")], git.cwd, repo.root)
    status = _status_by_then(git, repo, specs, takes, untracked=in_the_way)
    lost = {path: code for path, code in status.items() if loses(code)}
    submodules = [path for path in lost if disk.is_folder(path)]
    if submodules and not _enters_submodules(git):
        lost = {path: code for path, code in lost.items() if path not in submodules}
    if source and in_the_way:
        loose = [path for path, code in status.items() if code == UNTRACKED]
        lost.update(dict.fromkeys(_also_in(repo, source, loose), UNTRACKED))
    if lost and any(OPAQUE in spec for spec in specs):
        return [Match(git.command, "unresolved-target", "discard changes to unknown files")]
    discard = Discard(git.command, "git-discard", repo, lost, named=_names_each(git, specs))
    discard.takes_moved = lambda path, mover: mover.name == "git" and takes(path)
    return [discard]


def _status_by_then(
    git: Git, repo: Repo, specs: list[Arg], takes: Callable[[str], bool], *, untracked: bool
) -> dict[str, str]:
    """With the edits that `git status` overlooks, and what earlier commands pop or stage."""
    status = _status(git, repo, specs, untracked=untracked or bool(git.earlier_of("add")))
    unlisted = dict.fromkeys(repo.overlooked_edits(repo.root, tags="h"), " M") | popped(git, repo)
    status.update({path: code for path, code in unlisted.items() if takes(path)})
    return {path: after_staging(git, path, code) for path, code in status.items()}


def _enters_submodules(git: Git) -> bool:
    asked = git.subcommand == "rm" or "--recurse-submodules" in git.args
    return asked or git.is_on("submodule.recurse")


def _also_in(repo: Repo, revision: str, paths: list[str]) -> set[str]:
    if not paths:
        return set()
    narrowing = paths if len(paths) < MOST_PATHSPECS else []
    listed = repo.ask("ls-tree", "-rz", "--name-only", "--end-of-options", revision, *narrowing)
    return {f"{repo.root}/{name}" for name in (listed or "").split("\0")}.intersection(paths)


def discard_diff(git: Git) -> Iterable[Effect]:
    """What goes if this `git diff` is undone. A diff of commits is saved in them."""
    options = git.options()
    from_head = options.operands[:1] in (["HEAD"], ["@"])
    specs = options.operands[from_head:]
    revisions = specs if options.separator is None else specs[: options.separator - from_head]
    if options.has("--cached --staged --no-index") or not all(_is_path(git, w) for w in revisions):
        return ()
    return _discard(git, specs, _either if from_head else _unstaged)


def reset(git: Git) -> Iterable[Effect]:
    options = git.options()
    revision = options.operands[0] if options.operands else None
    if options.abbreviates("--hard"):
        return _discard(git, [], _any_change, revision)
    is_merging = git.repo and os.path.exists(git.repo.git_dir + "/MERGE_HEAD")
    return _discard(git, [], _staged) if options.has("--merge") and not is_merging else ()


def checkout(git: Git) -> Iterable[Effect]:
    options = git.options("-b -B --orphan --conflict --pathspec-from-file")
    words = options.operands
    settles_conflicts = options.has("--ours --theirs") and not all(word.known for word in words)
    if options.has("-p --patch") or settles_conflicts:
        return ()
    if options.has("-b -B --orphan --detach"):
        revisions = len(words)
    elif options.separator is not None:
        revisions = options.separator
    else:
        revisions = 0 if words and _is_path(git, words[0]) else 1
    revision = words[0] if words and revisions else None
    specs = words[revisions:]
    if specs or options.has("--pathspec-from-file"):
        return _discard(git, specs, _either if revision else _unstaged, revision)
    forced = options.has("-f") or options.abbreviates("--force")
    return _discard(git, [], _any_change, revision) if forced else ()


def _is_path(git: Git, word: Arg) -> bool:
    if word.selection or word in (".", "./"):
        return True
    looks_so = word.startswith(":") or "*" in word or os.path.lexists(git.path(word))
    return looks_so and git.repo is not None and git.repo.commit(word) is None


def switch(git: Git) -> Iterable[Effect]:
    options = git.options("-c -C --create --force-create --orphan --conflict")
    if options.has("-f --force") or options.abbreviates("--discard-changes"):
        overwrites_untracked = options.operands and options.has("-f --force")
        return _discard(git, [], _any_change, options.operands[0] if overwrites_untracked else None)
    return ()


def restore(git: Git) -> Iterable[Effect]:
    options = git.options("-s --source --conflict --pathspec-from-file")
    staged, source = options.has("-S --staged"), options.value("-s --source")
    if options.has("-p --patch") or (staged and not options.has("-W --worktree")):
        return ()
    if not options.operands and not options.has("--pathspec-from-file"):
        return ()
    return _discard(git, options.operands, _either if staged else _unstaged, source)


def checkout_index(git: Git) -> Iterable[Effect]:
    options = git.options("--prefix")
    in_place = options.has("-f --force") and not options.has("--prefix --temp")
    return _discard(git, options.operands, _unstaged) if in_place else ()


def read_tree(git: Git) -> Iterable[Effect]:
    options = git.options()
    return _discard(git, [], _any_change) if options.has("--reset") and options.has("-u") else ()


def rm(git: Git) -> Iterator[Effect]:
    options = git.options()
    if options.has("--cached -n --dry-run") or not options.operands:
        return
    for word in options.operands:
        removal = Delete(git.command, git.path(word), recursive=options.has("-r"))
        removal.spares_unsaved = True
        yield removal
    if options.has("-f --force"):
        yield from _discard(git, options.operands, _either)


def mv(git: Git) -> Iterable[Effect]:
    from ..copies import VALUED, relocate

    if git.options().has("-n --dry-run"):
        return ()
    options = Options([arg if arg[:1] == "-" else git.path(arg) for arg in git.args], VALUED)
    keeps_old = not options.has("-f --force")
    return relocate(git.command, options, git.scene, moves=True, keeps_old=keeps_old)


def clean(git: Git) -> Iterable[Effect]:
    options = git.options("-e --exclude")
    if options.has("-n -i --interactive") or options.abbreviates("--dry-run"):
        return ()
    if not options.has("-f --force") and not git.is_off("clean.requireforce"):
        return ()
    repo, specs = git.repo_at_stake, options.operands
    if repo is None:
        return git.unseen("delete untracked files")
    kinds = _cleaned_statuses(options)
    status = _status(git, repo, specs or [Arg(".")], ignored=IGNORED in kinds)
    takes = pathspec.matcher(specs, git.cwd, repo.root)
    status.update({path: code for path, code in popped(git, repo).items() if takes(path)})
    goes = _not_spared(repo, options)
    lost = {
        path: code
        for path, code in status.items()
        if after_staging(git, path, code) in kinds and goes(path)
    }
    discard = Discard(git.command, "git-clean", repo, lost, named=_names_each(git, specs))
    discard.takes_moved = lambda path, mover: mover.name != "git" and takes(path) and goes(path)
    return [discard]


def _cleaned_statuses(options: Options) -> list[str]:
    if options.has("-X"):
        return [IGNORED]
    return [UNTRACKED, IGNORED] if options.has("-x") else [UNTRACKED]


def _not_spared(repo: Repo, options: Options) -> Callable[[str], bool]:
    """`git clean` spares what is excluded, folders without `-d`, and clones without `-ff`."""
    folders: set[str] = set()
    if not options.has("-d") and not options.operands:
        only_ignored = ["--ignored", "--exclude-standard"] if options.has("-X") else []
        listed = repo.git("ls-files", "-z", "--others", "--directory", *only_ignored).split("\0")
        folders = {f"{repo.root}/{name[:-1]}" for name in listed if name.endswith("/")}
    globs = options.values("-e --exclude")
    # With -X, an exclusion adds to what is deleted, and only a negated one spares anything.
    kept = [glob[1:] for glob in globs if glob[:1] == "!"] if options.has("-X") else globs
    spares_clones = options.count("-f --force") < 2

    def goes(path: str) -> bool:
        if spares_clones and os.path.exists(path + "/.git"):
            return False
        is_excluded = wildcards.ignores(kept, path[len(repo.root) + 1 :])
        return not is_excluded and folders.isdisjoint(upward(path))

    return goes


def worktree(git: Git) -> Iterator[Effect]:
    options = Options(git.args[1:])
    main = git.repo_at_stake
    if git.args[:1] != ["remove"] or main is None:
        return
    for word in options.operands:
        named = disk.real(git.path(word))
        root = next((r for r in main.linked_worktrees() if r == named or basename(r) == word), None)
        repo = git.scene.workspace.repo_at(root) if root and os.path.isdir(root) else None
        if root is None or repo is None:
            continue
        status = repo.changes(ignored=True)
        if not options.has("-f --force") and set(status.values()) - {IGNORED}:
            continue  # git refuses
        yield Discard(git.command, "git-discard", repo, status, named=True)
        if repo.branch is None and (count := history.commits_only_on(repo, "HEAD", [])):
            detail = f"remove a worktree with {history.commits(count)} on no branch"
            yield Match(git.command, "git-branch", detail, f"git -C {quote(root)} branch kept")


def submodule(git: Git) -> Iterator[Effect]:
    options = git.options()
    action, *specs = options.operands or [Arg()]
    if action not in ("deinit", "update") or not options.has("-f --force") or not git.repo_at_stake:
        return
    workspace = git.scene.workspace
    for root in workspace.submodules(git.cwd):
        repo = workspace.repo_at(root)
        if repo and repo.root == root and (not specs or root in [*map(git.path, specs)]):
            lost = repo.changes(untracked=action == "deinit")
            yield Discard(git.command, "git-discard", repo, lost, named=False)
