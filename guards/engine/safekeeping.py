"""Makes sure of a copy of all that a call is known to destroy, however large it is."""

from __future__ import annotations

from ..base import disk
from ..base.limits import Unchecked
from ..base.paths import inside
from ..model.effects import Delete, Discard, Move
from ..model.git_effects import Unstash
from ..model.words import EACH
from ..state.history.contents import pieces_of
from ..state.history.versions import LINKED, NOT_YET, SOMEONE_ELSE, Version, signature_of
from ..workspace import history
from .ownership import Ownership
from .tracked_call import record_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..state.history.record import Record
    from ..workspace.repo import Repo
    from .call import Call
    from .losses import Loss

# One that applies, however the user has diffs shown.
PATCH = (
    *("--patch", "--binary", "--unified=3", "--src-prefix=a/", "--dst-prefix=b/"),
    *("--no-color", "--no-ext-diff", "--no-textconv", "--submodule=short"),
)
# Patches that apply one after another. A merge's has all that it brought in, as it was resolved.
SERIES = (
    *("-c", "log.diffMerges=separate", "log", "--first-parent", "-m", "--root", "--reverse"),
    *("--format=email", "--no-show-signature"),
)


def keep(call: Call, losses: Sequence[Loss]) -> str:
    """Make the copies now. Return a sentence on the first that could not be made, if any."""
    try:
        with record_for(call) as record:
            failures = Safekeeping(call, record, losses).failures
    except OSError as error:
        failures = {"it": str(error.strerror or error)}
    for name, cause in failures.items():
        return f"No copy of {call.workspace.display(name)} could be kept: {cause}."
    return ""


class Safekeeping:
    def __init__(self, call: Call, record: Record, losses: Sequence[Loss]) -> None:
        self._call, self._record = call, record
        self._room = record.limits.largest_file
        self.refs: list[dict[str, str]] = []
        self.failures: dict[str, str] = {}  # for each thing that has no copy, why
        for loss in losses:
            if loss.stash or loss.branch:
                self._keep_ref(loss)
            elif loss.is_on_disk:
                self._keep_files(loss)

    def _keep_files(self, loss: Loss) -> None:
        record, effect = self._record, loss.effect
        record.update({path: signature_of(path) for path in loss.files}, keeps=False)
        # Git, too, unlinks a file before it puts another version in its place.
        will_be_unlinked = isinstance(effect, (Delete, Discard))
        for path in loss.files:
            try:
                if disk.exists(path):
                    self._keep_file(path, will_be_unlinked)
                else:
                    self._keep_staged(path)
            except OSError as error:
                self.failures[path] = str(error.strerror or error)

    def _keep_file(self, path: str, will_be_unlinked: bool) -> None:
        record, copier = self._record, self._record.copier
        version = Version.load(record.files.get(path))
        if version is None:
            return
        # A hard link from a deletion that never ran would be overwritten with the file.
        if version.is_kept and (will_be_unlinked or not version.content.startswith(LINKED)):
            return
        version.content = NOT_YET
        if version.size <= self._room:
            self._room -= version.size
            version.content = copier.keep(path, version)
        if not version.is_kept:
            version.content = copier.contents.keep_in_place(path, will_be_unlinked=will_be_unlinked)
            version.signature = signature_of(path)
        record.files[path], record.is_changed = version.stored(), True

    def _keep_staged(self, path: str) -> None:
        from .looking import keep_staged

        repo = self._call.workspace.repo_at(path)
        listed = repo and repo.ask("--literal-pathspecs", "ls-files", "--stage", "--", path)
        if not listed or not keep_staged(self._record, path, *listed.split()[:2]):
            raise OSError("its staged version could not be read")

    def _keep_ref(self, loss: Loss) -> None:
        repo = self._call.workspace.repo_at(loss.target)
        assert repo is not None
        try:
            commit = loss.stash or repo.commit("refs/heads/" + loss.branch)
            if not commit:
                return  # the call itself makes the branch
            ref, failure = kept_ref(self._record, repo, commit, loss.branch, loss.going)
            self.refs.append(ref)
        except Unchecked as error:
            failure = str(error)
        if failure:
            self.failures[loss.branch or "the stash"] = failure


def kept_ref(
    record: Record, repo: Repo, commit: str, branch: str = "", going: Sequence[str] = ()
) -> tuple[dict[str, str], str]:
    """Keep a stash or a branch as a patch, since git may collect the commits themselves.

    Return its entry for the log, and why that has no patch if it has none.
    """
    ref = {"root": repo.root, "branch": branch, "commit": commit, "patch": ""}
    if branch:
        query = [*SERIES, *PATCH, commit, *history.staying(going), "--"]
    else:
        query = ["stash", "show", *PATCH, "--include-untracked", commit]
    status, patch, _ = repo.start(*query).result
    if status or len(patch) > record.limits.largest_file:
        return ref, "git failed" if status else "it is too large"
    try:
        return {**ref, "patch": record.copier.contents.keep(pieces_of(patch))}, ""
    except OSError as error:
        return ref, str(error)


def moves_of(call: Call) -> list[tuple[str, str]]:
    return [
        (target.path, disk.real(effect.destination, follow=False))
        for effect in call.analysis.effects
        if isinstance(effect, Move) and effect.destination.startswith("/")
        for target in call.timeline.targets(effect)
        if target.is_here and not target.selection
    ]


def arrivals_of_others_work(
    call: Call, record: Record, moves: Sequence[tuple[str, str]]
) -> Iterator[str]:
    """Yield the paths to which the call brings someone's work, by a move or from a stash."""
    workspace, ownership = call.workspace, Ownership(call)
    theirs = [path for path, stored in record.files.items() if stored[2] == SOMEONE_ELSE]
    sweeps = [
        (target.path, disk.real(effect.destination.partition(EACH)[0]))
        for effect in call.analysis.effects
        if isinstance(effect, Move) and effect.destination.startswith("/")
        for target in call.timeline.targets(effect)
        if target.is_here and target.selection
    ]
    for source, destination in (*moves, *sweeps):
        if workspace.in_project(source):
            is_theirs = any(inside(path, source) and not disk.is_folder(path) for path in theirs)
        else:
            is_personal = disk.exists(source) and not workspace.places.is_temporary(source)
            is_theirs = is_personal and not ownership.has_file(source)
        yield from [destination] if is_theirs else ()
    for effect in call.analysis.effects:
        if isinstance(effect, Unstash) and (repo := workspace.repo_at(effect.root)):
            for stash in repo.stashes()[effect.position : effect.position + 1]:
                yield from () if ownership.has_stash(repo, stash) else repo.stashed(stash)
