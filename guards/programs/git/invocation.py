"""One git command: its subcommand, the folder it runs in, and the repository there."""

from __future__ import annotations

import os

from ...base import disk
from ...base.lazy import lazy
from ...base.paths import join
from ...base.text import quote
from ...model.commands import OPAQUE, Arg, joined, readable
from ...model.effects import Match
from ...model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ...engine.scene import Scene
    from ...model.commands import Command
    from ...model.effects import Effect
    from ...workspace.repo import Repo

GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace --config-env"


class Git:
    def __init__(self, command: Command, scene: Scene) -> None:
        self.command, self.scene = command, scene
        self.number = len(scene.git_commands)
        scene.git_commands.append(self)
        self.globals = Options(command.args, GLOBAL_VALUED, in_order=True)
        words = self.globals.operands
        self.subcommand, self.args = (words[0], words[1:]) if words else ("", [])

    @lazy
    def cwd(self) -> str:
        """Real, or starting with OPAQUE."""
        folder = self.command.cwd
        steps = self.globals.values("-C")
        tree = self.globals.value("--work-tree") or self.command.variables.get("GIT_WORK_TREE")
        for step in steps + ([tree] if tree else []):
            folder = join(folder, step) if step.known else OPAQUE
        return disk.real(folder) if OPAQUE not in folder and not self.command.host else OPAQUE

    @lazy
    def repo(self) -> Repo | None:
        """None if it is not here to ask, or if the same script has yet to make it."""
        if self.cwd == OPAQUE:
            return None
        if not os.path.isdir(self.cwd) and self.cwd not in self.scene.walker.folders:
            return None
        if not os.path.isdir(self.cwd) and any(git.subcommand == "init" for git in self.earlier):
            return None
        return self.scene.workspace.repo_at(self.cwd)

    @lazy
    def top(self) -> str:
        """The work tree's root, or where an earlier `git init` will have put one, or nothing."""
        if self.repo:
            return self.repo.root
        is_made = any(git.cwd == self.cwd for git in self.earlier_of("init"))
        return self.cwd if is_made and self.cwd != OPAQUE else ""

    @lazy
    def repo_at_stake(self) -> Repo | None:
        """The repository, unless it is a throwaway one."""
        is_throwaway = self.repo and self.scene.workspace.places.is_temporary(self.repo.root)
        return None if is_throwaway else self.repo

    def unseen(self, what: str) -> list[Effect]:
        """The effect of a destructive subcommand where there is no repository to ask."""
        if self.command.host:
            disposable = self.command.mounts == {}
            detail = f"{what} in {self.command.host}"
            return [] if disposable else [Match(self.command, "remote-delete", detail)]
        detail = f"{what} in a folder that is not known"
        return [Match(self.command, "unresolved-target", detail)] if self.cwd == OPAQUE else []

    @lazy
    def earlier(self) -> list[Git]:
        return self.scene.git_commands[: self.number]

    def earlier_of(self, subcommand: str) -> list[Git]:
        """Those with this subcommand that ran in the same repository."""
        return [e for e in self.earlier if e.subcommand == subcommand and e.repo is self.repo]

    def refs_deleted_earlier(self) -> Iterator[str]:
        for earlier in self.earlier:
            options = earlier.options()
            deletes = options.has("-d -D --delete")
            if earlier.subcommand == "branch" and deletes:
                yield from (f"refs/heads/{name}" for name in options.operands)
            elif earlier.subcommand == "push" and options.operands:
                remote, *specs = options.operands
                gone = (spec.lstrip(":") for spec in specs if deletes or spec.startswith(":"))
                yield from (f"refs/remotes/{remote}/{name}" for name in gone)

    def options(self, valued: str = "") -> Options:
        return Options(self.args, valued)

    def path(self, word: Arg) -> Arg:
        """A path as the command's own effects need it, given `-C`."""
        return word.like(join(self.cwd, word)) if word.known and self.cwd != OPAQUE else word

    @lazy
    def config(self) -> dict[str, list[str]]:
        """Each key, in lower case but for its middle part, with all of its values."""
        stored = self.repo.git("config", "-z", "--list") if self.repo else ""
        entries = [row.partition("\n") for row in stored.split("\0") if row]
        entries += [given.partition("=") for given in self.globals.values("-c")]
        config: dict[str, list[str]] = {}
        for key, _, value in entries:
            section, _, rest = key.partition(".")
            middle, dot, name = rest.rpartition(".")
            config.setdefault(f"{section.lower()}.{middle}{dot}{name.lower()}", []).append(value)
        return config

    def setting(self, key: str) -> str:
        return self.config.get(key, [""])[-1]

    def is_on(self, key: str) -> bool:
        return self.setting(key) in ("true", "yes", "on", "1")

    def is_off(self, key: str) -> bool:
        """Not so for a key that is not set."""
        return self.setting(key) in ("false", "no", "off", "0")

    def alias_effects(self) -> Iterable[Effect]:
        alias = self.setting("alias." + self.subcommand.lower())
        if not alias:
            return ()
        leading = self.command.argv[: len(self.command.argv) - len(self.args) - 1]
        start = alias[1:] if alias[0] == "!" else " ".join([*map(quote, leading), alias])
        script = joined([Arg(start), *(arg.like(quote(arg)) for arg in self.args)])
        in_root = self.repo.root if self.repo and alias[0] == "!" else None
        return self.scene.run_script(script, self.command, in_root)

    def prefix(self) -> str:
        """`git`, with `-C` if a suggested command needs it to reach the same repository."""
        same = self.repo is None or self.repo is self.scene.workspace.repo
        return "git" if same else f"git -C {quote(readable(self.cwd))}"
