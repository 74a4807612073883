"""The subcommands that the launcher offers to someone who has only cloned the repository."""

from __future__ import annotations

from ..state.grants import launcher_command
from .common import BUNDLED_SUBCOMMANDS, run_subcommand


def main(argv: list[str], bundle: str) -> int:
    return run_subcommand(argv, BUNDLED_SUBCOMMANDS, prog=launcher_command(bundle), bundle=bundle)
