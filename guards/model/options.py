"""Splits a program's arguments into flags and operands, the way getopt_long does."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from .words import Arg


def is_shortened(given: str, flag: str) -> bool:
    """Return whether a long flag is the start of another, which getopt_long takes for it."""
    return len(given) > 2 and given.startswith("--") and flag.startswith(given)


class Options:
    """`valued` lists the flags that take a value, as in "-e -f --include", and `switches` others.

    A long flag that neither lists is taken as short for any that it is the start of. So `switches`
    must list those real flags that are the start of another one, as `--force` is.

    Flags may follow operands, unless `in_order` says that the first operand ends them. So does any
    of `last_flags`. Without `clusters`, `-abc` is one flag. An unlisted flag takes a value if its
    position is in `guesses`.
    """

    def __init__(
        self,
        args: Sequence[Arg],
        valued: str = "",
        switches: str = "",
        *,
        in_order: bool = False,
        clusters: bool = True,
        last_flags: str = "",
        guesses: Collection[int] | None = None,
    ) -> None:
        self.flags: list[tuple[str, Arg | None]] = []
        self.operands: list[Arg] = []
        self.separator: int | None = None  # how many operands come before `--`
        self.doubts: list[int] = []  # the positions of unlisted flags that could take the next word
        self._valued, self._switches = valued.split(), switches.split()
        self._args, self._guesses = args, guesses
        self._unlisted: list[str] = []
        position = 0
        while position < len(args):
            word = args[position]
            is_operand = word == "-" or not word.startswith("-")
            if word == "--" or (is_operand and in_order):
                self.separator = None if is_operand else len(self.operands)
                self.operands += args[position if is_operand else position + 1 :]
                break
            if is_operand:
                self.operands.append(word)
                position += 1
            elif word.startswith("--") or not clusters or word in self._valued:
                position = self._read_flag(position)
            else:
                position = self._read_cluster(position)
            if last_flags and self.flags and self.flags[-1][0] in last_flags.split():
                self.operands += args[position:]
                break
        self._present = {flag for flag, _ in self.flags}

    def _read_flag(self, position: int) -> int:
        word = self._args[position]
        flag, equals, value = word.partition("=")
        if flag not in self._valued and flag not in self._switches:
            whole = next((each for each in self._valued if is_shortened(flag, each)), None)
            if whole and (equals or self._guesses is None or position in self._guesses):
                flag = whole
            else:
                self._unlisted.append(flag)
        if not equals:
            return self._read_last(flag, position)
        self.flags.append((flag, word.like(value)))
        return position + 1

    def _read_cluster(self, position: int) -> int:
        word = self._args[position]
        for end, letter in enumerate(word[1:-1], 2):
            if "-" + letter in self._valued:
                self.flags.append(("-" + letter, word.like(word[end:])))
                return position + 1
            self.flags.append(("-" + letter, None))
        return self._read_last("-" + word[-1], position)

    def _read_last(self, flag: str, position: int) -> int:
        """Read a flag that ends its word, and return the position after it and its value."""
        following = self._args[position + 1] if position + 1 < len(self._args) else None
        takes_value = flag in self._valued
        if not takes_value and following and following[0] != "-" and not self._is_switch(flag):
            takes_value = position in (self._guesses or ())
            if not takes_value:
                self.doubts.append(position)
        self.flags.append((flag, following if takes_value else None))
        return position + (2 if takes_value else 1)

    def _is_switch(self, flag: str) -> bool:
        if flag in self._switches or flag.startswith("--no-"):
            return True
        return any(is_shortened(flag, each) for each in self._switches)

    def spellings(self, flags: str) -> list[str]:
        """Return these flags, and the shortened forms in which they were given."""
        wanted = flags.split()
        shortened = (
            given for given in self._unlisted for flag in wanted if is_shortened(given, flag)
        )
        return [*wanted, *shortened] if self._unlisted else wanted

    def has(self, flags: str) -> bool:
        return not self._present.isdisjoint(self.spellings(flags))

    def count(self, flags: str) -> int:
        wanted = self.spellings(flags)
        return sum(flag in wanted for flag, _ in self.flags)

    def values(self, flags: str) -> list[Arg]:
        wanted = self.spellings(flags)
        return [value for flag, value in self.flags if flag in wanted and value is not None]

    def value(self, flags: str) -> Arg | None:
        """Return the last value that was given."""
        values = self.values(flags)
        return values[-1] if values else None
