"""Whether commits and stashes exist anywhere else."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .repo import Repo

MOST_COMMITS_COMPARED = 500
MOST_FILES_COMPARED = 1000
PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-renames", "--no-color")


def commits(count: int) -> str:
    return "1 commit" if count == 1 else f"{count} commits"


def own_commits(repo: Repo, ref: str, going: Sequence[str]) -> list[str]:
    """Return the commits of a ref that no ref has which stays, newest first."""
    return (repo.ask("rev-list", ref, *staying(going), "--") or "").split()


def staying(going: Sequence[str]) -> list[str]:
    """Return the arguments that leave out the commits of every ref but these."""
    others = ["--not"]
    for kind, option in (("heads", "--branches"), ("remotes", "--remotes"), ("tags", "--tags")):
        prefix = f"refs/{kind}/"
        others += [f"--exclude={each[len(prefix) :]}" for each in going if each.startswith(prefix)]
        others += ["--exclude=*/HEAD", option]
    return others


def commits_only_on(repo: Repo, ref: str, going: Sequence[str]) -> int:
    """Count the commits that would be lost with a ref: none, if their changes were merged."""
    others, own = staying(going), own_commits(repo, ref, going)
    if not own:
        return 0
    base = repo.ask("rev-list", "--boundary", ref, *others, "--") or ""
    start = next((line[1:] for line in base.split() if line[0] == "-"), None)
    if start is None:
        return len(own)
    paths = changed_files(repo, start, ref)
    if not paths or len(paths) > MOST_FILES_COMPARED:
        return len(own)
    # A squash repeats the whole change in one commit, and a rebase repeats each commit's.
    log = ("--literal-pathspecs", "log", "--no-merges", "-p", "-U0", *PLAIN_DIFF, "--format=%x00")
    limit = f"--max-count={MOST_COMMITS_COMPARED}"
    elsewhere = _changes(repo.git(*log, limit, *others[1:], "--not", ref, "--", *paths))
    whole = _changes(repo.git("diff", "-U0", *PLAIN_DIFF, start, ref, "--"))
    if whole <= elsewhere or _changes(repo.git(*log, ref, *others, "--")) <= elsewhere:
        return 0
    return len(own)


def _changes(patches: str) -> set[tuple[str, ...]]:
    """Return each patch as its files, modes and changed lines, the same wherever it applies."""
    lines = (patch.split("\n") for patch in patches.split("\0"))
    kept = (
        tuple(
            above if line.startswith("Binary ") else line  # only its blobs' ids tell it apart
            for above, line in zip(["", *patch], patch)
            if line.startswith(("+", "-", "Binary ", "diff ", "new "))
        )
        for patch in lines
    )
    return set(filter(None, kept))


def changed_files(repo: Repo, *revisions: str, paths: Sequence[str] = ()) -> list[str]:
    diff = ("--literal-pathspecs", "diff", "--name-only", "-z", *PLAIN_DIFF)
    return [name for name in repo.git(*diff, *revisions, "--", *paths).split("\0") if name]


def stashed_files(repo: Repo, stash: str) -> tuple[list[str], dict[str, str]]:
    """Return the tracked files that a stash changes, and its untracked ones with their blob ids."""
    rows = (repo.ask("ls-tree", "-rz", stash + "^3") or "").split("\0")
    untracked = {row.partition("\t")[2]: row.split()[2] for row in rows if row}
    return changed_files(repo, stash + "^", stash), untracked


def stash_is_applied(repo: Repo, stash: str) -> bool:
    """Return whether the work tree or the last commit already has all that the stash holds."""
    tracked, untracked = stashed_files(repo, stash)
    if len(tracked) + len(untracked) > MOST_FILES_COMPARED:
        return False
    if not set(changed_files(repo, stash + "^", stash + "^2")).issubset(tracked):
        return False  # a change that was staged, and then taken back in the work tree
    on_disk = (repo.ask("hash-object", "--", *untracked) or "").split() if untracked else []
    if on_disk != list(untracked.values()):
        return False
    sides = ([stash], [stash, "HEAD"])
    return not tracked or any(not changed_files(repo, *side, paths=tracked) for side in sides)


def once_held(repo: Repo, refs: Sequence[str], commit: str) -> bool:
    """Return whether the commit is in the history of any present or past tip of these refs."""
    tips: set[str] = set()
    for ref in refs:
        logged = repo.ask("rev-list", "--walk-reflogs", "--max-count=500", ref, "--")
        tips.update((logged or repo.commit(ref) or "").split())
    return bool(tips) and not repo.git("rev-list", "-1", commit, "--not", *tips, "--")
