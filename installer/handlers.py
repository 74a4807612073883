"""The hook entries that guardpack stores in a settings file: writing them, and knowing them again.

The client deletes unknown keys when it rewrites a file, so an entry is known by its command alone.
"""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import product
from typing import Any, NamedTuple

from guardpack.guards import clients
from guardpack.guards.clients import DEFAULT, claude
from guardpack.guards.config import installed as stored_text
from guardpack.guards.config import recipe_files
from guardpack.guards.config.locations import CACHE, IN_WORK_TREE, Layer
from guardpack.guards.engine.dispatch import is_guarding
from guardpack.guards.model.reply import Reply

from . import agents, stored_command
from .layers import MANAGED_FOLDERS, Location

Wiring = dict[str, list[str]]  # event: the recipes that its handler runs
Groups = dict[str, list[dict[str, Any]]]  # the value of a settings file's `hooks`

DEFAULT_TIMEOUT = 10
CANNOT_RUN = "hook could not run"


class Form(Enum):
    INSTALLED = "through the hook script, with the recipes that it lists"
    HAND_PLACED = "through the hook script, with its own recipes"
    DIRECT = "straight to the launcher"


class Handler(NamedTuple):
    layer: str
    event: str
    recipes: list[str]
    command: str
    matcher: str
    entry: dict[str, Any]  # as stored, with `timeout` and the rest
    form: Form
    python: str = ""  # the one that it tries first, if the layer names one


def recognise(entry: object, matcher: object = "") -> Handler | None:
    """Return the handler, if this item of a group's `hooks` is one of guardpack's."""
    if not isinstance(entry, dict):
        return None
    command = str(entry.get("command") or entry.get("bash"))
    direct = stored_text.DIRECT.search(command)
    match = direct or stored_text.THROUGH_SCRIPT.search(command)
    if match is None:
        return None
    layer, event, recipes = match.groups()
    python = stored_text.python(command)
    form = Form.DIRECT if direct else Form.HAND_PLACED if recipes else Form.INSTALLED
    return Handler(layer, event, recipes.split(), command, str(matcher), entry, form, python)


def of_layer(location: Location, settings: object) -> list[Handler]:
    """Return a layer's handlers, with the recipes and the Python that its hook script adds."""
    layer = location.runtime_layer()
    spare = Layer(layer.name, layer.bundle, os.path.expanduser(CACHE + "/")).spare
    wiring = stored_text.script_wiring(layer.bundle) or stored_text.script_wiring(spare)
    python = stored_text.script_python(layer.bundle)
    return [
        each
        if each.form is Form.DIRECT
        else each._replace(recipes=each.recipes or wiring.get(each.event, []), python=python)
        for each in find(settings, location.layer)
        if agents.owner(each.event) == location.agent
    ]


def find(settings: object, layer: str = "") -> Iterator[Handler]:
    """Yield guardpack's handlers, of one layer or of any, from settings of whatever shape."""
    hooks = settings.get("hooks") if isinstance(settings, dict) else None
    for groups in hooks.values() if isinstance(hooks, dict) else ():
        for group in groups if isinstance(groups, list) else ():
            for entry in entries(group):
                handler = recognise(entry, group.get("matcher", ""))
                if handler and layer in ("", handler.layer):
                    yield handler


def entries(group: object) -> list[object]:
    if (handler := recognise(group)) and agents.owner(handler.event) in agents.UNGROUPED:
        return [group]
    listed = group.get("hooks") if isinstance(group, dict) else None
    return listed if isinstance(listed, list) else []


def installed(handlers: Iterable[Handler]) -> Wiring:
    found: Wiring = {}
    for handler in (each for each in handlers if each.recipes):
        names = found.setdefault(handler.event, [])
        names += [name for name in handler.recipes if name not in names]
    return found


def recipes_in(wiring: Wiring) -> list[str]:
    """Return the recipes in their usual order, then those that only another release knows."""
    names = {name for recipes in wiring.values() for name in recipes}
    known = recipe_files.load()
    return [name for name in known if name in names] + sorted(names.difference(known))


def wire(recipes: Iterable[str], for_agents: Iterable[str] = (DEFAULT,)) -> Wiring:
    chosen = set(recipes)
    wiring: Wiring = {}
    for agent, name in product(for_agents, recipe_files.load()):
        for event in _declared(name, agent) if name in chosen else ():
            wiring.setdefault(event, []).append(name)
    return wiring


def groups(location: Location, wiring: Wiring, python: str, form: Form | None = None) -> Groups:
    """Return one handler for each event, under the union of its recipes' matchers."""
    form = form or usual_form(location)
    wiring = {event: wiring[event] for event in wiring if agents.owner(event) == location.agent}
    if location.agent != DEFAULT:
        return _for_other_agent(location, wiring, python, form)
    wanted = {
        event: _event_groups(event, recipes, command(location, event, recipes, python, form))
        for event, recipes in wiring.items()
        if recipes
    }
    guards = any(is_guarded(event, recipes) for event, recipes in wiring.items())
    if guards and location.layer in IN_WORK_TREE and form is Form.INSTALLED:
        # No recipe runs here: the runtime keeps the hooks loaded if git takes them away.
        stored = command(location, claude.SETTINGS_EVENT, [], python, form)
        entry = {"type": "command", "command": stored, "timeout": DEFAULT_TIMEOUT}
        wanted[claude.SETTINGS_EVENT] = [{"matcher": claude.SETTINGS_MATCHER, "hooks": [entry]}]
    return wanted


