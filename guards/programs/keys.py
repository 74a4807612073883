"""Programs that make or convert private keys."""

from __future__ import annotations

from ..model.effects import Overwrite, Read
from ..model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..engine.scene import Scene
    from ..model.commands import Command
    from ..model.effects import Effect

PASSES_KEY_ON = ("rsa", "ec", "dsa", "pkey", "pkcs8", "base64", "enc", "asn1parse")


def openssl(command: Command, _: Scene) -> Iterator[Effect]:
    options = Options(command.args, "-in -out -keyout -key -inkey", clusters=False)
    yield from (Overwrite(command, word) for word in options.values("-out -keyout"))
    public = options.has("-pubout -pubin -text_pub -RSAPublicKey_out")
    silent = options.has("-noout") and not options.has("-text")
    if command.args[:1] and command.args[0] in PASSES_KEY_ON and not public and not silent:
        output = options.value("-out")
        destination = command.path(output) if output else ""
        to = "file" if output else "stdout"
        yield Read(command, options.value("-in"), to=to, destination=destination)


def ssh_keygen(command: Command, _: Scene) -> Iterator[Effect]:
    options = Options(command.args, "-f -t -b -C -N -P -R -F -E -m -a -s -I -n -V -Y")
    key = options.value("-f")
    if key and not options.has("-y -l -e -i -p -c -B -R -F -H -L -s -Y -Q -r"):
        yield Overwrite(command, key)
