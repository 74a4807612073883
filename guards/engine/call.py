"""One hook call: the payload, and all that follows from it, each worked out on first use."""

from __future__ import annotations

import os

from ..base.lazy import lazy
from ..base.limits import Unchecked
from ..config.policy import Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..workspace import Workspace
    from .scene import Scene

# Calls that `install`, `doctor` and `explain` make up. They leave no log record and no snapshot.
SAMPLE_SESSION = "guardpack-sample"


class Layer:
    """The settings layer whose handler is running."""

    def __init__(self, name: str, bundle: str, image: str = "") -> None:
        self.name = name  # user, project, local, managed or plugin
        self.bundle = bundle
        self.policy_path = bundle + ".toml"
        self.image = image  # empty when running outside the launcher


class Call:
    def __init__(self, event: str, payload: dict[str, Any], layer: Layer) -> None:
        self.event = event
        self.payload = payload
        self.layer = layer
        self.tool = self.text("tool_name")
        self.session = self.text("session_id")
        self.is_sample = self.session == SAMPLE_SESSION
        self.recipes: list[str] = []  # those that this handler runs

    def text(self, key: str) -> str:
        """An optional text field of the payload."""
        value = self.payload.get(key)
        return value if isinstance(value, str) else ""

    @lazy
    def tool_input(self) -> dict[str, Any]:
        value = self.payload.get("tool_input")
        if not self.tool or not isinstance(value, dict):
            raise Unchecked("the hook's input lacks `tool_name` or `tool_input`")
        return value

    def required(self, key: str) -> str:
        """A text field that this tool's input always has."""
        value = self.tool_input.get(key)
        if not isinstance(value, str):
            raise Unchecked(f"the {self.tool} call has no text in `{key}`")
        return value

    @lazy
    def file_path(self) -> str:
        """The absolute path that a Read, Edit, Write or NotebookEdit call names."""
        path = self.required("notebook_path" if self.tool == "NotebookEdit" else "file_path")
        return self.workspace.absolute(path)

    @lazy
    def policy(self) -> Policy:
        return Policy.load(self.layer)

    @lazy
    def workspace(self) -> Workspace:
        from ..workspace import Workspace

        cwd = self.text("cwd")
        if not cwd.startswith("/"):
            cwd = os.getcwd()
        return Workspace(cwd, self.policy, trust_path=self.layer.name != "managed")

    @lazy
    def scene(self) -> Scene:
        """The commands that this tool call would run, and their effects."""
        from .scene import Scene

        return Scene.of(self)
