"""What makes another agent skip guardpack's hooks without a word: a switch, or a lack of trust."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from guardpack.guards.base import files
from guardpack.guards.clients.other_settings import OtherSettings, values_in

from . import agents, handlers, layers
from .layers import Location
from .settings_file import SettingsFile


class Blocker(NamedTuple):
    code: str  # as in doctor's findings
    file: Path
    message: str
    fix: str


class Surroundings:
    """One agent's settings, as it would find them if it started in `cwd`."""

    def __init__(self, agent: str, cwd: Path, managed: Location) -> None:
        places = {"user": layers.user(), "project": layers.project(cwd), "managed": managed}
        self.agent, self.name, self.cwd = agent, agents.name(agent), cwd
        self.root = places["project"].folder.parent
        if agent == "codex":  # a linked worktree has the trust of its main checkout
            self.root = layers.local(cwd).folder.parent
        self._files = {
            layer: place.files_of(agent) for layer, place in places.items() if place.serves(agent)
        }
        if agent == "copilot":
            self._files["project"] += places["project"].folder.glob("settings*.json")

    def blockers(self, file: SettingsFile) -> Iterator[Blocker]:
        """Yield each reason why the handlers in this file would not run."""
        yield from self._switches(file.layer)
        if not OtherSettings(str(file.path), files.read_text(str(file.path)) or "").is_loaded:
            message = f"{self.name} drops this whole file, for a mistake or an unknown key in it."
            yield Blocker("invalid-settings", file.path, message, "Correct the file.")
        if file.layer in ("project", "local"):
            yield from self._untrusted_folder()
            if self.agent == "gemini" and self.cwd != self.root:
                message = (
                    "Gemini CLI does not load the project's hooks if it starts in a subfolder."
                )
                fix = f"Start it in {self.root}, or add the user layer."
                yield Blocker("subfolder", file.path, message, fix)
        if self.agent == "codex" and file.layer != "managed":
            yield from self._untrusted_handlers(file)

    def _switches(self, layer: str) -> Iterator[Blocker]:
        """Of the files that set a switch, the last and strongest decides."""
        decided: dict[str, Path | None] = {}
        for path in (path for paths in self._files.values() for path in paths):
            settings = OtherSettings(str(path), files.read_text(str(path)) or "")
            decided.update(dict.fromkeys(settings.switched_on))
            decided.update(dict.fromkeys(settings.switched_off, path))
        spared = ("disableAllHooks", "allow_managed_hooks_only") if layer == "managed" else ()
        for key, file in decided.items():
            if file and key not in spared:
                message = f"`{key}` switches guardpack's hooks off in {self.name}."
                yield Blocker("hooks-disabled", file, message, f"Remove `{key}` from that file.")

    def _user_file(self, name: str) -> tuple[Path, dict[str, Any]]:
        path = next(path for path in self._files["user"] if path.name == name)
        return path, values_in(str(path), files.read_text(str(path)) or "") or {}

    def _untrusted_folder(self) -> Iterator[Blocker]:
        above = [str(folder) for folder in (self.root, *self.root.parents)]
        if self.agent == "codex":
            path, values = self._user_file("config.toml")
            is_trusted = _at(values, "projects", str(self.root), "trust_level") == "trusted"
        elif self.agent == "gemini":
            path, rules = self._user_file("trustedFolders.json")
            reach = {
                os.path.dirname(folder) if rule == "TRUST_PARENT" else folder: rule
                for folder, rule in sorted(rules.items(), key=lambda pair: len(pair[0]))
            }
            nearest = next((reach[folder] for folder in above if folder in reach), "")
            asks = _at(self._user_file("settings.json")[1], "security", "folderTrust", "enabled")
            is_trusted = nearest in ("TRUST_FOLDER", "TRUST_PARENT") or asks is False
            is_trusted |= os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true"
        elif self.agent == "copilot":
            path, values = self._user_file("config.json")
            listed = values.get("trustedFolders")
            is_trusted = isinstance(listed, list) and any(folder in listed for folder in above)
            is_trusted |= os.environ.get("COPILOT_ALLOW_ALL") == "true" and self.cwd == self.root
        else:
            return  # Cursor keeps its trust in a database of its own
        if not is_trusted:
            message = f"{self.name} does not trust this folder, and so skips the project's hooks."
            fix = f"Start `{self.agent}` in {self.root}, and trust the folder when it asks."
            yield Blocker("untrusted-folder", path, message, fix)

    def _untrusted_handlers(self, file: SettingsFile) -> Iterator[Blocker]:
        path, values = self._user_file("config.toml")
        untrusted = []
        known_as = self.root / ".codex/hooks.json" if file.layer == "project" else file.path
        for event, key, digest in codex_identities(file, known_as):
            state = _at(values, "hooks", "state", key)
            if _at(state, "trusted_hash") != digest or _at(state, "enabled") is False:
                untrusted.append(event)
        if untrusted:
            message = (
                f"Codex skips the {file.layer} layer's hooks for {', '.join(untrusted)} until you "
                "trust them."
            )
            fix = "Start `codex`, and trust guardpack's hooks when it asks, or under /hooks."
            yield Blocker("untrusted-handler", path, message, fix)


def codex_identities(file: SettingsFile, known_as: Path) -> Iterator[tuple[str, str, str]]:
    """Yield each own handler's event, and the key and the hash under which Codex trusts it."""
    for event, groups in file.value["hooks"].items():
        label = re.sub(r"\B([A-Z])", r"_\1", event).lower()
        for number, group in enumerate(groups if isinstance(groups, list) else ()):
            for place, entry in enumerate(handlers.entries(group)):
                if handler := handlers.recognise(entry):
                    hooks = [{"async": False, **handler.entry}]
                    identity = {**group, "event_name": label, "hooks": hooks}
                    text = json.dumps(
                        identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False
                    )
                    digest = "sha256:" + hashlib.sha256(text.encode()).hexdigest()
                    yield event, f"{known_as}:{label}:{number}:{place}", digest


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
