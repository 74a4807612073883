"""The statements of inline code: variables, branches, loops and its own functions."""

from __future__ import annotations

from ...base import cpython
from ...base.limits import CODE_STEPS, LimitExceeded
from ...base.paths import basename
from ...model.commands import Launch
from . import calls, modules
from .library import FUNCTIONS, Arguments, named
from .value import CLASS, MAPPING, MODULE, PAIR, Value, either, listed, mixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from collections.abc import Callable, Iterator, Sequence

    from .script import Script
else:
    ast = cpython.core_of("ast")

# Past this, what is left of a loop is gone through once, with an unknown item.
MOST_UNROLLED_STEPS = 200_000
MOST_STEPS_IN_A_FILE = 30_000  # the rest of a program on disk is left unread
MOST_CALL_DEPTH = 6
MOST_MODULES = 20


class Statements:
    """Each `_Node` method handles that class of node."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.scope: dict[str, Value] = {}
        self.steps = 0
        self.main = script.path
        self.other_steps = 0  # those in imported modules, or meanwhile those in the main program
        self.uncalled: dict[ast.AST, Value] = {}
        self.called: set[ast.AST] = set()
        self.returns: list[list[Value]] = []  # of each function that is being gone through
        self.skipping = False  # after a `continue` or an early `return` that is sure to be reached
        self.modules: dict[str, dict[str, Value]] = {}  # the names in each, by its path

    def whole(self, tree: ast.AST) -> None:
        self.value(tree)
        # Something else may call a method or a handler. A whole program has many that don't run.
        while self.uncalled and not self.script.path:
            self.call(self.uncalled.popitem()[1], Arguments("", [], {}))

    def value(self, node: ast.AST | None) -> Value:
        self.steps += 1
        if self.steps > CODE_STEPS:
            raise LimitExceeded(CODE_STEPS, "steps through inline code")
        if node is None or (self.script.path and self.steps > MOST_STEPS_IN_A_FILE):
            return Value()
        handler = getattr(self, "_" + type(node).__name__, self.children)
        return handler(node) or Value()

    def children(self, node: ast.AST) -> Value:
        fields = (getattr(node, field, None) for field in node._fields)
        nodes = (each for field in fields for each in (field if type(field) is list else [field]))
        return mixed([self.value(each) for each in nodes if isinstance(each, ast.AST)])

    def block(self, nodes: Sequence[ast.AST]) -> None:
        for node in nodes:
            if not self.skipping:
                self.value(node)

    def maybe(self, nodes: Sequence[ast.AST]) -> None:
        before, skipping = dict(self.scope), self.skipping
        self.block(nodes)
        self.merge(before)
        self.skipping = skipping

    def merge(self, other: dict[str, Value]) -> None:
        self.steps += len(other) // 16
        for name, value in other.items():
            self.scope[name] = either(value, self.scope.get(name, value))

    def bind(self, target: ast.AST | None, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.scope[target.id] = value
        elif isinstance(target, ast.Starred):
            self.bind(target.value, value)
        elif isinstance(target, (ast.Tuple, ast.List)):
            is_exact = not any(isinstance(each, ast.Starred) for each in target.elts)
            for index, each in enumerate(target.elts):
                is_sure = is_exact or (value.kind == PAIR and not index)
                self.bind(each, value.pick(Value(str(index)) if is_sure else Value()))
        elif isinstance(target, ast.Dict):  # JavaScript's `{ rm } = require("fs")`
            for key, each in zip(target.keys, target.values):
                name = self.value(key).text
                part = calls.attribute(self.script, value, name)
                if isinstance(each, ast.Assign):  # which gives a default
                    is_absent = value.fields is not None and name not in value.fields
                    part, each = self.value(each.value) if is_absent else part, each.targets[0]
                self.bind(each, part)
        elif isinstance(target, (ast.Attribute, ast.Subscript)):
            self._store(target, value)

    def _store(self, target: ast.Attribute | ast.Subscript, value: Value) -> None:
        owner = self.value(target.value)
        key = Value(target.attr) if isinstance(target, ast.Attribute) else self.value(target.slice)
        owner.absorb(value)
        if owner.fields is not None and key.known:
            owner.fields[key.text] = value
        elif owner.fields is not None:
            owner.fields, owner.kind = None, "" if key.origins else MAPPING
        owner.absorb(key)

    def each(self, source: Value) -> Iterator[Value]:
        """Yield a loop's items. An unknown one comes twice, since one round may affect the next."""
        items = source.items if source.fields is None else list(map(Value, source.fields))
        before = dict(self.scope)
        for item in list(items or ()):
            if self.steps > MOST_UNROLLED_STEPS:
                items = None
                break
            yield item
        for _ in range(2 if items is None else 0):
            yield source.element()
            self.merge(before)

    def call(self, callee: Value, given: Arguments, *, is_direct: bool = False) -> Value:
        """`is_direct` says that `given` has every argument, which it may not for a callback."""
        node = callee.function
        if callee.kind == CLASS:
            return self.instance_of(callee, given)
        if node and callee.file != self.script.path and callee.file in self.modules:
            return self.inside(callee.file, lambda: self.call(callee, given, is_direct=is_direct))
        if node is None:
            return calls.function(self.script, Arguments(callee.name, given.values, given.keywords))
        if len(self.returns) >= MOST_CALL_DEPTH:
            return mixed(given.all)
        self.uncalled.pop(node, None)
        self.called.add(node)
        before, skipping = dict(self.scope), self.skipping
        parameters = [each.arg for each in [*node.args.posonlyargs, *node.args.args]]
        defaults = dict(zip(parameters[::-1], map(self.value, node.args.defaults[::-1])))
        keyword_only = zip(node.args.kwonlyargs, node.args.kw_defaults if is_direct else ())
        defaults.update({each.arg: self.value(default) for each, default in keyword_only})
        bound = {**defaults, **dict(zip(parameters, given.values)), **given.keywords}
        self.scope.update({name: bound.get(name) or Value() for name in [*parameters, *bound]})
        if node.args.vararg:
            self.scope[node.args.vararg.arg] = listed(given.values[len(parameters) :])
        self.returns.append([])
        self.block(node.body if isinstance(node.body, list) else [ast.Return(node.body)])
        self.scope.update({name: before[name] for name in [*parameters, *bound] if name in before})
        self.merge(before)
        self.skipping = skipping
        returned = self.returns.pop()
        return returned[0] if len(returned) == 1 else mixed(returned)

    def instance_of(self, kind: Value, given: Arguments) -> Value:
        instance = mixed(given.all)
        # As in a dataclass, an argument may take the place of a value that the class gives.
        members = (kind.fields or {}).items()
        instance.fields = {name: v for name, v in members if v.function or not given.values}
        instance.fields.update(given.keywords)
        for name in instance.fields.keys() & {"__init__", "constructor"}:
            self.call_member(instance, Arguments(name, given.values, given.keywords))
        return instance

    def call_member(self, owner: Value, given: Arguments) -> Value:
        """Call a function that the code has defined as a part of an object, a class or a module."""
        member = owner.pick(Value(given.name))
        first = [each.arg for each in member.function.args.args[:1]] if member.function else []
        is_bound = owner.kind != MODULE and first in (["self"], ["cls"])
        values = [owner, *given.values] if is_bound else given.values
        return self.call(
            member, Arguments("", values, {**given.keywords, "this": owner}), is_direct=True
        )

    def inside(self, path: str, evaluate: Callable[[], Value]) -> Value:
        """Evaluate code of an imported module, among that module's names."""
        script = self.script
        outer, start = (script.path, self.scope), len(script.effects)
        script.path, self.scope = path, self.modules[path]
        if outer[0] == self.main:  # so that large modules do not use up the main program's steps
            self.steps, self.other_steps = self.other_steps, self.steps
        value = evaluate()
        if outer[0] == self.main:
            self.steps, self.other_steps = self.other_steps, self.steps
        self.modules[path] = self.scope
        script.path, self.scope = outer
        kept = (step for step in script.effects[start:] if modules.cannot_be_undone(script, step))
        script.effects[start:] = [
            step.within(basename(path)) if isinstance(step, Launch) else step for step in kept
        ]
        return value

    def imported(self, paths: Sequence[str]) -> Value | None:
        """Return the first of these modules that exists, if it is to be read."""
        script = self.script
        path = next(filter(script.files.is_file, paths), "") if script.run.is_local else ""
        is_unread = path not in ("", self.main, *self.modules) and len(self.modules) < MOST_MODULES
        if is_unread and (tree := modules.tree_of(self.script, path)):
            holder = _holding({"exports": _holding({})})
            self.modules[path] = {"module": holder, **(holder.fields or {})}
            # A test at the top level is nearly always for whether it is the main program.
            body = [node for node in tree.body if not isinstance(node, ast.If)]
            self.inside(path, lambda: self.value(ast.Module(body, [])))
        if path not in self.modules:
            return None
        exports = self.modules[path]["module"].pick(Value("exports"))
        if exports.function or exports.kind == CLASS:
            return exports
        return _holding({**self.modules[path], **(exports.fields or {})})

    def _Module(self, node: ast.Module) -> None:
        self.block(node.body)

    def _Import(self, node: ast.Import) -> None:
        for alias in node.names:
            if module := self.imported(modules.python_paths(self.script, alias.name, 0)):
                first, *rest = [alias.asname] if alias.asname else alias.name.split(".")
                for name in reversed(rest):
                    module = _holding({name: module})
                self.scope[first] = module
            elif alias.asname:
                self.scope[alias.asname] = named(self.script, alias.name)

    def _ImportFrom(self, node: ast.ImportFrom) -> None:
        prefix = f"{node.module}."
        for alias in node.names:
            known = [name for name in (*FUNCTIONS, "os.environ") if name.startswith(prefix)]
            for name in known if alias.name == "*" else [prefix + alias.name]:
                self.scope[alias.asname or name[len(prefix) :]] = named(self.script, name)

        def find(name: str) -> Value | None:
            return self.imported(modules.python_paths(self.script, name, node.level))

        names = (find(node.module or "") or Value()).fields or {}
        for alias in node.names:
            if alias.name == "*":
                self.scope.update(names)
            elif found := names.get(alias.name) or find(
                f"{node.module or ''}.{alias.name}".lstrip(".")
            ):
                self.scope[alias.asname or alias.name] = found

    def _Assign(self, node: ast.Assign) -> Value:
        value = self.value(node.value)
        for target in node.targets:
            self.bind(target, value)
        return value

    def _NamedExpr(self, node: ast.NamedExpr | ast.AnnAssign) -> Value:
        self.bind(node.target, value := self.value(node.value))
        return value

    _AnnAssign = _NamedExpr

    def _AugAssign(self, node: ast.AugAssign) -> None:
        self.bind(node.target, self.value(ast.BinOp(node.target, node.op, node.value)))

    def _withitem(self, node: ast.withitem) -> None:
        self.bind(node.optional_vars, self.value(node.context_expr))

    def _With(self, node: ast.With) -> None:
        self.block([*node.items, *node.body])

    def _If(self, node: ast.If) -> None:
        truth = self.value(node.test).truth
        if truth is not None:
            branch = node.body if truth else node.orelse
            self.block(branch)
            self.skipping |= bool(self.returns and branch) and isinstance(branch[-1], ast.Return)
            return None
        before = dict(self.scope)
        self.block(node.body)
        taken, self.scope, self.skipping = self.scope, before, False
        self.block(node.orelse)
        self.skipping = False
        return self.merge(taken)

    def _For(self, node: ast.For) -> None:
        for item in self.each(self.value(node.iter)):
            self.bind(node.target, item)
            self.block(node.body)
            self.skipping = False
        self.maybe(node.orelse)

    _AsyncFor = _For

    def _While(self, node: ast.While) -> None:
        for _ in range(2):
            self.maybe([node.test, *node.body, *node.orelse])

    def _Try(self, node: ast.Try) -> None:
        self.block(node.body)
        for handler in node.handlers:
            self.maybe(handler.body)
        self.block(node.orelse)
        skipping, self.skipping = self.skipping, False
        self.block(node.finalbody)
        self.skipping |= skipping

    def _Continue(self, node: ast.Continue) -> None:
        self.skipping = True

    def _Return(self, node: ast.Return | ast.Yield) -> None:
        value = self.value(node.value)
        if self.returns:
            self.returns[-1].append(value if isinstance(node, ast.Return) else mixed([value]))

    _Yield = _Return

    def _Raise(self, node: ast.Raise) -> None:
        self.script.send(self.value(node.exc))

    def _Lambda(self, node: ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef) -> Value:
        value = Value()
        value.function, value.file = node, self.script.path
        if not isinstance(node, ast.Lambda):
            self.scope[node.name] = value
            if node.decorator_list:
                self.called_from_elsewhere(value)
        return value

    _FunctionDef = _AsyncFunctionDef = _Lambda

    def _ClassDef(self, node: ast.ClassDef) -> None:
        before, kind = dict(self.scope), Value(kind=CLASS)
        for member in node.body:
            self.called_from_elsewhere(self.value(member))
        kind.fields = {name: v for name, v in self.scope.items() if before.get(name) is not v}
        self.scope = {**before, node.name: kind}

    def called_from_elsewhere(self, value: Value) -> None:
        if value.function and value.function not in self.called and value.file not in self.modules:
            self.uncalled[value.function] = value


def _holding(names: dict[str, Value]) -> Value:
    module = Value(kind=MODULE)
    module.fields = names
    return module
