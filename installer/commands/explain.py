"""`guardpack explain`: the commands found in a command line, their effects, and the verdict."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import sys
from pathlib import Path
from typing import Any

from guardpack.guards.base.text import one_line
from guardpack.guards.cli.common import UserError, workspace
from guardpack.guards.cli.output import say
from guardpack.guards.clients import claude, claude_tools
from guardpack.guards.clients.claude import SAMPLE_SESSION
from guardpack.guards.engine.call import Call
from guardpack.guards.engine.verdict import WEAKEST_FIRST
from guardpack.guards.hooks import answer, make_call
from guardpack.guards.model.words import readable
from guardpack.guards.secrets.mask import mask

from .. import judges, layers
from ..effect_names import describe
from ..terminal import fill, short

EVENT = "PreToolUse"
LAYERS = ("project", "local", "user", "managed")
STRICTNESS = ("pass", "rewrite", "ask", "deny")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-h] [--json] [--layer LAYER] WORD ..."
    parser.add_argument(
        "words",
        nargs=argparse.REMAINDER,
        metavar="WORD",
        help="a command line, or - to read one. It is never run. Or a tool call: "
        + claude_tools.USAGE,
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--layer",
        choices=LAYERS,
        metavar="LAYER",
        help=f"judge as one of {', '.join(LAYERS)} (default: the strictest of those installed)",
    )


def run(options: argparse.Namespace) -> int:
    here = workspace()
    payload = {"session_id": SAMPLE_SESSION, "cwd": here.cwd, **_call(_own_words(options))}
    os.environ["CLAUDE_PROJECT_DIR"] = here.root
    installed = judges.installed(Path.cwd(), options.layer)
    chosen = installed or judges.by_default(Path.cwd(), options.layer or "project")
    reports = [
        _report(
            make_call(claude, claude.parse(EVENT, payload), place.runtime_layer(), wiring[EVENT])
        )
        for place, wiring in chosen.items()
    ]
    report = max(reports, key=lambda each: (STRICTNESS.index(each["verdict"]), len(each["rules"])))
    report["installed"] = bool(installed)
    if options.json:
        print(json.dumps(report, indent=2))
    else:
        _print(report)
        if [*installed] == [project := layers.project(Path.cwd())]:
            _note_start_gap(project.folder.parent)
    return 0


def _note_start_gap(root: Path) -> None:
    if root != Path.cwd().resolve():
        print("\n" + fill(f"This holds only for a session that starts in {short(root)}."))


def _own_words(options: argparse.Namespace) -> list[str]:
    """Return the call's words. Options at their very end are this command's, unless `--` led."""
    words: list[str] = options.words
    if words[:1] == ["--"]:
        return words[1:]
    if len(words) > 1 and words[-1] == "--json":
        options.json, options.words = True, words[:-1]
    elif len(words) > 2 and words[-2] == "--layer" and words[-1] in LAYERS:
        options.layer, options.words = words[-1], words[:-2]
    elif len(words) > 1 and words[-1] in (f"--layer={name}" for name in LAYERS):
        options.layer, options.words = words[-1].partition("=")[2], words[:-1]
    else:
        return words
    return _own_words(options)


def _call(words: list[str]) -> dict[str, Any]:
    if not words:
        raise UserError("name a command, as in `explain git reset --hard`")
    if words == ["-"]:
        return claude_tools.shell_call(sys.stdin.read())
    # The user's shell has split the line, unless it was quoted. Then the first word has all of it.
    line = " ".join([words[0], *map(shlex.quote, words[1:])])
    if not claude_tools.is_tool(line.partition(" ")[0]):
        return claude_tools.shell_call(line)
    try:
        name, *given = shlex.split(line)
        return claude_tools.tool_call(name, given)
    except ValueError:
        raise UserError(f"a tool call is one of {claude_tools.USAGE}") from None


def _report(call: Call) -> dict[str, Any]:
    reply = answer(call)
    verdicts = {finding.rule: call.policy.verdict(finding.rule) for finding in reply.findings}
    rules = sorted(verdicts, key=lambda rule: -WEAKEST_FIRST.index(verdicts[rule]))
    rewritten = reply.new_command

    # A file tool runs no command, and its effects name one that stands for the tool.
    commands = call.analysis.commands or {each.command: None for each in call.analysis.effects}

    def shown(text: str) -> str:
        return mask(readable(text), call.workspace)

    return {
        "commands": [
            {
                "argv": [shown(word) for word in command.argv],
                "text": shown(str(command)),
                "cwd": readable(command.cwd),
                "host": readable(command.host) or None,
                "effects": [
                    {"kind": kind, "target": shown(target)}
                    for effect in call.analysis.effects
                    if effect.command is command
                    for kind, target in describe(effect, call)
                ],
            }
            for command in commands
        ],
        "verdict": reply.decision or ("rewrite" if rewritten else "pass"),
        "rule": rules[0] if rules else None,
        "rules": rules,
        "excused": bool(rules) and not reply.judged,
        "reason": reply.reason or "\n".join(reply.context) or None,
        "rewritten": rewritten,
        "layer": call.layer.name,
        "mode": call.policy.mode,
        "policy_problems": call.policy.problems,
    }


def _print(report: dict[str, Any]) -> None:
    lines = [f"guardpack: {problem}" for problem in report["policy_problems"]]
    for command in report["commands"]:
        place = command["host"] or (command["cwd"] != os.getcwd() and command["cwd"])
        text = command["text"]
        heading = f"The {text} tool" if claude_tools.is_tool(text) else f"$ {text}"
        lines.append(heading + (f"    (in {place})" if place else ""))
        lines += [f"    {effect['kind']}: {effect['target']}" for effect in command["effects"]]
    rules = f" ({', '.join(report['rules'])})" if report["rules"] else ""
    monitoring = ", as the policy only monitors" if report["mode"] == "monitor" and rules else ""
    why = ", as the policy or an exception lets it through" if report["excused"] else monitoring
    lines += ["", f"Verdict: {report['verdict']}{why}{rules}"]
    if report["installed"] and rules:
        lines[-1] += f", from the {report['layer']} layer"
    for line in lines:
        say(one_line(line, 1000))
    for line in (one_line(line, 1000) for line in (report["reason"] or "").splitlines()):
        print(line if line.startswith("Safer: ") else fill(line))  # a command is copied whole
    if not report["installed"]:
        print("\nNo guard is installed here. This is what the default recipes would say.")
