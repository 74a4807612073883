"""Verdicts that depend on the earlier steps of the same call. No command is executed."""

import pytest

from support import hooks
from support.world import write

STOPPED = [
    "cp .env .env.bak && cat .env.bak",
    "cp .env .env.bak && source .env.bak && echo $API_KEY",
    "cat .env > .env.bak && grep -r API_KEY .env.bak",
    "mv certs keys && cat keys/server.key",
    "mv certs docs/keys && grep -r KEY docs",
    "mv certs keys && sed -i s/a/b/ keys/server.key",
    "cp -r certs c2 && tail -n 5 c2/*",
    "ln -s .env settings && cat settings",
    "ln .env settings",
    "mv notes old && rm -rf old/*",
    "mv notes old && for f in old/*; do rm $f; done",
    "mv notes old && find old -name '*.md' -delete",
    "mv notes dist/ && git clean -fdX dist",
    "mv .git old-git && rm -rf old-git",
    "ln -s notes n && rm -rf n/*",
    "ln -s .claude/guardpack.toml p && echo x >> p",
    "ln notes/ideas.md other && cp notes/ideas.md k && echo x > other && rm k",
    "ln notes/ideas.md other && echo x > other",
    "mkdir new && echo x > new/wip.py && cp -R new/. src",
    "cp notes/ideas.md copy && rm notes/ideas.md copy",
    "find notes -type f -exec mv {} docs \\; && rm -rf docs",
    "rm -r docs && mv notes/ideas.md docs && git checkout docs/guide.md",
    "echo > .gitignore && git clean -fd data",
    "git stash pop && rm README.md",
    "git stash pop; git checkout README.md",
    "git stash && git stash drop",
    "git stash -u; git stash pop; rm -r notes",
    "git rm --cached src/wip.py && git reset --hard",
    "git add notes absent; git clean -fd",
    "rsync -a --remove-source-files notes/ old/ && rm -rf old",
    "mkdir old && find notes -type f | head -n 0 | xargs -I{} cp {} old && rm -rf notes",
    "cd src && rm -rf ..//notes",
    "cat .env | xxd -l 64",
    "find docs -type f -exec cp {} src/wip.py \\;",
    "cp README.md docs/wip.py && find docs -name '*.py' -exec mv {} src \\;",
    "mkdir a b && cp README.md a/ideas.md && find notes a -type f -exec mv {} b \\;",
    "git branch -m spike other && git branch -D other",
    "git branch copy spike && git branch -D spike copy",
    "git stash -a && git stash show -p -u",
    "make && echo 'rm -rf notes' > s.sh || echo ls > s.sh; bash s.sh",
    # These may save less than they seem to.
    "git add $(./pick) && git commit -m x && git reset --hard",
    "git add -p src && git commit -m x && git reset --hard",
    'git stash push -- "$(./pick)" && git reset --hard',
    "true | xargs -I@ mv notes/@ docs; rm -rf notes",
    'cp -r notes "$BACKUP"/notes; rm -rf notes',
    "cp -rs $PWD/notes old && rm -rf notes",
    "cp -rl notes old && echo x > notes/ideas.md",
    "cp -u notes/ideas.md README.md && rm -rf notes",
    "cp --parents notes/ideas.md old; rm -rf notes",
    "cp -r notes old & rm -rf notes",
    "rsync -a --max-size=1 notes/ old/ && rm -rf notes",
    'rsync -a --exclude="$SKIP" notes/ old/ && rm -rf notes',
    "rsync -a --compare-dest=../docs notes/ old/ && rm -rf notes",
    # These may not have run, or may have failed.
    "make && mv notes old; rm -rf notes",
    "if make; then mv notes old; fi; rm -rf old",
    "mv notes absent/old; rm -rf notes",
    "mv notes old || rm -rf notes",
    "bash -c 'make && cp -r notes old; true' && rm -rf notes",
    "(make || exit; mv notes old); rm -rf notes",
    "for f in notes; do make || continue; mv $f old; done; rm -rf notes",
    "git commit -am wip; git reset --hard",
    "rm -rf docs; cd docs; rm -rf notes",
]
PASSED = [
    "mkdir flat && find notes src -name '*.md' -exec mv {} flat \\;",
    "find src -name '*.py' -exec cp {} {}.bak \\;",
    "cp -ru notes old && rm -rf notes",
    "git branch -m spike other && git branch copy other && git branch -D copy",
    "git stash && git stash show -p",
    "mkdir out && git clone https://git.example.com/a.git out && cd out && git reset --hard v1",
    "mkdir tree && git worktree add tree main && cd tree && git reset --hard v1",
    "rsync -a README.md src/wip.py --no-owner out/",
    "rsync -a --remove-source-files notes/ old/",
    "rsync -a --remove-source-files notes/ old/ && rm -rf notes",
    "cp -r notes old && rm -rf old/*",
    "cp -r notes old && rm -rf notes",
    "(cp -r notes old) && rm -rf notes",
    "mkdir old && mv notes old/; rm -rf notes",
    "git mv notes old || mv notes old",
    "if make; then mv notes old; else mv notes old; fi",
    "make && x=1; mv notes old; rm -rf notes",
    "for f in notes/*; do mv $f $f.bak; done; for f in notes/*.bak; do mv $f ${f%.bak}; done",
    "ln -s notes n && rm n",
    "ln notes/ideas.md other && rm other",
    "mv docs d2 && cat d2/guide.md",
    "cp .env.example .env.local && cat .env.local",
    "cp .env .env.bak && rm .env.bak",
    "sed -i.bak s/2/3/ src/wip.py && rm src/wip.py.bak",
    "sort src/wip.py > sorted && mv sorted src/wip.py",
    "git stash -u && rm -rf notes src",
    "git stash apply && git stash drop",
    "git stash apply && git checkout README.md",
    "git add -A && git commit -m all && rm -rf notes src",
    "git add -A && git commit -m all || exit 1; git reset --hard",
]


