"""Words each loss for the agent, and picks out those that a snapshot makes harmless."""

from __future__ import annotations

import os

from ...base import disk
from ...base.limits import Unchecked
from ...base.text import listing, quote
from ...config import locations
from ...engine.losses import MOST_FILES_LISTED
from ...engine.messages import subject
from ...model.effects import Delete, Discard, DropStash, FileEffect, Move, Overwrite
from ...model.reply import Finding
from ...model.words import readable
from ...secrets.paths import Secrets
from ...state import baseline
from ...workspace.repo import IGNORED, UNTRACKED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.call import Call
    from ...engine.losses import Loss
    from ...state.baseline import Baseline
    from ...workspace import Workspace
    from ...workspace.repo import Repo

CRITICAL = {
    "delete-home": "{verb} {target}, and with it a home folder",
    "delete-system": "{verb} {target}, which belongs to the system",
    "delete-project": "{verb} {target}, and with it the project or its history",
    "wipe-disk": "write over the disk {target}",
    "protected-path": "{verb} {target}, which the policy protects",
    "recursive-permissions": "change the mode or owner of everything in {target}",
    "remote-delete": "{verb} {target} in {host}, which cannot be inspected from here",
    "unresolved-target": "delete {target}, and what that is cannot be told from here",
}
RECOVERABLE = ("unsaved-work", "git-discard", "git-clean")
MOST_NAMES_SUGGESTED = 12


def findings(call: Call) -> list[Finding]:
    drops = [loss for loss in call.losses if loss.stash]
    losses = [loss for loss in call.losses if not loss.stash]
    may_be_new = drops or any(loss.rule in RECOVERABLE for loss in losses)
    start = baseline.load(call) if may_be_new else None
    scratch = [loss for loss in losses if _is_named(loss) and _is_new(call, loss, start)]
    new_drops = [drop for drop in drops if _is_new_stash(call, drop, start)]
    saved = set(scratch)
    refused = _merged([loss for loss in losses if loss not in saved])
    found = [_refusal(call, loss, _is_new(call, loss, start)) for loss in refused]
    found += [_stash_refusal(call, drop) for drop in drops if drop not in new_drops]
    if scratch or new_drops:
        found.append(_snapshot(call, scratch, new_drops))
    return found


def _merged(losses: list[Loss]) -> list[Loss]:
    """Return one loss for each command and rule, so that `rm -rf *` gets one refusal."""
    first: dict[tuple[object, str], Loss] = {}
    for loss in losses:
        kept = first.setdefault((loss.effect.command, loss.rule), loss)
        if kept is not loss:
            kept.files.update(loss.files)
            kept.is_on_disk &= loss.is_on_disk
    return list(first.values())


def _is_named(loss: Loss) -> bool:
    effect = loss.effect
    if isinstance(effect, FileEffect):
        return not effect.word.globbed and effect.word.known
    return isinstance(effect, Discard) and effect.named


def _is_new(call: Call, loss: Loss, start: Baseline | None) -> bool:

    return (
        start is not None
        and loss.rule in RECOVERABLE
        and loss.is_on_disk
        and len(loss.files) < MOST_FILES_LISTED
        and not any(map(start.had, loss.files))
        and not any(map(call.workspace.shared(Secrets).holds_one, loss.files))
        and not _has_own_files(loss)
    )


def _has_own_files(loss: Loss) -> bool:
    """Return whether guardpack's files are among those lost. Only the user can change them."""
    return any(map(locations.is_in_a_layer, loss.files))


def _repo_of(call: Call, drop: Loss) -> Repo:
    repo = call.workspace.repo_at(drop.target)
    assert repo is not None
    return repo


def _stash_name(call: Call, drop: Loss) -> str:
    return f"stash@{{{_repo_of(call, drop).stashes().index(drop.stash)}}}"


def _is_new_stash(call: Call, drop: Loss, start: Baseline | None) -> bool:
    is_named = isinstance(drop.effect, DropStash) and drop.effect.position is not None
    if start is None or not is_named or drop.stash in start.stashes:
        return False
    return not any(map(start.had, _repo_of(call, drop).stashed(drop.stash)))


