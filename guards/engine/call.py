"""What a recipe is given: a request, and all that follows from it, each worked out on first use."""

from __future__ import annotations

from ..base.lazy import lazy
from ..state.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..clients import Client
    from ..config.locations import Layer
    from ..config.policy import OptionChecks
    from ..model.request import Request
    from .scene import Scene


class Call(Session):
    def __init__(
        self,
        request: Request,
        layer: Layer,
        option_checks: OptionChecks,
        client: Client,
        recipes: Sequence[str],
    ) -> None:
        super().__init__(request, layer, option_checks)
        self.client = client
        self.recipes = recipes  # those that this layer's handler runs

    def as_seen_by(self, layer: Layer) -> Session:
        return Session(self.request, layer, self._option_checks)

    @lazy
    def path(self) -> str:
        """The absolute path that a file tool names."""
        return self.workspace.absolute(self.request.path)

    @lazy
    def scene(self) -> Scene:
        """The commands that this tool call would run, and their effects."""
        from .scene import Scene

        return Scene.of(self)

    @property
    def is_analysed(self) -> bool:
        return "scene" in vars(self)
