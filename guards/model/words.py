"""A command's words after expansion, with what is known of where they came from."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .commands import Command
    from .selection import Selection

# Two Unicode noncharacters stand for the parts of a word that are not known.
OPAQUE = "\ufdd0"  # any text, such as the output of a program
EACH = "\ufdd1"  # each path of the word's selection in turn


class Arg(str):
    sources: tuple[Command, ...] = ()  # the commands whose output is in it
    origins: tuple[str, ...] = ()  # the secret files, and the hook's `$VARIABLES`, that it is from
    selection: Selection | None = None  # what EACH stands for
    unset = ""  # an unknown variable in it, which was judged as empty
    starts_unset = False
    globbed = False  # a wildcard or a listing gave it, so the command does not name it

    def __new__(cls, text: object = "", **marks: object) -> Arg:
        word = str.__new__(cls, text)
        if marks:
            vars(word).update(marks)
        return word

    def like(self, text: str, **marks: object) -> Arg:
        """Return other text of the same origin, such as the value in `--flag=value`."""
        return Arg(text, **{**vars(self), **marks})

    @property
    def known(self) -> bool:
        return is_known(self)


def is_known(text: str) -> bool:
    return OPAQUE not in text and EACH not in text


def joined(args: Iterable[Arg], separator: str = " ") -> Arg:
    """Return several words as one, keeping their origins."""
    args = list(args)
    return made_from(separator.join(args), args)


def made_from(text: str, args: Iterable[Arg]) -> Arg:
    """Return the text as a word that has all the origins of these words."""
    whole = Arg(text)
    for arg in filter(vars, args):
        whole.sources += tuple(source for source in arg.sources if source not in whole.sources)
        whole.origins += tuple(origin for origin in arg.origins if origin not in whole.origins)
        whole.selection = whole.selection or arg.selection
        whole.unset = whole.unset or arg.unset
        whole.globbed = whole.globbed or arg.globbed
    return whole


def unknown(name: str) -> Arg:
    """Return the empty value that stands in for a variable that nobody knows."""
    return Arg(unset=name, starts_unset=True)


def readable(text: str) -> str:
    return text.replace(OPAQUE, "…").replace(EACH, "{}")
