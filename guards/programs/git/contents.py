"""Subcommands that stage, commit, print or push the contents of files."""

from __future__ import annotations

import os

from ...base import disk, files
from ...model.commands import Arg
from ...model.effects import Overwrite, Print, Push, Read, Save
from ...secrets.paths import kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ...model.effects import Effect
    from ...model.options import Options
    from .invocation import Git

COMMIT_VALUED = "-m --message -F --file -C -c --author --date --fixup --squash --trailer -t"
DIFF_VALUED = "-n --max-count -S -G -L --author --grep --since --until --output"
NAMES_ONLY = (
    "--stat --name-only --name-status --numstat --shortstat --quiet --no-patch -s --check --raw "
    "--compact-summary"
)
PUSH_VALUED = "-o --push-option --repo --receive-pack --exec"
PUSH_DESTROYS = ("--force", "--force-with-lease", "--delete", "--mirror", "--prune")


def _reads(
    git: Git, specs: list[Arg], takes: Callable[[str], bool], to: str = "stdout"
) -> Iterator[Read]:
    """The files that the pathspecs name, less those whose status `takes` refuses."""
    from ...model.selection import Selection
    from . import pathspec
    from .by_then import status_of

    named = pathspec.matcher(specs, git.cwd, git.top)
    resolved = (pathspec.resolve(spec, git.cwd, git.top) for spec in specs)
    roots = [root for root, excludes in resolved if not excludes] or [git.cwd]
    if not all(map(os.path.lexists, roots)) and any(not s.known or "*" in s for s in specs):
        roots = [git.top]
    for root in roots:
        tree = Selection({root: root}, lambda path: named(path) and takes(status_of(git, path)))
        yield Read(git.command, Arg(root), to=to, tree=tree)


def _changed_secrets(git: Git, query: list[str], specs: list[Arg], to: str) -> Iterator[Read]:
    """The secrets among the files that a git query lists.

    It is put only if one is named, or lies unignored here or at the root: to ask before every
    diff and commit would slow them in a large repository.
    """
    if git.repo is None:
        return
    secrets = git.scene.workspace.secrets
    if not any(map(secrets.holds_one, [*_candidates_nearby(git), *map(git.path, specs)])):
        return
    from .pathspec import matcher

    named = matcher(specs or [Arg(":/")], git.cwd, git.top)
    listed = git.repo.ask(query[0], "--name-only", "-z", "--format=", *query[1:], "--") or ""
    for path in {f"{git.top}/{name.strip()}" for name in listed.split("\0")}:
        if named(path) and os.path.isfile(path) and not os.path.islink(path):
            yield Read(git.command, Arg(path), to=to)


def _candidates_nearby(git: Git) -> list[str]:
    """The files here and at the root that are named like secrets and are not ignored."""
    near = (entry.path for folder in {git.top, git.cwd} for entry in disk.entries(folder))
    candidates = [path for path in near if kind_of(path)]
    if not candidates:
        return []
    from ...base.wildcards import ignores

    rules = (files.read_text(git.top + "/.gitignore") or "").splitlines()
    return [path for path in candidates if not ignores(rules, path[len(git.top) + 1 :])]


def add(git: Git) -> Iterator[Effect]:
    from .by_then import staged_by

    if git.top and (staged := staged_by(git)):
        yield from _reads(git, *staged, to="git")


stage = add


def update_index(git: Git) -> Iterator[Effect]:
    options = git.options()
    if options.has("--add"):
        yield from (Read(git.command, git.path(word), to="git") for word in options.operands)


def archive(git: Git) -> Iterator[Effect]:
    outputs = git.options("-o --output").values("-o --output")
    return (Overwrite(git.command, git.path(word)) for word in outputs)


def commit(git: Git) -> Iterator[Effect]:
    options = git.options(COMMIT_VALUED)
    if git.repo is None or options.has("--dry-run"):
        return
    messages = [word for word in options.values("-m --message") if word.sources or word.origins]
    if messages:
        yield Print(git.command, messages, to="git")
    specs = options.operands
    if not specs and options.has("-a --all"):
        specs = [Arg(":/")]
    if not any(map(git.earlier_of, ("rm", "reset", "restore"))):
        against = "HEAD" if specs else "--cached"
        yield from _changed_secrets(git, ["diff", "--diff-filter=d", against], specs, "git")

    def keeps(path: str, status: str) -> bool:
        from .by_then import after_staging, is_tracked
        from .pathspec import matcher

        status = after_staging(git, path, status)
        if specs and is_tracked(status) and matcher(specs, git.cwd, git.top)(path):
            return True
        return not options.operands and status[1] == " "

    yield Save(git.command, keeps, may_fail=True)


