"""The ways to get the command. Those that need a package index run if GUARDPACK_INDEX_TESTS=1."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.installing import decision, guardpack

CHECKOUT = Path(__file__).parents[2]
PACKAGES = ("guards", "installer", "recipes")
# Taken on import, before the tests get a home of their own, because pip's settings may live there.
PIP_ENVIRONMENT = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
needs_index = pytest.mark.skipif(
    not os.environ.get("GUARDPACK_INDEX_TESTS"), reason="needs a package index"
)


@pytest.fixture
def checkout(world, tmp_path):
    copy = tmp_path / "a checkout"
    for name in PACKAGES:
        shutil.copytree(CHECKOUT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "run.py"):
        shutil.copy(CHECKOUT / name, copy)
    world.git("init", "add -A", "commit -m release", cwd=copy)
    return copy


def python(interpreter, *argv):
    subprocess.run([interpreter, *argv], env=PIP_ENVIRONMENT, check=True)


@needs_index
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_clone_is_protected_after_the_environment_is_gone(world, checkout, tmp_path, source):
    venv = tmp_path / "venv"
    python(sys.executable, "-m", "venv", venv)
    requirement = "git+" + checkout.as_uri()
    if source == "wheel":
        python(venv / "bin/python", "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, checkout)
        [requirement] = tmp_path.glob("*.whl")
    python(venv / "bin/python", "-m", "pip", "install", requirement)
    world.protect(str(venv / "bin/guardpack"))
    for folder in (venv, checkout, world.home / ".cache"):
        shutil.rmtree(folder)
    clone = world.home / "it's a $clone"
    world.run("git", "clone", ".", str(clone))
    (clone / ".env").write_text("API_KEY=made-up-0123456789\n")
    (clone / "src/wip.py").write_text("STEP = 3\n")
    expected = {"cat .env": "deny", "rm -rf src": "deny", "rm -rf docs": "pass"}
    settings = clone / ".claude/settings.json"
    assert {command: decision(world, settings, command, clone) for command in expected} == expected


@needs_index
@pytest.mark.parametrize("installer", ["uv tool install", "pipx install"])
@pytest.mark.parametrize("scheme", ["", "git+file://localhost"])
def test_as_a_tool(world, checkout, tmp_path, installer, scheme):
    if not shutil.which(installer.split()[0]):
        pytest.skip("that installer is not here")
    places = (
        "UV_TOOL_DIR",
        "UV_TOOL_BIN_DIR",
        "UV_CACHE_DIR",
        "PIPX_HOME",
        "PIPX_BIN_DIR",
        "PIPX_MAN_DIR",
    )
    own = {name: str(tmp_path / ("bin" if "BIN" in name else name)) for name in places}
    source = checkout.rename(tmp_path / "source")
    subprocess.run(
        [*installer.split(), scheme + str(source)], env=PIP_ENVIRONMENT | own, check=True
    )
    world.protect(str(tmp_path / "bin/guardpack"))
    assert decision(world, world.project / ".claude/settings.json") == "deny"


@needs_index
def test_run_py_sets_itself_up_once_and_again_when_the_checkout_changes(world, checkout):
    def run(*argv, env=None):
        return guardpack(world, *argv, program=(sys.executable, checkout / "run.py"), env=env)

    assert "Setting up" in run("--version", env=PIP_ENVIRONMENT).stderr
    assert run("install", "--layer", "project").stderr == ""
    assert decision(world, world.project / ".claude/settings.json") == "deny"
    (checkout / "recipes/notify.toml").unlink()
    assert "notify" not in run("list", env=PIP_ENVIRONMENT).stdout
