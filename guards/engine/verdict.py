"""From findings to one answer: the policy's verdicts, exceptions, the wording and the log."""

from __future__ import annotations

from ..config.policy import built_in_rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ..clients.claude import Reply
    from ..config.policy import Policy
    from ..model.commands import Command
    from ..model.effects import Match
    from .call import Call

WEAKEST_FIRST = ("off", "snapshot", "rewrite", "ask", "deny")
MOST_FINDINGS_SHOWN = 3


class Finding:
    """A rule that a call runs into. The policy decides what comes of it."""

    def __init__(
        self,
        rule: str,
        message: str,
        *,
        safer: str = "",
        paths: Sequence[str] = (),
        rewrite: dict[str, Any] | None = None,
        remedy: Callable[[], Finding | None] | None = None,
    ) -> None:
        self.rule = rule
        self.message = message  # whole sentences, with the resolved target and what is at stake
        self.safer = safer  # a command that passes the guard; the rule's own if empty
        self.paths = paths  # absolute, for `allow --path`
        self.rewrite = rewrite  # the tool input to run instead
        self.remedy = remedy  # makes the call harmless, or returns the finding that stops it


def settle(call: Call, reply: Reply) -> None:
    from ..state import journal, once

    judged = _judge(call, reply.findings)
    monitoring = call.policy.mode == "monitor"
    if not monitoring and not any(verdict == "deny" for verdict, _ in judged):
        remedies = [finding.remedy for verdict, finding in judged if verdict == "snapshot"]
        judged += _judge(call, [left for remedy in remedies if remedy and (left := remedy())])
    if not judged:
        return
    judged.sort(key=lambda pair: -WEAKEST_FIRST.index(pair[0]))
    verdict, first = judged[0]
    journal.record(call, verdict, first.rule, first.message)
    if monitoring:
        return
    decide(reply, judged, call)
    if reply.updated_input is not None and not once.for_this_call(call, "rewrite"):
        reply.context.clear()
    if reply.decision:
        from ..secrets.mask import mask_command

        reply.reason = mask_command(reply.reason, call.workspace)
        reply.messages += _offer_exception(call, judged)


def _judge(call: Call, findings: Sequence[Finding]) -> list[tuple[str, Finding]]:
    from ..state import grants, journal

    judged = []
    unique = {(finding.rule, finding.message): finding for finding in findings}
    for finding in unique.values():
        verdict = call.policy.verdict(finding.rule)
        if verdict == "off":
            continue
        if verdict != "snapshot" and grants.covers(call, finding):
            journal.record(call, "excepted", finding.rule, finding.message)
        else:
            judged.append((verdict, finding))
    return judged


def decide(reply: Reply, judged: Sequence[tuple[str, Finding]], call: Call | None = None) -> None:
    """Fill in the reply from findings that are sorted strictest first."""
    stops = [finding for verdict, finding in judged if verdict in ("ask", "deny")]
    if stops:
        reply.decision = judged[0][0]
        lines = [_describe(finding, call) for finding in stops[:MOST_FINDINGS_SHOWN]]
        if len(stops) > MOST_FINDINGS_SHOWN:
            lines.append(f"And {len(stops) - MOST_FINDINGS_SHOWN} more like these.")
        if call is None or call.event != "UserPromptSubmit":
            lines.append("If this is really needed, ask the user. Do not try another tool.")
        reply.reason = "\n".join(lines)
    for verdict, finding in judged:
        if finding.rewrite is not None and verdict != "deny" and reply.decision != "deny":
            reply.updated_input = finding.rewrite
            reply.context.append(f"guardpack [{finding.rule}]: {finding.message}")


def _describe(finding: Finding, call: Call | None) -> str:
    rule = call.policy.rule(finding.rule) if call else built_in_rule(finding.rule)
    lines = [f"guardpack [{finding.rule}]: {one_line(finding.message, 1000)}"]
    if rule.get("advice"):
        lines.append(rule["advice"])
    if finding.safer or rule.get("safer"):
        lines.append(f"Safer: {finding.safer or rule['safer']}")
    return "\n".join(lines)


def _offer_exception(call: Call, judged: Sequence[tuple[str, Finding]]) -> list[str]:
    from ..state import grants, once

    rules = dict.fromkeys(finding.rule for verdict, finding in judged if verdict == "deny")
    return [
        f"guardpack stopped this ({rule}). To permit it, run in your own terminal: "
        f"{grants.own_command(call)} allow {rule} --for 15m"
        for rule in rules
        if grants.permitted(call, rule) and once.for_this_call(call, "offer-" + rule)
    ][:MOST_FINDINGS_SHOWN]


def rule_finding(match: Match, policy: Policy) -> Finding:
    what = f" would {match.detail}." if match.detail else f": {policy.rule(match.rule)['summary']}"
    return Finding(match.rule, subject(match.command) + what, safer=match.safer)


def subject(command: Command) -> str:
    """How a message names a command."""
    from ..model.commands import readable

    typed = [word.raw for word in command.typed] or [str(command)]
    redirections = [f"{operator} {word}" for operator, word in command.redirections]
    words = readable(" ".join(typed + redirections).strip())
    script = f" in {command.script.rpartition('/')[2]}" if command.script else ""
    return f"`{one_line(words, 120)}`{script}"


def listing(names: Sequence[str], most: int = 6) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def one_line(text: str, most: int = 300) -> str:
    """Text from a command or the disk, made safe for a terminal and cut to length."""
    shown = text if len(text) <= most else text[: most - 1] + "…"
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in shown)
