"""The paths that guardpack takes as ignored, against `git check-ignore`."""

import re

import pytest
from oracles.comparing import generated, mismatches, run

from guardpack.guards.base import ignore_rules
from support.lifecycle import need
from support.world import write

FOLDERS = ["a", "a/b", "a/b/a", "ab", "c d"]
NAMES = ["x", "b.c", "B", "#x", "!x", " x", "x ", "[x]", "x\\", "(x)", "*", "-", "é", "ax"]
FILES = [f"{folder}/{name}".lstrip("/") for folder in ["", *FOLDERS] for name in NAMES]
PIECES = [
    *"a a b x x / / / * * ** **/ /** *** ? . c B ! # \\ \\# \\! \\* \\\\ \\/ ( ) *(x) ] é".split(),
    *"[ab] [!a] [^a] [a-c] []x] [x-] [\\]] [[:upper:]] [[:alpha:]]".split(),
    *[" ", "\\ ", "\t"],
]


@pytest.fixture(scope="module")
def differences(tmp_path_factory):
    top = tmp_path_factory.mktemp("ignore")
    write(top, dict.fromkeys(FILES, ""))
    run([need("git"), "init", "--quiet", "--template="], top)

    def compare(texts):
        for folder in ("", "a", "a/b"):
            (top / folder / ".gitignore").write_bytes(texts.get(folder, "").encode())
        asking = ["git", "-c", "core.ignoreCase=false", "check-ignore", "--stdin", "-z"]
        real = set(run(asking, top, "\0".join(FILES + FOLDERS)).stdout.split("\0")[:-1])
        rules = {folder: ignore_rules.parse(text.split("\n")) for folder, text in texts.items()}
        found = {
            path
            for path in FILES + FOLDERS
            if ignore_rules.is_ignored(
                lambda at: rules.get(at, ()), path, is_folder=path in FOLDERS
            )
        }
        return found ^ real

    return compare


def test_any_rules(differences):
    def line(random):
        pieces = random.choices(PIECES[: random.choice([12, len(PIECES)])], k=random.randint(1, 4))
        if re.search(r"[^/*]\*\*|\*\*\\/", "".join(pieces)):  # versions of git differ on `a**/b`
            return line(random)
        return random.choice(["", "", "!"]) + "".join(pieces) + random.choice(["\n", "\n", "\r\n"])

    def make(random):
        folders = ["", *random.sample(["a", "a/b"], random.randrange(3))]
        return {at: "".join(line(random) for _ in range(random.randint(1, 3))) for at in folders}

    def check(texts):
        assert differences(texts) == set()

    assert mismatches(check, generated(make, 300)) == []


@pytest.mark.parametrize(
    "texts",
    [
        {"": "*\n!*/\n!x"},
        {"": "a/\n!a/x\n"},
        {"": "x\n", "a": "!x\n", "a/b": "/x\n"},
        {"": "x  \r\n x\r\n"},
        {"": "x\\ \n\\#x\n\\!x\n#x\n"},
        {"": "a/**\n!a/b/\n"},
        {"": "\ufeffx\n"},
        {"": "x\\\n"},
        {"": "[x*\n"},
        {"": "a\\/x\n"},
        {"": "?\n"},
    ],
)
def test_each_form(differences, texts):
    assert differences(texts) == set()
