"""Checks a layer's policy: its mistakes, its log, its own rules' examples, and what it lets by."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from guardpack.guards.base import files
from guardpack.guards.base.limits import Unchecked
from guardpack.guards.base.paths import native
from guardpack.guards.cli.common import workspace
from guardpack.guards.clients import claude
from guardpack.guards.clients.claude import SAMPLE_SESSION
from guardpack.guards.config import recipe_files
from guardpack.guards.config.policy import Policy
from guardpack.guards.config.recipe_index import HOOKS
from guardpack.guards.engine.own_rules import names_tool
from guardpack.guards.hooks import make_call
from guardpack.guards.model.request import BEFORE_TOOL, MCP, OTHER
from guardpack.guards.state import grants, log_file

from ...layers import Location
from .findings import ERROR, NOTE, WARNING, Finding


def guards_on(policy: Policy, recipes: Sequence[str]) -> list[str]:
    """Return the installed recipes that can stop something under this policy, outside a freeze."""
    rules = [*recipe_files.rules().values(), *policy.own_rules]
    stopping = {rule["recipe"] for rule in rules if policy.verdict(rule["id"]) in ("deny", "ask")}
    stopping.discard("deploy-freeze")
    return [name for name in recipes if name in stopping]


def state(policy: Policy, recipes: Sequence[str]) -> str:
    """Return the state of a layer whose hooks run."""
    if not guards_on(policy, recipes):
        return "no-guards"
    return "monitoring" if policy.only_monitors else "guarding"


def check(location: Location, policy: Policy, recipes: Sequence[str]) -> Iterator[Finding]:
    path = location.policy
    if location.follows_project and not path.exists():
        message = "The project's policy is not in this checkout, so this layer has the defaults."
        fix = "Merge the branch that has it. If the project layer was removed, delete this link."
        yield Finding(NOTE, "no-project-policy", path, message, fix)
    elif os.path.lexists(path) and files.read(str(path)) is None:
        message = "The policy cannot be read, so the defaults apply."
        yield Finding(ERROR, "invalid-policy", path, message, "Make it a file that you can read.")
    else:
        for problem in policy.problems:
            fix = "Correct it. Until then it is skipped."
            yield Finding(ERROR, "invalid-policy", path, problem.removeprefix(f"{path}: "), fix)
    if policy.mode == "monitor":
        message = "Monitor mode: this layer logs calls and stops none."
        yield Finding(WARNING, "monitor-mode", path, message, 'Set `mode = "enforce"`.')
    off = [rule for rule, given in policy.settings.get("verdicts", {}).items() if given == "off"]
    if off:
        fix = "Remove them from `verdicts` to have them back."
        yield Finding(NOTE, "rules-off", path, f"These rules are off: {', '.join(off)}.", fix)
    if allowed := dict.fromkeys(allowance["rule"] for allowance in policy.allowances):
        message = f"The policy allows some commands or paths for: {', '.join(allowed)}."
        yield Finding(
            NOTE, "allowances", path, message, "Remove them from `[[allow]]` to end that."
        )
    if location.folder == location.destination:
        yield from _log(location, policy)
    for rule in policy.own_rules:
        yield from _own_rule(location, rule, recipes)


def active_exceptions() -> Iterator[Finding]:
    for rule in dict.fromkeys(grant.rule for grant in grants.active(workspace())):
        fix = f"`guardpack allow --revoke {rule}` ends it."
        yield Finding(NOTE, "exception", None, f"You have an exception to {rule} here.", fix)


def _log(location: Location, policy: Policy) -> Iterator[Finding]:
    try:
        if chosen := log_file.chosen_path(workspace(policy), location.runtime_layer()):
            path = Path(native(chosen))
            nearest = next(filter(Path.exists, (path, *path.parents)))
            if not os.access(nearest, os.W_OK) or (nearest.is_file() and nearest != path):
                raise PermissionError(f"{path} cannot be written")
    except OSError as error:
        message = f"log.path: {error}, so records go to the default log."
        fix = "Name a .jsonl file of guardpack's own, in a folder that you can write to."
        yield Finding(WARNING, "log-path", location.policy, message, fix)


def _own_rule(
    location: Location, rule: dict[str, Any], recipes: Sequence[str]
) -> Iterator[Finding]:
    if rule["recipe"] not in recipes:
        message = f"The rule {rule['id']} needs {rule['recipe']}, which this layer lacks."
        fix = f"Run `guardpack install --layer {location.layer} {rule['recipe']}`."
        yield Finding(ERROR, "idle-rule", location.policy, message, fix)
    for tool in rule["tools"]:
        if problem := _tool_problem(tool, rule["recipe"], recipes):
            message = f"The rule {rule['id']} never meets `{tool}`."
            yield Finding(ERROR, "idle-rule", location.policy, message, problem)
    for kind, examples in (("stop", rule["stop"]), ("pass", rule["pass"])):
        for example in examples:
            try:
                is_right = _matches(location, rule, example) == (kind == "stop")
                problem = "" if is_right else f"does not {kind}"
            except Unchecked as error:
                problem = f"could not be checked: {error}"
            if problem:
                message = f"The rule {rule['id']}: the {kind} example `{example}` {problem}."
                fix = "Correct its `commands`, its `unless` or the example."
                yield Finding(ERROR, "rule-example", location.policy, message, fix)


def _tool_problem(pattern: str, recipe: str, installed: Sequence[str]) -> str:
    """Return the cure if a tool's name is misspelt, or if no hook of the layer is called for it."""
    is_mcp = pattern.lower().startswith("mcp_")
    kinds = {kind for name, kind in claude.TOOLS.items() if names_tool([pattern], name)}
    if is_mcp and "*" not in pattern and pattern.count("__") < 2:
        return "Name an MCP tool as `mcp__SERVER__TOOL`, or all of a server's as `mcp__SERVER__*`."
    if not kinds and (close := difflib.get_close_matches(pattern.title(), claude.TOOLS, 1, 0.75)):
        return f"Did you mean `{close[0]}`?"
    heard = [HOOKS[name][BEFORE_TOOL] for name in installed if BEFORE_TOOL in HOOKS.get(name, {})]
    if recipe == "deploy-freeze":
        heard = [HOOKS[recipe][BEFORE_TOOL]]
    wanted = kinds or {MCP if is_mcp or "*" in pattern else OTHER}
    if any(not tools or not wanted.isdisjoint(tools) for tools in heard):
        return ""
    if recipe == "deploy-freeze":
        return "A freeze does not look at that tool. Take it out of the rule."
    return "Install `secret-files` in this layer, whose hook is called for every tool."


def _matches(location: Location, rule: dict[str, Any], example: Any) -> bool:
    """Return whether the example runs into the rule, in any mode, branch or freeze."""
    if isinstance(example, str):
        example = {"tool": "Bash", "input": {"command": example}}
    payload = {
        "session_id": SAMPLE_SESSION,
        "tool_name": example["tool"],
        "tool_input": example["input"],
    }
    call = make_call(claude, claude.parse("PreToolUse", payload), location.runtime_layer())
    call.policy.rule(rule["id"])["branches"] = []
    return any(match.rule == rule["id"] for match in call.rule_hits(rule["recipe"]))
