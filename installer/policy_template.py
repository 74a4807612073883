"""The commented `guardpack.toml` that install writes where there is none.

Every key is dotted and no table is opened, so a line means the same wherever it is uncommented
or appended.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any

from guardpack.guards.config import recipe_files
from guardpack.guards.config.policy import LOG_DEFAULTS

from .terminal import fill

_STAMP = "## Uninstall keeps this file once it is edited. Template "
_INTRODUCTION = """\
## guardpack's policy for the {layer} layer.
## Take the `#` off a line to set it. `guardpack doctor` checks this file.

## "monitor" logs what would be stopped or rewritten, and does neither.
# mode = "enforce"

## A verdict for any rule: "deny", "ask" or "off".
## `guardpack show RECIPE` lists the rules.
# verdicts.overwrite-outside-project = "ask"

## Where the log goes (empty: the user's state folder), and how it is rotated.
# log.path = "{path}"
# log.max_megabytes = {max_megabytes}
# log.keep = {keep}
"""
_EXCEPTIONS = """
## The rules for which users may grant themselves an exception with
## `guardpack allow`, such as ["unsaved-work"].
# exceptions.rules = []
"""
_OWN_RULE = """
## ---- Your own rules. Keep them last: later lines belong to the last rule.

# [[rules]]
# id = "no-production-console"
# verdict = "ask"
# summary = "Opens a console on production."
# commands = ["heroku run"]
# stop = ["heroku run rails console"]
# pass = ["heroku logs"]
"""


def render(layer: str) -> bytes:
    parts = [_INTRODUCTION.format(layer=layer, **LOG_DEFAULTS)]
    parts += [_EXCEPTIONS] if layer == "managed" else []
    for name, recipe in recipe_files.load().items():
        if recipe.get("options"):
            parts += [f"\n## ---- {name}\n", *_options(name, recipe["options"])]
    return _stamped("".join([*parts, _OWN_RULE]).encode())


def is_unedited(data: bytes) -> bool:
    """Return whether this is any release's template, whatever git did to its line ends."""
    data = data.replace(b"\r\n", b"\n")
    return data == _stamped(data.partition(b"\n")[2])


def toml_value(value: object) -> str:
    """Write an option's default on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {toml_value(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def describe(option: dict[str, Any], prefix: str) -> str:
    """Wrap an option's help. An example that does not fit the line gets one of its own."""
    whole = fill(option["help"], prefix, prefix)
    parts = re.split(r'(?<=:) (?=[\["])', option["help"], maxsplit=1)
    return "\n".join(fill(part, prefix, prefix) for part in parts) if "\n" in whole else whole


def _options(recipe: str, options: dict[str, Any]) -> Iterator[str]:
    for key, option in options.items():
        yield "\n" + describe(option, "## ") + "\n"
        yield f"# {recipe}.{key} = {toml_value(option['default'])}\n"


def _stamped(body: bytes) -> bytes:
    return f"{_STAMP}{hashlib.sha256(body).hexdigest()[:8]}\n".encode() + body
