"""Perl, Ruby and PHP that is given in a flag or on standard input."""

from __future__ import annotations

from ...model.commands import Arg, joined
from ...model.options import Options
from ..filters import substitutions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...engine.scene import Scene
    from ...model.commands import Command
    from ...model.effects import Effect

# Per language: the letters that take code, those whose value is the rest of the word, and those
# whose value may also be the next word.
SWITCHES = {
    "perl": ("eE", "iFMmxCdD", "I"),
    "ruby": ("e", "iFxWK", "rICE"),
    "php": ("r", "", "dcf"),
}


class Switches:
    def __init__(self, args: list[Arg], language: str) -> None:
        takes_code, attached, valued = SWITCHES[language]
        self.letters = ""
        self.code: list[Arg] = []
        self.operands: list[Arg] = []
        words = iter(args)
        for word in words:
            if word in ("-", "--") or not word.startswith("-"):
                self.operands = [word, *words][word == "--" :]
            for index, letter in enumerate("" if self.operands or word[1] == "-" else word[1:], 2):
                self.letters += letter
                if letter in takes_code + valued:
                    value = word.like(word[index:]) if word[index:] else next(words, Arg(""))
                    self.code += [value] * (letter in takes_code)
                if letter in takes_code + valued + attached:
                    break


def run(command: Command, scene: Scene) -> Iterator[Effect]:
    language = command.name
    switches = Switches(command.args, language)
    files = switches.operands
    if language != "php" and not set("npa").isdisjoint(switches.letters):
        files = files if switches.code else files[1:]
        # `perl -pe s/a/b/` is sed by another name. Any other program prints what it likes.
        is_like_sed = (
            language == "perl" and "p" in switches.letters and "$" not in "".join(switches.code)
        )
        script = "\n".join(switches.code) if is_like_sed else ""
        flags = [Arg("-E"), *[Arg("-i")] * ("i" in switches.letters)]
        yield from substitutions(command, script or "?", Options(flags), files)
    is_on_stdin = switches.operands[:1] in ([], ["-"]) and "f" not in switches.letters
    code: str | None = joined(switches.code, "\n")
    if code := code or (scene.input_text(command) if is_on_stdin else None):
        yield from _effects(command, scene, language, code, files)


def _effects(
    command: Command, scene: Scene, language: str, code: str, operands: list[Arg]
) -> list[Effect]:
    from .expressions import effects
    from .lexer import PERL, PHP, RUBY
    from .parser import parse
    from .script import Script

    dialect = {"perl": PERL, "ruby": RUBY, "php": PHP}[language]
    script = Script(command, scene, code, [*command.argv[: language == "php"], *operands])
    return effects(parse(code.removeprefix("<?php"), dialect), script)
