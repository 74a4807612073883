"""Compiles a module of the runtime into code that the bytecode cache loads quickly.

Loading costs more than running does. So the code has no types or positions, `linker` leaves out
the globals that everyday calls do not use, and each remaining function that they do not run is a
stub, which loads the real one when it is first called.
"""

from __future__ import annotations
import __future__

import ast
import sys
from types import CodeType

from . import linker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator
    from typing import Any

LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
IS_GENERATOR = 0x20  # `inspect.CO_GENERATOR`
PLACE_OF = "\0the place of the function on line {}"


def compiled(
    source: bytes,
    path: str,
    modules: Collection[str],
    hot: Collection[str] | None,
    put_aside: Callable[[Any], int],
) -> CodeType:
    """Return a module's code, which takes its imports of `modules` from the cache's loader.

    `hot` has the globals to keep in that code, and as `name()` the functions that keep their own.
    None keeps all. `put_aside` stores anything else, and returns its place in the cache.
    """
    tree = ast.parse(source, path)
    _drop_types(tree.body)
    linker.link_imports(tree, path, modules)
    if hot is None:
        return _code(tree.body, path)
    if path.startswith("guardpack/"):  # bashlex's code runs outside any module
        unused = linker.take_unused_globals(tree, {name.removesuffix("()") for name in hot})
        places = {name: put_aside(_code([node], path)) for name, node in unused.items()}
        tree.body[:0] = ast.parse(f"__self__ = __complete__(__name__, {put_aside(places)})").body
    marked = set(_mark_deferred(tree.body, hot))
    return _with_stubs(_code(tree.body, path), marked, put_aside)


def _code(body: list[ast.stmt], path: str) -> CodeType:
    tree = ast.Module(body, [])
    return _without_lines(compile(tree, path, "exec", LAZY_ANNOTATIONS, True, optimize=2))


def _mark_deferred(
    body: list[ast.stmt], hot: Collection[str], prefix: str = ""
) -> Iterator[tuple[str, int]]:
    """Pass each cold function through the loader's `defer`, and yield its name and line."""
    for at, node in reversed(list(enumerate(body))):
        if isinstance(node, ast.ClassDef):
            yield from _mark_deferred(node.body, hot, f"{prefix}{node.name}.")
        elif (
            isinstance(node, ast.FunctionDef)
            and f"{prefix}{node.name}()" not in hot
            and _is_plain(node)
        ):
            call = f"__defer__({node.name}, {node.name!r}, {PLACE_OF.format(node.lineno)!r})"
            while node.decorator_list:
                call = f"{ast.unparse(node.decorator_list.pop())}({call})"
            body.insert(at + 1, ast.parse(f"{node.name} = {call}").body[0])
            yield node.name, node.lineno


def _is_plain(function: ast.FunctionDef) -> bool:
    """A method that uses `super` is a closure, and a setter's decorator needs its old name."""
    names = {getattr(node, "id", "") for node in ast.walk(function)}
    has_plain_decorators = all(isinstance(each, ast.Name) for each in function.decorator_list)
    return has_plain_decorators and names.isdisjoint(("super", "__class__"))


def _with_stubs(
    code: CodeType, marked: Collection[tuple[str, int]], put_aside: Callable[[CodeType], int]
) -> CodeType:
    if not marked:
        return code
    constants, places = list(code.co_consts), {}
    for at, inner in enumerate(constants):
        if type(inner) is CodeType and (inner.co_name, inner.co_firstlineno) in marked:
            places[PLACE_OF.format(inner.co_firstlineno)] = put_aside(inner)
            constants[at] = _GENERATOR_STUB if inner.co_flags & IS_GENERATOR else _STUB
        elif type(inner) is CodeType:
            constants[at] = _with_stubs(inner, marked, put_aside)
    placed = (places.get(each, each) if type(each) is str else each for each in constants)
    return code.replace(co_consts=tuple(placed))


def _without_lines(code: CodeType) -> CodeType:
    """Drop the tables of positions, a quarter of the code's size. No hook prints a traceback."""
    if sys.version_info < (3, 11) or "/cli/" in code.co_filename:
        return code
    inner = (_without_lines(each) if type(each) is CodeType else each for each in code.co_consts)
    return code.replace(co_linetable=b"", co_consts=tuple(inner))


def _stub(*args: Any, __deferred__: Any, **keywords: Any) -> Any:
    function, loader, place = __deferred__
    function.__code__ = loader.read(place)
    return function(*args, **keywords)


def _generator_stub(*args: Any, __deferred__: Any, **keywords: Any) -> Any:
    function, loader, place = __deferred__
    function.__code__ = loader.read(place)
    return (yield from function(*args, **keywords))


_STUB, _GENERATOR_STUB = (
    _without_lines(stub.__code__.replace(co_filename="<stub>")) for stub in (_stub, _generator_stub)
)


def _drop_types(body: list[ast.stmt]) -> None:
    """Remove what only a type checker reads, which is much of what a module takes to load."""
    for at, node in enumerate(body):
        if isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING":
            node.test, node.body = ast.copy_location(ast.Constant(False), node), [_nothing(node)]
        elif isinstance(node, ast.ImportFrom) and node.module == "__future__":
            body[at] = _nothing(node)  # the compiler's flag does the same, with no import
        elif isinstance(node, ast.ClassDef):
            _drop_types(node.body)
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
            for argument in (*node.args.args, *node.args.kwonlyargs):
                argument.annotation = None


def _nothing(node: ast.stmt) -> ast.stmt:
    return ast.copy_location(ast.Pass(), node)
