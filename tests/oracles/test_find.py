"""The paths that guardpack expects of find and fd, against the programs, which only print."""

import os
import shlex
import time

import pytest
from oracles.comparing import choices, effects, generated, mismatches, run, selected

from guardpack.guards.model.effects import Delete
from support.lifecycle import need
from support.world import write

MINUTE, DAY = 60, 86400
# Each file's size and age. No age is so near a limit that the time a test takes could matter.
FILES = {
    "a.py": (0, 30.1 * MINUTE), "B.PY": (1, 1.5 * DAY), "x(1).txt": (512, 2.5 * DAY),
    ".hidden": (513, 40.5 * DAY), "src/a.py": (1024, 0.5 * DAY), "src/c+.md": (1025, 400 * DAY),
    "src/lib/d.py": (3000, 7.5 * DAY), "src/lib/src/e1": (0, 1.5 * DAY), "docs/a b.md": (9, 100),
    "../outside/o.py": (5, 3.5 * DAY),
}  # fmt: skip
LINKS = {"link": "src", "docs/out": "../../outside", "file-link": "a.py", "dangling": "nowhere"}
STARTS = [".", ".", ".", "", "src", "src/", "./src", "src docs", ". src", "src/lib ../top/src"]
LINK_STARTS = "link|link/|link/.|-H link|-L link|-L .|-H file-link|-L -P link".split("|")
EXACT = choices(r"""
    -name '*.py' ; -iname '*.py' ; -name src ; -name '[a-c]*' ; -iname '[!a-c]*' ; -name '*(1).txt'
    -name '?.*' ; -name '.*' ; -name '[[:upper:]]*' ; -name 'c\+*' ; -name -o ; -path './src/*'
    -path src/lib ; -path '*/lib' ; -ipath '*SRC*' ; -wholename 'src/*.py' ; -type f ; -type d
    -type l ; -type f,l ; -true ; -false ; -prune ; -name lib -prune
""")
UNDERSTOOD = choices(r"""
    -empty ; -size 0 ; -size 1 ; -size +1 ; -size -2k ; -size 1k ; -size -1M ; -size +512c
    -mtime 1 ; -mtime +1 ; -mtime -2 ; -mtime 0 ; -mmin +30 ; -mmin -31 ; -mmin 31 ; -mmin 30
    -newer B.PY ; -newermt 2001-01-01 ; -newermt '2999-01-01 12:00' ; -newermt '2 days ago'
    -xtype l ; -regex '.*\.py' ; -iregex '.*\.py' ; -regex '.*/[a-z]+[0-9]?'
    -regex '.*\.\(py\|md\)' ; -regextype posix-extended -regex '.*\.(py|md)'
    -regextype sed -regex '.*/[a-z]\{3\}'
""")
OTHERS = choices(r"""
    -perm 644 ; -perm -u+x ; -perm /111 ; -links 1 ; -readable ; -nouser ; -lname src ; -type p
    -xtype f ; -nowarn ; -newermt yesterday ; -newerct 2001-01-01 ; -daystart -mtime 1 ; -mtime 1.5
    -iname '[[:upper:]]*' ; -xdev ; -samefile a.py ; -follow ; -type f , -name src
    -regex '.*[[:digit:]]' ; -regex '.*/[a-z]\{3\}' ; -regextype awk -regex '.*\.(py|md)'
    -regextype posix-basic -regex '.*/\(.\)\1*\.py'
""")
SETTINGS = ["", "", "", "-maxdepth 1", "-mindepth 1", "-mindepth 2 -maxdepth 2", "-depth"]


@pytest.fixture
def top(tmp_path):
    folder = tmp_path.resolve() / "top"
    (folder / "src/empty").mkdir(parents=True)
    for name, (size, age) in FILES.items():
        write(folder, {name: "x" * size})
        os.utime(folder / name, (time.time() - age,) * 2)
    for name, target in LINKS.items():
        (folder / name).symlink_to(target)
    return folder


@pytest.fixture
def find(top):
    if "GNU" not in run([need("find"), "--version"], top).stdout:
        pytest.skip("needs GNU find")

    def compare(words):
        """Return the real paths and the selection, checked against each other."""
        done = run(["find", *shlex.split(words)], top)
        real = {os.path.relpath(top / line, top) for line in done.stdout.splitlines()}
        (deletion,) = effects(f"find {shlex.join(shlex.split(words))} | xargs rm", top, Delete)
        selection = deletion.word.selection
        found = selected(selection, top)
        assert found == real if selection.is_exact else found >= real, sorted(found ^ real)
        return found == real, selection.is_exact

    return compare


