"""Pipelines, groups, conditionals and loops. Each branch that may be taken is taken."""

from __future__ import annotations

from ..model.commands import Branch, Input, Output, unknown
from . import nodes
from .expand import Expander
from .state import blur, merge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .state import Context, Outcome, State
    from .walk import Walker

MOST_CERTAIN_TURNS = 30


def run_compound(walker: Walker, node: nodes.Node, state: State, context: Context) -> Outcome:
    after = [state]
    if isinstance(node, nodes.Pipeline):
        _pipeline(walker, node, state, context.but(leaving={}))
    elif isinstance(node, nodes.Group) and node.subshell:
        walker.run(node.body, [state], context.but(leaving={}))
    elif isinstance(node, nodes.Group):
        succeeded, failed = walker.run(node.body, [state], context)
        return (failed, succeeded) if node.negated else (succeeded, failed)
    elif isinstance(node, nodes.Function):
        after = [state.but(functions={**state.functions, node.name: node.body})]
    elif isinstance(node, nodes.If):
        after = _if(walker, node, state, context)
    elif isinstance(node, nodes.Case):
        after = _case(walker, node, state, context)
    elif isinstance(node, nodes.For):
        after = _for(walker, node, state, context)
    elif isinstance(node, nodes.While):
        after = _while(walker, node, state, context)
    return after, after


def _maybe(walker: Walker, body: nodes.Node, states: list[State], context: Context) -> list[State]:
    succeeded, failed = walker.run(body, states, context.but(branch=Branch(context.branch)))
    return merge(succeeded + failed)


def _pipeline(walker: Walker, node: nodes.Pipeline, state: State, context: Context) -> None:
    stdin = context.stdin
    for stage in node.stages:
        pipe = context.stdout if stage is node.stages[-1] else Output("pipe")
        walker.run(stage, [state], context.but(stdin=stdin, stdout=pipe))
        stdin = Input(commands=pipe.writers)


def _if(walker: Walker, node: nodes.If, state: State, context: Context) -> list[State]:
    first = len(walker.commands)
    succeeded, failed = walker.run(node.condition, [state], context)
    condition = node.condition.links if isinstance(node.condition, nodes.Chain) else []
    is_plain = len(condition) == 1 and isinstance(condition[0][1], nodes.Simple)
    then = context.but(branch=Branch(context.branch, walker.commands[first:] if is_plain else ()))
    after = _maybe(walker, node.then, merge(succeeded), then)
    if node.otherwise:
        failed = _maybe(walker, node.otherwise, merge(failed), context)
    return merge(after + failed)


def _case(walker: Walker, node: nodes.Case, state: State, context: Context) -> list[State]:
    from ..base.wildcards import matches_any
    from .conditions import is_certain

    expander = Expander(walker, state, context)
    subject = expander.text(node.subject.parts)
    after: list[State] = []
    falling = False
    for words, body, ending in node.clauses:
        patterns = [expander.as_pattern(word.parts) for word in words]
        is_typed = all(kind == "text" for word in words for kind, _, _ in word.parts)
        certain = "*" in patterns or (is_typed and is_certain(subject))
        if falling or not certain or matches_any(patterns, subject):
            after += _maybe(walker, body, [state], context)
            if certain and not falling and ending == ";;":
                return merge(after)
            falling = ending == ";&"
    return merge([*after, state])


def _turn(
    walker: Walker, body: nodes.Node, states: list[State], context: Context, broken: list[State]
) -> list[State]:
    """The states at the end of one turn of a loop. Those that `break` are added to `broken`."""
    continued: list[State] = []
    inner = context.but(leaving={**context.leaving, "break": broken, "continue": continued})
    return merge(_maybe(walker, body, states, inner) + continued)


def _for(walker: Walker, node: nodes.For, state: State, context: Context) -> list[State]:
    from ..model.selection import summarise

    expander = Expander(walker, state, context)
    values = state.arrays.get("@", []) if node.words is None else expander.words(node.words)
    states = [state]
    broken: list[State] = []
    for value in summarise(values, state.cwd) or [unknown(expander.vanished or node.name)]:
        entering = [each.assign({node.name: value}) for each in states]
        states = _turn(walker, node.body, entering, context, broken)
    return merge(states + broken[-1:]) or [state]


def _while(walker: Walker, node: nodes.While, state: State, context: Context) -> list[State]:
    """Goes round while the condition is sure to hold, and then once with what varies unknown."""
    states = [state]
    done: list[State] = []
    for _ in range(MOST_CERTAIN_TURNS):
        entering, failed = walker.run(node.condition, states, context)
        done += failed
        # `read` succeeds once for each line. Those states stay apart, so that each is judged.
        turns = [(each, _turn(walker, node.body, [each], context, done)) for each in entering]
        states = merge([end for start, ends in turns for end in ends if not start.is_like(end)])
        if failed or not states:
            break
    if states:
        varying = [each.but(cwd=state.cwd) for each in blur([*entering[-1:], *states])[:1]]
        done += states + _turn(walker, node.body, varying, context, done)
    return merge(done) or [state]
