"""The keys that the files in `recipes/` may have, so that a slip is an error and never ignored."""

from __future__ import annotations

from ..model import request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    # For each key, its valid types and values. A tuple of those in a list describes a list's items.
    Schema = Mapping[str, tuple[Any, ...]]

_TEXT, _SWITCH, _NUMBER, _TABLE, _TEXTS = (str,), (bool,), (int,), (dict,), ([(str,)],)
_TOOLS = (request.SHELL, request.READ, request.EDIT, request.SEARCH, request.MCP)

RECIPE: Schema = {
    "summary": _TEXT,
    "offered_with": _TEXT,
    "order": _NUMBER,
    **dict.fromkeys(("default", "managed_default", "conditional_patterns"), _SWITCH),
    **dict.fromkeys(("hooks", "rules"), ([_TABLE],)),
    **dict.fromkeys(("options", "data"), _TABLE),
}
HOOK: Schema = {
    "event": request.EVENTS,
    "tools": ([_TOOLS],),
    "starts": _TEXTS,
    "timeout": _NUMBER,
    "failures": _SWITCH,
}
OPTION: Schema = {"default": (bool, int, str, list), "help": _TEXT}
RULE: Schema = {
    **dict.fromkeys(("id", "summary", "advice", "for_user"), _TEXT),
    **dict.fromkeys(("commands", "unless"), _TEXTS),
    **dict.fromkeys(("stop", "pass"), ([(str, dict)],)),
    "verdict": ("deny", "ask", "rewrite", "snapshot", "notice"),
    **dict.fromkeys(("names_files", "spares_tests"), _SWITCH),
    "final": (bool, "if_critical"),
    "needs": ("production", "production_settings", "real_shadow"),
}
PROGRAM: Schema = {
    **dict.fromkeys(("valued", "switches", "idle", "rule_valued", "like", "overwrites"), _TEXT),
    **dict.fromkeys(("output", "sends_files", "sends_values", "script", "shell_mode"), _TEXT),
    **dict.fromkeys(
        ("own_subcommands", "folder", "env_files", "default_env_file", "emptied"), _TEXT
    ),
    **dict.fromkeys(
        ("clusters", "predictable", "downloads", "transparent", "package_scripts"), _SWITCH
    ),
    **dict.fromkeys(
        ("sends_input", "expands_globs", "own_operand", "versioned", "any_order"), _SWITCH
    ),
    **dict.fromkeys(("listed_tasks", "python_files"), _SWITCH),
    **dict.fromkeys(("deletes", "recursive", "empties"), (bool, str)),
    **dict.fromkeys(("examples", "sql", "http"), _TABLE),
    "also": _TEXTS,
    "output_operand": _NUMBER,
    "creates": ("file", "folder"),
    "reads": ("operands", "input"),
    "passes_lines": ("all", "some", "first", "last"),
    "runs": ("operands", "script", "scripts", "after_separator", "flag"),
}


def check_recipe(file: str, recipe: Mapping[str, Any]) -> None:
    check(file, recipe, RECIPE, required="summary order default")
    for hook in recipe.get("hooks", []):
        check(f"{file}, [[hooks]]", hook, HOOK, required="event")
    for name, option in recipe.get("options", {}).items():
        check(f"{file}, option `{name}`", option, OPTION, required="default help")
    for rule in recipe.get("rules", []):
        check(f"{file}, rule `{rule.get('id')}`", rule, RULE, required="id verdict summary")


def check(place: str, table: Mapping[str, Any], schema: Schema, required: str = "") -> None:
    """Raise ValueError for the first key that is unknown, missing, or has a wrong value."""
    for key, value in table.items():
        if key not in schema:
            raise ValueError(f"{place}: `{key}` is not one of {', '.join(sorted(schema))}")
        if not _fits(value, schema[key]):
            raise ValueError(f"{place}: `{key}` must be {_described(schema[key])}, not {value!r}")
    for key in required.split():
        if key not in table:
            raise ValueError(f"{place}: `{key}` is missing")


def _fits(value: object, valid: tuple[Any, ...]) -> bool:
    if isinstance(valid[0], list):
        return isinstance(value, list) and all(_fits(item, valid[0][0]) for item in value)
    return type(value) in valid or value in valid


def _described(valid: tuple[Any, ...]) -> str:
    if isinstance(valid[0], list):
        return "a list of " + _described(valid[0][0])
    return " or ".join(getattr(each, "__name__", f'"{each}"') for each in valid)
