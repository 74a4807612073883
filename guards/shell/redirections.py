"""Where a command's input comes from and its output goes, after its redirections."""

from __future__ import annotations

from ..model.commands import Command, Input, Output, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.commands import Arg
    from .expand import Expander
    from .nodes import Redirect
    from .state import Context

SCREENS = ("/dev/stderr", "/dev/tty", "/dev/fd/2")


def redirect(
    redirects: Sequence[Redirect],
    expander: Expander,
    context: Context,
    written: list[tuple[str, Arg]],
) -> Context:
    """The new context. Each file that is opened for writing is added to `written`."""
    stdin = context.stdin
    outputs = {1: context.stdout, 2: Output("terminal")}
    here = Command([], expander.state.cwd, context.stdout, context.branch)
    here.host = context.host
    for each in redirects:
        operator = each.operator
        if operator.startswith("<<"):
            text = expander.text(each.word.parts)
            stdin = Input(text=text.like(text + "\n") if operator == "<<<" else text)
            continue
        target = (expander.words([each.word]) or [unknown("")])[0]
        if operator[-1] == "&" and (target.isdecimal() or target == "-"):
            if operator == ">&":
                copied = outputs.get(int(target[:9]), outputs[2]) if target != "-" else None
                outputs[each.descriptor or 1] = copied or Output("null")
        elif operator[0] == "<":
            stdin = Input(path=target.like(here.path(target)))
        else:
            path = target.like(here.path(target))
            output = _open(path, operator, outputs[1], expander) if target else Output("null")
            if output.kind == "file" and output is not outputs[1]:
                written.append((operator, target))
            both = operator in ("&>", "&>>", ">&")
            outputs.update(dict.fromkeys((1, 2) if both else (each.descriptor or 1,), output))
    return context.but(stdin=stdin, stdout=outputs[1])


def _open(path: Arg, operator: str, stdout: Output, expander: Expander) -> Output:
    if path in ("/dev/stdout", "/dev/fd/1"):
        return stdout
    if path == "/dev/null" or path in SCREENS:
        return Output("null" if path == "/dev/null" else "terminal")
    output = Output("file", path)
    if not expander.context.host:
        written = expander.walker.written
        output.after = written.get(path) if operator.endswith(">>") else None
        written[path] = output
    return output
