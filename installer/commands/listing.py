"""`guardpack list`: the recipes, and where each is installed."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from guardpack.guards.cli.common import UserError
from guardpack.guards.config import recipe_files

from .. import handlers, layers, settings_file
from ..terminal import fill, paint, warn


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for scripts")


def run(options: argparse.Namespace) -> int:
    where = _layers_by_recipe()
    recipes = recipe_files.load()
    if options.json:
        rows = [
            {"name": name, "summary": r["summary"], "default": r["default"], "layers": where[name]}
            for name, r in recipes.items()
        ]
        print(json.dumps(rows, indent=2))
        return 0
    width = max(map(len, recipes)) + 2
    for name, recipe in recipes.items():
        summary = fill(recipe["summary"], " " * width).lstrip()
        print(paint(name.ljust(width), "bold") + summary)
        if where[name]:
            print(" " * width + paint("installed: " + ", ".join(where[name]), "green"))
        else:
            kind = "in the default set" if recipe["default"] else "opt-in"
            print(" " * width + paint(f"not installed ({kind})", "dim"))
    return 0


def _layers_by_recipe() -> dict[str, list[str]]:
    where: dict[str, list[str]] = {name: [] for name in recipe_files.load()}
    for location in layers.around(Path.cwd()):
        try:
            wiring = settings_file.wiring(location)
        except (UserError, OSError) as error:
            warn(str(error))
            continue
        for name in handlers.recipes_in(wiring):
            where.setdefault(name, []).append(location.layer)
    return where
