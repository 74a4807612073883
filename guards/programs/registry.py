"""Which function describes each program. A module is imported when one of its programs runs."""

from __future__ import annotations

from ..base.lazy import find
from ..model.commands import family

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ..engine.scene import Scene
    from ..model.commands import Command
    from ..model.effects import Effect

    Describer = Callable[[Command, Scene], Iterable[Effect]]

DESCRIBERS = {
    "archives.compressor": "gzip gunzip bzip2 xz zstd",
    "archives.tar": "tar gtar bsdtar",
    "archives.zip_archive": "zip 7z 7za 7zz",
    "compose.print_model": "docker podman docker-compose podman-compose",
    "copies.copy": "cp gcp mv gmv install ditto",
    "copies.link": "ln",
    "copies.scp": "scp",
    "sql.clients.mongo_client": "mongo mongosh",
    "sql.clients.redis_client": "redis-cli valkey-cli keydb-cli",
    "sql.clients.sql_client": (
        "psql pgcli usql mysql mariadb mycli mysqlsh sqlite3 sqlite duckdb litecli clickhouse "
        "clickhouse-client sqlcmd sqlplus cockroach cqlsh trino beeline spark-sql snowsql snow "
        "dolt bq wrangler turso prisma supabase heroku fly flyctl pscale wp manage.py "
        "django-admin rails aws gcloud railway drush artisan console netlify"
    ),
    "files.create": "mkdir touch",
    "files.dd": "dd",
    "files.format_disk": "mkfs mke2fs mkswap wipefs blkdiscard sgdisk sfdisk parted diskutil",
    "files.permissions": "chmod chown chgrp",
    "files.remove": "rm grm unlink srm rimraf del-cli del",
    "files.shred": "shred",
    "files.tee": "tee sponge",
    "files.truncate": "truncate",
    "files.find": "find gfind",
    "files.virtual_environment": "venv virtualenv uv",
    "fetches.copy_subcommand": "docker podman kubectl oc aws gsutil gcloud",
    "fetches.kubectl_manifest": "kubectl oc",
    "fetches.vercel": "vercel vc",
    "filters.awk": "awk gawk mawk",
    "filters.cut": "cut",
    "filters.grep": "grep egrep fgrep ggrep zgrep rg ag ack",
    "filters.jq": "jq yq gojq",
    "filters.sed": "sed gsed",
    "git.describe": "git",
    "git.patches.patch": "patch gpatch",
    "git.tested_clean": "test [ [[",
    "inline.node.run": "node nodejs bun deno tsx ts-node",
    "inline.one_liners.run": "perl ruby php",
    "inline.python.run": "python",
    "keys.openssl": "openssl",
    "keys.ssh_keygen": "ssh-keygen",
    "network.cloud_copy": "aws gsutil gcloud az rclone",
    "network.curl": "curl",
    "network.gh": "gh glab",
    "network.httpie": "http https xh",
    "network.send_input": "nc ncat netcat socat mail mailx sendmail pbcopy xclip xsel wl-copy",
    "network.wget": "wget",
    "readers.echo": "echo printf print",
    "readers.environment": "env printenv set export declare typeset envsubst",
    "readers.read": (
        "cat tac head tail less more bat batcat nl od xxd hexdump hd strings base64 base32 sort "
        "uniq rev fold fmt column paste join comm diff sdiff colordiff delta tr iconv expand pr "
        "zcat shuf view vi vim nvim nano json.tool glow pygmentize unexpand dos2unix unix2dos"
    ),
    "rsync.describe": "rsync",
    "terraform.apply_saved_plan": "terraform tofu",
}
_BY_PROGRAM: dict[str, list[str]] = {}
for _path, _names in DESCRIBERS.items():
    for _name in _names.split():
        _BY_PROGRAM.setdefault(_name, []).append(_path)


def describers(program: str) -> list[Describer]:
    paths = _BY_PROGRAM.get(family(program), ())
    return [find(*f"{__package__}.{path}".rsplit(".", 1)) for path in paths]