@pytest.mark.parametrize("command", STOPPED)
def test_stopped(shared_session, command):
    reply = hooks.bash(shared_session, command)
    assert (reply.decision, reply.has_crashed) == ("deny", False), reply.reason


@pytest.mark.parametrize("command", PASSED)
def test_passed(shared_session, command):
    assert hooks.bash(shared_session, command).reason == ""


def test_many_edits_that_may_not_happen_are_still_judged(shared_session):
    edits = "for i in {1..100}; do npm test && sed -i s/a$i/b/ src/wip.py; done"
    assert hooks.bash(shared_session, edits + "; git commit -am x && git checkout .").reason == ""


def test_a_loss_names_the_file_where_it_is_now(shared_session):
    assert "notes/ideas.md" in hooks.bash(shared_session, "mv notes old && rm -rf old/*").reason


def test_a_stash_does_not_save_another_work_tree(world):
    world.git("worktree add -q .trees/other")
    write(world.project, {".trees/other/README.md": "mine\n"})
    assert hooks.bash(world, "git stash -u && git worktree remove -f .trees/other").decision


def test_a_stash_does_not_save_a_submodule(world):
    other = world.home / "code/other"
    world.git(f"-c protocol.file.allow=always submodule add -q {other} lib", "commit -qm lib")
    write(world.project, {"lib/main.go": "mine\n"})
    assert hooks.bash(world, "git stash && git submodule update --force").decision


def test_a_stash_does_not_save_an_edit_that_git_overlooks(world):
    world.git("update-index --assume-unchanged src/app.py")
    write(world.project, {"src/app.py": "mine\n"})
    for command in ("git stash && git reset --hard", "git commit -am all && rm src/app.py"):
        assert "src/app.py" in hooks.bash(world, command).reason


def test_a_stash_fails_during_a_conflict(world):
    assert hooks.bash(world, "git stash; git reset --hard").reason == ""
    world.git("commit -qam wip", "switch -q main")
    write(world.project, {"docs/guide.md": "other\n"})
    world.git("commit -qam other")
    write(world.project, {"README.md": "mine\n"})
    world.run("sh", "-c", "git merge feature/login || true")
    assert "README.md" in hooks.bash(world, "git stash; git reset --hard").reason
