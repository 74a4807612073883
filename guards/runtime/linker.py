"""Rewrites a module's imports and globals, so that a hook loads only those that it uses.

A relative import becomes a look-up in the cache's loader. A global that everyday calls do not use
is left out of the module, whose `__getattr__` defines it on demand.
"""

from __future__ import annotations

import ast
from collections import Counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator


def link_imports(node: ast.AST, path: str, modules: Collection[str]) -> None:
    """Replace each relative import from one of `modules` by an assignment for each name."""
    for field in ("body", "orelse", "handlers", "finalbody"):  # expressions hold no imports
        block = getattr(node, field, [])
        for at, inner in reversed(list(enumerate(block))):
            link_imports(inner, path, modules)
            if isinstance(inner, ast.ImportFrom) and inner.level:
                block[at : at + 1] = _linked(inner, path, modules)


def _linked(node: ast.ImportFrom, path: str, modules: Collection[str]) -> list[ast.stmt]:
    source = ".".join([*path.split("/")[: -node.level], *filter(None, [node.module])])
    if source not in modules or node.names[0].name == "*":
        node.module, node.level = source, 0  # the loader's modules do not know their package
        return [node]
    lines = [
        f"{alias.asname or alias.name} = __modules__[{source + '.' + alias.name!r}]"
        if f"{source}.{alias.name}" in modules
        else f"{alias.asname or alias.name} = __modules__[{source!r}].{alias.name}"
        for alias in node.names
    ]
    return ast.parse("\n" * (node.lineno - 1) + ";".join(lines)).body


def take_unused_globals(tree: ast.Module, used: Collection[str]) -> dict[str, ast.stmt]:
    """Remove the definitions of the other globals, and return them by name.

    Python asks a module's `__getattr__` only for attributes, so the module's own code now reaches
    those names through `__self__`. A name that is bound twice, in whatever scope, stays.
    """
    nodes = list(ast.walk(tree))
    bindings = Counter(name for node in nodes for name in _bound_by(node))
    taken = {
        name: node
        for node in tree.body
        if (name := _defined_by(node)) and name not in used and bindings[name] == 1
    }
    tree.body = [node for node in tree.body if _defined_by(node) not in taken]

    def redirected(node: object) -> object:
        if isinstance(node, ast.Name) and node.id in taken and isinstance(node.ctx, ast.Load):
            module = ast.copy_location(ast.Name("__self__", ast.Load()), node)
            return ast.copy_location(ast.Attribute(module, node.id, ast.Load()), node)
        return node

    for node in nodes:
        for field, value in ast.iter_fields(node):
            if isinstance(value, list):
                value[:] = map(redirected, value)
            else:
                setattr(node, field, redirected(value))
    return taken


def _defined_by(node: ast.stmt) -> str:
    """Return the one name that a statement defines, if it does no more than that."""
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return "" if node.decorator_list else node.name  # a decorator may register it
    if isinstance(node, ast.Assign) and len(node.targets) == 1:
        return getattr(node.targets[0], "id", "")
    return getattr(node.target, "id", "") if isinstance(node, ast.AnnAssign) else ""


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    elif isinstance(node, ast.arg):
        yield node.arg
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, (ast.FunctionDef, ast.ClassDef, ast.ExceptHandler)) and node.name:
        yield node.name
