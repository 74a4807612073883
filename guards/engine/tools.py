"""The effects of tools that are no shell: Read, Edit, Write, NotebookEdit, Grep and MCP tools."""

from __future__ import annotations

from ..clients.claude import EDIT_TOOLS
from ..model.commands import Arg, Branch, Command, Output
from ..model.effects import Delete, Edit, Read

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
    command = Command([Arg(call.tool)], call.workspace.cwd, Output("terminal"), Branch(None))
    given = call.tool_input
    if call.tool == "Read":
        yield Read(command, Arg(call.file_path))
    elif call.tool in EDIT_TOOLS:
        yield Edit(command, Arg(call.file_path))
    elif call.tool == "Grep" and given.get("output_mode") == "content":
        from ..programs.filters import grep

        command.name, command.args = "rg", _as_rg(call)
        yield from grep(command, scene)
    elif call.tool.startswith("mcp__"):
        yield from _mcp(call, command)


def _as_rg(call: Call) -> list[Arg]:
    given = call.tool_input
    args = ["--hidden", "-e", call.required("pattern")]
    if given.get("-i"):
        args.append("-i")
    for glob in str(given.get("glob") or "").split():
        args += [f"--glob={each}" for each in ([glob] if "{" in glob else glob.split(","))]
    if given.get("type"):
        args.append(f"--type={given['type']}")
    if any(given.get(key) for key in ("-A", "-B", "-C", "context", "multiline")):
        args += ["-C", "1"]
    return [*map(Arg, args), Arg(call.workspace.absolute(str(given.get("path") or ".")))]


def _mcp(call: Call, command: Command) -> Iterator[Effect]:
    from ..secrets.values import words

    verbs = {word.lower() for word in words(call.tool.rpartition("__")[2])}
    if verbs & LOOKS_ONLY:
        return
    for key, path in _paths(call.tool_input, ""):
        word = Arg(call.workspace.absolute(path.removeprefix("file://")))
        if verbs & DELETES:
            yield Delete(command, word, recursive=True)
        elif key.startswith(("dest", "target")) or (verbs & WRITES and "attach" not in key):
            content = call.tool_input.get("content")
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
