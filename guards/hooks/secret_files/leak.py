"""Secret text on its way through a pipeline."""

from __future__ import annotations

from ...base import files
from ...base.lazy import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...model.commands import Command
    from ...model.effects import Read, RuleHit

_ALPHABETS = ("abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789")
_SHIFT = str.maketrans("".join(_ALPHABETS), "".join(each[1:] + each[0] for each in _ALPHABETS))


class Leak:
    """A filter lets a secret through if its output would change with the secret's values.

    So each line travels with a twin whose value differs, and the two outputs are compared.
    """

    reader: Command | None = None  # the first command that prints it

    def __init__(
        self,
        path: str,
        *,
        is_whole: bool = False,
        is_named: bool = False,
        below: str = "",
        text: str | None = None,
        is_on_disk: bool = True,
        rule: RuleHit | None = None,
    ) -> None:
        self.path = path  # a file, a `$VARIABLE`, or empty for what a program prints
        self.is_whole = is_whole
        self.is_named = is_named  # by the command itself
        self.below = below  # its path under the folder that is being copied
        self.rule = rule
        self._text, self._on_disk = text, is_whole and is_on_disk

    @lazy
    def lines(self) -> list[tuple[str, str]]:
        text = files.read_text(self.path, 1 << 20) if self._on_disk else self._text
        if text is None:
            text = "NAME=value" if self.is_whole else "value"
        return [(line, _twin(line)) for line in text.splitlines()]

    def as_variable(self, name: str) -> Leak:
        return Leak(self.path, text=f"{name}=value", rule=self.rule)

    def through(self, read: Read) -> Leak | None:
        """Return what remains of the secret after a command's filter, if anything does."""
        search = read.filter
        if search is None:
            return self
        label = f"{read.word}{self.below}:" if search.labels_lines and read.word else ""
        outputs = [
            [[label + piece for piece in search.printed(each)] for each in pair]
            for pair in self.lines
        ]
        is_unseen = not self._on_disk and self._text is None
        hits = any(real for real, _ in outputs)
        # A search of a named secret is refused even with no match, since that is telling too.
        tells_by_absence = self.is_named and not hits
        if search.picks_lines and (is_unseen or tells_by_absence or (hits and search.with_context)):
            return self
        if all(real == twin for real, twin in outputs) and not (is_unseen and not self.is_whole):
            return None
        narrowed = Leak(self.path, below=self.below, rule=self.rule, text="")
        narrowed.reader = self.reader
        narrowed.lines = [("\n".join(real), "\n".join(twin)) for real, twin in outputs if real]
        return narrowed if narrowed.lines else None


def _twin(line: str) -> str:
    bare = line.strip()
    if (bare.startswith("[") and bare.endswith("]")) or (bare.startswith("#") and "=" not in bare):
        return line
    ends = [at for at in (line.find("="), line.find(": "), line.find('":')) if at > 0]
    start = min(ends, default=-1) + 1
    if not line[start:].strip("= ") and len(bare) > 40 and "_" not in bare:
        start = 0  # base64 with its padding, as in a key that runs over several lines
    return line[:start] + line[start:].translate(_SHIFT)
