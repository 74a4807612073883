"""What a plain sed script prints for one line: `s`, `d` and `p`, with or without a `/pattern/`."""

from __future__ import annotations

import re

from .regex import translate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.options import Options

STEP = re.compile(
    r"""[\s;]* (?: /(?P<address>(?:\\.|[^/\\])*)/ \s* (?P<negated>!?) \s* )?
    (?: (?P<letter>[dp])
      | s(?P<mark>[^\\\n]) (?P<old>(?:\\.|(?!(?P=mark))[^\\])*) (?P=mark)
        (?P<new>(?:\\.|(?!(?P=mark))[^\\])*) (?P=mark) (?P<flags>[gpIi]*)
    ) [ \t]* (?:[;\n][\s;]*|\Z)""",
    re.VERBOSE,
)


def run(script: str, options: Options, line: str) -> list[str] | None:
    """None if the script does anything else."""
    flavour = "extended" if options.has("-E -r --regexp-extended") else "basic"
    printed: list[str] = []
    at = 0
    try:
        while at < len(script):
            step = STEP.match(script, at)
            if step is None:
                return None
            at = step.end()
            if not _applies(step, flavour, line):
                continue
            if step["letter"] == "d":
                return printed
            count = 1
            if not step["letter"]:
                line, count = _substitute(step, flavour, line)
            if count and "p" in (step["letter"] or step["flags"]):
                printed.append(line)
    except (re.error, IndexError):
        return None
    return printed if options.has("-n --quiet --silent") else [*printed, line]


def _applies(step: re.Match[str], flavour: str, line: str) -> bool:
    if not step["address"]:
        return True
    found = re.search(translate(step["address"], flavour), line)
    return not found if step["negated"] else bool(found)


def _substitute(step: re.Match[str], flavour: str, line: str) -> tuple[str, int]:
    def replacement(match: re.Match[str]) -> str:
        def piece(token: re.Match[str]) -> str:
            if token[0] == "&":
                return match[0]
            escaped = token[0][-1]
            return (match[int(escaped)] or "") if escaped.isdigit() else escaped

        return re.sub(r"\\.|&", piece, step["new"])

    flags = re.IGNORECASE if "i" in step["flags"].lower() else 0
    count = 0 if "g" in step["flags"] else 1
    return re.subn(translate(step["old"], flavour), replacement, line, count=count, flags=flags)
