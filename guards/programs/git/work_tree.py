"""Subcommands that switch branches, or that reset, restore, move or remove tracked files."""

from __future__ import annotations

from ...base import ignore_rules
from ...base.paths import inside, upward
from ...model.effects import HEAD, INDEX, WORK, Delete, Discard
from ...model.git_effects import GitEffect, Switch, Transfer
from ...model.options import Options
from ...model.words import OPAQUE, Arg
from ...workspace.repo import IGNORED, UNTRACKED, is_tracked
from ..program import Program
from . import discards
from .discards import discard, is_changed, is_changed_or_unmerged, is_path, is_staged, is_unstaged
from .invocation import Git, subcommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from ...model.effects import Effect
    from ...workspace.repo import Repo
    from ..program import Invocation


CREATES_BRANCH = "-b -B -c -C --create --force-create --orphan"
RESETS_TO_HEAD = (["--hard"], ["--hard", "HEAD"])


def _reset(git: Git) -> Iterable[Effect]:
    options, words = git.options, git.options.operands
    if options.has("--hard"):
        return discard(git, [], is_changed_or_unmerged, words[0] if words else None)
    if options.has("--merge") and not (git.repo and git.repo.unfinished_operation == "merge"):
        return discard(git, [], is_staged, restores=False)
    if options.has("--soft --keep --merge -p --patch"):
        return [GitEffect(git.command, git.top)]
    count = len(words) if options.separator is None else options.separator
    specs = [
        word for at, word in enumerate(words) if at >= count or git.files.exists(git.path(word))
    ]
    return [_unstage(git, specs)]


def _unstage(git: Git, specs: list[Arg]) -> Effect:
    takes, named = git.taking(specs, is_tracked), git.named_paths(specs)
    return Transfer(git.command, git.top, HEAD, [INDEX], takes, named=named)


def _checkout(git: Git) -> Iterator[Effect]:
    options, words = git.options, git.options.operands
    if options.has("--ours --theirs") and not all(word.known for word in words):
        return  # it settles conflicts
    if options.has("-b -B --orphan --detach"):
        revisions = len(words)
    elif options.separator is not None:
        revisions = options.separator
    else:
        revisions = 0 if words and is_path(git, words[0]) else 1
    revision, specs = words[0] if words and revisions else None, words[revisions:]
    if specs or options.has("--pathspec-from-file"):
        yield from discard(git, specs, is_changed if revision else is_unstaged, revision)
        return
    if options.has("-f --force"):
        yield from discard(git, [], is_changed_or_unmerged, revision)
    yield from _switches(git, if_exists=True)


def _switch(git: Git) -> Iterator[Effect]:
    options = git.options
    if options.has("-f --force --discard-changes"):
        overwrites_untracked = options.operands and options.has("-f --force")
        revision = options.operands[0] if overwrites_untracked else None
        yield from discard(git, [], is_changed_or_unmerged, revision)
    yield from _switches(git, if_exists=False)


def _switches(git: Git, *, if_exists: bool) -> Iterator[Effect]:
    command, options, words = git.command, git.options, git.options.operands
    if new := options.value(CREATES_BRANCH):
        from .refs import created_branch

        yield created_branch(git, new, words)
    name: str = new or (words[0] if len(words) == 1 else "")
    if options.has("-t --track") and not new:
        name, if_exists = name.partition("/")[2], False
    if name == "-" or name.startswith("@") or OPAQUE in name or command.vanished:
        yield Switch(command, git.top, OPAQUE)
    elif name:
        yield Switch(command, git.top, name, if_exists=if_exists and not new)


def _restore(git: Git) -> Iterable[Effect]:
    options, specs = git.options, git.options.operands
    if not specs and not options.has("--pathspec-from-file"):
        return ()
    unstages = options.has("-S --staged")
    if unstages and not options.has("-W --worktree"):
        return [_unstage(git, specs)]
    return discard(
        git, specs, is_changed if unstages else is_unstaged, options.value("-s --source")
    )


def _checkout_index(git: Git) -> Iterable[Effect]:
    return discard(git, git.options.operands, is_unstaged) if git.options.has("-f --force") else ()


def _read_tree(git: Git) -> Iterable[Effect]:
    is_hard = git.options.has("--reset") and git.options.has("-u")
    return discard(git, [], is_changed_or_unmerged) if is_hard else ()


