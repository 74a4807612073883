"""Denies showing, copying out, committing or overwriting a secret."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...clients.claude import Reply
    from ...engine.call import Call


def pre_tool_use(call: Call, reply: Reply) -> None:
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
    scene.raise_if_unchecked()


pre_skill_shell_command = pre_tool_use


def user_prompt_submit(call: Call, reply: Reply) -> None:
    prompt = call.text("prompt")
    if "@" in prompt and not prompt.lstrip().startswith("<task-notification>"):
        from .findings import attached

        reply.findings += attached(call, prompt)
