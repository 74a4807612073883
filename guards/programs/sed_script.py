"""What a plain sed script prints for one line: `s`, `d` and `p`, with or without a `/pattern/`."""

from __future__ import annotations

import functools
import re

from ..model.words import is_known
from .regex import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.options import Options

STEP = re.compile(
    r"""[\s;]* (?: /(?P<address>(?:\\.|[^/\\\n])+)/ [ \t]* (?P<negated>!?) [ \t]* )?
    (?: (?P<letter>[dp])
      | s(?P<mark>[^\\\n\w]) (?P<old>(?:\\.|(?!(?P=mark))[^\\\n])+) (?P=mark)
        (?P<new>(?:\\[\W1-9]|(?!(?P=mark))[^\\\n])*) (?P=mark) (?P<flags>[gpIi]*)
    ) [ \t]* (?:[;\n][\s;]*|\Z)""",
    re.VERBOSE,
)
# With these, there is more to the script, or it does not work line by line.
OTHER_MODES = "-f --file -z --null-data --zero-terminated --debug --posix"


def run(script: str, options: Options, line: str) -> list[str] | None:
    """Return the lines that are printed, or None if the script is not understood."""
    steps = _steps(script)
    if steps is None or options.has(OTHER_MODES):
        return None
    flavour = "extended" if options.has("-E -r --regexp-extended") else "basic"
    printed: list[str] = []
    for step in steps:
        if step["address"]:
            is_found = _regex(step["address"], flavour, False).finds(line)
            if is_found is None:
                return None
            if is_found == bool(step["negated"]):
                continue
        if step["letter"] == "d":
            return printed
        if step["letter"] == "p":
            printed.append(line)
            continue
        matches = _regex(step["old"], flavour, "i" in step["flags"].lower()).matches(line)
        if matches is None:
            return None
        try:
            for match in reversed(matches if "g" in step["flags"] else matches[:1]):
                line = line[: match.start()] + _expanded(step["new"], match) + line[match.end() :]
        except IndexError:  # no such group
            return None
        if matches and "p" in step["flags"]:
            printed.append(line)
    return printed if options.has("-n --quiet --silent") else [*printed, line]


@functools.cache
def _steps(script: str) -> list[re.Match[str]] | None:
    steps: list[re.Match[str]] = []
    at = 0
    while step := STEP.match(script, at):
        # Versions of sed differ on whether an escaped delimiter is still an operator.
        if step["mark"] and step["mark"] in "|.*+?^$[](){}&" and "\\" + step["mark"] in step[0]:
            return None
        steps.append(step)
        at = step.end()
    return steps if at == len(script) and is_known(script) else None


@functools.cache
def _regex(expression: str, flavour: str, ignore_case: bool) -> Regex:
    with_tabs = re.sub(r"\\.", lambda pair: pair[0].replace("\\t", "\t"), expression)
    return Regex([with_tabs], flavour, ignore_case=ignore_case)


def _expanded(replacement: str, match: re.Match[str]) -> str:
    def piece(token: re.Match[str]) -> str:
        escaped = "0" if token[0] == "&" else token[0][1]
        return (match[int(escaped)] or "") if escaped.isdigit() else escaped

    return re.sub(r"(?s)\\.|&", piece, replacement)