def _patches(git: Git, options: Options, query: list[str]) -> Iterator[Effect]:
    if options.has(NAMES_ONLY) and not options.has("-p --patch"):
        return
    words = options.operands
    count = len(words) if options.separator is None else options.separator
    specs = [w for at, w in enumerate(words) if at >= count or os.path.lexists(git.path(w))]
    revisions = [word for word in words if word not in specs and word.known]
    yield from _changed_secrets(git, [*query, "--end-of-options", *revisions], specs, "stdout")


def show(git: Git) -> Iterator[Effect]:
    options = git.options(DIFF_VALUED)
    blobs = [word for word in options.operands if ":" in word]
    if not blobs:
        yield from _patches(git, options, ["show"])
    if git.repo is None or options.has("-e -t -s"):
        return
    for word in blobs:
        path = f"{git.top}/{word.rpartition(':')[2].removeprefix('./')}"
        if not kind_of(path):
            continue
        text = git.repo.ask("cat-file", "blob", "--end-of-options", word)
        if text and git.scene.workspace.secrets.is_in(path, text):
            read = Read(git.command, Arg(path))
            read.text = text
            yield read


def cat_file(git: Git) -> Iterator[Effect]:
    return show(git) if any(":" in word for word in git.args) else iter(())


def blame(git: Git) -> Iterator[Effect]:
    return (Read(git.command, git.path(word)) for word in git.options("-L").operands[-1:])


def log(git: Git) -> Iterator[Effect]:
    options = git.options(DIFF_VALUED)
    if options.has("-p -u --patch"):
        counts = [*options.values("-n --max-count"), *(w[1:] for w in git.args if w[:1] == "-")]
        count = next((number for number in counts if number.isdecimal()), "1000")
        query = ["log", "-n", count]
        yield from _patches(git, options, [*query, "--all"] if options.has("--all") else query)


def diff(git: Git) -> Iterator[Effect]:
    options = git.options(DIFF_VALUED)
    is_cached = options.has("--cached --staged")
    yield from (Overwrite(git.command, git.path(word)) for word in options.values("--output"))
    if options.has("--no-index") or "/dev/null" in options.operands:
        if not options.has(NAMES_ONLY):
            yield from (Read(git.command, git.path(word)) for word in options.operands)
    elif options.has("--quiet --exit-code") and options.operands in ([], ["HEAD"]):
        # Once this has succeeded, the changes that it looks for are known not to be there.
        first_letters = "" if is_cached else " "
        if options.operands:
            first_letters = " MA"
        yield Save(git.command, lambda _, status: status[0] in first_letters, may_fail=True)
    else:
        yield from _patches(git, options, ["diff", "--cached"] if is_cached else ["diff"])


def grep(git: Git) -> Iterator[Effect]:
    from ...workspace.repo import IGNORED, UNTRACKED
    from ..grep import Grep

    parsed = Grep("git-grep", git.args, git.scene.workspace, piped=True)
    options = git.options()

    def takes(status: str) -> bool:
        if status == IGNORED:
            no_index = options.has("--no-index") and not options.has("--exclude-standard")
            return no_index or options.has("--no-exclude-standard")
        return status != UNTRACKED or options.has("--untracked --no-index")

    if git.repo and parsed.prints_lines:
        for read in _reads(git, parsed.files, takes):
            read.search, read.with_context = parsed.search.printed, parsed.has_context
            yield read


def push(git: Git) -> Iterator[Effect]:
    options = git.options(PUSH_VALUED)
    destroys = (
        options.has("-f -d")
        or any(map(options.abbreviates, PUSH_DESTROYS))
        or any(word.startswith(("+", ":")) for word in options.operands)
    )
    if destroys and not options.has("-n --dry-run"):
        yield Push(git)
