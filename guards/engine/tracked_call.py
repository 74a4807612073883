"""What goes on record when a tool call ends or is abandoned, and when a session resumes."""

from __future__ import annotations

import os
import time

from ..base import disk
from ..model.request import EDIT, RESUME
from ..state import history, storage
from ..state.history import limits
from ..state.history.calls import SPANS, Run, append_line
from ..state.history.record import Record
from ..state.history.versions import IN_DOUBT, SOMEONE_ELSE, Version, signature_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.reply import Reply
    from .call import Call

# A tool has ended at least this long before its hook gets here. So a file that a person saves
# just after the hook cannot seem to be from the call, though file times lag behind the clock.
HOOK_START_NANOSECONDS = disk.TICK_NANOSECONDS // 2
APPROVAL_SLACK_NANOSECONDS = 10**9


def record_for(call: Call) -> Record:
    """Return the project's record, for a `with` block in which this layer's limits count."""
    asked = limits.asked_by(call.policy, keeps=history.RECIPE in call.recipes)
    return Record(call.workspace, limits_of={call.layer.name: asked})


def end(call: Call, reply: Reply) -> None:
    request, now = call.request, time.time_ns()
    with record_for(call) as record:
        run = record.runs.get(history.call_id(call))
        if run is None or run.end:
            _keep_formatted_file_own(call, record)
            return
        if not run.session:  # its start could not be written down
            run.command, run.speaks = request.command or run.command, not call.policy.only_monitors
        if request.seconds is not None:  # the time before that went to a wait for approval
            ran_since = now - int(request.seconds * 1e9) - APPROVAL_SLACK_NANOSECONDS
            run.start = max(run.start, ran_since)
        _account_for_refs(call, record, run)
        signatures = record.signatures(run.scopes)
        new = [
            scope for scope in run.scopes if scope not in signatures and not disk.is_folder(scope)
        ]
        if new:
            from .looking import is_litter

            worthy = (path for path in new if not is_litter(path, call.workspace))
            signatures.update((path, signature_of(path)) for path in worthy)
        record.update(signatures, keeps=run.keeps, ending=run)
        if run.refs or record.staged_keys() or not all(map(run.is_plain_edit, run.changes)):
            from .loss_notice import report

            report(call, reply, record, run)
        elif run.changes and run.keeps:
            record.event_of(run)["changes"].update(run.changes)
        record.save()
        # A call with a folder in its reach stays on file, to account for what turns up there.
        if any(map(disk.is_folder, run.scopes)):
            run.note(start=run.start, end=max(now - HOOK_START_NANOSECONDS, run.start))
        else:
            remove(record, run)
    if request.tool != EDIT:
        append_line(
            f"{storage.session_folder(call)}/{SPANS}", {"span": [run.start, run.end or now]}
        )


def _account_for_refs(call: Call, record: Record, run: Run) -> None:
    if changed := [
        root
        for root, bundle in record.state["bundles"].items()
        if bundle["commit"] and not run.is_by_editor
        if signature_of(root + "/.git/config") != bundle["config"] and run.reaches(root + "/.git")
    ]:
        from .missing_refs import account_for_repositories

        account_for_repositories(call, record, run, changed)
    for root, before in run.repositories.items():
        log, signature = before["stash_log"]
        # To delete a branch, git makes a lock file in its own folder, beside its list of stashes.
        git_dir = disk.status(log.rsplit("/", 3)[0])
        was_locked = git_dir is not None and run.was_running(git_dir.st_ctime_ns)
        has_other_stashes = before["stashes"] and signature_of(log) != signature
        repo = call.workspace.repo_at(root) if was_locked or has_other_stashes else None
        if repo is None or repo.root != root:
            continue
        if has_other_stashes:
            from .missing_refs import account_for_stashes

            account_for_stashes(call, record, run, repo)
        if was_locked and (gone := before["branches"].keys() - repo.branch_tips().keys()):
            from .missing_refs import account_for_branches

            account_for_branches(call, record, run, repo, sorted(gone))


def start_session(call: Call, reply: Reply) -> None:
    """After a resume, nothing that is there already counts as the agent's own."""
    storage.prune_sessions(call)
    if call.request.start != RESUME:
        return
    session = call.request.session
    append_line(f"{storage.session_folder(call)}/{SPANS}", {})
    with record_for(call) as record:
        for stored in (each for each in record.files.values() if each[2] == session):
            stored[2], record.is_changed = SOMEONE_ELSE, True
        for stored in (each for each in record.state["committed"].values() if each[1] == session):
            stored[1], record.is_changed = SOMEONE_ELSE, True
        for run in (each for each in record.runs.values() if each.session == session):
            run.note(foreign=["/"])


def abandon(call: Call, reply: Reply, record: Record, run: Run) -> None:
    """Log what changed during a call whose end no hook saw, as it was refused or killed."""
    from .loss_notice import report

    record.update(record.signatures(run.scopes), keeps=run.keeps)
    report(call, reply, record, run, has_ended=False)
    record.save()
    remove(record, run)


def remove(record: Record, run: Run) -> None:
    os.unlink(record.runs.pop(run.id).path)


def _keep_formatted_file_own(call: Call, record: Record) -> None:
    """Another layer has ended this call, and this one's formatter has changed the file since."""
    for path in call.edits:
        stored = record.files.get(path)
        is_own = stored and stored[2] == call.request.session
        if stored and is_own and stored[0].removesuffix(IN_DOUBT) != signature_of(path):
            record.put(path, Version(signature_of(path), owner=stored[2]))
