from pathlib import Path

import pytest

from guardpack.guards.config import recipe_files
from guardpack.installer.rule_docs import page

DOCS = Path(__file__).parents[2] / "docs"


def test_the_rule_reference_is_current():
    is_current = (DOCS / "rules.md").read_text(encoding="utf-8") == page()
    assert is_current, "run: python3 run.py rules"


@pytest.mark.parametrize("recipe", recipe_files.load())
def test_each_recipe_has_a_page(recipe):
    assert (DOCS / "recipes" / f"{recipe}.md").is_file()
    readme = (DOCS.parent / "README.md").read_text(encoding="utf-8")
    assert f"(docs/recipes/{recipe}.md)" in readme, "add a row to the README's table of recipes"
