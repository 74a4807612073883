"""Runs git. `subprocess` takes longer to import than git takes to answer."""

from __future__ import annotations

import os

from .lazy import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from io import FileIO

SIGKILL = 9

_running: set[int] = set()


class Process:
    """A program, given by its absolute path, that starts at once and is waited for on demand."""

    _id = 0

    def __init__(self, argv: Sequence[str], environment: Mapping[str, str]) -> None:
        (out, out_end), (err, err_end) = os.pipe(), os.pipe()
        self._streams = [open(out, "rb", 0), open(err, "rb", 0)]  # noqa: SIM115
        actions = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, out_end, 1),
            (os.POSIX_SPAWN_DUP2, err_end, 2),
        ]
        try:
            self._id = os.posix_spawn(
                argv[0], list(argv), environment, file_actions=actions, setpgroup=0
            )
        finally:
            os.close(out_end)
            os.close(err_end)
        _running.add(self._id)

    def __del__(self) -> None:
        """End a program whose result was never wanted, and leave no zombie."""
        if self._id in _running:
            os.killpg(self._id, SIGKILL)
            os.waitpid(self._id, 0)
            _running.discard(self._id)

    @lazy
    def result(self) -> tuple[int, bytes, bytes]:
        """The exit status, standard output and standard error."""
        import select

        chunks: dict[FileIO, list[bytes]] = {stream: [] for stream in self._streams}
        while unfinished := [stream for stream in chunks if not stream.closed]:
            for ready in select.select(unfinished, [], [])[0]:
                chunks[ready].append(ready.read(1 << 16))
                if not chunks[ready][-1]:
                    ready.close()
        status = os.waitstatus_to_exitcode(os.waitpid(self._id, 0)[1])
        _running.discard(self._id)
        output, error = map(b"".join, chunks.values())
        return status, output, error


def kill_children() -> None:
    for child in list(_running):
        try:
            os.killpg(child, SIGKILL)
        except OSError:
            pass
