"""What the bytecode cache loads is what the source says, though much of it is loaded late."""

import ast
import importlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

from guardpack.guards import runtime
from guardpack.guards.config.pattern_index import BY_PROGRAM
from guardpack.guards.config.recipe_index import DATA, RULES
from guardpack.guards.programs.index import HOMES
from guardpack.guards.runtime.bytecode_cache import PRECOMPUTED, read_profile
from support.lifecycle import PYTHONS

RUNTIME = Path(runtime.__file__).parent
SAMPLE = """
from ..base.lazy import lazy

SEEN = []
size = 7  # a parameter has this name too

def plain(first, second=2, *rest, third=3, **more):
    return [first, second, rest, third, more]

def counting(end):
    sent = yield from range(end)
    return sent

def factorial(n):
    return n * factorial(n - 1) if n else 1

class Base:
    def __init__(self, size):
        self.size = size

    @lazy
    def doubled(self):
        return self.size * 2

    @property
    def name(self):
        return self._name

    @name.setter
    def name(self, name):
        self._name = name.upper()

    @classmethod
    def unit(cls):
        return cls(1)

    @staticmethod
    def nothing():
        return None

class Child(Base):
    def __init__(self, size):
        super().__init__(size + 1)

def answers():
    child = Child.unit()
    child.name = "a"
    SEEN.append(size)
    return [
        plain(1), plain(1, 5, 6, third=7, args=8, function=9), list(counting(3)), factorial(5),
        child.doubled, child.name, vars(child), child.nothing(), plain.__name__, [*SEEN],
    ]
"""


def profile():
    groups = read_profile((RUNTIME / "profile.txt").read_text())
    return {module: hot for group in groups for module, hot in group.items()}


def globals_of(module):
    """Leave out a package's submodules, which it has only if an earlier test imported them."""
    names = vars(importlib.import_module(module))
    return {name for name in names if f"{module}.{name}" not in sys.modules}


def names_in(module):
    """Return the names that a module's source defines, assigns or imports, in any scope."""
    path = RUNTIME.parent.joinpath(*module.split(".")[2:])
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    nodes = ast.walk(ast.parse(path.read_text() if path.exists() else ""))
    names = {getattr(node, field, "") for node in nodes for field in ("name", "asname", "id")}
    return names - {"annotations", "TYPE_CHECKING", "__file__"}


def through_the_cache(hook, python, script):
    """Run a script in place of the launcher's last line, and return what it prints."""
    launcher = hook.world.project / ".claude/guardpack/launch.py"
    start = launcher.read_text().rpartition("\nmain(")[0]
    text = f"__file__ = {str(launcher)!r}\n{start}\nimport importlib, json\n{script}"
    done = subprocess.run(
        [python, "-IS", "-W", "error::DeprecationWarning", "-"],
        input=text,
        env=hook.world.hook_env,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize(
    ("hot", "loaded"),
    [
        ([], []),
        (["plain", "counting", "Child", "answers()"], ["Base", "Child", "answers", "plain"]),
    ],
)
def test_a_definition_that_is_loaded_late_behaves_as_it_would_have(
    shared_hook, python, hot, loaded
):
    script = f"""
from guardpack.guards.runtime.compiler import compiled
aside, loader = [], sys.meta_path[0]
sample = sys.modules["sample"] = type(sys)("sample")
read = loader.read
loader.read = lambda place: aside[~place] if place < 0 else read(place)
put_aside = lambda code: aside.append(code) or -len(aside)
path, modules = "guardpack/guards/runtime/sample.py", ["guardpack.guards.base.lazy"]
exec(compiled({SAMPLE!r}, path, modules, {hot!r}, put_aside), vars(sample))
loaded = sorted(vars(sample).keys() & {{"plain", "factorial", "Base", "Child", "answers", "SEEN"}})
print(json.dumps([loaded, sample.answers(), sample.answers(), hasattr(sample, "absent")]))
"""
    scope = {"__package__": runtime.__name__}
    exec(SAMPLE, scope)
    first, second = (json.loads(json.dumps(scope["answers"]())) for _ in range(2))
    assert through_the_cache(shared_hook, python, script) == [loaded, first, second, False]


@pytest.mark.parametrize("python", PYTHONS)
def test_each_module_of_the_profile_has_all_of_its_globals(shared_hook, python):
    expected = {
        module: sorted(names_in(module) & globals_of(module))
        for module in profile().keys() - PRECOMPUTED.keys()
    }
    script = f"""
wanted = {expected!r}
print(json.dumps([
    (module, name) for module in wanted for name in wanted[module]
    if not hasattr(importlib.import_module(module), name)
]))
"""
    assert sum(map(len, expected.values())) > 1000
    assert through_the_cache(shared_hook, python, script) == []


@pytest.mark.parametrize("python", PYTHONS)
def test_each_stub_leads_to_its_own_function(shared_hook, python):
    script = """
import gc
for name in list(sys.meta_path[0].index):
    if name.startswith("guardpack"):
        importlib.import_module(name)
functions = [each for each in gc.get_objects() if type(each) is type(lambda: 0)]
stubs = [each for each in functions if each.__code__.co_filename == "<stub>"]
pairs = [(stub, sys.meta_path[0].read(stub.__kwdefaults__["__deferred__"][2])) for stub in stubs]
describe = lambda name, code: [name, bool(code.co_flags & 0x20)]
print(json.dumps([
    [describe(stub.__name__, stub.__code__), describe(code.co_name, code)] for stub, code in pairs
]))
"""
    pairs = through_the_cache(shared_hook, python, script)
    assert len(pairs) > 100
    assert [pair for pair in pairs if pair[0] != pair[1]] == []


@pytest.mark.parametrize("module", ["platformdirs", "tomli", "guardpack.guards.cli.undo"])
def test_a_module_that_is_not_in_the_profile_loads_from_the_cache(shared_hook, module):
    script = f"importlib.import_module({module!r})\nprint(json.dumps(archive in sys.path))"
    through_the_cache(shared_hook, PYTHONS[0], "print(0)")  # which builds it
    assert through_the_cache(shared_hook, PYTHONS[0], script) is False


def test_the_stored_tables_hold_what_the_source_computes(shared_hook):
    script = """
from guardpack.guards.config.pattern_index import BY_PROGRAM
from guardpack.guards.config.recipe_index import DATA, RULES
from guardpack.guards.programs.index import HOMES
tables = [BY_PROGRAM, DATA, RULES, HOMES]
for table in tables:
    assert not isinstance(table, dict)
    assert not any(key in table or table.get(key) for key in ("", "no such key", "\\ud800"))
print(json.dumps([{key: table[key] for key in table} for table in tables]))
"""
    computed = [BY_PROGRAM, DATA, RULES, HOMES]
    assert through_the_cache(shared_hook, PYTHONS[0], script) == json.loads(json.dumps(computed))


def test_the_profile_is_not_far_behind_the_code():
    """If this fails, run `benchmarks/hot_code.py` again."""
    named = [
        name.removesuffix("()").rpartition(".")[2] in defined
        for module, hot in profile().items()
        for defined in [names_in(module)]
        for name in hot
    ]
    assert sum(named) > 0.9 * len(named)
