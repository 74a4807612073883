"""Which effects count, given what their command is aimed at and where it comes from."""

from __future__ import annotations

from ..base.lazy import lazy
from ..model.effects import Copy, Edit, RuleHit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from ..model.commands import Command
    from ..model.effects import Effect
    from ..workspace.timeline import Timeline


def relevant(
    effects: Iterable[Effect], timeline: Timeline, commands: Sequence[Command] = ()
) -> Iterator[Effect]:
    effects, workspace = list(effects), timeline.workspace
    aiming = _Aiming(effects, timeline, commands)
    for effect in effects:
        if effect.command.task and effect.is_a_guess:
            continue  # local history covers what a task does unseen
        if counted := aiming.as_aimed(effect) if isinstance(effect, RuleHit) else effect:
            yield counted
        if effect.command.host and (path := _replaced_by(effect)):
            from ..programs.remote import overwrite_hits

            yield from overwrite_hits(effect.command, effect.command.host, path, workspace)


def _replaced_by(effect: Effect) -> str:
    if isinstance(effect, Copy):
        is_a_backup = effect.destination.startswith(effect.path + ".")
        return effect.destination if effect.replaces and not is_a_backup else ""
    is_appended = isinstance(effect, Edit) and effect.appends
    return effect.path if isinstance(effect, Write) and not is_appended else ""


class _Aiming:
    def __init__(
        self, effects: list[Effect], timeline: Timeline, commands: Sequence[Command]
    ) -> None:
        self._effects, self._timeline, self._commands = effects, timeline, commands

    @lazy
    def _handed_on(self) -> set[tuple[Command, str]]:
        """Each command, with each rule that something which it launches runs into."""
        hits = [each for each in self._effects if isinstance(each, RuleHit)]
        return {(outer, hit.rule) for hit in hits for outer in hit.command.launchers}

    @lazy
    def _switches_before(self) -> dict[Command, Sequence[Command]]:
        from ..programs.ambient import switches_context

        found: dict[Command, Sequence[Command]] = {}
        switches: list[Command] = []
        for command in self._commands:
            found[command] = switches
            switches = [*switches, command] if switches_context(command) else switches
        return found

    def as_aimed(self, hit: RuleHit) -> RuleHit | None:
        """Return the hit if its rule applies to what the command is aimed at."""
        rule, command = self._timeline.workspace.policy.rule(hit.rule), hit.command
        needs = rule.get("needs")
        if not needs and "spares_tests" not in rule:
            return hit
        from ..programs import aims

        if needs == "real_shadow":
            return hit if aims.has_a_real_shadow(command) else None
        is_a_test = needs == "production_settings"
        if is_a_test:
            is_named = aims.production_in_settings(command)
        elif needs:
            is_named = aims.production_anywhere(command) or aims.on_a_server(command)
        else:
            is_named = not aims.is_test_target(command, hit.databases)
        if is_named:
            return hit
        if (command, hit.rule) in self._handed_on:
            return None  # a task may give the program that it runs other settings
        from ..programs.ambient import production_setting

        files, switches = self._timeline.before(command), self._switches_before.get(command, ())
        setting = production_setting(command, files, switches, is_a_test=is_a_test)
        if not setting:
            return None
        would = hit.detail or ("run tests, which often empty their database" if is_a_test else "")
        would = would or "change what is running or stored"
        detail = f"{would}, and {setting} points at production"
        return RuleHit(command, hit.rule, detail, databases=hit.databases)
