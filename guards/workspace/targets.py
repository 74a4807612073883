"""From the word in an effect to the places on this disk that it stands for."""

from __future__ import annotations

from ..base import disk, wildcards
from ..base.paths import inside, join
from ..model.commands import EACH, OPAQUE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import FileEffect
    from ..model.selection import Selection

MOST_LISTED = 2000
# Followed from here, these links would lead to the hook's own streams, not the command's.
STREAMS = ("/dev/stdin", "/dev/stdout", "/dev/stderr")


class Target:
    """A real path, or with a selection, some of what is under it. Not absolute if unknown."""

    selection: Selection | None = None
    written = ""  # the path that the selection knows it by
    is_guess = False  # a part of the name is unknown, and the selection takes all that it might be
    elsewhere = False  # on another machine, or in a container's volume

    def __init__(self, path: str, recursive: bool) -> None:
        self.path, self.recursive = path, recursive

    @property
    def is_here(self) -> bool:
        return not self.elsewhere and self.path.startswith("/")

    @property
    def may_reach_files(self) -> bool:
        """Not so for a device, or for a folder that a command takes no further."""
        whole = self.recursive or self.selection is not None or not disk.is_folder(self.path)
        return whole and not self.path.startswith("/dev/")

    def reaches(self, path: str) -> bool:
        if not inside(path, self.path):
            return False
        if self.selection is None:
            return self.recursive or path == self.path
        below = path[len(self.path) :].lstrip("/")
        return self.selection.covers(join(self.written, below), self.recursive)


def resolve(effect: FileEffect, *, follow: bool) -> list[Target]:
    """`follow` says whether the effect goes through a symlink at the end of the path."""
    word, command = effect.word, effect.command
    recursive = effect.recursive
    if not word:
        return []
    if command.host:
        return _elsewhere(effect, recursive)
    follow = follow or word.endswith(("/", "/."))
    if EACH not in word or word.selection is None:
        return [_single(effect.path.replace(EACH, OPAQUE), recursive, follow)]
    if word.removeprefix("./").rstrip("/") == EACH:
        return [_some(root, word.selection, recursive) for root in word.selection.roots]
    # Each path is part of a longer one, as in `{}.bak` or `"$folder"/build`.
    targets: list[Target] = []
    for path in word.selection.paths(lambda path: path.endswith(("/.git", "/node_modules"))):
        named = command.path(word.replace(EACH, word.selection.printed(path)))
        targets.append(_single(named, recursive, follow))
        if len(targets) > MOST_LISTED:
            return [Target(OPAQUE, recursive)]
    return targets


def _single(path: str, recursive: bool, follow: bool) -> Target:
    is_stream = path in STREAMS or path.removeprefix("/dev/fd/").isdecimal()
    if not path.startswith("/") or (follow and is_stream):
        return Target(path, recursive)
    if OPAQUE not in path:
        return Target(disk.real(path, follow=follow), recursive)
    from ..model.selection import Selection

    root = path[: path.index(OPAQUE)].rpartition("/")[0] or "/"
    glob = wildcards.escape(path).replace(OPAQUE, "*")
    candidates = Selection({root: root}, lambda found: wildcards.matches(glob, found))
    target = _some(root, candidates, recursive)
    target.is_guess = True
    return target


def _some(root: str, selection: Selection, recursive: bool) -> Target:
    if not root.startswith("/") or OPAQUE in root:
        return _single(root, True, False)
    target = Target(disk.real(root), recursive)
    target.selection, target.written = selection, root
    return target


def _elsewhere(effect: FileEffect, recursive: bool) -> list[Target]:
    selection, mounts = effect.word.selection, effect.command.mounts
    targets = []
    for path in selection.roots if selection else [effect.path]:
        target = Target(path, recursive)
        target.elsewhere = True
        if mounts is None:
            targets.append(target)
            continue
        # A new container has nothing to lose but what is mounted in it.
        for mount, ours in mounts.items():
            if not ours and (inside(path, mount) or inside(mount, path)):
                targets.append(target)
            elif ours and inside(path, mount):
                below = path[len(mount) :].replace("*", OPAQUE)
                if selection:
                    below += f"/{OPAQUE}"
                targets.append(_single(ours + below, recursive, False))
            elif ours and inside(mount, path):
                targets.append(_single(ours, recursive, False))
    return targets
