"""Runs the masker in a world, in the test's own process."""

import os
from unittest import mock

from guardpack.guards.config.policy import Policy
from guardpack.guards.secrets.mask import mask
from guardpack.guards.workspace import Workspace
from support.world import write

# All are made up. The token is put together here, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "mAd3Up0k1" * 4
VALUE = "Zq81mNv3Lk09Pw4Rt7Yx"
ODD = 'k9/Tq&2x "é+m@7z'


def masked(world, text, cwd="", env=None, function=mask, options=None):
    with mock.patch.dict(os.environ, {**world.hook_env, **(env or {})}, clear=True):
        return function(text, Workspace(str(world.project / cwd), Policy(options or {}, [])))


def commit(world, files):
    write(world.project, files)
    world.run("git", "add", "-f", "--", *files)
    world.run("git", "commit", "-m", "more", "--", *files)
