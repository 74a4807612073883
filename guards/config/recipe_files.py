"""Parses the recipes' TOML files. Hooks use the precomputed indexes beside this module instead."""

from __future__ import annotations

from functools import cache
from importlib import resources

import tomli

from ..model.request import BEFORE_TOOL, SHELL
from . import recipe_schema

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COMMON = "common"  # holds the rules that all guards share, and is no recipe


def load() -> dict[str, dict[str, Any]]:
    """Return each recipe by name, sorted by its `order` key."""
    return {name: recipe for name, recipe in _files().items() if name != COMMON}


def has_patterns(recipe: dict[str, Any]) -> bool:
    return any("commands" in rule for rule in recipe.get("rules", []))


def hooks(name: str) -> list[dict[str, Any]]:
    """Return the hooks to install for a recipe: its own, and the one that pattern rules need."""
    recipe = load().get(name, {})
    for_patterns = [{"event": BEFORE_TOOL, "tools": [SHELL]}] if has_patterns(recipe) else []
    return [*recipe.get("hooks", []), *for_patterns]


@cache
def rules() -> dict[str, dict[str, Any]]:
    """Return every built-in rule by id, with the name of its recipe."""
    return {
        rule["id"]: {**rule, "recipe": name}
        for name, recipe in _files().items()
        for rule in recipe.get("rules", [])
    }


@cache
def program_tables() -> dict[str, dict[str, Any]]:
    """Return each table of `recipes/programs/`, with the keys of the one that it is `like`."""
    tables: dict[str, dict[str, Any]] = {}
    for file, parsed in _parse_all(resources.files("guardpack.recipes") / "programs").items():
        for name, table in parsed.items():
            recipe_schema.check(f"{file}.toml, [{name}]", table, recipe_schema.PROGRAM)
            if name in tables:
                raise ValueError(f"`{name}` is described twice")
            model = tables[table["like"]] if "like" in table else {}
            tables[name] = {**model, "also": [], "examples": {}, **table}
    return tables


def _parse_all(folder: Any) -> dict[str, dict[str, Any]]:
    parsed = {}
    for entry in (each for each in folder.iterdir() if each.name.endswith(".toml")):
        try:
            parsed[entry.name.removesuffix(".toml")] = tomli.loads(entry.read_bytes().decode())
        except ValueError as error:
            raise ValueError(f"{entry.name}: {error}") from None
    return parsed


@cache
def _files() -> dict[str, dict[str, Any]]:
    parsed = _parse_all(resources.files("guardpack.recipes"))
    for name, recipe in parsed.items():
        recipe_schema.check_recipe(f"{name}.toml", recipe)
    return dict(sorted(parsed.items(), key=lambda pair: pair[1]["order"]))
