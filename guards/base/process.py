"""Runs git. `subprocess` takes longer to import than git takes to answer."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

SIGKILL = 9

_running: set[int] = set()


def output(argv: Sequence[str], environment: Mapping[str, str]) -> tuple[int, bytes, bytes]:
    """The exit status, standard output and standard error of a program, by its absolute path."""
    import select

    (out, out_end), (err, err_end) = os.pipe(), os.pipe()
    actions = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, out_end, 1),
        (os.POSIX_SPAWN_DUP2, err_end, 2),
    ]
    chunks: dict[int, list[bytes]] = {out: [], err: []}
    try:
        try:
            child = os.posix_spawn(
                argv[0], list(argv), environment, file_actions=actions, setpgroup=0
            )
        finally:
            os.close(out_end)
            os.close(err_end)
        _running.add(child)
        unfinished = [out, err]
        while unfinished:
            for ready in select.select(unfinished, [], [])[0]:
                chunks[ready].append(os.read(ready, 1 << 16))
                if not chunks[ready][-1]:
                    unfinished.remove(ready)
    finally:
        os.close(out)
        os.close(err)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    _running.discard(child)
    return status, b"".join(chunks[out]), b"".join(chunks[err])


def kill_children() -> None:
    for child in list(_running):
        try:
            os.killpg(child, SIGKILL)
        except OSError:
            pass
