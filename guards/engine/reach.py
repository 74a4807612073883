"""Which files and folders a call may change, whether or not its commands can be seen into."""

from __future__ import annotations

from ..base import disk
from ..base.paths import inside, parent, upward
from ..model.effects import Copy, Discard, FileEffect, Move
from ..model.words import EACH, OPAQUE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..model.commands import Command
    from ..model.effects import Effect
    from ..workspace import Workspace
    from .call import Call

MOST_SCOPES = 200
ARCHIVE_ENDINGS = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
LARGEST_ARCHIVE, MOST_MEMBERS = 10 << 20, 2000
# All the `words` of `home_settings` in the recipe's file, so that most calls need not load that.
SETTING_WORDS = {
    *("config", "configure", "configure-docker", "setup-git", "lfs", "maintenance", "ssh-keygen"),
    *("kubectx", "kubens", "kubeconfig", "update-kubeconfig", "get-credentials", "cluster"),
    *("minikube", "ensurepath", "update-shell", "init", "setup", "set"),
}


def scopes_of(call: Call) -> list[str]:
    """Return real paths, none of them inside another."""
    workspace, analysis = call.workspace, call.analysis
    folders = {command.cwd for command in analysis.unseen if command.cwd.startswith("/")}
    named: dict[str, None] = {}
    for effect in analysis.effects:
        named.update(dict.fromkeys(_changed_by(effect, call)))
    if len(named) > MOST_SCOPES:
        folders.update(parent(path) for path in named if path.startswith("/"))
        outside = [path for path in named if not workspace.in_project(path)]
        named = dict.fromkeys([OPAQUE, *outside[:MOST_SCOPES]])
    named.update(dict.fromkeys(_outside_places_given(analysis.unseen, workspace)))
    is_vague = analysis.unseen or analysis.incomplete or any(OPAQUE in path for path in named)
    scopes = {path for path in named if OPAQUE not in path and _is_worth_keeping(path, workspace)}
    if is_vague:
        scopes.update(projects_at(workspace, [workspace.cwd, *folders]))
    return [path for path in scopes if path == "/" or scopes.isdisjoint(upward(parent(path)))]


def projects_at(workspace: Workspace, folders: list[str]) -> set[str]:
    """Return the project and the work trees around these folders, but never all of home."""
    others = set(folders) - {workspace.root}
    trees = {workspace.work_tree_at(disk.real(folder)) for folder in others} - {workspace.root}
    found = {tree for tree in trees if tree and _is_worth_keeping(tree, workspace)}
    own = disk.real(workspace.start) if inside(workspace.home, workspace.root) else workspace.root
    return found if inside(workspace.home, own) else {*found, own}


def _outside_places_given(commands: Sequence[Command], workspace: Workspace) -> list[str]:
    """Return the files and folders outside the project that programs are given, and may change."""
    found: dict[str, None] = {}
    for launcher in {outer for each in commands if each.host for outer in each.launchers}:
        volumes = (_as_paths(arg)[1:] for arg in launcher.args if not launcher.host)
        mounted = (disk.real(launcher.path(word)) for words in volumes for word in words)
        found.update(dict.fromkeys(place_for(path, workspace) for path in mounted))
    for command in (each for each in commands if not each.host):
        words = [word for arg in command.args[:MOST_SCOPES] for word in _as_paths(arg)]
        # A folder in a variable is more often a search path or a cache.
        values = (word for value in command.variables.values() for word in _as_paths(value))
        words += [word for word in values if "/" in word and disk.is_file(command.path(word))]
        is_inside = inside(command.cwd, workspace.root)
        paths = [
            command.path(w)
            for w in words
            if ((w + "/").startswith(("/", "../")) and w) or not is_inside
        ]
        # As in `tar -x -C ~ .bashrc`, a folder may be where the other words start from.
        folders = [*filter(disk.is_folder, paths), *([] if is_inside else [command.cwd])]
        if any(not workspace.places.is_temporary(disk.real(folder)) for folder in folders):
            archives = (command.path(word) for word in words if word.endswith(ARCHIVE_ENDINGS))
            words += [name for archive in archives for name in _members(archive)]
        below = (f"{folder}/{word}" for folder in folders for word in words)
        paths += [path for path in below if disk.is_file(path)]
        if command.name in SETTING_WORDS or not SETTING_WORDS.isdisjoint(command.args):
            from .home_settings import edited_by

            paths += edited_by(command, workspace.home)
        found.update(dict.fromkeys(place_for(disk.real(path), workspace) for path in paths))
        if "/" in command.argv[0] and not inside(
            program := command.path(command.argv[0]), workspace.root
        ):
            found[_own_work_tree_at(disk.real(program), workspace)] = None
    return [path for path in found if path and not inside(path, workspace.root)][:MOST_SCOPES]


