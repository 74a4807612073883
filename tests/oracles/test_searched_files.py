"""The files that guardpack expects grep and rg to search or list, against the programs."""

import os
import shlex

import pytest
from oracles.comparing import effects, generated, mismatches, run, selected

from guardpack.guards.model.effects import Delete, Read
from support.lifecycle import need
from support.world import write

NAMES = """a.py B.PY x(1).md .env .env.shown .hidden.py keys/server.key src/a.py src/b.json src/.env
    src/lib/c.py src/lib/c.rb src/build/d.py build/e.py build/sub/f.log build/.g .config/h.yml
    .config/src/i.py j.log shown.log""".split()
OTHER_FILES = {
    ".gitignore": ".env*\n!.env.shown\n*.key\nbuild/\n*.log\n",
    ".ignore": "!shown.log\n",
    "empty.py": "",
    "other.py": "else\n",
}
GREP_FLAGS = [
    f"--{flag}='{glob}'"
    for flag in ("include", "exclude", "exclude-dir")
    for glob in "*.py a.* .env* *(1).md [a-c].* src lib/ b* src/lib src/*.py".split()
]
RG_GLOBS = "*.py *.{py,json} .env* *.key src src/ src/** src/*.py lib/* /a.py **/lib/** build * .*"
RG_FLAGS = [
    *(f"-g '{mark}{glob}'" for mark in ("", "!") for glob in RG_GLOBS.split()),
    *"--hidden|--hidden|-u|-uu|--no-ignore|--no-ignore-vcs|--iglob '*.py'|--iglob '!b*'".split("|"),
    *"-t py|-t json|-t ruby|-t yaml|-T py|--max-depth 1|--glob-case-insensitive".split("|"),
]
OPERANDS = ["", ".", "src", "./src/", "build", ".config", "src keys"]


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    folder = tmp_path_factory.mktemp("searched").resolve()
    write(folder, {**dict.fromkeys(NAMES, "needle\n"), **OTHER_FILES})
    run(["git", "init", "--quiet", "--template="], folder)
    return folder


def listed(command, top):
    return set(map(os.path.normpath, run(shlex.split(command), top).stdout.splitlines()))


def compare(command, top):
    """Check the files that are searched, and return whether they are just the real ones."""
    real = listed(f"{command} -l", top)
    found = set().union(*(selected(read.tree, top) for read in effects(command, top, Read)))
    assert real - found == set()
    return real == found & set(NAMES)


def commands(start, flags, count):
    def make(random):
        chosen = " ".join(random.sample(flags, random.randrange(4)))
        return f"{start} {chosen} needle {random.choice(OPERANDS)}"

    return generated(make, count)


def test_grep_searches_no_more_than_is_expected(top):
    need("grep")
    assert mismatches(lambda each: compare(each, top), commands("grep -r", GREP_FLAGS, 200)) == []


def test_rg_searches_no_more_than_is_expected(top):
    need("rg")
    assert mismatches(lambda each: compare(each, top), commands("rg", RG_FLAGS, 120)) == []


@pytest.mark.parametrize(
    "command",
    [
        "grep -r needle",
        "grep -r needle . --include='*.py' --exclude-dir=build",
        "grep -r needle . --exclude='.env*'",
        "grep -r needle . --exclude='*.py' --include='a.*'",
        "rg needle",
        "rg needle --hidden",
        "rg needle -uu",
        "rg needle src/build",
        "rg needle -t py",
        "rg needle -g '*.key'",
        "rg needle -g '*.{py,json}' -g '!lib'",
        "rg needle -g 'src/*.py' src",
        "rg needle --iglob '*.py'",
        "rg needle -g '*'",
    ],
)
def test_common_searches_reach_just_the_real_files(top, command):
    need(command.split()[0])
    assert compare(command, top)


@pytest.mark.parametrize(
    ("command", "pattern"),
    [
        ("grep -rl needle", "."),
        ("grep -rLE 'needle|x' .", "."),
        ("grep -rlv needle .", "."),
        ("grep -rl needle", "^src"),
        ("rg --files", "."),
        ("rg --files", "^src"),
        ("rg -l needle .", "^./src"),
        ("rg --files-without-match needle", "."),
    ],
)
def test_listed_files_are_the_real_ones(top, command, pattern):
    need(command.split()[0])
    real = run(["grep", pattern], top, run(shlex.split(command), top).stdout).stdout
    (deletion,) = effects(f"{command} | grep '{pattern}' | xargs rm", top, Delete)
    assert selected(deletion.word.selection, top) == set(map(os.path.normpath, real.splitlines()))


def test_a_search_that_is_not_understood_may_list_any_file(top):
    (deletion,) = effects("grep -rLP 'x\\Ky' src | xargs rm", top, Delete)
    assert selected(deletion.word.selection, top) == {name for name in NAMES if name[:3] == "src"}


def test_each_type_of_rg_takes_the_real_files(tmp_path):
    rows = [
        row.split(": ") for row in run([need("rg"), "--type-list"], tmp_path).stdout.splitlines()
    ]

    def check(row):
        kind, globs = row
        (read,) = effects(["rg", "-uu", "-t", kind, "needle"], tmp_path, Read)
        names = [glob.replace("*", "a") for glob in globs.split(", ") if not set(glob) & set("[?{")]
        assert [name for name in names if f"{tmp_path}/{name}" not in read.tree] == []

    assert mismatches(check, rows) == []