def _for_other_agent(location: Location, wiring: Wiring, python: str, form: Form) -> Groups:
    wanted = {}
    for event, recipes in wiring.items():
        stored = command(location, event, recipes, python, form)
        item = agents.item(location.agent, stored, guards=is_guarded(event, recipes))
        wanted[agents.split(event)[1]] = [item] if recipes else []
    return {event: items for event, items in wanted.items() if items}


def is_guarded(event: str, recipes: list[str]) -> bool:
    client, name = agents.split(event)
    return is_guarding(client.parse(name, {}).event, recipes)


def _event_groups(event: str, recipes: list[str], stored: str) -> list[dict[str, Any]]:
    hooks = [hook for name in recipes for hook in _declared(name).get(event, [{}])]
    entry: dict[str, Any] = {"type": "command", "command": stored}
    entry["timeout"] = max(hook.get("timeout", DEFAULT_TIMEOUT) for hook in hooks)
    if is_guarded(event, recipes):
        entry["onFailure"] = "block"
    if not all(hook.get("matchers") for hook in hooks):
        return [{"hooks": [entry]}]
    matchers = dict.fromkeys(matcher for hook in hooks for matcher in hook["matchers"])
    # With one pattern among them, the client would read `Edit` as a pattern too.
    plain = [matcher for matcher in matchers if matcher.isidentifier()]
    patterns = [matcher for matcher in matchers if matcher not in plain]
    return [{"matcher": "|".join(kind), "hooks": [entry]} for kind in (plain, patterns) if kind]


def _declared(recipe: str, agent: str = DEFAULT) -> dict[str, list[dict[str, Any]]]:
    """Return the recipe's hooks by the client's events, each with the client's matchers."""
    declared: dict[str, list[dict[str, Any]]] = {}
    for hook in recipe_files.hooks(recipe):
        for event, matchers in clients.named(agent).wire(hook).items():
            declared.setdefault(agents.word(agent, event), []).append(
                {**hook, "matchers": matchers}
            )
    return declared


def usual_form(location: Location) -> Form:
    """A fleet's scripts copy the managed bundle by a list of names, which has no hook script."""
    return (
        Form.DIRECT
        if location.layer == "managed" and not location.is_on_windows
        else Form.INSTALLED
    )


def command(location: Location, event: str, recipes: list[str], python: str, form: Form) -> str:
    """Return the shell command to store. Only the direct form names `python`."""
    layer, name = location.layer, location.bundle.name
    if layer == "project":
        folder = agents.in_project(agents.owner(event), f".claude/{name}")
    elif layer == "plugin":
        folder = stored_command.under("CLAUDE_PLUGIN_ROOT", name)
        folder = folder._replace(sh=f'"{folder.sh}"')  # as `claude plugin validate` demands
    else:
        path = (location.destination / name).as_posix()
        folder = stored_command.at(path, on_windows=location.is_on_windows)
    words = [event] if form is Form.INSTALLED else [event, *recipes]
    fallback = _fallback(layer, event, recipes)
    if form is not Form.DIRECT:
        return stored_command.through_script(layer, words, folder, fallback)
    start = f"p={shlex.quote(python) if python else CACHE + '/python'};"
    if layer != "managed":
        start += ' [ -x "$p" ] || p=python3;'
    elif location.destination == MANAGED_FOLDERS["macos"]:
        start += " unset DEVELOPER_DIR SDKROOT TOOLCHAINS;"  # they steer Apple's python3
    return stored_command.direct(layer, words, folder, fallback, start)


def afresh(location: Location, handler: Handler) -> Handler:
    """Return the handler with its command written anew, for the bundle where it lies now."""
    here = location._replace(destination=location.folder)
    return handler._replace(
        command=command(here, handler.event, handler.recipes, handler.python, handler.form)
    )


def _fallback(layer: str, event: str, recipes: list[str]) -> str:
    """Return the answer for when the runtime gives none."""
    reply = Reply()
    if not is_guarded(event, recipes):
        reply.messages.append(f"guardpack: {CANNOT_RUN}")
    else:
        reply.decision = "ask"
        reply.reason = (
            f"guardpack: {CANNOT_RUN}, so this call is unchecked. Install Python 3.9+,"
            f" or run guardpack install --layer {layer}"
        )
    client, name = agents.split(event)
    answer = json.loads(client.render(reply, client.parse(name, {})) or "{}")
    if client is claude and "hookSpecificOutput" in answer:
        answer["permission"] = "deny"  # for Cursor, which runs these hooks too and cannot ask
    return json.dumps(answer, separators=(",", ":"))
