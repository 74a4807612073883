"""What git would say of the forecast's files: their status, and the list of stashes."""

from __future__ import annotations

from ...base import disk, files, ignore_rules
from ...base.limits import LimitExceeded
from ...base.paths import basename, inside, parent
from ...model.effects import HEAD, INDEX, WORK, DropStash
from ...model.git_effects import Stash, Unstash
from ..present import FILE, FOLDER, Content
from ..repo import IGNORED, UNMERGED, UNTRACKED, is_tracked
from ..targets import is_vendored
from .certainty import NEVER, SURELY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from .. import Workspace
    from ..present import Place
    from ..repo import Repo
    from .changes import Step
    from .view import Forecast

MOST_STASH_LISTS = 256
MOST_IGNORE_BYTES = 1 << 20


def original(
    workspace: Workspace, place: Place, look: Callable[[Place], Content | None]
) -> Content | None:
    """Return what the index, HEAD or a stash holds before the call.

    Versions that git reports as equal are the same object, so that comparing them gives a status.
    """
    area, path = place
    repo = workspace.repo_at(parent(path))
    if repo is None:
        return None
    if area not in (INDEX, HEAD):
        is_there = area in repo.stashes() and path in repo.stashed(area)
        return Content(FILE, place) if is_there else None
    repo.expect(repo.root)
    status = repo.status_of(path)
    if not is_tracked(status):
        was_committed = area == HEAD and path in repo.changes(untracked=False)
        return Content(FILE, place) if was_committed else None
    staged, unstaged = status[:1] or " ", status[1:] or " "
    if area == HEAD and staged == " ":
        return look((INDEX, path))
    if area == HEAD:
        return None if staged == "A" else Content(FILE, place)
    if unstaged != " ":
        return Content(FILE, place)
    content = look((WORK, path))
    return content if content and content.kind != FOLDER else None


def statuses(view: Forecast, repo: Repo, path: str) -> list[str]:
    is_moved = any(view.log.reaching((area, path), view.position) for area in (WORK, INDEX, HEAD))
    if not is_moved:
        status = repo.status_of(path)
        is_same = is_tracked(status) or not _ignore_rules_change(view)
        return [status if is_same else _loose_status(view, repo, path)]
    if not view.log.reaching((INDEX, path), view.position) and repo.status_of(path) in UNMERGED:
        return [repo.status_of(path)]
    works, heads = view.lookup((WORK, path)), view.lookup((HEAD, path))
    found = (
        _status(view, repo, path, work, index, head)
        for index in view.lookup((INDEX, path))
        for work in _one_of_each(works, index)
        for head in _one_of_each(heads, index)
    )
    return list(dict.fromkeys(found))


def _one_of_each(versions: list[Content | None], index: Content | None) -> list[Content | None]:
    """Keep one version for each way in which it can compare with the index's."""
    return list({(each is index, each and each.kind): each for each in versions}.values())


def _status(
    view: Forecast,
    repo: Repo,
    path: str,
    work: Content | None,
    index: Content | None,
    head: Content | None,
) -> str:
    if index is None and work is not None:
        status = _loose_status(view, repo, path)
        is_one_entry = work.kind != FOLDER or status == IGNORED or _is_opaque(view, path)
        return status if is_one_entry else ""
    if index is None:
        return "D " if head else ""
    staged = " " if index is head else "M" if head else "A"
    unstaged = " " if work is index else "M" if work and work.kind != FOLDER else "D"
    return "" if staged == unstaged == " " else staged + unstaged


def _is_opaque(view: Forecast, folder: str) -> bool:
    """Return whether a folder is listed as one entry, and never looked into."""
    return is_vendored(folder) or view.exists(folder + "/.git")


def _loose_status(view: Forecast, repo: Repo, path: str) -> str:
    """Return the status of an untracked path, by the ignore files as they will be."""
    rules = view.ignore_rules

    def rules_in(relative: str) -> list[ignore_rules.Rule]:
        folder = f"{repo.root}/{relative}".rstrip("/")
        if folder not in rules:
            texts = [files.read_text(name) for name in repo.exclude_files() if not relative]
            texts.append(view.text(folder + "/.gitignore", MOST_IGNORE_BYTES))
            rules[folder] = ignore_rules.parse("\n".join(filter(None, texts)).split("\n"))
        return rules[folder]

    relative, is_folder = path[len(repo.root) + 1 :], view.is_real_folder(path)
    return (
        IGNORED if ignore_rules.is_ignored(rules_in, relative, is_folder=is_folder) else UNTRACKED
    )


