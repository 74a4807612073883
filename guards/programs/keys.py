"""Programs that make or convert private keys."""

from __future__ import annotations

from ..model.effects import Overwrite, Read
from .program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.effects import Effect
    from .program import Invocation


PASSES_KEY_ON = ("rsa", "ec", "dsa", "pkey", "pkcs8", "base64", "enc", "asn1parse")


def _openssl(run: Invocation) -> Iterator[Effect]:
    command, options = run.command, run.options
    is_public = options.has("-pubout -pubin -text_pub -RSAPublicKey_out")
    is_silent = options.has("-noout") and not options.has("-text")
    if run.args[:1] and run.args[0] in PASSES_KEY_ON and not is_public and not is_silent:
        output = options.value("-out")
        to, destination = ("file", command.path(output)) if output else ("stdout", "")
        yield Read(command, options.value("-in"), to=to, destination=destination)
    yield from (Overwrite(command, word) for word in options.values("-out -keyout"))


PROGRAMS = {"openssl": Program("-in -out -keyout -key -inkey", effects=_openssl, clusters=False)}
