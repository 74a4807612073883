"""A layer's `guardpack.toml` over the recipes' defaults. A warm call parses no TOML."""

from __future__ import annotations

import marshal

from ..base import files
from .recipe_index import DATA, DEFAULTS, RULES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .locations import Layer

    # Names the mistakes in a recipe's options that their types do not show.
    OptionCheck = Callable[[dict[str, Any]], list[str]]
    OptionChecks = Callable[[str], OptionCheck | None]  # by recipe

LOG_DEFAULTS = {"path": "", "max_megabytes": 10, "keep": 5}
DIGEST_LENGTH = 12


class RecipeData(dict[str, "Any"]):
    """A recipe's `[data]` table. Each entry is read when it is first looked up."""

    def __init__(self, recipe: str) -> None:
        self._prefix = recipe + " "

    def __missing__(self, key: str) -> Any:
        return self.setdefault(key, DATA[self._prefix + key])

    def get(self, key: str, default: Any = None) -> Any:
        return DATA.get(self._prefix + key, default)

    def words(self, key: str) -> list[str]:
        return str(self[key]).split()


def built_in_rule(rule: str) -> dict[str, Any]:
    if rule not in RULES:
        raise LookupError(f"no recipe's file has the rule `{rule}`")
    return RULES[rule]


class Policy:
    def __init__(self, settings: dict[str, Any], problems: list[str], digest: str = "none") -> None:
        self.settings = settings  # the file's valid keys
        self.problems = problems  # a line for each key that was skipped
        self.digest = digest  # names the file's text, whatever its line ends
        self.mode: str = settings.get("mode", "enforce")
        self.only_monitors = self.mode == "monitor"
        self.own_rules: list[dict[str, Any]] = settings.get("rules", [])
        self.allowances: list[dict[str, Any]] = settings.get("allow", [])

    @classmethod
    def load(cls, layer: Layer, option_checks: OptionChecks) -> Policy:
        try:
            data = files.read_if_there(layer.policy_path)
        except OSError as error:
            problem = f"cannot be read: {error.strerror}. The defaults apply until this is fixed."
            return cls({}, [f"{layer.policy_path}: {problem}"])
        return cls.parse(data, layer, option_checks)

    @classmethod
    def parse(cls, data: bytes | None, layer: Layer, option_checks: OptionChecks) -> Policy:
        if not data:
            return cls({}, [])
        settings, problems, digest = _parsed(data, layer.cache, option_checks)
        return cls(settings, [f"{layer.policy_path}: {problem}" for problem in problems], digest)

    def options(self, recipe: str) -> dict[str, Any]:
        return {**DEFAULTS[recipe], **self.settings.get(recipe, {})}

    def rule(self, name: str) -> dict[str, Any]:
        own = next((rule for rule in self.own_rules if rule["id"] == name), None)
        return own or built_in_rule(name)

    def verdict(self, rule: str) -> str:
        verdict: str = self.settings.get("verdicts", {}).get(rule) or self.rule(rule)["verdict"]
        return verdict


def _parsed(
    data: bytes, bytecode_cache: str, checks: OptionChecks
) -> tuple[dict[str, Any], list[str], str]:
    """Parse a policy, and keep the result in a file beside the bytecode cache."""
    cache = f"{bytecode_cache}.policy-{files.checksum(data)}" if bytecode_cache[:1] == "/" else ""
    checksum, _, packed = (files.read(cache) or b"").partition(b"\n")
    if checksum == files.checksum(packed).encode():
        source, settings, problems, digest = marshal.loads(packed)
        if source == data:
            return settings, problems, digest

    import hashlib

    from .policy_file import parse

    plain = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    parsed = (*parse(data, checks), hashlib.sha256(plain).hexdigest()[:DIGEST_LENGTH])
    if cache:
        packed = marshal.dumps((data, *parsed))
        try:
            files.replace(cache, files.checksum(packed).encode() + b"\n" + packed, 0o644)
        except OSError:
            pass  # the next call parses again
    return parsed
