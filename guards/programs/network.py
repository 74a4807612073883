"""Programs that send files away, or fetch them."""

from __future__ import annotations

from ..base.paths import basename
from ..model.commands import Arg, upstream
from ..model.effects import Match, Overwrite, Print, Read
from ..model.options import Options
from .fetches import is_remote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..engine.scene import Scene
    from ..model.commands import Command
    from ..model.effects import Effect

DOWNLOADERS = ("curl", "wget", "http", "https", "xh", "fetch", "aria2c")
CURL_DATA = (
    "-d --data --data-ascii --data-binary --data-urlencode --data-raw --json -F --form "
    "--form-string"
)
CURL_VALUED = (
    f"{CURL_DATA} -T --upload-file -o --output -H --header -X --request -u --user -A -e -b -c -w "
    "-m --max-time -x -K -E --cert --key --cacert --output-dir --oauth2-bearer "
    "--trace --trace-ascii"
)
WGET_VALUED = "-O --output-document --post-file --body-file --post-data -o -P"
CLOUD_COPIES = ("cp", "mv", "sync", "rsync", "copy", "copyto", "move", "moveto")
GH_FILES = "-F --body-file --notes-file --input --field"
GH_TEXTS = "-b --body -t --title -n --notes -f --raw-field -m --message -d --desc --description"


def unseen_code(command: Command) -> Iterator[Effect]:
    """A shell or an interpreter is fed code whose text is not known."""
    sources = upstream(command.unseen_code.sources if command.unseen_code else ())
    if any(source.name in DOWNLOADERS for source in sources):
        yield Match(command, "download-to-shell", "run a download that nobody has read")
    elif command.wraps and command.stdin and command.stdin.commands and "-c" not in command.args:
        yield Match(command, "unchecked", "run a script that another program prints")


def _sends(command: Command, word: Arg, *, recursive: bool = False) -> Read:
    from ..model.selection import Selection

    tree = Selection({command.path(word): word}, bool) if recursive else None
    return Read(command, word, to="network", tree=tree)


def _downloads(command: Command, outputs: list[Arg]) -> Iterator[Effect]:
    return (Overwrite(command, word) for word in outputs if word not in ("-", "/dev/null"))


def curl(command: Command, _: Scene) -> Iterator[Effect]:
    options = Options(command.args, CURL_VALUED)
    names = options.values("-o --output")
    if options.has("-O --remote-name"):
        names += (
            url.like(basename(url.partition("?")[0])) for url in options.operands if "/" in url
        )
    if folder := options.value("--output-dir"):
        names = [name.like(f"{folder}/{name}") for name in names]
    if not options.has("--no-clobber"):
        yield from _downloads(command, names)
    yield from (_sends(command, word) for word in options.values("-T --upload-file"))
    if options.has("-v --verbose") or options.value("--trace --trace-ascii") == "-":
        yield Print(command, options.values("-H --header -u --user --oauth2-bearer"), to="terminal")
    for flag, value in options.flags:
        if value is None or flag not in CURL_DATA.split():
            continue
        yield Print(command, [value], to="request")
        given = value.partition("=")[2] if flag in ("-F", "--form") else value
        if flag == "--data-urlencode" and "=" not in value:
            given = value[value.find("@") :]
        if given.startswith(("@", "<")) and flag not in ("--data-raw", "--form-string"):
            yield _sends(command, value.like(given[1:].partition(";")[0]))
    for word in options.operands:
        if word.startswith("file://"):
            yield Read(command, word.like(word.removeprefix("file://")))


def wget(command: Command, _: Scene) -> Iterator[Effect]:
    options = Options(command.args, WGET_VALUED)
    yield from _downloads(command, options.values("-O --output-document"))
    yield from (_sends(command, word) for word in options.values("--post-file --body-file"))
    yield Print(command, options.values("--post-data"), to="request")


def httpie(command: Command, _: Scene) -> Iterator[Effect]:
    yield from _downloads(command, Options(command.args, "-o --output").values("-o --output"))
    yield _sends(command, Arg("-"))
    for word in command.args:
        if "@" in word and "://" not in word:
            yield _sends(command, word.like(word.partition("@")[2]))


def send_input(command: Command, _: Scene) -> Iterator[Effect]:
    yield _sends(command, Arg("-"))
    if command.name.startswith("mail"):
        for attachment in Options(command.args, "-a -A").values("-a -A"):
            yield _sends(command, attachment)


def gh(command: Command, _: Scene) -> Iterator[Effect]:
    words = Options(command.args, "-R --repo", in_order=True).operands
    topic, action = [*words, Arg(), Arg()][:2]
    if topic in ("secret", "auth", "ssh-key", "gpg-key"):
        return
    has_files = topic in ("gist", "snippet", "release")
    shares_files = has_files and action in ("create", "new", "upload", "edit")
    args = words[2:] if shares_files else words
    options = Options(args, f"{GH_FILES} {GH_TEXTS} -a --add")
    yield Print(command, options.values(GH_TEXTS), to="network")
    for word in options.values(f"{GH_FILES} -a --add" if shares_files else GH_FILES):
        yield _sends(command, word.like(word.rpartition("=@")[2]))
    if shares_files:
        for word in options.operands or [Arg("-")]:
            yield _sends(command, word.like(word.partition("#")[0]))


def cloud_copy(command: Command, _: Scene) -> Iterator[Effect]:
    """`aws s3 cp`, `gsutil rsync`, `rclone copy`, `az storage blob upload` and their kind."""
    valued = "--exclude --include -x --body -f --file -s --source --profile --region --acl"
    options = Options(command.args, valued)
    words = options.operands
    # For `cp`, `-n` only spares what is there already.
    if options.has("--dryrun --dry-run") or (options.has("-n") and "cp" not in words):
        return
    if {"put-object", "upload", "upload-batch"} & set(words):
        for word in options.values("--body -f --file -s --source"):
            yield _sends(command, word, recursive=True)
    verbs = [at for at, word in enumerate(words) if word in CLOUD_COPIES]
    # The values of flags that are not known may follow the target.
    targets = [at for at, word in enumerate(words) if is_remote(word)]
    if verbs and targets:
        from .archives import tree_without

        for word in words[verbs[0] + 1 : targets[0]]:
            read = _sends(command, word)
            read.tree = tree_without(command, word, word, options.values("--exclude"))
            yield read
