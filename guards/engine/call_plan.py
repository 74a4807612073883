"""What goes on record before a tool call: the unsaved files in its reach, and what it will do."""

from __future__ import annotations

import os
import time

from ..base import disk, files
from ..base.paths import inside, parent
from ..base.text import first_words
from ..model.effects import Edit
from ..model.reply import Reply
from ..state import history
from ..state.history.calls import Run
from ..state.history.versions import LINK_SIGNATURE, signature_of
from ..workspace.survey import Survey
from . import looking
from .reach import place_for
from .tracked_call import abandon, record_for, remove
from .tracking import GIT_SECONDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..state.history.record import Record
    from ..workspace.repo import Repo
    from .call import Call

LONGEST_COMMAND = 300
MOST_RUNS = 50
ABANDONED_NANOSECONDS = 3600 * 10**9


def begin(call: Call, reply: Reply, scopes: list[str], survey: Survey) -> None:
    """The survey has started on those of the scopes that are folders."""
    try:
        _note_call(call, reply, scopes, survey)
    except OSError:
        # Even a full disk has room for an empty file, so the call's end still looks for a loss.
        if history.RECIPE in call.recipes:
            path = f"{history.store_of(call.workspace)}/calls/{history.call_id(call)}"
            if disk.is_writable(parent(path)):
                os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
        raise


def _note_call(call: Call, reply: Reply, scopes: list[str], survey: Survey) -> None:
    request = call.request
    # What a person is asked to give up gets a copy, with or without that recipe.
    keeps = history.RECIPE in call.recipes or (reply.decision == "ask" and bool(reply.permitted))
    is_vague = call.analysis.unseen or call.analysis.incomplete
    own = call.workspace.repo if is_vague else None
    refs = {own.root: _refs_at_stake(own)} if own else {}  # while git is still at work
    with record_for(call) as record:
        named = [scope for scope in scopes if scope not in survey.scopes]
        survey.crowded = record.state["uncovered"]  # they get another try between turns
        looking.look(record, survey, keeps=keeps, files=named, session=request.session)
        if keeps and (linked := _places_linked_to(record, survey, scopes)):
            scopes = [*scopes, *linked]
            beyond = Survey(call.workspace, wait=GIT_SECONDS)
            beyond.start(filter(disk.is_folder, linked))
            named = [path for path in linked if path not in beyond.scopes]
            looking.look(record, beyond, keeps=True, files=named, session=request.session)
        _abandon_old_runs(call, record)  # first, as its upkeep would evict the plan's patches
        plan = _plan(call, record, survey)
        if keeps:
            looking.name_uncovered(
                call, record, reply, late=looking.without_a_copy_yet(record, scopes)
            )
        if is_vague and record.state["indexes"].keys() - refs.keys():
            others = _other_repositories(record, own, scopes)
            refs.update((repo.root, _refs_at_stake(repo)) for repo in others)
        _retire_runs(record, survey)
        name = history.call_id(call)
        run = record.runs.setdefault(name, Run(f"{record.store}/calls/{name}"))
        run.note(
            session=request.session,
            is_subagent=request.is_subagent,
            command=_title(call),
            scopes=scopes,
            keeps=keeps or run.keeps,
            speaks=run.speaks or (keeps and not call.policy.only_monitors),
            permitted=[*dict.fromkeys([*run.permitted, *reply.permitted])],
            start=time.time_ns(),
            end=0,
            repositories=refs,
            **plan,
        )


def _places_linked_to(record: Record, survey: Survey, scopes: list[str]) -> list[str]:
    """Return what unsaved symlinks lead to outside, such as a shared `.env` or a small folder."""
    links = (path for path, stored in record.files.items() if stored[0].startswith(LINK_SIGNATURE))
    targets = {disk.real(path) for path in links if path in survey.unsaved}
    outside = (path for path in targets if not any(inside(path, scope) for scope in scopes))
    return [
        path
        for path in outside
        if inside(path, record.workspace.home)
        and (disk.is_file(path) or place_for(path, record.workspace) == path)
    ]


def _plan(call: Call, record: Record, survey: Survey) -> dict[str, Any]:
    """Return what is known beforehand of the call's changes, and keep what it will destroy."""
    analysis = call.analysis
    changes = [effect for effect in analysis.effects if effect.may_change_work]
    is_all_edits = all(isinstance(effect, Edit) for effect in changes)
    is_rewrite = any(edit.old is None for edit in call.edits.values())
    is_seen = not (analysis.unseen or analysis.incomplete)
    plan: dict[str, Any] = {
        "foreign": list(survey.uncovered),
        "is_by_editor": is_seen and is_all_edits,
        "only_edits": is_seen and is_all_edits and not is_rewrite,
    }
    if not is_all_edits:
        from .safekeeping import Safekeeping, arrivals_of_others_work, moves_of

        plan["moves"] = moves_of(call)
        plan["foreign"] += arrivals_of_others_work(call, record, plan["moves"])
        plan["refs"] = Safekeeping(call, record, call.losses).refs if call.losses else []
    return plan


def _other_repositories(record: Record, own: Repo | None, scopes: list[str]) -> list[Repo]:
    """Return the clones and submodules in the call's reach. Worktrees share their refs."""
    roots = [root for root in record.state["indexes"] if any(inside(root, s) for s in scopes)]
    repos = filter(None, map(record.workspace.repo_at, roots))
    found = {repo.common_dir: repo for repo in repos if repo.root in roots}
    return [repo for shared, repo in found.items() if not own or shared != own.common_dir]


def _refs_at_stake(repo: Repo) -> dict[str, Any]:
    """Return the stashes and branches that a call which cannot be seen into might drop."""
    log = repo.common_dir + "/logs/refs/stash"  # which spares a call of git
    signature = signature_of(log)
    rows = (row.split() for row in (files.read_text(log) or "").split("\n"))
    stashes = [row[1] for row in rows if row[1:]]
    return {"stash_log": [log, signature], "stashes": stashes, "branches": repo.branch_tips()}


def _abandon_old_runs(call: Call, record: Record) -> None:
    for run in sorted(record.runs.values(), key=lambda run: -run.start):
        if not run.end and time.time_ns() - run.start > ABANDONED_NANOSECONDS:
            abandon(call, Reply(), record, run)  # too old, and maybe another session's, to speak of


def _retire_runs(record: Record, survey: Survey) -> None:
    for count, run in enumerate(sorted(record.runs.values(), key=lambda run: -run.start)):
        is_looked_at = all(any(inside(own, s) for s in survey.scopes) for own in run.scopes)
        if run.end and (count >= MOST_RUNS or (is_looked_at and run.end < survey.began)):
            remove(record, run)


def _title(call: Call) -> str:
    request = call.request
    subject = call.workspace.display(call.path) if request.path else ""
    return first_words(request.command or f"{request.tool_name} {subject}".strip(), LONGEST_COMMAND)
