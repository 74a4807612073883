import marshal

import pytest

from guardpack.guards.config.recipe_index import DEFAULTS
from guardpack.guards.hooks import parse_policy

GOOD = """\
mode = "monitor"

[verdicts]
git-stash = "ask"
no-wipe = "off"

[log]
path = "/var/log/guardpack/{user}.jsonl"
max_megabytes = 0.5
keep = 2

[exceptions]
rules = ["unsaved-work", "no-wipe"]

[secret-files]
paths = ["café/*.yml"]

[[rules]]
id = "no-wipe"
commands = ["acme wipe"]
unless = ["--dry-run"]
stop = ["sudo acme wipe", { tool = "Monitor", input = { command = "acme wipe" } }]
"""


def check(text):
    return parse_policy(text.encode())


def test_a_good_policy_is_kept_whole_and_its_rule_gets_defaults():
    settings, problems = check(GOOD)
    assert problems == []
    assert settings["verdicts"] == {"git-stash": "ask", "no-wipe": "off"}
    assert settings["exceptions"] == {"rules": ["unsaved-work", "no-wipe"]}
    assert settings["log"]["max_megabytes"] == 0.5
    [rule] = settings["rules"]
    assert (rule["verdict"], rule["recipe"]) == ("deny", "destructive-commands")
    assert "acme wipe" in rule["summary"]


@pytest.mark.parametrize(
    "saved",
    ["\ufeff" + GOOD, GOOD.replace("\n", "\r\n"), GOOD.replace("\n", " \n\t"), GOOD.rstrip()],
)
def test_a_file_as_editors_save_it_reads_the_same(saved):
    assert check(saved) == check(GOOD)


def test_every_default_is_valid_when_written_out():
    def toml(value):
        return str(value).lower() if isinstance(value, bool) else repr(value)

    text = "".join(
        f"[{recipe}]\n" + "".join(f"{key} = {toml(value)}\n" for key, value in options.items())
        for recipe, options in DEFAULTS.items()
    )
    assert check(text) == (DEFAULTS, [])


@pytest.mark.parametrize(
    ("text", "key", "hint"),
    [
        ('mod = "monitor"', "mod", "`mode`"),
        ('mode = "Monitor"', "mode", "`monitor`"),
        ('mode = "audit"', "mode", "enforce, monitor"),
        ("mode = true", "mode", "text in quotes"),
        ("[secret_files]", "secret_files", "`secret-files`"),
        ('[secret-files]\npath = ["a"]', "secret-files.path", "`paths`"),
        ('[secret-files]\npaths = "a"', "secret-files.paths", "a list"),
        ("[secret-files]\npaths = [1]", "secret-files.paths", "text in quotes"),
        ('[secret-files]\nexempt = [""]', "secret-files.exempt", "empty"),
        ('[secret-files]\nmode = "monitor"', "secret-files.mode", "top of the file"),
        ('protected_branches = ["x"]', "protected_branches", "under [force-push]"),
        ("[destructive-commands]\nsnapshot_days = true", "snapshot_days", "a number"),
        ("[destructive-commands]\nsnapshot_days = -1", "snapshot_days", "0 or more"),
        ("[destructive-commands]\nsnapshot_days = nan", "snapshot_days", "0 or more"),
        ('[verdicts]\ngit-stsh = "off"', "verdicts.git-stsh", "`git-stash`"),
        ('[verdicts]\ngit-stash = "allow"', "verdicts.git-stash", "deny, ask, off"),
        ('[verdicts]\ngit-stash = "rewrite"', "verdicts.git-stash", "deny, ask, off"),
        ("[verdicts]\ngit-stash = []", "verdicts.git-stash", "deny, ask, off"),
        ('[verdicts]\nsecret-files = "off"', "verdicts.secret-files", "a recipe, not a rule"),
        ('[exceptions]\nrules = ["unsaved"]', "exceptions.rules", "`unsaved-work`"),
        ("[log]\nkeep = 0", "log.keep", "1 or more"),
        ("[log]\nkeep = 1.5", "log.keep", "whole number"),
        ("[log]\nmax_megabytes = 0", "log.max_megabytes", "more than 0"),
        ('[log]\npath = "$HOME/a.jsonl"', "log.path", "{user}"),
        ('[log]\npath = "/var/log/"', "log.path", "a file"),
        ('[rules]\nid = "x"', "rules", "[[rules]]"),
        ('[[rules]]\ncommands = ["a b"]', "rules[1].id", "needs an id"),
        ('[[rules]]\nid = "git-stash"\ncommands = ["a"]', "rules[1].id", "already"),
        ('[[rules]]\nid = "x"', "rules.x.commands", "skipped"),
        ('[[rules]]\nid = "x"\ncommands = ["a", "^b.*"]', "rules.x.commands", "not regular"),
        ('[[rules]]\nid = "x"\ncommands = ["a"]\nunles = []', "rules.x.unles", "`unless`"),
        ('[[rules]]\nid = "x"\ncommands = ["a"]\nstop = [1]', "rules.x.stop", "an example is"),
        ('[[rules]]\nid = "x"\ncommands = ["a"]\nrecipe = "notify"', "rules.x.recipe", "Choose"),
        ('[deploy-freeze]\ntimezone = "Mars/Base"', "deploy-freeze.timezone", "Mars/Base"),
    ],
)
def test_a_mistake_names_the_key_and_the_cure_and_the_rest_applies(text, key, hint):
    settings, problems = check(text + '\n[force-push]\nprotected_branches = ["live"]\n')
    [problem] = problems
    assert problem.partition(": ")[0].endswith(key)
    assert hint in problem
    assert settings["force-push"] == {"protected_branches": ["live"]}


def test_a_bad_entry_leaves_the_rest_of_its_list():
    settings, problems = check(
        '[secret-files]\npaths = ["a", 1, "b"]\n'
        '[deploy-freeze]\nwindows = [{ to = 1 }, { from = "Fri 16:00", until = "Mon 08:00" }]'
    )
    assert len(problems) == 2
    assert settings["secret-files"]["paths"] == ["a", "b"]
    assert settings["deploy-freeze"]["windows"] == [{"from": "Fri 16:00", "until": "Mon 08:00"}]


def test_a_rule_with_a_bad_verdict_still_denies():
    settings, _ = check('[[rules]]\nid = "x"\ncommands = ["a"]\nverdict = "block"')
    assert settings["rules"][0]["verdict"] == "deny"


def test_dates_become_text_that_the_cache_can_hold():
    parsed = check("[deploy-freeze]\nuntil = 2030-12-24T18:00:00Z")
    assert parsed == ({"deploy-freeze": {"until": "2030-12-24T18:00:00+00:00"}}, [])
    assert marshal.loads(marshal.dumps(parsed)) == parsed


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'mode = "monitor"\n[log\n', "line 2"),
        ('mode =\u00a0"monitor"'.encode(), "mode =\\xa0"),
        (GOOD.encode("utf-16"), "UTF-8"),
        (b"a = " + b"[" * 5000, "not valid TOML"),
    ],
    ids=["syntax", "no-break-space", "utf-16", "nesting"],
)
def test_a_file_that_does_not_parse_leaves_the_defaults_on(data, cause):
    settings, [problem] = parse_policy(data)
    assert settings == {}
    assert cause in problem
    assert "defaults apply" in problem


def test_a_key_cannot_write_to_the_terminal():
    [problem] = check('"\\u001b[2J" = 1')[1]
    assert problem.isprintable()
