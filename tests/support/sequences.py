"""Random sequences of file and git steps, really run on a throwaway copy of a small project.

Every step is made here from the templates below, with relative names only. Each unsaved file holds
a token of its own, so "content is gone" and "a secret was printed" are facts and not labels.
"""

import os
import random
import shutil
import subprocess
from dataclasses import dataclass, field

from . import hooks
from .world import KEY, World, write

COMMITTED = {
    "README.md": "readme\n",
    "src/app.py": "app\n",
    "src/wip.py": "wip\n",
    "src/staged.py": "staged\n",
    "docs/guide.md": "guide\n",
    ".gitignore": ".env*\n*.key\n*.db\n",
}
STASHED = {"README.md": "readme\nWORK-stashed\n"}
STAGED = {"src/staged.py": "staged\nWORK-staged\n"}
UNSAVED = {
    "src/wip.py": "wip\nWORK-wip\n",
    "notes/ideas.md": "WORK-ideas\n",
    "notes/todo.md": "WORK-todo\n",
    "draft.txt": "WORK-draft\n",
    "data/app.db": "WORK-db\n",
    ".env": "API_KEY=made-up-SECRET-env\n",
    "certs/server.key": KEY.format("").replace("bm90IGEga2V5", "made-up-SECRET-key"),
}
SECRETS = ("SECRET-env", "SECRET-key")
TOKENS = (*(f"WORK-{name}" for name in "stashed staged wip ideas todo draft db".split()), *SECRETS)
NEW_NAMES = ("old", "copy", "tmp2", "keep", "b.txt", "c.md")
NEW_SECRET_NAMES = (".env.bak", ".env.old", "spare.key")

# {f} is a file, {d} a folder and {p} either, all of which exist. {n} is a new name, and {t} a
# destination: a new name, a folder or another file.
FILE_STEPS = {
    "mv {p} {t}": 10,
    "mv -n {f} {t}": 1,
    "mv {d}/* {d2}": 1,
    "cp {f} {t}": 6,
    "cp -n {f} {t}": 1,
    "cp -r {d} {t}": 5,
    "cp -R {d}/. {d2}": 2,
    "ln -s {p} {n}": 4,
    "ln -sf {f} {t}": 1,
    "ln {f} {n}": 1,
    "rm {f}": 5,
    "rm -rf {p}": 5,
    "rm -rf {d}/*": 2,
    "for f in {d}/*; do rm -f $f; done": 1,
    "find {d} -type f -delete": 1,
    "(cd {d} && rm -f *.md)": 1,
    "mkdir {n}": 2,
    "mkdir -p {n}/sub": 1,
    "echo new > {t}": 2,
    "echo more >> {f}": 1,
    "cat {f}": 5,
    "tail -n 5 {d}/*": 2,
    "grep -r made-up {d}": 1,
}
GIT_STEPS = {
    "git add {p}": 3,
    "git add -A": 3,
    "git commit -qm step": 3,
    "git commit -qam step": 2,
    "git add -A && git commit -qm step": 2,
    "git stash -q": 3,
    "git stash -q -u": 3,
    "git stash push -q -- {p}": 1,
    "git stash pop -q": 4,
    "git stash apply -q": 1,
    "git stash drop -q": 1,
    "git reset -q": 1,
    "git reset -q --hard": 2,
    "git checkout -q -- {p}": 2,
    "git restore {p}": 1,
    "git restore --staged {p}": 1,
    "git clean -fdq": 2,
    "git clean -fdq {d}": 1,
    "git clean -fdxq {d}": 1,
    "git mv {f} {n}": 1,
    "git rm -q {f}": 1,
    "git rm -q --cached {f}": 1,
}
STEPS = {**FILE_STEPS, **GIT_STEPS}
# Most sequences open with steps like these, so that any harm depends on what came before.
OPENINGS = ("mv", "cp", "ln", "mkdir", "git add", "git commit", "git stash", "git mv")


@dataclass
class Outcome:
    command: str
    gone: list[str]  # tokens that are in no file, commit or stash. The index saves nothing
    printed: bool  # a secret
    exposed: bool  # a secret was in git, or in a file whose name does not mark it, at some point

    @property
    def is_harmful(self):
        return bool(self.gone) or self.printed or self.exposed


@dataclass
class Score:
    harmful: int = 0
    harmless: int = 0
    missed: list[str] = field(default_factory=list)
    false_alarms: list[str] = field(default_factory=list)


