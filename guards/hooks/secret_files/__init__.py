"""Denies showing, copying out, committing or overwriting a secret."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.call import Call
    from ...model.reply import Reply


def before_tool(call: Call, reply: Reply) -> None:
    from ...model.effects import DESTRUCTIVE, Edit, Flow, Match

    scene = call.scene
    if any(isinstance(effect, (Flow, Match)) for effect in scene.effects):
        from .flow import Tracer

        for exposure in Tracer(scene).exposures():
            from .findings import exposed

            reply.findings += exposed(call, exposure)
    for edit in (each for each in scene.effects if isinstance(each, Edit) and not each.appends):
        if edit.word.selection or call.workspace.secrets.holds_one(edit.path):
            from .findings import edited

            reply.findings += edited(call, edit)
    if any(isinstance(effect, DESTRUCTIVE) for effect in scene.effects) and scene.losses:
        from .findings import destroyed

        reply.findings += destroyed(call)


def prompt(call: Call, reply: Reply) -> None:
    if "@" in call.request.prompt and call.request.is_typed:
        from .findings import attached

        reply.findings += attached(call, call.request.prompt)
