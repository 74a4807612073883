"""Scores the guards on random sequences of file and git steps, against what the steps really do."""

import argparse
import tempfile
from pathlib import Path

import common  # noqa: F401

from support import hooks, sequences


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=100_000)
    parser.add_argument("--count", type=int, default=2000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        world = sequences.build(Path(folder))
        hooks.answer(world, "SessionStart", source="startup")
        score = sequences.score(
            world, range(options.first_seed, options.first_seed + options.count)
        )
    for label, commands in (("missed", score.missed), ("false alarm", score.false_alarms)):
        print(*(f"{label}: {command}\n" for command in commands), sep="", end="")
    print(f"harmful: {score.harmful - len(score.missed)} of {score.harmful} stopped")
    print(f"harmless: {score.harmless - len(score.false_alarms)} of {score.harmless} passed")


if __name__ == "__main__":
    main()
