"""Turns staging, commits, stashes and discards into changes, one for each file that they take."""

from __future__ import annotations

from ...base.paths import inside, parent, upward
from ...model.effects import HEAD, INDEX, WORK, Discard, DropStash
from ...model.git_effects import Commit, GitEffect, Stash, Transfer, Unstash
from ..present import FOLDER
from ..repo import IGNORED, UNMERGED, is_tracked
from . import git_state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from ...model.git_effects import Takes
    from ..repo import Repo
    from .changes import Step


def take(step: Step) -> None:
    effect = step.effect
    assert isinstance(effect, (GitEffect, Discard, DropStash))
    repo = step.before.workspace.repo_at(effect.root)
    step.log.work_out(step.position, INDEX)
    if repo is None or repo.root != effect.root:
        step.may_fail = True
        return
    if isinstance(effect, (Discard, Transfer, Commit, Stash)):
        repo.expect_overview([repo.root])
    if isinstance(effect, Discard):
        _discard(step, repo, effect)
    elif isinstance(effect, Transfer):
        _transfer(step, repo, effect)
    elif isinstance(effect, Commit):
        _commit(step, repo, effect)
    elif isinstance(effect, Stash):
        _stash(step, repo, effect)
    elif isinstance(effect, Unstash):
        _unstash(step, repo, effect)
    elif isinstance(effect, DropStash):
        _drop(step, _stashes_at(step, repo, effect.position))


def _taken(
    step: Step, repo: Repo, takes: Takes, source: str | None, more: Iterable[str] = ()
) -> dict[str, bool]:
    """Return each file that git takes, and whether it surely does."""
    before = step.before
    listed = {path: before.statuses(repo, path) for path in more}
    listed.update(before.changes(repo, ignored=True))
    if source != WORK:  # a file that is only in HEAD and the work tree has two statuses
        listed.update(before.changes(repo, untracked=False))
    overlooked = set(repo.index().overlooked_edits(repo.root))
    found = {}
    for path, statuses in listed.items():
        is_repository = before.exists(path + "/.git") or inside(path, repo.root + "/.git")
        is_plain_folder = not any(statuses) and before.is_real_folder(path)
        answers = [takes(path, status) for status in statuses]
        if any(answers) and not is_repository and not is_plain_folder and path not in overlooked:
            found[path] = all(answers)
    return found


def _bring_all(
    step: Step, repo: Repo, taken: Mapping[str, bool], source: str | None, targets: Sequence[str]
) -> None:
    for path, is_sure in taken.items():
        new = step.before.lookup((source, path)) if source else [None]
        for target in targets:
            if (
                len(new) > 1
                or new != step.before.lookup((target, path))
                or step.before.is_folder(path)
            ):
                step.mirror((source, path) if source else None, (target, path), is_sure=is_sure)
    if WORK in targets and step.change_count:
        _settle_folders(step, repo, taken)


def _settle_folders(step: Step, repo: Repo, paths: Iterable[str]) -> None:
    """Make the folders that these files need and remove those left empty, as git does."""
    above = {up for path in paths for up in upward(parent(path)) if inside(up, repo.root)}
    for folder in sorted(above - {repo.root}, reverse=True):
        so_far = step.so_far()
        kinds = [set(so_far.lookup((WORK, f"{folder}/{n}"))) for n in so_far.possible_names(folder)]
        old = step.before.lookup((WORK, folder))
        kept = [each for each in old if each and each.kind == FOLDER] or [
            step.new_content(FOLDER, folder)
        ]
        if all(each == {None} for each in kinds):
            after = [each if each and each.kind != FOLDER else None for each in old]
        else:
            after = [*kept] if any(None not in each for each in kinds) else [*kept, *old, None]
        # An entry that is set needlessly makes a later `git status` go through all that is in it.
        if after != so_far.lookup((WORK, folder)):
            step.set_entry(folder, after)


def _knows_all(step: Step, repo: Repo, named: Sequence[str], *, tracked: bool) -> bool:
    """Return whether git accepts all these paths. An ignored or unknown one fails the command."""

    def knows(path: str) -> bool:
        statuses = step.before.statuses(repo, path)
        is_there = "" not in step.before.kinds(path, follow=False) or all(statuses)
        return is_there and all(is_tracked(s) if tracked else s != IGNORED for s in statuses)

    return all(map(knows, named))


def _discard(step: Step, repo: Repo, effect: Discard) -> None:
    taken = {path: len(step.before.statuses(repo, path)) == 1 for path in effect.entries}
    _bring_all(step, repo, taken, None, [WORK])


def _transfer(step: Step, repo: Repo, effect: Transfer) -> None:
    more = list(effect.named)
    if effect.reaches_clean_files:
        more = [file for path in more for file in git_state.files_under(step.before, repo, path)]
    step.may_fail = not _knows_all(step, repo, effect.named, tracked=effect.source != WORK)
    taken = _taken(step, repo, effect.takes, effect.source, more)
    _bring_all(step, repo, taken, effect.source, effect.targets)


def _commit(step: Step, repo: Repo, effect: Commit) -> None:
    step.may_fail = True  # a hook may refuse it
    commit = f"commit {step.position}"
    if effect.with_index:
        staged = _taken(step, repo, lambda _, status: is_tracked(status), INDEX)
        _bring_all(step, repo, staged, INDEX, [HEAD, commit])
    _bring_all(step, repo, _taken(step, repo, effect.takes, WORK), WORK, [INDEX, HEAD, commit])


def _stash(step: Step, repo: Repo, effect: Stash) -> None:
    before, area = step.before, git_state.stash_area(step)
    listed = before.changes(repo, untracked=False).values()
    step.may_fail = (
        any(status in UNMERGED for statuses in listed for status in statuses)
        or repo.commit("HEAD") is None
        or not _knows_all(step, repo, effect.named, tracked=not effect.takes_untracked)
    )
    taken = _taken(step, repo, effect.takes, HEAD)
    statuses = {path: before.statuses(repo, path) for path in taken}
    step.log.stashes[area] = {path: max(each) for path, each in statuses.items()}
    step.may_be_idle = not any(taken[path] and all(statuses[path]) for path in taken)
    _bring_all(step, repo, taken, WORK, [area])
    _bring_all(
        step, repo, taken, *((INDEX, [WORK]) if effect.keeps_index else (HEAD, [INDEX, WORK]))
    )


def _stashes_at(step: Step, repo: Repo, position: int | None) -> dict[str, bool]:
    """Return each stash that may be at a position, or at any, and whether it is the only one."""
    lists = step.before.stashes(repo)
    found = [listed if position is None else listed[position : position + 1] for listed in lists]
    return {stash: len(set(found)) == 1 or position is None for each in found for stash in each}


def _drop(step: Step, stashes: Mapping[str, bool]) -> None:
    for stash, is_sure in stashes.items():
        step.mirror(None, (stash, "/"), is_sure=is_sure)


def _unstash(step: Step, repo: Repo, effect: Unstash) -> None:
    step.may_fail = True  # it may conflict, and then the stash stays
    before, stashes = step.before, _stashes_at(step, repo, effect.position)
    for stash, is_sure in stashes.items():
        stashed = before.stashed(repo, stash)
        # Changes that a file already has are merged with the stash's, and both stay.
        taken = {path: is_sure and before.statuses(repo, path) == [""] for path in stashed}
        _bring_all(step, repo, taken, stash, [WORK])
        added = {path: is_sure for path, status in stashed.items() if status[:1] == "A"}
        _bring_all(step, repo, added, stash, [INDEX])
    if effect.drops:
        _drop(step, stashes)
