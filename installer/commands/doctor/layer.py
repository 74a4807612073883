"""Checks one installed layer: its stored handlers, its bundle, its interpreter and its answers."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from guardpack.guards import VERSION
from guardpack.guards.base import files
from guardpack.guards.base.paths import IS_WINDOWS
from guardpack.guards.clients.claude import SETTINGS_EVENT
from guardpack.guards.config import installed
from guardpack.guards.config.locations import CACHE

from ... import bundle, handlers, hook_scripts, interpreters, samples, settings_file
from ...handlers import Form, Handler
from ...layers import Location
from .findings import ERROR, WARNING, Finding
from .sources import Source


class LayerCheck:
    def __init__(self, location: Location, source: Source) -> None:
        self.location, self.source = location, source
        self.stored = handlers.of_layer(location, source.value)
        self.wiring = handlers.installed(self.stored)
        self.recipes = handlers.recipes_in(self.wiring)
        self.version = bundle.version(location.bundle)
        self.python = self.stored[0].python
        self.reinstall = f"Run `guardpack install --layer {location.layer}`."
        self.findings = [*self._bundle(), *self._interpreter(), *self._rights()]
        # With no bundle or no Python every sample fails, for the reason already given.
        is_broken = any(finding.severity == ERROR for finding in self.findings)
        self.results = [] if is_broken else samples.fire(location, self._safe_to_fire())
        self.findings += [*self._handlers(), *self._wrong_answers()]

    def _finding(self, severity: str, code: str, file: Path, message: str) -> Finding:
        return Finding(severity, code, file, message, self.reinstall)

    def _bundle(self) -> Iterator[Finding]:
        folder = self.location.bundle
        launcher = (files.read(str(folder / bundle.LAUNCHER)) or b"").replace(b"\r\n", b"\n")
        is_current = bundle.is_current(folder)
        if self.version is None or not launcher:
            name = bundle.LAUNCHER if self.version else bundle.ARCHIVE
            yield self._finding(ERROR, "damaged-bundle", folder, f"{name} is missing or damaged.")
        elif is_current and launcher != bundle.launcher():
            yield self._finding(ERROR, "damaged-bundle", folder, f"{bundle.LAUNCHER} was changed.")
        elif script := self._wrong_script(is_current):
            yield self._finding(ERROR, "damaged-bundle", folder, f"{script} is missing or changed.")
        elif bundle.is_newer(self.version):
            message = (
                f"The bundle is guardpack {self.version}, newer than this command ({VERSION})."
            )
            yield Finding(
                WARNING, "newer-bundle", folder, message, "Upgrade this copy of guardpack."
            )
        elif not is_current:
            message = f"The bundle is guardpack {self.version}, and this is {VERSION}."
            if self.version == VERSION:
                message = "The bundle was built from other code than this command's."
            yield self._finding(WARNING, "outdated-bundle", folder, message)

    def _wrong_script(self, is_current: bool) -> str:
        """Return the name of a hook script that is missing or, in this release's bundle, edited."""
        if all(each.form is Form.DIRECT for each in self.stored):
            return ""
        wiring = installed.script_wiring(self.location.runtime_layer().bundle)
        for path, wanted in hook_scripts.files(self.location, wiring, self.python).items():
            found = (files.read(str(path)) or b"").replace(b"\r\n", b"\n")
            if not found or (is_current and found != wanted):
                return path.name
        return ""

    def _interpreter(self) -> Iterator[Finding]:
        """Check the Python that the stored command would choose."""
        first = self.python or os.path.expanduser(CACHE + "/python")
        is_fixed = self.location.layer == "managed" or os.access(first, os.X_OK)
        python = first if is_fixed else interpreters.on_path()
        if not interpreters.is_usable(python):
            message = f"{python} is missing, or is not a working Python 3.9 or later."
            fix = f"Install Python 3.9 or later. Then: {self.reinstall}"
            yield Finding(ERROR, "no-interpreter", self.source.path, message, fix)
        elif self.location.layer == "user" and not is_fixed:
            message = f"{first} is gone, so the hooks use whichever Python is on PATH."
            yield self._finding(WARNING, "no-interpreter", self.source.path, message)

    def _rights(self) -> Iterator[Finding]:
        """Check that only root can write the managed layer's files, and so switch it off."""
        location = self.location
        if location.layer != "managed" or IS_WINDOWS:  # whose access lists `stat` does not show
            return
        is_staged = location.folder != location.destination
        own = [self.source.path, location.policy, location.bundle, *location.bundle.rglob("*")]
        for path in filter(Path.exists, [location.folder, *own]):
            status = path.stat()
            shared = stat.S_IWOTH | (stat.S_IWGRP if status.st_gid else 0)
            if status.st_mode & shared or (status.st_uid and not is_staged):
                message = "Users other than root can change this, and so switch the layer off."
                yield self._finding(WARNING, "managed-writable", path, message)
                return

    def _safe_to_fire(self) -> list[Handler]:
        """Return the handlers with their commands written afresh, since a cloned one may do more.

        For an unedited handler, that gives the stored command byte for byte.
        """
        return [handlers.afresh(self.location, each) for each in self.stored]

    def _handlers(self) -> Iterator[Finding]:
        """Compare what is stored with what this release would store."""
        wanted = handlers.groups(self.location, handlers.wire(self.recipes), self.python)
        stored = {_shape(hook.event, hook.matcher, hook.entry) for hook in self.source.hooks}
        changed = dict.fromkeys(
            event
            for event, groups in wanted.items()
            for group in groups
            if _shape(event, group.get("matcher", ""), group["hooks"][0]) not in stored
        )
        wired = handlers.wire(self.recipes)
        for each in self.stored:
            is_idle = not each.recipes and each.event != SETTINGS_EVENT
            if is_idle or self.wiring.get(each.event) != wired.get(each.event):
                changed[each.event] = None
        if changed and bundle.is_current(self.location.bundle):
            message = f"guardpack's handler for {', '.join(changed)} was edited or removed."
            yield self._finding(ERROR, "edited-handler", self.source.path, message)
        elif any(_is_disarmed(each) for each in self.stored):
            message = "A guard's handler has `async` or `if`, so it cannot stop every call."
            yield self._finding(ERROR, "edited-handler", self.source.path, message)
        elif any(_is_a_guards(each) and "onFailure" not in each.entry for each in self.stored):
            message = "`onFailure` is gone, so a guard that times out lets the call through."
            yield self._finding(WARNING, "edited-handler", self.source.path, message)

    def _wrong_answers(self) -> Iterator[Finding]:
        for result in self.results:
            if not result.is_right:
                yield self._finding(ERROR, "wrong-answer", self.source.path, result.complaint)


def _is_a_guards(handler: Handler) -> bool:
    return handler.event == "PreToolUse" and handlers.is_guarded(handler.event, handler.recipes)


def _is_disarmed(handler: Handler) -> bool:
    return _is_a_guards(handler) and any(map(handler.entry.get, ("async", "asyncRewake", "if")))


def _shape(event: str, matcher: str, entry: dict[str, object]) -> tuple[str, ...]:
    """Return all that decides whether a handler fires and what it runs. A timeout is the user's."""
    command, _, note = str(entry.get("command")).partition(settings_file.NOTE)
    rest = [str(entry.get(key) or "") for key in ("async", "asyncRewake", "if", "args")]
    return (event, matcher, command, *note.split("\n")[1:], *rest)
