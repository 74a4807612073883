"""The other agents' settings files: what in them would switch guardpack's hooks off."""

from __future__ import annotations

import json
import re

import tomli

from ..config.locations import calls_guardpack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# Each setting, with the value that disables hooks. No two agents use one name.
OFF = {
    "features.hooks": False,
    "features.codex_hooks": False,
    "allow_managed_hooks_only": True,
    "hooksConfig.enabled": False,
    "disableAllHooks": True,
    "chat.useHooks": False,
    "chat.useClaudeHooks": False,
}
# What Codex and Gemini CLI say of a folder. They skip an untrusted one's hooks.
TRUSTED, UNTRUSTED = ("trusted", "TRUST_FOLDER", "TRUST_PARENT"), ("untrusted", "DO_NOT_TRUST")
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*")|,(?=\s*[]}])')


def without_comments(text: str) -> str:
    """Return JSON text with spaces for its comments, so that all else keeps its position."""
    return _STRING_OR_COMMENT.sub(lambda m: m[1] or re.sub(r"[^\r\n]", " ", m[0]), text)


def values_in(path: str, text: str) -> dict[str, Any] | None:
    """Return a file's settings, or None if its agent cannot read them."""
    text = text.removeprefix("\ufeff")
    if path.endswith(("settings.json", "settings.local.json", "config.json")):
        text = without_comments(text)
    if path.endswith((".vscode/settings.json", "User/settings.json")):
        text = _STRING_OR_LAST_COMMA.sub(r"\1", text)
    try:
        values = tomli.loads(text) if path.endswith(".toml") else json.loads(text.strip() or "{}")
    except (ValueError, RecursionError):
        return None
    return values if isinstance(values, dict) else None


def _leaves(value: object, key: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, f"{key}.{name}" if key else name)
    else:
        yield key, value


class OtherSettings:
    SWITCHES = (
        *(key for key in OFF if not key.startswith("hooksConfig")),
        *("hooksConfig", "hooks = false", "hooks=false", "trusted_hash", *UNTRUSTED),
    )

    def __init__(self, path: str, text: str) -> None:
        values = values_in(path, text)
        is_strict = path.endswith("codex/hooks.json")  # an unknown key voids that file
        unknown = set(values or ()) - {"hooks", "description"}
        self.is_loaded = values is not None and not (is_strict and unknown)
        self.switched_off: list[str] = []  # each setting that disables hooks
        self.switched_on: list[str] = []
        self.own_hooks: set[str] = set()  # with the records of trust that they need
        self._distrusted: set[str] = set()
        self._trusted: set[str] = set()
        for key, value in _leaves(values):
            listed = value if isinstance(value, list) else []
            if key in OFF:
                (self.switched_off if value is OFF[key] else self.switched_on).append(key)
            elif key == "hooksConfig.disabled":
                self.switched_off += [key for each in listed if "guardpack" in str(each)]
            elif key == "trustedFolders":
                self._trusted.update(map(str, listed))
            elif value in (*TRUSTED, *UNTRUSTED):
                (self._trusted if value in TRUSTED else self._distrusted).add(key)
            elif key.startswith("hooks.state."):
                self.own_hooks.add(repr((key, value)))
            elif key.startswith("hooks."):
                self.own_hooks.update(_own_handlers(key, listed))

    def harm_from(self, new: OtherSettings) -> str:
        """Return what the change to `new` would do to guardpack, to follow "would", or nothing."""
        if self.is_loaded and self.own_hooks and not new.is_loaded:
            return "make the agent drop guardpack's hooks"
        for key in new.switched_off:
            if new.switched_off.count(key) > self.switched_off.count(key):
                return f"set `{key}`"
        if self._trusted - new._trusted or new._distrusted - self._distrusted:
            return "withdraw the trust that a folder's hooks need"
        return "remove or alter guardpack's hooks" if new.own_hooks != self.own_hooks else ""


def _own_handlers(event: str, items: list[Any]) -> Iterator[str]:
    """An item is a group with a matcher and handlers, or for some agents a handler itself."""
    for item in (each for each in items if isinstance(each, dict)):
        for handler in item["hooks"] if isinstance(item.get("hooks"), list) else [item]:
            if calls_guardpack(json.dumps(handler)):
                yield json.dumps([event, item.get("matcher") or "", handler], sort_keys=True)