def _members(archive: str) -> list[str]:
    """Return the first names in an archive, which are the files that unpacking it may replace."""
    status = disk.status(archive, follow=True) if disk.is_file(archive) else None
    if status is None or status.st_size > LARGEST_ARCHIVE:
        return []
    import tarfile
    import zipfile

    try:
        if archive.endswith(".zip"):
            with zipfile.ZipFile(archive) as zipped:
                return zipped.namelist()[:MOST_MEMBERS]
        with tarfile.open(archive) as packed:
            return [member.name for _, member in zip(range(MOST_MEMBERS), packed)]
    except Exception:  # each kind of compression has its own errors
        return []


def _as_paths(arg: str) -> list[str]:
    """Return what may be a path in a word such as `-o/a`, `out=/a`, `/a:/mount` or `db:////a`."""
    is_attached = arg[:1] == "-" and arg[2:].startswith(("/", "../"))
    value = arg[2:] if is_attached else arg.rpartition("=")[2]
    if value.startswith(("/", "../")) and ":" in value:
        return [value, value.partition(":")[0]]
    return ["/" + value.partition(":///")[2].lstrip("/") if ":///" in value else value]


def place_for(path: str, workspace: Workspace) -> str:
    """Return what to keep of a path that a program is given, or nothing if it is likelier read."""
    if OPAQUE in path or inside(path, workspace.root) or not _is_worth_keeping(path, workspace):
        return ""
    if not disk.is_folder(path):
        return path if disk.is_writable(path if disk.exists(path) else parent(path)) else ""
    if disk.exists(path + "/.git"):
        return path
    is_personal = inside(path, workspace.home) and not workspace.in_project(path)
    return path if is_personal and _is_small(path) else _own_work_tree_at(path, workspace)


def _own_work_tree_at(path: str, workspace: Workspace) -> str:
    return (workspace.in_project(path) and workspace.work_tree_at(path)) or ""


def _is_small(folder: str) -> bool:
    pending, room = [folder], MOST_SCOPES
    while pending and room > 0:
        entries = disk.entries(pending.pop(), room)
        pending += [each.path for each in entries if each.is_dir(follow_symlinks=False)]
        room -= len(entries)
    return room > 0


def _changed_by(effect: Effect, call: Call) -> Iterator[str]:
    if effect.command.host:
        return
    if isinstance(effect, Copy):
        is_plain = effect.destination.startswith("/") and EACH not in effect.destination
        yield (
            disk.real(effect.destination, follow=not isinstance(effect, Move))
            if is_plain
            else OPAQUE
        )
    if isinstance(effect, FileEffect):
        for target in call.timeline.targets(effect) if type(effect) is not Copy else ():
            is_lost_or_ours = not isinstance(effect, Move) or call.workspace.in_project(target.path)
            if is_lost_or_ours:
                yield target.path if target.is_here else OPAQUE
    elif isinstance(effect, Discard):
        yield from effect.entries
    elif (rewritten := getattr(effect, "rewrites", None)) is not None:
        yield from rewritten
    elif effect.changes == "files":
        yield from getattr(effect, "named", ()) or [OPAQUE]


def _is_worth_keeping(path: str, workspace: Workspace) -> bool:
    is_gits = "/.git/" in path + "/" and not parent(path).endswith("/.git/hooks")
    if inside(workspace.home, path) or is_gits:
        return False
    if inside(path, workspace.root) and not inside(workspace.home, workspace.root):
        return True
    is_device = path.startswith(("/dev/", "/proc/", "/sys/"))
    return not is_device and not workspace.places.is_temporary(path)
