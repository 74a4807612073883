"""Splits a program's arguments into flags and operands, the way getopt does."""

from __future__ import annotations

from .commands import Arg

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Options:
    """`valued` lists the flags that take a value, as in "-e -f --include".

    Flags may follow operands, unless `in_order` says that the first operand ends them.
    Without `clusters`, `-abc` is one flag.
    """

    def __init__(
        self,
        args: Sequence[Arg],
        valued: str = "",
        *,
        in_order: bool = False,
        clusters: bool = True,
    ) -> None:
        self.flags: list[tuple[str, Arg | None]] = []
        self.operands: list[Arg] = []
        self.separator: int | None = None  # how many operands come before `--`
        takes_value = valued.split()
        words = iter(args)
        for word in words:
            if word == "--":
                self.separator = len(self.operands)
                self.operands += words
            elif not word.startswith("-") or word == "-":
                self.operands.append(word)
                if in_order:
                    self.operands += words
            elif word.startswith("--") or not clusters or word in takes_value:
                flag, equals, value = word.partition("=")
                following = next(words, None) if not equals and flag in takes_value else None
                self.flags.append((flag, word.like(value) if equals else following))
            else:
                for index, letter in enumerate(word[1:], 2):
                    if "-" + letter in takes_value:
                        attached = word[index:]
                        given = word.like(attached) if attached else next(words, None)
                        self.flags.append(("-" + letter, given))
                        break
                    self.flags.append(("-" + letter, None))
        self._present = {flag for flag, _ in self.flags}

    def has(self, flags: str) -> bool:
        return not self._present.isdisjoint(flags.split())

    def count(self, flags: str) -> int:
        wanted = flags.split()
        return sum(flag in wanted for flag, _ in self.flags)

    def abbreviates(self, flag: str) -> bool:
        """GNU programs and git take the start of a long flag for the whole."""
        return any(len(given) > 3 and flag.startswith(given) for given in self._present)

    def values(self, flags: str) -> list[Arg]:
        wanted = flags.split()
        return [value for flag, value in self.flags if flag in wanted and value is not None]

    def value(self, flags: str) -> Arg | None:
        """The last one given."""
        values = self.values(flags)
        return values[-1] if values else None