def _rm(git: Git) -> Iterator[Effect]:
    command, options, specs = git.command, git.options, git.options.operands
    is_forced, only_untracks = options.has("-f --force"), options.has("--cached")
    for word in () if only_untracks else specs:
        yield Delete(command, git.path(word), recursive=options.has("-r"), spares_unsaved=True)
    if specs and is_forced and not only_untracks:
        yield from discard(git, specs, is_changed, restores=False)

    if (
        specs
        and not only_untracks
        and git.repo_at_stake
        and any(git.files.is_folder(git.path(s)) for s in specs)
    ):
        from .nested import remove, submodules

        for inner in submodules(git, specs):
            yield from remove(git, inner)

    def goes(status: str) -> bool:
        """Return whether git removes the file. Without --force, it spares one that has changes."""
        if only_untracks and not is_forced:
            return is_tracked(status) and not (is_staged(status) and is_unstaged(status))
        return is_tracked(status) and (is_forced or not is_changed(status))

    if specs:
        targets, named = [INDEX] if only_untracks else [INDEX, WORK], git.named_paths(specs)
        takes = git.taking(specs, goes)
        yield Transfer(
            command, git.top, None, targets, takes, named=named, reaches_clean_files=True
        )


def _mv(run: Invocation) -> Iterable[Effect]:
    from ..copies import relocate

    git = Git.of(run)
    options = Options([arg if arg[:1] == "-" else git.path(arg) for arg in git.args])
    return relocate(run, options, moves=True, replaces=options.has("-f --force"), in_index=True)


def _clean(git: Git) -> Iterable[Effect]:
    options, specs = git.options, git.options.operands
    if not options.has("-f --force") and not git.is_off("clean.requireforce"):
        return ()
    repo = git.repo_at_stake
    if repo is None:
        return git.unseen("delete untracked files")
    kinds = [UNTRACKED, IGNORED] if options.has("-x") else [UNTRACKED]
    kinds = [IGNORED] if options.has("-X") else kinds
    listed = discards.statuses(git, repo, specs or [Arg(".")], ignored=IGNORED in kinds)
    goes = _not_spared(git, repo)
    lost = {
        path: kind for path, each in listed.items() for kind in kinds if kind in each and goes(path)
    }
    if options.count("-f --force") > 1:  # then the repositories in a build folder go as well
        places, trees = git.workspace.places, repo.linked_worktrees()
        for folder in [path for path, kind in lost.items() if kind == IGNORED]:
            inner = [*places.clones_near_top_of(folder), *(t for t in trees if inside(t, folder))]
            lost.update(dict.fromkeys(inner, IGNORED))
    return [Discard(git.command, "git-clean", repo.root, lost)]


def _not_spared(git: Git, repo: Repo) -> Callable[[str], bool]:
    """Return a test for what `git clean` deletes, given its exclusions, `-d` and `-ff`."""
    options = git.options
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
        if spares_clones and git.files.exists(path + "/.git"):
            return False
        relative, is_folder = path[len(repo.root) + 1 :], git.files.is_real_folder(path)
        is_excluded = bool(kept) and ignore_rules.ignores(kept, relative, is_folder=is_folder)
        return not is_excluded and folders.isdisjoint(upward(path))

    return goes


PROGRAMS = {
    "git reset": subcommand(
        _reset, "--pathspec-from-file", transparent=lambda run: run.args in RESETS_TO_HEAD
    ),
    "git checkout": subcommand(
        _checkout,
        "-b -B --orphan --conflict --pathspec-from-file",
        "--force --patch",
        idle="-p --patch",
        transparent=lambda run: run.options.separator is not None or run.args == ["."],
    ),
    "git switch": subcommand(
        _switch, "-c -C --create --force-create --orphan --conflict", "--force"
    ),
    "git restore": subcommand(
        _restore, "-s --source --conflict --pathspec-from-file", idle="-p --patch", transparent=True
    ),
    "git checkout-index": subcommand(_checkout_index, "--prefix --stage", idle="--prefix --temp"),
    "git read-tree": subcommand(_read_tree, "--prefix --index-output --exclude-per-directory"),
    "git rm": subcommand(_rm, "--pathspec-from-file", idle="-n --dry-run", transparent=True),
    "git mv": Program(effects=_mv, idle="--help -n --dry-run", transparent=True),
    "git clean": subcommand(
        _clean, "-e --exclude", idle="-n --dry-run -i --interactive", transparent=True
    ),
}
