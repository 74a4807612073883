"""Hides the credentials in a text: those known by their form or name, and the project's own."""

from __future__ import annotations

from .marker import hidden
from .named import named_spans
from .own_values import OwnValues
from .scanning import HEX, base64_runs
from .tokens import URL_PASSWORD, credentials, spans
from .values import is_generated, is_made_up, looks_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Iterator
    from typing import TypeVar

    from ..workspace import Workspace
    from .marker import Span

    Label = TypeVar("Label")
    Finder = Callable[[str], Iterable[tuple[Span, Label]]]

NAMED = "a random value after a secret's name"
SHORTEST_HEX_KEY = 32
PASSWORD_FLAGS = (" -p", " -u ", " --user ", " -a ", " -P ")


def mask(text: str, workspace: Workspace) -> str:
    return hidden(text, _secrets(text, _by_look, workspace))


def recognised(text: str) -> list[Span]:
    """Find the credentials that the text itself gives away, whatever the project."""
    return [span for span, _ in _also_in_base64(text, _by_look)]


def _by_look(text: str) -> list[tuple[Span, str]]:
    found = [*spans(text), *named_spans(text)]
    # A command line shows in a trace, or in a list of processes.
    if " -" in text and any(flag in text for flag in PASSWORD_FLAGS):
        from .command_line import spans_near

        passwords = spans_near(text, PASSWORD_FLAGS)
        found += (span for span in passwords if is_generated(text[span[0] : span[1]]))
    return [(span, "") for span in found]


def mask_command(command: str, workspace: Workspace) -> str:
    """Mask a command line for a log, where any value after a secret's name or flag is hidden."""
    from .command_line import password_spans

    command = hidden(command, password_spans(command))
    own = (span for span, _ in _also_in_base64(command, workspace.shared(OwnValues).spans))
    return hidden(command, [*own, *recognised(command)])


def live_keys(text: str, workspace: Workspace) -> dict[str, str]:
    """Map each credential that looks live to its name or kind, which is all that may be shown."""
    live = _secrets(text, _live_by_look, workspace)
    return {text[start:end]: kind for (start, end), kind in live.items()}


def _live_by_look(text: str) -> Iterator[tuple[Span, str]]:
    named = ((span, NAMED) for span in named_spans(text))
    for (start, end), kind in (*named, *credentials(text)):
        value = text[start:end]
        is_sure = kind not in (URL_PASSWORD, NAMED) or _is_long_and_random(value)
        if is_sure and not is_made_up(value):
            yield (start, end), kind


def _secrets(text: str, by_look: Finder[str], workspace: Workspace) -> dict[Span, str]:
    """Label the project's own values, and what `by_look` finds that no committed test has."""

    def find(text: str) -> Iterator[tuple[Span, tuple[str, bool]]]:
        yield from ((span, (kind, False)) for span, kind in by_look(text))
        yield from ((span, (name, True)) for span, name in workspace.shared(OwnValues).spans(text))

    found = _also_in_base64(text, find)
    own = {span: name for span, (name, is_own) in found if is_own}
    others = {span: kind for span, (kind, _) in found if span not in own}
    return {span: others[span] for span in _outside_tests(text, others, workspace)} | own


def _also_in_base64(text: str, find: Finder[Label]) -> list[tuple[Span, Label]]:
    found = list(find(text))
    if runs := base64_runs(text):
        from .base64_text import Decoded

        decoded = Decoded(text, runs)
        if inner := _also_in_base64(decoded.text, find):
            places = decoded.places([span for span, _ in inner])
            found += ((span, label) for (_, label), lines in zip(inner, places) for span in lines)
    return found


def _is_long_and_random(value: str) -> bool:
    return looks_random(value) or (len(value) >= SHORTEST_HEX_KEY and not value.strip(HEX))


def _outside_tests(text: str, found: Collection[Span], workspace: Workspace) -> list[Span]:
    if not found:
        return []
    from .fixtures import in_committed_tests

    shown = in_committed_tests({text[start:end] for start, end in found}, workspace)
    return [(start, end) for start, end in found if text[start:end] not in shown]
