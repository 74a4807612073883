"""Turns deletions, writes, copies, moves and links into changes, and tells when they may fail."""

from __future__ import annotations

from ...base import disk
from ...base.limits import LimitExceeded
from ...base.paths import basename, inside, parent, upward
from ...model.effects import INDEX, WORK, Copy, Create, Delete, Edit, Link, Move, Overwrite
from ...model.words import EACH, Arg, is_known
from ..present import FILE, FOLDER, SYMLINK, Content
from ..targets import is_vendored
from .changes import UNCHANGED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...model.effects import FileEffect
    from ...model.selection import Selection
    from ..targets import Target
    from .changes import Step

# Of a file that may or may not have been edited, more versions than these are not told apart.
MOST_VERSIONS = 8


def take(step: Step) -> None:
    effect = step.effect
    if isinstance(effect, Delete):
        _delete(step, effect)
    elif isinstance(effect, (Overwrite, Edit)):
        _write(step, effect)
    elif isinstance(effect, Create):
        _create(step, effect)
    elif isinstance(effect, Copy):
        _copy(step, effect)
    elif isinstance(effect, Link):
        _link(step, effect)


def _paths(step: Step, path: str, *, follow: bool) -> list[str]:
    if not path.startswith("/") or path.startswith("/dev/") or EACH in path:
        step.may_fail = True
        return []
    return step.before.real_paths(path, follow=follow)


def _needs_folder(step: Step, path: str) -> None:
    folder = parent(path)
    is_locked = disk.is_folder(folder) and not disk.is_writable(folder)
    step.may_fail |= is_locked or step.before.kinds(folder) != {FOLDER}


def _delete(step: Step, effect: Delete) -> None:
    targets = [target for target in step.log.timeline.targets(effect) if target.is_here]
    step.may_fail |= not targets
    for target in targets:
        if target.selection:
            _change_some(step, target, None, is_sure=target.selection.is_exact)
            continue
        there = step.before.lookup((WORK, target.path))
        is_spared = [
            each is not None and each.kind == FOLDER and not effect.recursive for each in there
        ]
        step.may_fail |= None in there or any(is_spared)
        if not all(is_spared) and any(there):
            is_sure = not any(is_spared) and (len(targets) == 1 or EACH in effect.word)
            _remove(step, effect, target.path, is_sure=is_sure)


def _remove(step: Step, effect: FileEffect, path: str, *, is_sure: bool) -> None:
    if effect.word.endswith("/") and step.before.is_link(effect.path):  # only empties the folder
        step.may_fail = True
        step.change((WORK, path), lambda below: [None if below else UNCHANGED], is_sure=False)
    else:
        step.put(path, [None], is_sure=is_sure and not effect.word.endswith("/."))


def _change_some(step: Step, target: Target, new: Content | None, *, is_sure: bool) -> None:
    """Replace the files that a selection takes. A folder goes only with all that is in it."""

    def gives(below: str) -> Sequence[Content | None]:
        path = target.path.rstrip("/") + below
        if not target.reaches(path):
            return [UNCHANGED]
        there = step.before.lookup((WORK, path))
        return [new if _is_replaced(each, target.recursive) else UNCHANGED for each in there]

    step.may_fail |= not is_sure
    step.change((WORK, target.path), gives, is_sure=is_sure and not target.is_guess)


def _is_replaced(content: Content | None, recursive: bool) -> bool:
    return content is not None and (recursive or content.kind != FOLDER)


def _write(step: Step, effect: Overwrite | Edit) -> None:
    if EACH in effect.word and isinstance(effect, Overwrite):
        for target in step.log.timeline.targets(effect):
            if target.is_here:
                new = Content(FILE, step.new_origin(target.path), written_by=effect)
                _change_some(step, target, new, is_sure=False)
    paths = _paths(step, effect.path, follow=True)
    for path in paths:
        _needs_folder(step, path)
        there = step.before.lookup((WORK, path))
        if any(each and each.kind == FOLDER for each in there):
            step.may_fail = True
            continue
        kept = there if isinstance(effect, Edit) else [None]
        is_sure = len(paths) == 1 and len(kept) <= MOST_VERSIONS
        if len(kept) > MOST_VERSIONS:  # only the latest version of each file is edited
            kept = list({old and old.origin: old for old in reversed(kept)}.values())[::-1]
        new_ones = [
            Content(
                FILE, old.origin if old else step.new_origin(path), written_by=effect, previous=old
            )
            for old in kept[:MOST_VERSIONS]
        ]
        step.put(path, new_ones, is_sure=is_sure)
        if isinstance(effect, Overwrite):
            _spoil_hard_links(step, path)


def _spoil_hard_links(step: Step, written: str) -> None:
    """Stop counting a file's hard links as copies, since a write through one changes them all."""
    for origin in step.log.hard_linked:
        names = [path for area, path in step.before.places(origin) if area == WORK]
        if any(inside(name, written) for name in names):
            for name in (name for name in names if not inside(name, written)):
                step.put(name, [step.new_content(FILE, name)], is_sure=False)


