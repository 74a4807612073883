"""Follows secrets through a call's commands, to the screen, a file, git or the network."""

from __future__ import annotations

import os

from ...base.paths import basename, inside
from ...model.commands import EACH, OPAQUE
from ...model.effects import Flow, Match, Print, PrintEnvironment, Read
from ...secrets.paths import kind_of
from .leak import Leak

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ...engine.scene import Scene
    from ...model.commands import Arg, Command
    from ...model.effects import Effect
    from ...model.selection import Selection

RULES = {
    "terminal": "secret-show",
    "file": "secret-copy",
    "archive": "secret-copy",
    "git": "secret-commit",
    "network": "secret-upload",
    "request": "secret-upload",
}
# These name a file without putting a real secret in it.
FETCH_NOTHING = ("cp", "touch", "ls", "test", "[", "[[", "echo", "cat", "grep")


class Exposure:
    def __init__(self, command: Command, rule: str, leaks: list[Leak], destination: str) -> None:
        self.command, self.rule, self.leaks = command, rule, leaks
        self.destination = destination


class Tracer:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._workspace = scene, scene.workspace
        self._secrets = scene.workspace.secrets
        self._printed: dict[Command, list[Leak]] = {}  # what each command's output holds
        self._copies: list[str] = []  # the secret files that the call makes

    def exposures(self) -> Iterator[Exposure]:
        for effect in self._scene.effects:
            if leaks := self._leaks(effect):
                yield from self._send(effect, leaks)

    def _leaks(self, effect: Effect) -> list[Leak]:
        if isinstance(effect, Read):
            word = effect.word
            leaks = self._input(effect.command) if word is None else list(self._read(effect, word))
            return list(filter(None, (leak.through(effect) for leak in leaks)))
        if isinstance(effect, Print):
            leaks = [leak for word in effect.words for leak in self._in_word(word)]
            # A key in a request's field is being used. A whole file in one is being sent away.
            return [leak for leak in leaks if leak.is_whole or effect.to != "request"]
        if isinstance(effect, PrintEnvironment):
            variables = effect.command.variables.items()
            return [leak.as_variable(name) for name, v in variables for leak in self._in_word(v)]
        if isinstance(effect, Match) and effect in self._scene.matches("secret-files"):
            return [Leak("", rule=effect)]
        return []

    def _send(self, effect: Effect, leaks: list[Leak]) -> Iterator[Exposure]:
        command = effect.command
        to, destination = command.stdout.kind, str(command.stdout.path or "")
        lands_elsewhere = bool(command.host and command.redirections)
        if isinstance(effect, Flow) and effect.to != "stdout":
            to, destination, lands_elsewhere = effect.to, effect.destination, bool(command.host)
        for leak in leaks:
            leak.reader = leak.reader or command
        if to == "pipe":
            self._printed.setdefault(command, []).extend(leaks)
        elif destination.startswith(("/dev/tcp/", "/dev/udp/")):
            to = "network"
        elif to in ("file", "archive") and lands_elsewhere:
            return
        elif to == "file":
            from .copies import stays_guarded

            kept = [leak for leak in leaks if stays_guarded(leak, destination, self._scene)]
            self._copies += [destination + leak.below for leak in kept]
            leaks = [leak for leak in leaks if leak not in kept]
        if to in RULES and leaks:
            is_piped = to == "terminal" and command.stdin and command.stdin.commands
            reader = leaks[0].reader if is_piped else None
            yield Exposure(reader or command, RULES[to], leaks, destination)

    def _input(self, command: Command) -> list[Leak]:
        stdin = command.stdin
        if stdin is None:
            return []
        if stdin.path is not None:
            return list(self._read(Read(command), stdin.path))
        return self._from(stdin.commands) if stdin.text is None else self._in_word(stdin.text)

    def _from(self, commands: Iterable[Command]) -> list[Leak]:
        leaks = (leak for command in commands for leak in self._printed.get(command, ()))
        return list(dict.fromkeys(leaks))

    def _in_word(self, word: Arg) -> list[Leak]:
        leaks = self._from(word.sources) if OPAQUE in word else []
        for origin in word.origins:
            if origin.startswith("$"):
                from ...secrets.values import looks_secret

                is_secret = looks_secret(origin[1:], os.environ.get(origin[1:], ""))
            else:
                is_secret = self._secrets.holds_one(origin) and not word.sources
            if is_secret:
                leaks.append(Leak(origin))
        return leaks

    def _read(self, effect: Read, word: Arg) -> Iterator[Leak]:
        command = effect.command
        path = command.path(word)
        if word.startswith("/dev/fd/"):
            yield from self._from(word.sources)
        elif word.selection and EACH in word and not command.host:
            yield from self._selected(effect, word.selection)
        elif command.host or OPAQUE in path or effect.text is not None:
            if self._secrets.named("/" + path):
                yield Leak(path, whole=True, text=effect.text, on_disk=False)
        elif effect.tree and os.path.isdir(path):
            yield from self._in_tree(effect, effect.tree, path)
        elif not os.path.lexists(path):
            is_staged = effect.to == "git" and path in self._copies and path in (effect.tree or ())
            if is_staged or self._may_be_secret_by_then(command, path):
                yield Leak(path, whole=True, on_disk=False)
        elif self._secrets.holds_one(path) and self._is_taken(effect, path):
            yield Leak(path, whole=True, named=not word.globbed)

    def _selected(self, effect: Read, selection: Selection) -> Iterator[Leak]:
        def is_reached(path: str) -> bool:
            return selection.covers(path, recursive=effect.tree is not None)

        links = None if effect.to == "archive" and not effect.follows_links else is_reached
        for root in selection.roots:
            paths = self._secrets.under(root, links) if root.startswith("/") else ()
            for path in filter(is_reached, paths):
                yield Leak(path, whole=True, below="/" + basename(path))

    def _in_tree(self, effect: Read, tree: Selection, root: str) -> Iterator[Leak]:
        copies = [path for path in self._copies if effect.to == "git" and inside(path, root)]
        for path in self._secrets.under(root, bool if effect.follows_links else None) + copies:
            leak = Leak(path, whole=True, below=path[len(root.rstrip("/")) :])
            # The search is tried first, as that is cheaper than asking git what it ignores.
            if leak.through(effect) and path in tree:
                yield leak

    @staticmethod
    def _is_taken(effect: Read, path: str) -> bool:
        """Git takes a file by its status, even when it is named, and stores a link as a link."""
        if effect.command.name != "git" or effect.tree is None or effect.to == "file":
            return True
        return not os.path.islink(path) and path in effect.tree

    def _may_be_secret_by_then(self, command: Command, path: str) -> bool:
        """For an absent file: the call itself fetches it, or it is a credential store by name."""
        if path in self._scene.walker.written or not self._secrets.named(path):
            return False
        workspace = self._workspace
        in_home = inside(path, workspace.home) and not workspace.in_project(path)
        earlier = (each for each in self._scene.earlier(command) if each.name not in FETCH_NOTHING)
        words = (word for each in earlier if not each.wraps for word in each.args)
        is_fetched = any(basename(path) in word for word in words)
        return is_fetched or (in_home and kind_of(path) != "dotenv")
