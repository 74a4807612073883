"""`fd`: which paths it prints, or runs a command on."""

from __future__ import annotations

from ..base import wildcards
from ..base.paths import basename, inside, join
from ..model.selection import Selection
from ..model.words import Arg
from . import regex
from .find import launch_on_each
from .grep import visibility
from .program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.commands import Launch
    from ..model.options import Options
    from .program import Invocation


RUNS = ("-x", "--exec", "-X", "--exec-batch")
VALUED = (
    "-t --type -e --extension -E --exclude -d --max-depth --min-depth -S --size -c --color -j "
    "--changed-within --changed-before --search-path --base-directory --owner --maxdepth "
    "--exact-depth --max-results --newer --older --threads --ignore-file"
)


def _split(run: Invocation) -> tuple[Options, list[Arg]]:
    """Return fd's own options, and the command that it runs."""
    end = next((at for at, arg in enumerate(run.args) if arg in RUNS), len(run.args))
    return run.program.parse(run.args[:end]), [arg for arg in run.args[end + 1 :] if arg != ";"]


def _launches(run: Invocation) -> Iterator[Launch]:
    options, argv = _split(run)
    if argv:
        has_placeholder = any("{" in word for word in argv)
        yield launch_on_each(argv if has_placeholder else [*argv, Arg("{}")], _found(run, options))


def _printed(run: Invocation) -> str | None:
    options, argv = _split(run)
    return _found(run, options).lines() if run.is_local and not argv else None


def _found(run: Invocation, options: Options) -> Selection:
    files = run.files
    wanted, *folders = options.operands or [Arg()]
    base = run.command.path(options.value("--base-directory") or ".")
    folders += options.values("--search-path")
    roots = {join(base, folder): str(folder) for folder in folders} or {base: ""}
    depth = options.value("-d --max-depth --maxdepth --exact-depth") or ""
    ignores_case = options.has("-i --ignore-case") or wanted.islower()
    types = {kind[0] for kind in options.values("-t --type") if kind}
    endings = tuple("." + ending.lstrip(".") for ending in options.values("-e --extension"))
    excluded = options.values("-E --exclude")
    visible = visibility(
        files,
        roots,
        hidden=options.has("-H --hidden -u --unrestricted"),
        ignored=options.has("-I --no-ignore --no-ignore-vcs -u --unrestricted"),
    )

    def is_named(path: str) -> bool:
        name = path if options.has("-p --full-path") else basename(path)
        if options.has("-g --glob"):
            return wildcards.matches(wanted, name)
        flavour = "fixed" if options.has("-F --fixed-strings") else "extended"
        return regex.finds(wanted, name, flavour, ignore_case=ignores_case)

    def accepts(path: str) -> bool:
        return (
            is_named(path)
            and path not in roots
            and (not depth.isdecimal() or _depth(path, roots) <= int(depth[:9]))
            and (not endings or path.endswith(endings))
            and (not types & {"f", "d"} or ("d" if files.is_folder(path) else "f") in types)
            and ("e" not in types or not files.text(path, 1))
            and not any(wildcards.matches_any(excluded, step) for step in path.split("/"))
            and visible(path)
        )

    return Selection(roots, accepts, is_exact=False)


def _depth(path: str, roots: dict[str, str]) -> int:
    return min(path[len(root) :].count("/") for root in roots if inside(path, root))


PROGRAMS = {"fd|fdfind": Program(VALUED, "--ignore", runs=_launches, prints=_printed)}