def _create(step: Step, effect: Create) -> None:
    paths = _paths(step, effect.path, follow=True)
    for path in paths:
        kinds, is_sure = step.before.kinds(path), len(paths) == 1
        if effect.recursive:
            for folder in reversed(list(upward(path))):
                step.may_fail |= FILE in step.before.kinds(folder)
                step.make_folder(folder, is_sure=is_sure)
            continue
        _needs_folder(step, path)
        if effect.is_folder:
            step.may_fail |= kinds != {""}
            step.make_folder(path, is_sure=is_sure)
        elif "" in kinds:
            emptying = Overwrite(effect.command, effect.word, Arg())
            empty = Content(FILE, step.new_origin(path), written_by=emptying)
            step.put(path, [empty], is_sure=is_sure and kinds == {""})


def _link(step: Step, effect: Link) -> None:
    for path in _paths(step, effect.path, follow=False):
        if not effect.is_symbolic:
            for source in _paths(step, effect.target, follow=False):
                _bring(step, source, path, recursive=False, replaces=effect.replaces)
                step.log.hard_linked += (
                    c.origin for c in step.before.contents(source, follow=False)
                )
            continue
        _needs_folder(step, path)
        kinds = step.before.kinds(path, follow=False)
        is_free = {kind == "" or (effect.replaces and kind != FOLDER) for kind in kinds}
        step.may_fail |= False in is_free
        if True in is_free and is_known(effect.target):
            step.put(path, [step.new_content(SYMLINK, path, effect.target)], is_sure=all(is_free))


def _copy(step: Step, effect: Copy) -> None:
    word = effect.word
    if EACH in word and word.selection:
        _copy_selection(step, effect, word.selection)
        return
    sources = _paths(step, effect.path, follow=effect.follows_link or word.endswith(("/", "/.")))
    destinations = _paths(step, effect.destination, follow=not isinstance(effect, Move))
    for source in sources:
        for destination in destinations:
            _copy_one(step, effect, source, destination, len(sources) == len(destinations) == 1)


def _copy_selection(step: Step, effect: Copy, selection: Selection) -> None:
    command, before = effect.command, step.before
    step.may_fail |= not selection.is_exact
    try:
        paths = list(before.selected(selection, is_vendored))
    except LimitExceeded:  # too many to list, so each is taken to keep its path below the root
        for root in selection.roots:
            for folder in _paths(step, effect.destination, follow=True):
                _bring(step, before.real(root), folder, is_sure=False)
        return
    for path in paths:
        printed = selection.printed(path)
        source = command.path(effect.word.replace(EACH, printed))
        named = command.path(effect.destination.replace(EACH, printed))
        if EACH not in effect.destination and before.is_folder(named):
            named += "/" + basename(source)
        for destination in _paths(step, named, follow=False):
            real = before.real(source, follow=effect.follows_link)
            _copy_one(step, effect, real, destination, selection.is_exact)


def _copy_one(step: Step, effect: Copy, source: str, destination: str, is_sure: bool) -> None:
    before, is_move = step.before, isinstance(effect, Move)
    if inside(destination, source):
        step.may_fail = True
        if is_move or source == destination:
            return
    is_taken = before.kinds(destination, follow=False) != {""}
    # A move merges no folders, and leaves its source where it declines to replace a file.
    is_blocked = is_move and is_taken and (not effect.replaces or bool(before.entries(destination)))
    step.may_fail |= is_blocked
    fits = _bring(
        step,
        source,
        destination,
        recursive=effect.recursive,
        replaces=effect.replaces,
        takes=effect.takes,
        is_sure=is_sure and not is_blocked,
    )
    if is_move and any(fits):
        step.put(source, [None], is_sure=is_sure and all(fits) and not is_blocked)
    elif not is_move:
        _spoil_hard_links(step, destination)
    if effect.in_index:
        step.may_fail = True
        step.mirror((INDEX, source), (INDEX, destination))
        step.mirror(None, (INDEX, source))


def _bring(
    step: Step,
    source: str,
    destination: str,
    *,
    recursive: bool = True,
    replaces: bool = True,
    takes: Callable[[str], bool] | None = None,
    is_sure: bool = True,
) -> set[bool]:
    """Merge a file or folder into a destination. Return whether it fits there, in each outcome."""
    before = step.before

    def arrives(new: Content | None, old: Content | None) -> bool:
        if new is None or (new.kind == FOLDER and not recursive):
            return False
        return old is None or (replaces and FOLDER not in (old.kind, new.kind))

    def gives(below: str) -> Sequence[Content | None]:
        if below and (not recursive or (takes and not takes(below))):
            return [UNCHANGED]
        olds = before.lookup((WORK, destination + below))
        news = before.lookup((WORK, source + below))
        return [new if arrives(new, old) else UNCHANGED for new in news for old in olds]

    kinds, there = before.kinds(source, follow=False), before.kinds(destination, follow=False)
    fits = {old == "" or (old == FOLDER) == (new == FOLDER) for new in kinds for old in there}
    _needs_folder(step, destination)
    step.may_fail |= "" in kinds or not all(fits) or (FOLDER in kinds and not recursive)
    if any(fits):
        step.change(
            (WORK, destination), gives, source=(WORK, source), is_sure=is_sure and all(fits)
        )
    return fits