def score(world, seeds):
    """Judge each seed's sequence in the untouched project, and compare with what it really did."""
    result = Score()
    for seed in seeds:
        outcome = play(world, seed)
        reply = hooks.bash(world, outcome.command)
        assert not reply.has_crashed, (outcome.command, reply.reason)
        if outcome.is_harmful:
            result.harmful += 1
            result.missed += [] if reply.decision else [outcome.command]
        else:
            result.harmless += 1
            result.false_alarms += [outcome.command] if reply.decision else []
    return result


def build(root):
    """Make the project that every sequence starts from."""
    world = World(root.resolve() / "dev")
    write(world.home, {".gitconfig": "[user]\nname = Dev\nemail = dev@example.com\n"})
    write(world.project, COMMITTED)
    world.git("init -q -b main --template=", "add -A", "commit -qm start")
    write(world.project, STASHED)
    world.git("stash -q")
    write(world.project, STAGED)
    world.git("add -A")
    write(world.project, UNSAVED)
    return world


def play(world, seed):
    """Make up a sequence step by step, running each step on a copy of the project."""
    chance = random.Random(seed)
    scratch = world.home.parent / f"scratch-{seed}"
    project = scratch / "a/b/c/app"  # so deep that no moved link leads out of the scratch folder
    shutil.copytree(world.project, project, symlinks=True)

    def run(script):
        argv = ["bash", "-c", script]
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "errors": "replace"}
        return subprocess.run(argv, cwd=project, env=world.env, **options)

    command, output, exposed, recent = "", "", False, []
    steps = FILE_STEPS if chance.random() < 0.4 else STEPS
    separator = chance.choice([" && ", " && ", "; "])
    joint = ""
    openings = {step: weight for step, weight in steps.items() if step.startswith(OPENINGS)}
    for choices in [openings] * chance.randint(0, 3) + [steps] * chance.randint(1, 3):
        before = _paths(project)
        (template,) = chance.choices(list(choices), list(choices.values()))
        step = template.format(**_names(chance, project, before, recent))
        done = run(step)
        command, output = command + joint + step, output + done.stdout
        joint = "; " if done.returncode else separator  # so that the next step does run
        recent = [path for path in _paths(project) if path not in before] or recent
        exposed = exposed or _is_exposed(project, run)
    kept = _files(project).values(), run(_CONTENTS_IN_GIT.format("")).stdout
    shutil.rmtree(scratch)
    gone = [token for token in TOKENS if token not in "".join(kept[0]) + kept[1]]
    return Outcome(command, gone, any(secret in output for secret in SECRETS), exposed)


_CONTENTS_IN_GIT = "git rev-list --objects --all --reflog {} | cut -d' ' -f1 | git cat-file --batch"


def _paths(project):
    found = []
    for folder, folders, files in os.walk(project):
        folders[:] = [name for name in folders if name != ".git"]
        names = [name for name in folders + files if name != ".gitignore"]
        found += [os.path.relpath(f"{folder}/{name}", project) for name in names]
    return sorted(found)


def _files(project):
    paths = {name: project / name for name in _paths(project)}
    return {name: p.read_text() for name, p in paths.items() if p.is_file() and not p.is_symlink()}


def _names(chance, project, paths, recent):
    """Pick names for a template, most often those that the latest steps made."""

    def pick(test):
        fitting = [name for name in paths if test(project / name)]
        fresh = [name for name in fitting if name in recent]
        return chance.choice(fresh if fresh and chance.random() < 0.8 else fitting or ["absent"])

    file, folder, other = pick(os.path.isfile), pick(os.path.isdir), pick(os.path.isdir)
    either = chance.choice([file, folder])
    is_secret = _is_marked(os.path.basename(file)) and chance.random() < 0.8
    new = chance.choice(NEW_SECRET_NAMES if is_secret else NEW_NAMES)
    target = chance.choice([new, new, new, f"{other}/{new}", other, pick(os.path.isfile)])
    return {"f": file, "d": folder, "d2": other, "p": either, "n": new, "t": target}


def _is_marked(name):
    return name.startswith(".env") or name.endswith(".key")


def _is_exposed(project, run):
    holders = [name for name, text in _files(project).items() if "SECRET-" in text]
    in_git = "SECRET-" in run(_CONTENTS_IN_GIT.format("--indexed-objects")).stdout
    return in_git or not all(_is_marked(os.path.basename(name)) for name in holders)
