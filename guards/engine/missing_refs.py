"""Accounts for the stashes, branches and repositories that a program took away unseen."""

from __future__ import annotations

from contextlib import suppress

from ..base import disk
from ..base.limits import Unchecked
from ..base.paths import inside
from ..state.history.calls import BUNDLE, CLOCK_LAG_NANOSECONDS
from ..state.history.versions import SOMEONE_ELSE
from ..workspace import history
from .loss_notice import look_for_moves
from .ownership import Ownership
from .safekeeping import kept_ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..state.history.calls import Run
    from ..state.history.record import Record
    from ..workspace.repo import Repo
    from .call import Call


def account_for_stashes(call: Call, record: Record, run: Run, repo: Repo) -> None:
    """A popped stash's files stay someone's work, and a dropped one is copied in time."""
    foreign, refs = [*run.foreign], [*run.refs]
    known = {*repo.stashes(), *(ref["commit"] for ref in refs)}
    for stash in (each for each in run.repositories[repo.root]["stashes"] if each not in known):
        with suppress(OSError, Unchecked):
            paths, is_own = repo.stashed(stash), Ownership(call).has_stash(repo, stash)
            if all(_was_applied(path, status, run) for path, status in paths.items()):
                foreign += () if is_own else paths
            else:
                owner = run.session if is_own else SOMEONE_ELSE
                refs.append({**kept_ref(record, repo, stash)[0], "owner": owner})
    run.note(foreign=foreign, refs=refs)


def account_for_branches(call: Call, record: Record, run: Run, repo: Repo, gone: list[str]) -> None:
    """Keep each deleted branch whose changes are on no other ref. Its reflog went with it."""
    refs, tips = [*run.refs], run.repositories[repo.root]["branches"]
    known = {(ref["branch"], ref["commit"]) for ref in run.refs}
    for branch in (each for each in gone if (each, tips[each]) not in known):
        with suppress(OSError, Unchecked):
            if history.commits_only_on(repo, tip := tips[branch], ()):
                owner = run.session if Ownership(call).has_branch(repo, tip) else SOMEONE_ELSE
                refs.append({**kept_ref(record, repo, tip, branch)[0], "owner": owner})
    run.note(refs=refs)


def account_for_repositories(call: Call, record: Record, run: Run, roots: list[str]) -> None:
    """Give the call the bundle of each repository whose commits are nowhere to be found now."""
    bundles, refs = record.state["bundles"], [*run.refs]
    for root in (each for each in roots if not _has_commit(call, each, bundles[each]["commit"])):
        is_own = record.files.get(root, [""])[-1] == run.session
        is_known = any(inside(path, root + "/.git") for path in run.permitted)
        look_for_moves(record, run)
        moved = (new + root[len(old) :] for old, new in run.moves if inside(root, old))
        bundle, record.is_changed = bundles.pop(root), True
        places = (*moved, *record.state["indexes"])
        if not any(_has_commit(call, each, bundle["commit"]) for each in places):
            owner = run.session if is_own or is_known else SOMEONE_ELSE
            found = {"root": root, "branch": "", "commit": bundle["commit"], "owner": owner}
            refs.append({**found, "patch": bundle["copy"], "kind": BUNDLE})
    run.note(refs=refs)


def _has_commit(call: Call, root: str, commit: str) -> bool:
    repo = call.workspace.repo_at(root) if disk.exists(root + "/.git") else None
    with suppress(Unchecked):
        return bool(repo and repo.commit(commit))
    return False


def _was_applied(path: str, status: str, run: Run) -> bool:
    found = disk.status(path)
    return found.st_ctime_ns >= run.start - CLOCK_LAG_NANOSECONDS if found else "D" in status
