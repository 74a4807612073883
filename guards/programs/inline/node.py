"""JavaScript or TypeScript that node, bun, deno or tsx is given in a flag or on standard input."""

from __future__ import annotations

from ...model.commands import Arg
from ...model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...engine.scene import Scene
    from ...model.commands import Command
    from ...model.effects import Effect

CODE_FLAGS = "-e --eval -p --print -pe"
PRELOAD_FLAGS = "-r --require --import --preload"
ENV_FLAGS = "--env-file --env-file-if-exists"
VALUED = f"-e --eval {PRELOAD_FLAGS} {ENV_FLAGS} --input-type --loader -C --conditions --ext"


def run(command: Command, scene: Scene) -> Iterator[Effect]:
    is_deno_eval = command.name == "deno" and command.args[:1] == ["eval"]
    has_subcommand = is_deno_eval or (command.name in ("deno", "bun") and "run" in command.args[:1])
    options = Options(command.args[has_subcommand:], VALUED, in_order=True, clusters=False)
    operands = options.operands
    code: str | None = options.value(CODE_FLAGS)
    if code is None and operands and (is_deno_eval or options.has(CODE_FLAGS)):
        code, operands = operands[0], operands[1:]
    elif code is None and operands[:1] in ([], ["-"]):
        code = scene.input_text(command)
    elif code is None and command.path(operands[0]) in scene.walker.written:  # by this same call
        code, operands = scene.read_file(command.path(operands[0])), operands[1:]
    if code:
        yield from _effects(command, scene, code, options, operands)


def _effects(
    command: Command, scene: Scene, code: str, options: Options, operands: list[Arg]
) -> list[Effect]:
    from .expressions import effects
    from .lexer import JAVASCRIPT
    from .library import named
    from .parser import call, parse
    from .script import Script
    from .value import Value

    script = Script(command, scene, code, [command.argv[0], *operands])
    for module in options.values(PRELOAD_FLAGS):
        named(script, module)
    loads_dotenv = command.name == "bun" or options.has(ENV_FLAGS)
    for path in options.values(ENV_FLAGS) or [Arg(".env")] * loads_dotenv:
        script.environment.absorb(script.read(Value(path)))
    tree = parse(code, JAVASCRIPT)
    if options.has("-p --print -pe") and tree.body:
        tree.body[-1] = call("print", tree.body[-1])  # type: ignore[call-overload]
    return effects(tree, script)
