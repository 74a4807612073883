"""Finds what a session has left uncommitted, and words the reminder."""

from __future__ import annotations

import os

from ...engine.verdict import one_line
from ...state import baseline, storage
from ...state.activity import Authorship
from ...state.once import first_layer
from ...workspace.repo import UNTRACKED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...clients.claude import Reply
    from ...engine.call import Call
    from ...workspace.repo import Repo

RECIPE = "uncommitted-changes"
MOST_NAMED = 20
# What git keeps in its folder while an operation waits for the user.
UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
ADVICE = (
    "If the user wants commits, commit these files. Otherwise leave them as they are and say that "
    "they are uncommitted. Then repeat your final answer in full, because your next reply "
    "replaces it."
)


def unfinished_operation(repo: Repo) -> str:
    found = (name for mark, name in UNFINISHED.items() if os.path.exists(f"{repo.git_dir}/{mark}"))
    return next(found, "")


def remind(call: Call, reply: Reply) -> None:
    start = baseline.load(call) if call.workspace.repo else None
    if start is None:
        return  # with no list of what was there before, any file might be the user's
    authorship = Authorship(call)
    every_turn = call.policy.options(RECIPE)["every_turn"]
    # A layer that only monitors must not use up another's one reminder.
    prefix = f"{RECIPE} {call.policy.mode}"
    paths: list[str] = []
    for repo in _work_trees(call, start, authorship):
        head = f"{prefix} {repo.root} {repo.commit('HEAD')}"
        has_spoken = os.path.exists(f"{storage.session_folder(call)}/{storage.key(head)}")
        if unfinished_operation(repo) or (has_spoken and not every_turn):
            continue
        left = _left_in(repo, start, authorship)
        if left and (storage.claim(call, head) or every_turn):
            paths += left
    if paths and first_layer(call, f"{prefix} {call.text('prompt_id')}"):
        _speak(call, reply, paths)


def _work_trees(call: Call, start: baseline.Baseline, authorship: Authorship) -> list[Repo]:
    """The one where the session began, and the project's others in which it has written."""
    workspace = call.workspace
    folders = {os.path.dirname(path) for path in authorship.written}
    repos = [workspace.repo_at(f) for f in (start.root, *sorted(folders))]
    return [repo for repo in dict.fromkeys(repos) if repo and workspace.in_project(repo.root)]


def _left_in(repo: Repo, start: baseline.Baseline, authorship: Authorship) -> list[str]:
    """Enough of the files to name, and one more if there are more."""
    left = []
    for path, code in repo.changes().items():
        if repo.root != start.root:
            is_own = path in authorship.written
        else:
            # A repository or worktree inside this one is listed as one untracked folder.
            is_own = (
                not start.is_old(path)
                and authorship.is_own(path)
                and not (code == UNTRACKED and os.path.exists(path + "/.git"))
            )
        left += [path] if is_own else []
        if len(left) > MOST_NAMED:
            break
    return left


def _speak(call: Call, reply: Reply, paths: list[str]) -> None:
    lines = [f"guardpack [{RECIPE}]: This session has left changes uncommitted:"]
    lines += [f"  {one_line(call.workspace.display(path))}" for path in paths[:MOST_NAMED]]
    if len(paths) > MOST_NAMED:
        lines.append("  and more, which `git status` lists")
    if call.policy.mode == "monitor":
        from ...state import journal

        journal.record(call, "deny", RECIPE, " ".join(map(str.strip, lines)))
    else:
        reply.decision, reply.reason = "deny", "\n".join([*lines, ADVICE])
