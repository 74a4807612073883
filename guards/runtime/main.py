"""The runtime's entry point, which the launcher calls.

launch.py hook LAYER EVENT [RECIPE...]    answer the payload on standard input
launch.py warm LAYER                      compile the runtime and the policy, and do no more
launch.py SUBCOMMAND ...                  see `cli`
"""

from __future__ import annotations

import _thread
import gc
import os
import sys
import time

from ..base import cpython, files, limits
from ..clients import claude
from ..config.policy import Policy
from ..engine.call import Call, Layer
from ..engine.dispatch import dispatch, failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

# The stored command takes any other status as a failure: an emptied launcher exits 0.
ANSWERED = 42
# Succeeds if PATH has Python 3.9 or later, which is when `graphlib` arrived.
FINDS_PYTHON = 'python3 -IS -c "import graphlib"'

_answering = _thread.allocate_lock()


def main(argv: list[str], bundle: str, image: str) -> NoReturn:
    if argv[:1] not in (["hook"], ["warm"]):
        from ..cli.main import main as run_subcommand

        sys.exit(run_subcommand(argv, bundle))
    gc.disable()
    layer = Layer(argv[1], bundle, image)
    link = "" if image.startswith(bundle + "/") else os.path.dirname(image) + "/python"
    _remember_interpreter(link)
    if argv[0] == "warm":
        Policy.load(layer)
        sys.exit(0)
    event, recipes = argv[2], argv[3:]
    if event in claude.GUARD_EVENTS:
        _answer_in_time(event, recipes)
    try:
        reply = _run(event, recipes, layer)
    except Exception as error:
        reply = failure(event, recipes, error)
    if reply.has_crashed and sys.executable == link:
        _forget_interpreter(link)
    _answer(reply.render(event))


def _run(event: str, recipes: list[str], layer: Layer) -> claude.Reply:
    try:
        payload = claude.read_payload(sys.stdin.buffer)
    except limits.Unchecked as fault:
        return dispatch(Call(event, {}, layer), recipes, fault)
    return dispatch(Call(event, payload, layer), recipes)


def _answer(text: str) -> NoReturn:
    _answering.acquire()
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    finally:
        os._exit(ANSWERED)  # skips the interpreter's clean-up, a tenth of the whole call


def _answer_in_time(event: str, recipes: list[str]) -> None:
    """A signal ends a long computation. Only a thread gets past a disk that does not answer."""
    signal = cpython.core_of("signal")

    def give_up(*_: object) -> NoReturn:
        from ..base.process import kill_children

        signal.alarm(0)
        kill_children()
        late = limits.LimitExceeded(limits.GUARD_SECONDS, "seconds for one check")
        _answer(failure(event, recipes, late).render(event))

    def watch() -> None:
        time.sleep(limits.GUARD_SECONDS + 1)
        give_up()

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(limits.GUARD_SECONDS)
    _thread.start_new_thread(watch, ())


def _remember_interpreter(link: str) -> None:
    """The stored command prefers this link to `python3`, which may be a slow shim."""
    if sys.executable != link and os.path.isabs(link):
        files.link(base_interpreter(), link)


def _forget_interpreter(link: str) -> None:
    """The fault may lie with this Python, so let the next call try the one on PATH, if any."""
    import subprocess

    try:
        if subprocess.run(FINDS_PYTHON, shell=True, capture_output=True).returncode == 0:
            os.unlink(link)
    except OSError:
        pass


def base_interpreter() -> str:
    """The real interpreter behind this one, which outlives any virtual environment."""
    versioned = "{}/bin/python{}.{}".format(sys.base_prefix, *sys.version_info)
    return versioned if os.path.exists(versioned) else os.path.realpath(sys.executable)
