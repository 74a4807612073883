"""Denies showing, copying out, committing or overwriting a secret."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.call import Call
    from ...model.effects import Edit
    from ...model.reply import Reply


def before_tool(call: Call, reply: Reply) -> None:
    from ...model.effects import Edit, Flow, RuleHit

    effects = call.analysis.effects
    if any(isinstance(effect, (Flow, RuleHit)) for effect in effects):
        from .flow import Tracer

        for exposure in Tracer(call).exposures():
            from .findings import exposed

            reply.findings += exposed(call, exposure)
    for edit in (each for each in effects if isinstance(each, Edit) and not each.appends):
        if paths := _secrets_edited(call, edit):
            from .findings import endangered

            reply.findings.append(endangered(call, edit, "edit", paths))
    if call.losses:
        from .findings import destroyed

        reply.findings += destroyed(call)


def _secrets_edited(call: Call, edit: Edit) -> list[str]:
    """Return the secrets that an edit changes, by their paths before the call. A copy is free."""
    from ...secrets.paths import Secrets

    secrets, files = call.workspace.shared(Secrets), call.timeline.before_effect(edit)
    if not edit.word.selection and not files.is_changed and not secrets.holds_one(edit.path):
        return []
    found: list[str] = []
    for target in call.timeline.targets(edit):
        if not target.is_here or target.is_guess or call.workspace.places.is_temporary(target.path):
            continue
        if target.selection:
            found += filter(target.reaches, secrets.under(target.path))
        for content in files.contents(target.path):
            if content.disk_path == target.path:
                found.append(edit.path)
            elif content.disk_path and not files.places(content.origin).get(content.origin):
                found.append(content.disk_path)
    return list(filter(secrets.holds_one, found))


def prompt(call: Call, reply: Reply) -> None:
    if "@" in call.request.prompt and call.request.is_typed:
        from .findings import attached

        reply.findings += attached(call, call.request.prompt)
