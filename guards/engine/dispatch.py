"""Runs a handler's recipes on one call."""

from __future__ import annotations

from ..base.lazy import find
from ..base.limits import Unchecked
from ..clients.claude import GUARD_EVENTS, Reply
from ..config.catalog import DEFAULTS, GUARDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .call import Call


def is_guarding(event: str, recipes: Sequence[str]) -> bool:
    """Whether a failure must ask. Any other shows the user a line, and the work goes on."""
    return event in GUARD_EVENTS and any(name in GUARDS or name not in DEFAULTS for name in recipes)


def dispatch(call: Call, recipes: Sequence[str], fault: Exception | None = None) -> Reply:
    """`fault` is what kept the payload from being read."""
    reply = Reply()
    call.recipes = list(recipes)
    if fault:
        _record(fault, call.event, reply, recipes)
    for recipe in () if fault else recipes:
        try:
            _handler(recipe, call.event)(call, reply)
        except Exception as error:
            _record(error, call.event, reply, [recipe])
    if reply.findings:
        from .verdict import settle

        settle(call, reply)
    if call.policy.problems and (reply.decision or _is_news(call)):
        reply.messages += [f"guardpack: {problem}" for problem in call.policy.problems]
    return reply


def _is_news(call: Call) -> bool:
    """A policy's mistakes are told once in a session, as soon as they are there."""
    from ..state import once

    return not call.is_sample and once.for_this_session(call, "\n".join(call.policy.problems))


def failure(event: str, recipes: Sequence[str], error: Exception) -> Reply:
    """The last resort, which needs no policy, disk or time."""
    from .verdict import decide

    reply = Reply()
    _record(error, event, reply, recipes)
    decide(reply, [("ask", finding) for finding in reply.findings])
    return reply


def _handler(recipe: str, event: str) -> Callable[[Call, Reply], None]:
    """`secret-files` at `PreToolUse` is `hooks.secret_files.pre_tool_use`."""
    function = "".join(f"_{c.lower()}" if c.isupper() else c for c in event).lstrip("_")
    module = f"guardpack.guards.hooks.{recipe.replace('-', '_')}"
    handler: Callable[[Call, Reply], None] = find(module, function)
    return handler


def _record(error: Exception, event: str, reply: Reply, recipes: Sequence[str]) -> None:
    from .verdict import Finding, one_line

    expected = isinstance(error, Unchecked)
    reply.has_crashed = reply.has_crashed or not expected
    cause = one_line(str(error) if expected else f"{type(error).__name__}: {error}")
    if not is_guarding(event, recipes):
        reply.messages.append(f"guardpack: {', '.join(recipes)} failed and was skipped: {cause}")
    else:
        rule = error.rule if isinstance(error, Unchecked) else "internal-error"
        reply.findings.append(Finding(rule, f"This call could not be checked: {cause}."))
