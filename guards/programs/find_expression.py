"""Evaluates a `find` expression on one path at a time. A test that is not known goes both ways."""

from __future__ import annotations

import time

from ..base import disk, wildcards
from ..base.limits import NESTING, LimitExceeded
from ..base.paths import basename, inside, upward
from ..model.selection import Selection
from ..model.words import OPAQUE, Arg
from ..workspace.present import FILE, FOLDER, SYMLINK
from .find import RUNS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..model.commands import Command
    from ..workspace.present import Present

    # Takes a path, and adds the actions that it may reach. Returns: may be true, may be false.
    Test = Callable[[str, set[object]], tuple[bool, bool]]

PRINTS = ("-print", "-print0", "-printf", "-ls")
NO_OPERAND = (
    "-depth -d -xdev -mount -follow -daystart -noleaf -true -false -empty -prune -quit -delete "
    "-print -print0 -ls -readable -writable -executable -nouser -nogroup -ignore_readdir_race"
).split()
ALWAYS_TRUE = ("-depth", "-d", "-xdev", "-mount", "-follow", "-daystart", "-true", "-regextype")
UNDERSTOOD = (
    *ALWAYS_TRUE,
    *"-name -iname -path -ipath -wholename -type -mindepth -maxdepth -prune -false".split(),
)
TYPES = {"f": FILE, "d": FOLDER, "l": SYMLINK}
SIZE_UNITS = {"c": 1, "w": 2, "b": 512, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}
AGE_UNITS = {"time": 86400, "min": 60}


class Expression:
    def __init__(self, command: Command, files: Present) -> None:
        self._files = files
        self._is_exact = not command.host
        args = list(command.args)
        self._flavour = "extended" if "-E" in args or "-regextype" in args else "emacs"
        while args and args[0] in ("-H", "-L", "-P", "-E", "-X", "-s", "-x", "-d"):
            args.pop(0)
        folders = []
        while args and not args[0].startswith("-") and args[0] not in ("(", "!"):
            folders.append(args.pop(0))
        self._roots = {command.path(folder): str(folder) for folder in folders or [Arg(".")]}
        self._remote = bool(command.host)
        if "-depth" in args[:-1] and args[args.index(Arg("-depth")) + 1].lstrip("+-").isdecimal():
            args[args.index(Arg("-depth"))] = Arg("-level")  # BSD's test, which takes a number
        self._rest = args[::-1]
        self._depths = {"-mindepth": 0, "-maxdepth": 1 << 30}
        self._actions: list[tuple[str, list[Arg]]] = []
        self._reached: dict[str, set[object]] = {}
        self._paths = Selection(self._roots, bool)
        self._test = self._either(0)
        self._prunes = "-prune" in args and not {"-delete", "-depth"} & set(args)
        if not self._actions:
            self._test = _both([self._test, self._action("-print", [])])

    def actions(self) -> list[tuple[str, Selection, list[Arg]]]:
        def reaching(index: int) -> Selection:
            return Selection(
                self._roots, lambda path: self._reaches(path, index), is_exact=self._is_exact
            )

        return [(name, reaching(at), argv) for at, (name, argv) in enumerate(self._actions)]

    def _reaches(self, path: str, action: int) -> bool:
        root = next(root for root in self._roots if inside(path, root))
        depth = path[len(root.rstrip("/")) :].rstrip("/").count("/")
        if not self._depths["-mindepth"] <= depth <= self._depths["-maxdepth"]:
            return False
        if action not in self._run(path):
            return False
        if not self._prunes:
            return True
        above = list(upward(path))[1 : depth + 1 - self._depths["-mindepth"]]
        return not any("-prune" in self._run(folder) for folder in above)

    def _run(self, path: str) -> set[object]:
        if path not in self._reached:
            self._test(path, self._reached.setdefault(path, set()))
        return self._reached[path]

    def _next_is(self, *words: str) -> bool:
        found = bool(self._rest) and self._rest[-1] in words
        if found:
            self._rest.pop()
        return found

    def _either(self, depth: int) -> Test:
        if depth > NESTING:
            raise LimitExceeded(NESTING, "levels of nesting")
        choices: list[list[Test]] = [[]]
        while self._rest and not (self._next_is(")") and depth):
            if self._next_is("-o", "-or", ","):
                choices.append([])
            elif self._rest and not self._next_is("-a", "-and"):
                negated = False
                while self._next_is("!", "-not"):
                    negated = not negated
                test = self._either(depth + 1) if self._next_is("(") else self._primary()
                choices[-1].append(_not(test) if negated else test)
        return _not(_both([_not(_both(tests)) for tests in choices]))

    def _action(self, name: str, argv: list[Arg]) -> Test:
        index = len(self._actions)
        self._actions.append((name, argv))

        def act(_: str, reached: set[object]) -> tuple[bool, bool]:
            reached.add(index)
            return True, name in RUNS

        return act

    def _command_words(self) -> list[Arg]:
        """What `-exec` runs: the words up to a `;`, or up to the `+` of `{} +`."""
        argv: list[Arg] = []
        while self._rest and not self._next_is(";"):
            if argv[-1:] == ["{}"] and self._next_is("+"):
                break
            argv.append(self._rest.pop())
        return argv

    def _primary(self) -> Test:
        name = self._rest.pop() if self._rest else Arg("-true")
        if name in RUNS:
            self._is_exact &= not self._actions  # or else it depends on how an earlier one ends
            return self._action(name, self._command_words())
        value = self._rest.pop() if self._rest and name not in NO_OPERAND else Arg()
        if name in ("-delete", *PRINTS):
            return self._action(name, [value] if value else [])
        self._is_exact &= name in UNDERSTOOD and OPAQUE not in value
        if name in self._depths and value.isdecimal():
            self._depths[name] = int(value[:9])

        def test(path: str, reached: set[object]) -> tuple[bool, bool]:
            if name == "-prune":
                reached.add(name)
            result = self._holds(name, value, path)
            return result is not False, result is not True

        return test

    def _holds(self, name: str, value: str, path: str) -> bool | None:
        if name in (*ALWAYS_TRUE, *self._depths, "-prune", "-false"):
            return name != "-false"
        if OPAQUE in value:
            return None
        kind = name.removeprefix("-i").removeprefix("-")
        if kind in ("name", "path", "wholename", "regex"):
            printed = self._paths.printed(path)
            text = basename(printed) if kind == "name" else printed
            ignores_case = name.startswith("-i")
            if kind == "regex":
                from .regex import finds

                return finds(value, text, self._flavour, ignore_case=ignores_case, whole=True)
            if ignores_case:
                value, text = value.lower(), text.lower()
            return wildcards.matches(value, text)
        try:
            return None if self._remote else _holds_for_file(name, value, path, self._files)
        except ValueError:
            return None


