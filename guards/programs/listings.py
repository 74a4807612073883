"""What `find`, `ls`, `git` and `grep` print, when their output names files for another command."""

from __future__ import annotations

import os

from ..base import disk
from ..base.paths import inside
from ..model.commands import EACH, Arg
from ..model.options import Options
from ..model.selection import Selection
from ..workspace.repo import IGNORED, UNTRACKED
from .git import pathspec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.commands import Command
    from ..shell.walk import Walker
    from ..workspace.repo import Repo
    from .grep import Grep


def listing(command: Command, walker: Walker) -> str | None:
    name = command.name
    if name == "tr":
        is_separator_swap = all(arg in ("\\n", "\\0", "\\000", " ") for arg in command.args)
        return walker.outputs.input_of(command) if is_separator_swap else None
    if name in ("grep", "egrep", "rg"):
        return _grep(command, walker)
    if command.host or not Arg(command.cwd).known:
        return None
    if name == "ls":
        return _ls(command)
    if name == "git":
        return _git(command, walker)
    from .find import actions

    found = actions(command, walker)
    printed = [paths for action, paths, argv in found if action.startswith("-print") and not argv]
    return _lines(printed[0]) if len(printed) == 1 else None


def _lines(selection: Selection) -> Arg:
    return selection.word().like(EACH + "\n")


def _grep(command: Command, walker: Walker) -> str | None:
    from .grep import Grep

    grep = Grep.parse(command, walker.workspace)
    if grep.lists_files:
        return _matching_files(command, grep)
    if grep.files or not grep.prints_whole_lines:
        return None
    text = walker.outputs.input_of(command)
    if text.selection and text.strip() == EACH:
        return _lines(text.selection.narrowed(grep.search.keeps))
    kept = [line for line in text.splitlines() if not Arg(line).known or grep.search.keeps(line)]
    return text.like("".join(line + "\n" for line in kept))


def _matching_files(command: Command, grep: Grep) -> str | None:
    roots = {command.path(word): str(word) for word in grep.files if word.known}
    if len(roots) < len(grep.files) or command.host:
        return None
    trees = {root: grep.tree(root) for root in roots}

    def has_a_match(path: str) -> bool:
        reached = any(path == root or (tree and path in tree) for root, tree in trees.items())
        return reached and os.path.isfile(path) and grep.search.lists(path)

    return _lines(Selection(roots, has_a_match))


def _ls(command: Command) -> str | None:
    options = Options(command.args)
    if options.has("-l -R -g -o -n -i -s -F") or not all(word.known for word in options.operands):
        return None
    names: list[str] = []
    for word in options.operands or [Arg(".")]:
        path = command.path(word)
        if os.path.isdir(path) and not options.has("-d"):
            entries = [entry.name for entry in disk.entries(path)]
            names += sorted(name for name in entries if options.has("-a -A") or name[0] != ".")
        elif os.path.lexists(path):
            names.append(word)
    text = Arg("".join(name + "\n" for name in names))
    text.globbed = True
    return text


def _git(command: Command, walker: Walker) -> str | None:
    repo = walker.workspace.repo_at(disk.real(command.cwd))
    args = [arg for arg in command.args if arg not in ("--no-pager", "-q", "--quiet")]
    if repo is None or not args:
        return None
    if args == ["rev-parse", "--show-toplevel"]:
        return repo.root + "\n"
    if args == ["rev-parse", "--git-dir"]:
        return repo.git_dir + "\n"
    asks_branch = (["rev-parse", "--abbrev-ref", "HEAD"], ["symbolic-ref", "--short", "HEAD"])
    if args in (["branch", "--show-current"], *asks_branch):
        earlier = (each.args for each in walker.commands if each.name == "git")
        has_switched = any("switch" in words or "checkout" in words for words in earlier)
        return None if has_switched else repo.branch
    return _git_files(repo, disk.real(command.cwd), args)


def _git_files(repo: Repo, folder: str, args: list[Arg]) -> str | None:
    """`git ls-files` and `git diff --name-only`."""
    options = Options(args[1:])
    if args[0] == "ls-files":
        pathspecs = options.operands
    elif args[0] == "diff" and options.has("--name-only"):
        pathspecs = options.operands[options.separator or len(options.operands) :]
    else:
        return None
    named = pathspec.matcher(pathspecs, folder, repo.root)

    def listed(path: str) -> bool:
        if not named(path):
            return False
        if os.path.isdir(path) or inside(path, repo.root + "/.git"):
            return False
        status = repo.status_of(path)
        if status == IGNORED:
            only_standard = options.has("--exclude-standard") and not options.has("-i --ignored")
            return options.has("-o --others") and not only_standard
        if status == UNTRACKED:
            return options.has("-o --others") and not options.has("-i --ignored")
        if args[0] == "diff" or options.has("-m --modified"):
            return bool(status)
        return options.has("-c --cached") or not options.has("-o --others -d --deleted")

    return _lines(Selection({folder: ""}, listed))
