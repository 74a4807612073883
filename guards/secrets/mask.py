"""Hides the credentials in a text: those known by their form, and the project's own."""

from __future__ import annotations

from .marker import MASK
from .own_values import own_spans
from .tokens import merged, spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..workspace import Workspace
    from .tokens import Span


def mask(text: str, workspace: Workspace) -> str:
    return _hidden(text, [*spans(text), *own_spans(text, workspace)])


def mask_command(command: str, workspace: Workspace) -> str:
    """Mask a command line, in which a flag or a name can also mark a password."""
    from .command_line import password_spans

    return mask(_hidden(command, password_spans(command)), workspace)


def _hidden(text: str, found: Iterable[Span]) -> str:
    kept, position = [], 0
    for start, end in merged(found):
        kept.append(text[position:start])
        position = end
    return MASK.join([*kept, text[position:]])