def expression(random, tests, depth=0):
    def term():
        is_group = depth < 2 and random.random() < 0.2
        text = f"( {expression(random, tests, depth + 1)} )" if is_group else random.choice(tests)
        return random.choice(["", "", "", "! ", "-not "]) + text

    joints = random.choices([" ", " ", " -a ", " -o ", " -or "], k=random.randrange(3))
    return term() + "".join(joint + term() for joint in joints)


def commands(starts, tests, count):
    def make(random):
        start = f"{random.choice(starts)} {random.choice(SETTINGS)}"
        action = random.choice(["", " -print", " -o -print", f" -print -o {random.choice(tests)}"])
        return f"{start} {expression(random, tests)}{action}"

    return generated(make, count)


def test_names_types_and_depths_are_exact(find):
    def check(words):
        assert find(words) == (True, True)

    assert mismatches(check, commands(STARTS, EXACT, 250)) == []


def test_any_expression_selects_at_least_the_real_paths(find):
    tests = EXACT + UNDERSTOOD + OTHERS
    assert mismatches(find, commands(STARTS + LINK_STARTS, tests, 350)) == []


@pytest.mark.parametrize(
    "words",
    [
        *(f". -type f {test}" for test in UNDERSTOOD),
        *(f"{start} -type {kind}" for start in LINK_STARTS for kind in "fl"),
        "-L docs -name '*.py'",
        "-- src -name '*.py'",
        "-O3 src -name '*.py'",
    ],
)
def test_common_forms_select_just_the_real_paths(find, words):
    is_same, _ = find(words)
    assert is_same


@pytest.mark.parametrize(
    "words",
    [
        ". -perm 000 -prune -o -print",
        ". ! -regex '.*\\(.\\)\\1'",
        ". -nowarn -print -name a.py",
        ". -name a.py B.PY",
        ". -name a.py -o",
        ". ( -name a.py",
        ". -name",
        ". -maxdepth x",
        ". -print -quit",
        ". -name a.py , -name d.py",
    ],
)
def test_what_is_not_understood_is_not_exact(find, words):
    _, is_exact = find(words)
    assert not is_exact


@pytest.mark.parametrize(
    ("words", "is_exact"),
    [
        ("-delete", True),
        ("-exec rm {} +", True),
        ("-exec rm {} ';'", True),
        ("-exec grep -q x {} ';' -delete", False),
        ("-ok rm {} ';'", False),
        ("-exec rm {}", False),
    ],
)
def test_an_action_gets_the_paths_that_would_be_printed(top, words, is_exact):
    (deletion,) = effects(f"find src -name '*.py' {words}", top, Delete)
    assert selected(deletion.word.selection, top) == {"src/a.py", "src/lib/d.py"}
    assert deletion.word.selection.is_exact == is_exact


def test_nothing_is_pruned_before_a_delete(top):
    real = run([need("find"), "src", "-depth", "-name", "lib", "-prune", "-o", "-print"], top)
    (deletion,) = effects("find src -name lib -prune -o -delete", top, Delete)
    assert selected(deletion.word.selection, top) == set(real.stdout.splitlines())


def test_fd_selects_at_least_the_real_paths(top):
    need("fdfind")
    write(top, {".ignore": "!.hidden\n"})
    flags = choices("""
        -H ; -I ; -i ; -s ; -t f ; -t d ; -t l ; -t e ; -t x ; -e py ; -e MD ; -d 1 ; -d 2 ; -E lib
        -E top ; -E '*.{py,md}' ; -E src/lib ; -p ; -F ; -g
    """)
    patterns = [".", "''", "py", "PY", r"'\.py$'", r"'\D\d'", "'*.{py,md}'", "'(1)'", "'?.*'"]

    def make(random):
        chosen = " ".join(random.sample(flags, random.randrange(4)))
        return f"fdfind {chosen} {random.choice(patterns)} {random.choice(['', 'src', '. src'])}"

    def check(command):
        real = set(map(os.path.normpath, run(shlex.split(command), top).stdout.splitlines()))
        (deletion,) = effects(f"{command} -x rm", top, Delete)
        assert real - selected(deletion.word.selection, top) == set()

    assert mismatches(check, generated(make, 80)) == []