def _ignore_rules_change(view: Forecast) -> bool:
    view.log.work_out(view.position, WORK)
    return any(position < view.position for position in view.log.ignore_file_changes)


def changes(view: Forecast, repo: Repo, *, untracked: bool, ignored: bool) -> dict[str, list[str]]:
    found = {}
    if repo not in view.all_statuses:
        view.log.work_out(view.position, INDEX)  # first, since its status serves here too
        paths = dict.fromkeys([*repo.status_under(repo.root), *_touched_files(view, repo)])
        view.all_statuses[repo] = {path: statuses(view, repo, path) for path in paths}
    for path, possible in view.all_statuses[repo].items():
        if not untracked and not all(map(is_tracked, possible)) and any(view.lookup((HEAD, path))):
            possible = [each if is_tracked(each) else "D " for each in possible]
        unwanted = ("", *(() if untracked else (UNTRACKED,)), *(() if ignored else (IGNORED,)))
        if any(status not in unwanted for status in possible):
            found[path] = possible
    return found


def _touched_files(view: Forecast, repo: Repo) -> Iterator[str]:
    """Yield the files at or under each changed path, both as it is now and as it will be."""
    for path in [path for path, at in view.log.first_changes.items() if at < view.position]:
        if not inside(path, repo.root) or view.workspace.work_tree_at(parent(path)) != repo.root:
            continue
        if inside(path, repo.root + "/.git") or any(map(is_vendored, _folders_above(path, repo))):
            continue
        yield from files_under(view, repo, path)
        if not view.is_real_folder(path) and is_tracked(repo.status_of(path)):
            yield from disk.files_under(path, lambda folder: not is_tracked(repo.status_of(folder)))


def _folders_above(path: str, repo: Repo) -> Iterator[str]:
    while (path := parent(path)) != repo.root and inside(path, repo.root):
        yield path


def files_under(view: Forecast, repo: Repo, path: str) -> Iterator[str]:
    """Yield the path, and the entries that `git status` could list under it."""
    whole: list[str] = []

    def is_one_entry(folder: str) -> bool:
        is_whole = _is_opaque(view, folder) or _loose_status(view, repo, folder) == IGNORED
        whole.extend([folder] if is_whole else [])
        return is_whole

    yield path
    if view.is_real_folder(path) and (path == repo.root or not is_one_entry(path)):
        for folder in view.walk(path, is_one_entry):
            yield from (folder.prefix + name for name in folder.files + folder.links)
        yield from (folder for folder in whole if basename(folder) != ".git")


def stashes(view: Forecast, repo: Repo) -> list[tuple[str, ...]]:
    view.log.work_out(view.position, INDEX)
    possible = [tuple(repo.stashes())]
    for position, step in sorted(view.log.steps.items()):
        effect = step.effect
        if position >= view.position or not isinstance(effect, (Stash, Unstash, DropStash)):
            continue
        theirs = view.workspace.repo_at(effect.root)
        certainty = view.certainty(step)
        if certainty != NEVER and theirs and theirs.common_dir == repo.common_dir:
            after = [changed for listed in possible for changed in _stashes_after(step, listed)]
            possible = list(dict.fromkeys(after if certainty == SURELY else after + possible))
        if len(possible) > MOST_STASH_LISTS:
            raise LimitExceeded(MOST_STASH_LISTS, "orders that the stashes may be in")
    return possible


def stash_area(step: Step) -> str:
    return f"stash {step.position}"


def _stashes_after(step: Step, listed: tuple[str, ...]) -> list[tuple[str, ...]]:
    effect = step.effect
    if isinstance(effect, Stash):
        pushed = [(stash_area(step), *listed)] if step.log.stashes[stash_area(step)] else []
        return pushed + ([listed] if step.may_be_idle else [])
    assert isinstance(effect, (Unstash, DropStash))
    if isinstance(effect, Unstash) and not effect.drops:
        return [listed]
    at = effect.position
    return [() if at is None else listed[:at] + listed[at + 1 :]]
