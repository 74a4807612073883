"""The effects of an MCP tool on files, going by its name and the names of its arguments."""

from __future__ import annotations

from ..model.effects import Delete, Edit, Read
from ..model.words import Arg
from ..secrets.values import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.commands import Command
    from ..model.effects import Effect
    from ..model.request import Request
    from ..workspace import Workspace

# In an MCP tool's name, and in the names of its arguments.
LOOKS_ONLY = {"list", "info", "stat", "exists", "tree", "glob", "metadata", "search", "find"}
WRITES = {"write", "edit", "create", "update", "replace", "append", "insert", "patch"}
DELETES = {"delete", "remove", "unlink"}
NAMES_A_FILE = ("path", "file", "source", "src", "dest", "uri", "attachment", "target")
LONGEST_PATH = 4096


def effects_of(request: Request, command: Command, workspace: Workspace) -> Iterator[Effect]:
    verbs = {word.lower() for word in words(request.tool_name.rpartition("__")[2])}
    if verbs & LOOKS_ONLY:
        return
    for key, path in _paths(request.arguments, ""):
        word = Arg(workspace.absolute(path.removeprefix("file://")))
        if verbs & DELETES:
            yield Delete(command, word, recursive=True)
        elif key.startswith(("dest", "target")) or (verbs & WRITES and "attach" not in key):
            content = request.arguments.get("content")
            yield Edit(command, word, Arg(content) if isinstance(content, str) else None)
        else:
            yield Read(command, word, to="stdout" if verbs & {"read", "get", "view"} else "network")


def _paths(value: object, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _paths(inner, name.lower())
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, key)
    elif isinstance(value, str):
        names_a_file = any(part in key for part in NAMES_A_FILE)
        if names_a_file and 0 < len(value) < LONGEST_PATH:
            yield key, value
