"""Git. Each subcommand that loses, saves, shows or pushes something is a program of its own."""

from __future__ import annotations

from ...model.options import Options
from ..program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...model.commands import Launch
    from ...model.effects import Effect
    from ..program import Invocation


GLOBAL_SWITCHES = (
    "-p -P --paginate --no-pager --bare --no-optional-locks --no-replace-objects "
    "--literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs"
)
# Git's own commands cannot be aliased, so these need no look at the configuration.
READ_ONLY = (
    "status fetch remote config clone rev-list ls-tree ls-remote merge-base describe shortlog gc "
    "help check-ignore for-each-ref show-ref diff-tree version count-objects fsck prune"
).split()
MOVES_REFS = "pull cherry-pick revert am bisect filter-branch".split()


def _other_subcommand(run: Invocation) -> Iterator[Effect | Launch]:
    words = run.options.operands
    if not words or words[0] in READ_ONLY:
        return
    from ...model.git_effects import GitEffect
    from .invocation import Git

    git = Git(run.command, run.options, words[1:], Options([]), run.reader.timeline)
    if words[0] in MOVES_REFS:
        yield GitEffect(run.command, git.top)
    else:
        yield from git.alias(words[0])


def _only_reads(run: Invocation) -> bool:
    words = run.options.operands
    if words[:1] == ["config"]:  # which otherwise changes only what is in `.git`
        return not Options(words[1:]).has("--global --system -f --file")
    return words[:1] != ["clone"] and set(words[:1]) <= set(READ_ONLY)


def _test(run: Invocation) -> Iterator[Effect]:
    """Note that the work tree is clean once `[ -z "$(git status --porcelain)" ]` has succeeded."""
    args = run.args
    asked = list(args[1].sources) if args[:1] == ["-z"] and args[1:] else []
    if any(str(each) in ("git status --porcelain", "git status -s") for each in asked):
        from ...model.git_effects import FoundClean
        from ...workspace.repo import IGNORED

        root = run.workspace.work_tree_at(run.files.real(asked[0].cwd)) or ""
        yield FoundClean(run.command, root, lambda _, status: status != IGNORED, with_index=True)


PROGRAMS = {
    "git": Program(
        "-C -c --git-dir --work-tree --namespace --config-env",
        GLOBAL_SWITCHES,
        effects=_other_subcommand,
        in_order=True,
        rule_valued="-C -c",
        transparent=_only_reads,
    ),
    "test|[|[[": Program(effects=_test),
}
