"""Python that is given with `-c` or on standard input."""

from __future__ import annotations

from ...base import cpython
from ...base.limits import CODE_CHARACTERS, LimitExceeded
from ...model.commands import OPAQUE, Arg
from .expressions import UNKNOWN_NAME, effects
from .script import Script

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from collections.abc import Iterator

    from ...engine.scene import Scene
    from ...model.commands import Command
    from ...model.effects import Effect
else:
    ast = cpython.core_of("ast")


def run(command: Command, scene: Scene) -> Iterator[Effect]:
    flag, subject, rest = _program(command.args)
    code = subject if flag == "c" else scene.input_text(command) if subject == "-" else None
    if not flag and command.path(subject) in scene.walker.written:  # by this same call
        code = scene.read_file(command.path(subject))
    if code:
        yield from effects(_tree(code), Script(command, scene, code, [Arg("-c"), *rest]))


def _program(args: list[Arg]) -> tuple[str, Arg, list[Arg]]:
    """`c`, `m` or no flag; the code, module or file; and the arguments that it gets."""
    words = iter(args)
    for word in words:
        if word == "-" or not word.startswith("-"):
            return "", word, list(words)
        for index, letter in enumerate("" if word.startswith("--") else word[1:], 2):
            if letter in "cmWX":
                value = word.like(word[index:]) if word[index:] else next(words, Arg(""))
                if letter in "cm":
                    return letter, value, list(words)
                break
    return "", Arg("-"), []


def _tree(code: str) -> ast.AST:
    import warnings

    if len(code) > CODE_CHARACTERS:
        raise LimitExceeded(CODE_CHARACTERS, "characters of Python")
    try:
        source = code.replace(OPAQUE, UNKNOWN_NAME)
        # A warning about `"\d"` in the agent's code is not for the hook's own output.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree: ast.AST = compile(source, "<inline>", "exec", ast.PyCF_ONLY_AST, True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # It may be for a newer Python than the hook's. Its calls read much like Ruby's.
        from .lexer import RUBY
        from .parser import parse

        tree = parse(code, RUBY)
    return tree