def _holds_for_file(name: str, value: str, path: str, files: Present) -> bool | None:
    kinds = files.kinds(path, follow=False) - {""}
    if name == "-type":
        fitting = kinds & {TYPES.get(letter) for letter in value.split(",")}
        return bool(fitting) if len(kinds) == 1 else None
    if name == "-xtype" and value == "l":
        return not files.contents(path)
    if name == "-empty" and kinds == {FOLDER}:
        return not files.entries(path)
    origin = files.origin(path, follow=False)
    status = disk.status(origin) if origin else None
    if status is None:
        return None
    if name == "-empty":
        return not status.st_size
    times = {"-a": status.st_atime, "-c": status.st_ctime, "-m": status.st_mtime}
    if name[:2] in times and name[2:] in AGE_UNITS:
        return _compare(int((time.time() - times[name[:2]]) // AGE_UNITS[name[2:]]), value)
    if name == "-size":
        unit = SIZE_UNITS.get(value[-1:], 512)
        return _compare(-(-status.st_size // unit), value.rstrip("cwbkMG"))
    return None


def _compare(actual: int, wanted: str) -> bool:
    number = int(wanted.lstrip("+-"))
    if wanted[0] == "+":
        return actual > number
    if wanted[0] == "-":
        return actual < number
    return actual == number


def _not(test: Test) -> Test:
    def run(path: str, reached: set[object]) -> tuple[bool, bool]:
        may_hold, may_fail = test(path, reached)
        return may_fail, may_hold

    return run


def _both(tests: list[Test]) -> Test:
    def run(path: str, reached: set[object]) -> tuple[bool, bool]:
        may_fail = False
        for test in tests:
            may_hold, fails = test(path, reached)
            may_fail = may_fail or fails
            if not may_hold:
                return False, True
        return True, may_fail

    return run
