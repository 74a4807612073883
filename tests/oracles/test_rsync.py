"""The files that guardpack expects rsync to send and delete, against a dry run of it."""

import os
import shlex

import pytest
from oracles.comparing import choices, effects, generated, mismatches, run, selected

from guardpack.guards.model.effects import Copy, Delete, Read
from support.lifecycle import need
from support.world import write

SOURCE = (
    "a.py .env x(1).md lib/a.py lib/b.log lib/sub/c.py lib/sub/lib docs/lib/d.md src/e.py".split()
)
ONLY_IN_TARGET = "old.py .env.old lib/old.log lib/sub/old.py gone/a.py gone/lib/f.md".split()
RULE_FILES = {
    "src/.gitignore": "# a comment\n*.log\n!a.py\n/docs/\n",
    "src/lib/.gitignore": "/a.py\nsub/c.py\n",
    "out/.gitignore": "old.py\n",
    "out/src/.gitignore": "/gone\n",
    "src/docs/.rsync-filter": "- *.md\n",
    "patterns": "; a comment\n+ a.py\n*.py\r\n\n- .env\n",
    "names": "a.py\n./lib/sub/c.py\n/.env\n*.md\n",
    "folders": "docs\nlib/\n",
}
PATTERNS = """* */ *.py a.py /a.py .env* lib lib/ /lib /lib/ lib/* lib/** lib/*** lib/sub sub/*.py
    src /src /src/lib src/lib/ **/lib **/a.py /**/a.py lib/**/a.py lib/**/c.py ** */a.py /*/a.py
    ./lib [a-c].* ?.py *(1).md old* gone/""".split()
EXACT = [
    *(form.format(each) for each in PATTERNS for form in ("--exclude='{}'", "--include='{}'")),
    *(f"-f '{kind} {each}'" for each in PATTERNS[::3] for kind in ("-", "+", "exclude")),
    *["--exclude-from=patterns", "--include-from=patterns", "--exclude='+ a.py'"] * 3,
    *["--delete-excluded", "--delete-after", "--include='*/'", "--exclude='*'", "-R"] * 6,
]
OTHERS = choices(r"""
    -f ':- .gitignore' ; -f ':- .gitignore' ; -F ; -C ; -f '!' ; --exclude='!' ; -f 'H *.py'
    -f 'S a.py' ; -f 'P lib' ; -f 'P *.py' ; -f 'R old*' ; -f '-! */' ; -f '-_lib' ; -m ; -r
    -f '.- patterns' ; --exclude='l**.py' ; --include='**.py' ; --exclude='\a*' ; --max-size=1
    --existing ; --files-from=names ; --files-from=folders ; --no-r -d
""")
SOURCES = ["src/", "src/", "src", "./src/.", "src/lib", "src/./lib/"]


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    need("rsync")
    folder = tmp_path_factory.mktemp("rsync").resolve()
    write(folder / "src", dict.fromkeys(SOURCE, "new\n"))
    for target in ("out", "out/src"):
        write(folder / target, dict.fromkeys(SOURCE[:-1] + ONLY_IN_TARGET, "older\n"))
    write(folder, RULE_FILES)
    return folder


def compare(words, top):
    """Check one transfer, and return whether all that guardpack expects is just what happens."""
    argv = ["rsync", "-a", *shlex.split(words), "out/"]
    done = run([*argv, "--dry-run", "--ignore-times", "--out-format=%i %n"], top)
    assert done.returncode in (0, 23), done.stderr  # 23: a listed file is missing
    rows = [row.split(maxsplit=1) for row in done.stdout.splitlines()]
    sent = {f"out/{name}" for code, name in rows if code.startswith(">f")}
    deleted = {f"out/{name}" for code, name in rows if code == "*deleting" and name[-1] != "/"}

    def landings(effect, takes):
        source = top / effect.word
        below = [f"/{path.relative_to(source)}" for path in source.rglob("*") if path.is_file()]
        taken = [""] if source.is_file() else filter(takes, below)
        return {os.path.relpath(effect.destination + each, top) for each in taken}

    may_send, surely_sent, may_delete, is_exact = set(), set(), set(), True
    for effect in effects(argv, top, (Read, Copy, Delete)):
        if isinstance(effect, Read):
            tree, root = effect.tree, top / effect.word
            may_send |= landings(effect, lambda below: f"{root}{below}" in tree)  # noqa: B023
        elif isinstance(effect, Copy):
            surely_sent |= landings(effect, effect.takes if effect.recursive else lambda _: False)
        else:
            selection = effect.word.selection
            may_delete |= {name for name in selected(selection, top) if (top / name).is_file()}
            is_exact &= selection.is_exact
    assert surely_sent <= sent <= may_send, (surely_sent - sent, sent - may_send)
    assert may_delete == deleted if is_exact else may_delete >= deleted, (
        may_delete - deleted,
        deleted - may_delete,
    )
    return surely_sent == may_send and may_delete == deleted


def transfers(flags, count):
    def make(random):
        chosen = " ".join(random.choice(random.choice(flags)) for _ in range(random.randint(1, 4)))
        return f"--delete {chosen} {random.choice(SOURCES)}"

    return generated(make, count)


def test_plain_rules_are_exact(top):
    def check(words):
        assert compare(words, top)

    assert mismatches(check, transfers([EXACT], 50)) == []


def test_any_rules_err_on_the_careful_side(top):
    assert mismatches(lambda words: compare(words, top), transfers([EXACT, OTHERS], 50)) == []


@pytest.mark.parametrize(
    "words",
    [
        "--delete --include='*/' --include='*.py' --exclude='*' src/",
        "--delete --exclude=lib/sub --exclude=/src/docs src",
        "--delete --exclude=sub/c.py src/",
        "--delete-excluded --exclude='*.py' src/",
        "--delete-excluded --exclude=src src",
        "--delete -f 'P old*' src/",
        "--delete -f ':- .gitignore' src/",
        "--include-from=patterns --exclude='*' src/",
        "--exclude=.env src/.env src/a.py",
        "--files-from=names src",
        "-r --files-from=folders src",
        "-R src/lib/a.py",
    ],
)
def test_common_forms_are_understood(top, words):
    assert compare(words, top)
