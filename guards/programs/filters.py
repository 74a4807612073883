"""Programs that print some of their input. Where it can be told, a Read says which part."""

from __future__ import annotations

from ..model.commands import Arg
from ..model.effects import Copy, Edit, Read
from ..model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..engine.scene import Scene
    from ..model.commands import Command
    from ..model.effects import Effect, Filter

AWK_TESTS_FOR_A_VALUE = ("length($2)", '$2==""', '$2!=""', "$2?")
JQ_PAIRS = ("--arg", "--argjson", "--slurpfile", "--rawfile")
JQ_SHAPES = ("keys", "keys[]", "keys_unsorted", "length", "type", "empty", "paths")


def _reads(command: Command, words: Sequence[Arg], search: Filter | None) -> Iterator[Effect]:
    for word in words or [Arg("-")]:
        yield Read(command, word, search=search)


def grep(command: Command, scene: Scene) -> Iterator[Effect]:
    from .grep import Grep

    parsed = Grep.parse(command, scene.workspace)
    if not parsed.prints_lines:
        return
    for word in parsed.files or [Arg("-")]:
        read = Read(
            command, word, tree=parsed.tree(command.path(word)), search=parsed.search.printed
        )
        read.with_context, read.follows_links = parsed.has_context, parsed.follows_links
        read.labels_lines = parsed.labels_lines
        read.picks_lines = not parsed.search.only_matching
        yield read


def cut(command: Command, _: Scene) -> Iterator[Effect]:
    options = Options(command.args, "-d --delimiter -f --fields -c -b")
    delimiter = options.value("-d --delimiter")
    first_only = options.value("-f --fields") == "1" and not options.has("--complement")
    search = _first_field(delimiter) if delimiter and first_only else None
    return _reads(command, options.operands, search)


def _first_field(delimiter: str) -> Filter:
    return lambda line: [line.partition(delimiter)[0]]


def _program_and_files(operands: list[Arg], *, is_in_file: bool) -> tuple[Arg, list[Arg]]:
    """The program is empty where it is not on the command line."""
    if is_in_file or not operands:
        return Arg(), operands
    return operands[0], operands[1:]


def awk(command: Command, _: Scene) -> Iterator[Effect]:
    options = Options(command.args, "-F -v -f -i")
    program, words = _program_and_files(options.operands, is_in_file=options.has("-f"))
    if options.value("-i") == "inplace":
        return (Edit(command, word) for word in words)
    code, own_delimiter = _awk_body(program)
    if code.startswith("{sub(/=.*/,") and "&" not in code:
        return _reads(command, words, _first_field("="))
    fields = _awk_fields(code)
    if fields == set():
        return iter(())
    assigned = [word[3:] for word in options.values("-v") + words if word.startswith("FS=")]
    delimiter = options.value("-F") or own_delimiter or "".join(assigned[-1:])
    return _reads(
        command, words, _first_field(delimiter) if fields == {"1"} and delimiter else None
    )


def _awk_body(program: str) -> tuple[str, str]:
    """The program less what prints no value, and the delimiter that its BEGIN block sets."""
    before, begins, rest = program.partition("BEGIN")
    setup, _, after = rest.partition("}")
    code = before + after if begins and "print" not in setup else program
    code = code.replace(" ", "")
    for test in AWK_TESTS_FOR_A_VALUE:
        code = code.replace(test, "")
    return code, setup.replace(" ", "").partition('FS="')[2][:1]


def _awk_fields(code: str) -> set[str] | None:
    """The fields that the actions use. None unless every action says what it prints."""
    actions = [text.partition("}")[0] for text in code.split("{")[1:]]
    if not code.endswith("}") or not all(
        text.partition("print")[2].strip("f;") for text in actions
    ):
        return None
    return {piece[:2].rstrip(',;)"') for text in actions for piece in text.split("$")[1:]}


def sed(command: Command, _: Scene) -> Iterator[Effect]:
    # `-i.bak` holds its suffix, and macOS takes an empty one as the next word.
    suffix = next((arg[2:] for arg in command.args if arg.startswith("-i")), "")
    args = [Arg("-i") if arg.startswith("-i") else arg for arg in command.args if arg]
    options = Options(args, "-e --expression -f --file")
    scripts, words = options.values("-e --expression"), options.operands
    if not scripts and not options.has("-f --file"):
        scripts, words = words[:1], words[1:]
    if suffix:
        yield from (Copy(command, word, command.path(word) + suffix) for word in words)
    yield from substitutions(command, "\n".join(scripts) or "?", options, words)


def substitutions(
    command: Command, script: str, options: Options, words: Sequence[Arg]
) -> Iterator[Effect]:
    """The effects of a sed script, with sed's own flags in `options`."""

    def run(line: str) -> list[str] | None:
        from . import sed

        return sed.run(script, options, line)

    def search(line: str) -> list[str]:
        printed = run(line)
        return [line] if printed is None else printed

    if not options.has("-i --in-place"):
        yield from _reads(command, words, search)
        return
    for word in words:
        edit = Edit(command, word)
        edit.foresee = run
        yield edit


def jq(command: Command, _: Scene) -> Iterator[Effect]:
    args, loaded = list(command.args), []
    for at in reversed(range(len(args) - 2)):
        if args[at] in JQ_PAIRS:
            if args[at].endswith("file"):
                loaded.append(args[at + 2])
            del args[at : at + 3]
    options = Options(args, "--indent -f --from-file -o -p --output-format --input-format")
    operands = options.operands
    if operands[:1] in (["e"], ["eval"]):
        operands = operands[1:]
    program, words = _program_and_files(operands, is_in_file=options.has("-f --from-file"))
    if options.has("-i --inplace --in-place"):
        return (Edit(command, word) for word in words)
    if program.rpartition("|")[2].strip() in JQ_SHAPES:
        return iter(())
    reads_input = not options.has("-n --null-input") or "input" in program
    return (
        Read(command, word) for word in [*loaded, *(words or [Arg("-")] if reads_input else ())]
    )