def _snapshot(call: Call, losses: list[Loss], drops: list[Loss]) -> Finding:
    paths = list(dict.fromkeys(path for loss in losses for path in loss.files))

    def save() -> Finding | None:
        from ...state import snapshots

        try:
            snapshots.save(call, paths, [(_repo_of(call, drop), drop.stash) for drop in drops])
        except (OSError, Unchecked, snapshots.TooLarge) as error:
            refusal = _refusal(call, losses[0], False) if losses else _stash_refusal(call, drops[0])
            refusal.message += f" No snapshot could be saved: {error}."
            return refusal
        return None

    names = [*map(call.workspace.display, paths), *(_stash_name(call, drop) for drop in drops)]
    message = f"This would lose what was made in this session: {listing(names)}."
    return Finding("session-scratch", message, paths=paths, remedy=save)


def _stash_refusal(call: Call, drop: Loss) -> Finding:
    name, title = (
        _stash_name(call, drop),
        _repo_of(call, drop).ask("log", "-1", "--format=%s", drop.stash),
    )
    would = f"drop {name} ({title}), whose changes exist nowhere else"
    message = f"{subject(drop.effect.command)} would {would}."
    return Finding("git-stash", message, safer=f"git stash show --stat {quote(name)}")


def _refusal(call: Call, loss: Loss, is_new: bool) -> Finding:
    effect, workspace = loss.effect, call.workspace
    who = subject(effect.command)
    if loss.rule in ("unchecked", "limit"):
        return Finding(loss.rule, f"{who} could not be checked: {loss.target}.")
    verbs = {Delete: "delete", Overwrite: "overwrite", Move: "move"}
    verb = verbs.get(type(effect), "discard")
    if loss.rule in CRITICAL:
        target = readable(workspace.display(loss.target))
        what = CRITICAL[loss.rule].format(verb=verb, target=target, host=effect.command.host)
    else:
        names = listing([workspace.display(path) for path in loss.files])
        outside = loss.rule.endswith("outside-project")
        kind = "what is outside the project" if outside else "work that is saved nowhere else"
        what = f"{verb} {kind}: {names}"
    message = f"{who} would {what}."
    if isinstance(effect, FileEffect) and effect.word.unset:
        message += f" ${effect.word.unset} is not set here, so it counts as empty."
    safer = _safer(call, loss, is_new)
    return Finding(loss.rule, message, safer=safer, paths=list(loss.files) or [loss.target])


def _safer(call: Call, loss: Loss, is_new: bool) -> str:
    workspace, effect, paths = call.workspace, loss.effect, list(loss.files)
    shown = [quote(os.path.relpath(path, workspace.cwd)) for path in paths[:MOST_NAMES_SUGGESTED]]
    names, few = " ".join(shown), len(paths) <= MOST_NAMES_SUGGESTED
    if not paths or not loss.is_on_disk or not names.isprintable() or _has_own_files(loss):
        return ""
    if is_new and few and not isinstance(effect, Overwrite) and "UU" not in loss.files.values():
        undo = "git restore --staged --worktree" if loss.rule == "git-discard" else "rm"
        return f"{undo} -- {names}"
    repo = workspace.repo_at(os.path.dirname(paths[0]))
    git = "git"
    if repo is not None and repo is not workspace.repo_at(workspace.cwd):
        git = f"git -C {quote(repo.root)}"
    if repo and disk.resolves(repo.git_dir + "/MERGE_HEAD") and isinstance(effect, Discard):
        return f"{git} merge --abort"
    is_secret = any(map(workspace.shared(Secrets).holds_one, paths))
    if repo and not is_secret and _can_stash(repo, loss, workspace):
        stash = f"{git} stash push"
        if UNTRACKED in loss.files.values():
            stash += " --include-untracked"
        return f"{stash} -- {names}" if few and git == "git" else stash
    if isinstance(effect, Overwrite) and not is_secret:
        return f"cp -n ./{shown[0]} ./{shown[0]}.bak"
    return f"ls -ld -- {names}"


def _can_stash(repo: Repo, loss: Loss, workspace: Workspace) -> bool:
    """Return whether a stash would save it all: it needs a commit, and skips what is ignored."""
    is_own = all(workspace.work_tree_at(os.path.dirname(path)) == repo.root for path in loss.files)
    in_reach = "outside" not in loss.rule and IGNORED not in loss.files.values()
    is_clone = any("/.git/" in path for path in loss.files)
    return is_own and in_reach and not is_clone and disk.resolves(repo.git_dir + "/logs/HEAD")
