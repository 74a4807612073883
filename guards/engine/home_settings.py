"""The files in the home folder that a command may edit without naming them."""

from __future__ import annotations

from ..base import disk
from ..base.paths import join
from ..config.policy import RecipeData

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.commands import Command

USUAL_STARTS = ("config", "credentials", "settings")


def edited_by(command: Command, home: str) -> Iterator[str]:
    """Yield the existing files that `recipes/local-history.toml` gives for the command."""
    places = []
    for entry in RecipeData("local-history")["home_settings"]:
        is_its = command.name in entry.get("programs", command.name).split()
        if is_its and not {command.name, *command.args}.isdisjoint(entry["words"].split()):
            places += entry["files"].replace("NAME", command.name).split()
    for place in places:
        for path in _expanded(place, command, home):
            names = disk.names(path) if place.endswith("/") else []
            own = (name for name in names if name.startswith((*USUAL_STARTS, command.name)))
            yield from filter(disk.is_file, [path, *(f"{path}/{name}" for name in own)])


def _expanded(place: str, command: Command, home: str) -> list[str]:
    start, _, rest = place.partition("/")
    tops = [home] if start == "~" else (command.variable(start[1:]) or "").split(":")
    return [join(command.path(top), rest) for top in tops if top]
