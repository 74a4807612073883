"""The effects of tools that are no shell: Read, Edit, Write, NotebookEdit, Grep and MCP tools."""

from __future__ import annotations

from ..model.commands import Arg, Branch, Command, Output
from ..model.effects import Delete, Edit, Read
from ..model.request import EDIT, MCP, READ

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.effects import Effect
    from .call import Call
    from .scene import Scene

# In an MCP tool's name, and in the names of its arguments.
LOOKS_ONLY = {"list", "info", "stat", "exists", "tree", "glob", "metadata", "search", "find"}
WRITES = {"write", "edit", "create", "update", "replace", "append", "insert", "patch"}
DELETES = {"delete", "remove", "unlink"}
NAMES_A_FILE = ("path", "file", "source", "src", "dest", "uri", "attachment", "target")
LONGEST_PATH = 4096


def tool_effects(call: Call, scene: Scene) -> Iterator[Effect]:
    request = call.request
    command = Command(
        [Arg(request.tool_name)], call.workspace.cwd, Output("terminal"), Branch(None)
    )
    if request.tool == READ:
        yield Read(command, Arg(call.path))
    elif request.tool == EDIT:
        yield Edit(command, Arg(call.path))
    elif request.search:
        from ..programs.filters import grep

        command.name, command.args = "rg", [*map(Arg, request.search), Arg(call.path)]
        yield from grep(command, scene)
    elif request.tool == MCP:
        yield from _mcp(call, command)


def _mcp(call: Call, command: Command) -> Iterator[Effect]:
    from ..secrets.values import words

    verbs = {word.lower() for word in words(call.request.tool_name.rpartition("__")[2])}
    if verbs & LOOKS_ONLY:
        return
    for key, path in _paths(call.request.arguments, ""):
        word = Arg(call.workspace.absolute(path.removeprefix("file://")))
        if verbs & DELETES:
            yield Delete(command, word, recursive=True)
        elif key.startswith(("dest", "target")) or (verbs & WRITES and "attach" not in key):
            content = call.request.arguments.get("content")
            yield Edit(command, word, content if isinstance(content, str) else None)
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
