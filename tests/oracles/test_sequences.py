"""The forecast against what really happens. `benchmarks/sequences.py` runs many more."""

from support import hooks, sequences

SEEDS = range(1000)


def test_every_harmful_sequence_is_stopped_and_few_others(tmp_path):
    world = sequences.build(tmp_path)
    hooks.answer(world, "SessionStart", source="startup")
    score = sequences.score(world, SEEDS)
    assert score.missed == []
    assert score.harmful > len(SEEDS) / 5
    assert len(score.false_alarms) <= 0.03 * score.harmless, score.false_alarms
