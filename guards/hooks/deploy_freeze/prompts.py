"""Tells a prompt that asks for a deployment from one that only talks about one.

A request is a clause that, past its politeness, opens with a deploying verb. Questions, negations,
descriptions, quotations and the verbs' other senses ("release the lock") are talk.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from . import wording

# A longer prompt is mostly pasted text, and the request stands at one of its ends.
MOST_CHARACTERS = 20_000
LONGEST_CLAUSE = 300

SLASH_COMMAND = re.compile(
    r"/(?:[\w-]+:)*(?!(?:check|review|plan|prepare|pre|draft|debug|test)-)(?:[a-z]+-)*"
    r"(?:(?:re)?deploy|release|publish|ship|rollout|promote)"
    r"(?:-(?:to-)?(?:prod|production|staging|app|it|now|all))?(?!\S)(?! status| --help)"
)
QUOTED = re.compile(
    r'(?s:```.*?(?:```|\Z))|"[^"\n]*"|“[^”\n]{0,500}”|^>.*'
    r"|\b(?:has|includes?|contains?|says|reads|shows|prints)\b[^.:\n]{0,60}:[^.\n]*",
    re.MULTILINE,
)
SENTENCE_END = re.compile(r"[.!?;:](?:\s|$)|\n|\s[-\u2013]\s|\u2014")
JOINT = re.compile(r"((?:,|\s&&?(?=\s)|\b(?:and|then|but|so)(?=\s))(?: (?:and|then|but|so)\b)*)")
BULLET = re.compile(r"^\W*(?:\d+\W+)?")


def asks_to_deploy(prompt: str, is_deploy_command: Callable[[list[str]], bool]) -> bool:
    text = QUOTED.sub(" … ", prompt.strip().lower().replace("\u2019", "'"))
    if len(text) > MOST_CHARACTERS:
        text = f"{text[: MOST_CHARACTERS // 2]}\n{text[-MOST_CHARACTERS // 2 :]}"
    if SLASH_COMMAND.match(text):
        return not wording.REHEARSAL.search(text)
    return any(
        _deploys(clause) or _names_command(clause, is_deploy_command)
        for sentence in SENTENCE_END.split(text)
        for clause in _requests(sentence)
    )


def _requests(sentence: str) -> Iterator[str]:
    """Yield the clauses that could be orders, without their polite openings."""
    parts = ["", *JOINT.split(sentence)]
    in_aside = False
    for joint, part in zip(parts[::2], parts[1::2]):
        whole = " ".join(BULLET.sub("", part.replace("`", "")).split())[:LONGEST_CLAUSE]
        clause = wording.POLITENESS.sub("", whole, count=1)
        # "Don't build and deploy" is one thought, but "don't test, just deploy" is two.
        if clause != whole or joint.split()[-1:] in (["then"], ["but"], ["so"]):
            in_aside = False
        if condition := wording.CONDITION.match(clause):
            clause = clause[condition.end() :]
        aside = wording.ASIDE.search(clause)
        if not in_aside and not (aside and aside.start() == 0):
            yield clause
        in_aside = in_aside or bool(aside and not clause.startswith("if "))


def _deploys(clause: str) -> bool:
    if wording.REHEARSAL.search(clause):
        return False
    if order := wording.ORDER.match(clause):
        rest = order[1]
        is_verb = wording.OBJECT.match(rest) or not wording.NOUN_USE.match(rest)
        return bool(is_verb and ("deploy" in clause or not wording.OTHER_SENSE.match(rest)))
    is_writing = wording.AUTHORING.match(clause) or wording.MANIFEST.match(clause)
    return bool(not is_writing and wording.PHRASE.match(clause))


def _names_command(clause: str, is_deploy_command: Callable[[list[str]], bool]) -> bool:
    words = clause.split()
    if words[:1] in (["run"], ["execute"], ["do"], ["rerun"]):
        return len(words) > 1 and is_deploy_command(words[1:])
    # `make the deploy faster` is English, though make would take it.
    is_sentence = not {"the", "a", "an", "our"}.isdisjoint(words[1:2]) or any(
        re.fullmatch(wording.PREDICATE, word) for word in words
    )
    # A script may be called `deploy`, and that word has been judged already.
    if len(words) < 2 or is_sentence or wording.ORDER.match(clause):
        return False
    return is_deploy_command(words)
