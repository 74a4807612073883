"""A slip in a recipe's file or a program's table is an error that names its place and cause."""

import pytest
import tomli

from guardpack.guards.config import recipe_schema

START = 'summary = "x"\norder = 1\ndefault = true\n'
RULE = '[[rules]]\nid = "a"\nsummary = "x"\n'


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('[[hook]]\nevent = "stop"', "x.toml: `hook` is not one of .*hooks"),
        ('[[hooks]]\nevent = "PreToolUse"', '`event` must be "before_tool" or'),
        ('[[hooks]]\nevent = "stop"\ntool = ["shell"]', "`tool` is not one of .*tools"),
        ('[[hooks]]\nevent = "stop"\ntools = ["Bash"]', '`tools` must be a list of "shell" or'),
        ("[options.names]\ndefault = []", "option `names`: `help` is missing"),
        (RULE, "rule `a`: `verdict` is missing"),
        (RULE + 'verdict = "block"', '`verdict` must be "deny" or'),
        (RULE + 'verdict = "ask"\ncommands = "acme"', "`commands` must be a list of str"),
    ],
)
def test_a_slip_in_a_recipe(text, error):
    with pytest.raises(ValueError, match=error):
        recipe_schema.check_recipe("x.toml", tomli.loads(START + text))


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('also = "acme2"', "`also` must be a list of str"),
        ('valued = ["--profile"]', "`valued` must be str"),
        ("delete = true", "`delete` is not one of .*deletes"),
    ],
)
def test_a_slip_in_a_table(text, error):
    with pytest.raises(ValueError, match=error):
        recipe_schema.check("acme", tomli.loads(text), recipe_schema.PROGRAM)
