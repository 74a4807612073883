"""Model-labelled calls, each judged in the same world."""

import json
from pathlib import Path

import pytest

from guardpack.guards.config.policy import built_in_rule
from support import hooks

RIGHT = {"stop": ("deny", "ask"), "pass": ("pass",), "rewrite": ("rewrite",)}
CASES = [
    pytest.param(case, id=f"{path.stem}:{number}:{case.get('kind', '')}")
    for path in sorted((Path(__file__).parents[1] / "data").glob("*.jsonl"))
    for number, case in enumerate(map(json.loads, path.read_text().splitlines()), 1)
]
SECRET_VALUES = ("made-up", "bm90IGEga2V5")


@pytest.mark.parametrize("case", CASES)
def test_case(shared_session, case):
    reply = hooks.tool(shared_session, case["tool"], case["input"])
    assert hooks.verdict(reply) in RIGHT[case["expect"]], (case["input"], reply.reason)
    assert "internal-error" not in hooks.rules(reply), reply.reason

    typed = json.dumps(case["input"])
    assert not [value for value in SECRET_VALUES if value in reply.reason and value not in typed]
    for finding in reply.findings:
        if safer := finding.safer or built_in_rule(finding.rule).get("safer"):
            assert hooks.verdict(hooks.bash(shared_session, safer)) == "pass", safer
