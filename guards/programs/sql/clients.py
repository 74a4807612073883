"""Database clients: finds the SQL, Redis commands or MongoDB script that one would run."""

from __future__ import annotations

import os

from ...base import disk
from ...base.limits import CODE_CHARACTERS, LimitExceeded
from ...config.patterns import fits
from ...model.commands import OPAQUE, readable
from ...model.effects import Match
from ...model.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ...engine.scene import Scene
    from ...model.commands import Command
    from ...model.effects import Effect


class Client:
    """How a program takes SQL, besides on standard input."""

    def __init__(
        self,
        pattern: str,
        dialect: str,
        sql: str = "",
        files: str = "",
        *,
        valued: str = "",
        sql_from: int | None = None,
        clusters: bool = True,
    ) -> None:
        self.pattern = pattern
        self.dialect = dialect  # a key of `sql_lexer.DIALECTS`
        self.sql, self.files = sql, files  # the flags whose values are these
        self.valued = valued
        self.sql_from = sql_from  # the first operand that is SQL
        self.clusters = clusters

    def options(self, command: Command) -> Options:
        # MySQL's -pPASSWORD is no cluster of flags, and dbshell hands on the flags after `--`.
        args = [arg for arg in command.args if arg != "--" and not (arg[:2] == "-p" and arg[2:])]
        # In `-h $HOST -c SQL`, an unknown variable leaves no word for `-h` to take.
        valued = "" if command.vanished else self.valued
        return Options(args, f"{self.sql} {self.files} {valued}", clusters=self.clusters)

    def texts(self, command: Command, scene: Scene) -> list[str]:
        options = self.options(command)
        texts = [*options.values(self.sql), scene.input_text(command) or ""]
        if self.sql_from is not None:
            texts += options.operands[0 if command.vanished else self.sql_from :]
        texts += [_read(command, scene, name) for name in options.values(self.files)]
        return [text for text in texts if text]


LOCAL_FILE = Client(
    "sqlite3|sqlite|duckdb|litecli",
    "sqlite",
    "-cmd --cmd -c -s -e --execute",
    "-init --init -f",
    valued="-separator --separator -newline --newline -nullvalue --nullvalue -vfs --vfs -mmap",
    sql_from=1,
    clusters=False,
)
CLIENTS = (
    LOCAL_FILE,
    Client("psql|pgcli|usql", "postgres", "-c --command", "-f --file", valued="-d -h -U -v -o -F"),
    Client("mysql|mariadb|mycli", "mysql", "-e --execute --init-command", valued="-D -h -u -S"),
    Client("mysqlsh", "mysql", "-e --execute", "-f --file", valued="-D -h -u -S"),
    Client("clickhouse|clickhouse-client", "mysql", "-q --query", "--queries-file"),
    Client("sqlcmd", "sql-server", "-Q -q --query", "-i --input-file", valued="-S -U -P -d"),
    Client("sqlplus", "no-rollback"),
    Client("cockroach sql", "postgres", "-e --execute", "-f --file"),
    Client("cqlsh|trino|beeline|spark-sql", "no-rollback", "-e --execute", "-f --file"),
    Client("snowsql|snow|dolt", "mysql", "-q --query", "-f --filename --file"),
    Client("bq query", "mysql", sql_from=1),
    Client("wrangler d1 execute", "sqlite", "--command", "--file"),
    Client("turso db shell", "sqlite", sql_from=3),
    Client("prisma db execute", "postgres", files="--file"),
    Client("supabase db query", "postgres", files="-f --file", sql_from=2),
    Client("heroku psql|pg:psql|data:pg:psql", "postgres", "-c --command", "-f --file"),
    Client("fly|flyctl postgres|pg|mpg|managed-postgres connect", "postgres"),
    Client("aws rds-data|redshift-data *execute-statement", "postgres", "--sql"),
    Client("aws athena start-query-execution", "no-rollback", "--query-string"),
    Client("gcloud ... sql connect", "no-rollback"),
    Client("gcloud ... spanner databases execute-sql", "mysql", "--sql"),
    Client("railway connect", "no-rollback"),
    Client("drush sql:query|sql-query|sqlq", "mysql", sql_from=1),
    Client("artisan db", "no-rollback"),
    Client("console dbal:run-sql|doctrine:query:sql", "no-rollback", sql_from=1),
    Client("netlify db|database connect", "postgres", "-q --query"),
    Client("pscale shell", "mysql"),
    Client("wp db query", "mysql", sql_from=2),
    Client("manage.py|django-admin dbshell", "no-rollback", "-c -e", "-f", sql_from=1),
    Client("rails dbconsole|db", "no-rollback"),
)
PRINTS_DROPS = (
    "mysqldump|mariadb-dump",
    "pg_dump|pg_dumpall|pg_restore -c|--clean",
    "manage.py|django-admin sqlflush",
)
KEEPS_TABLES = ("--skip-add-drop-table|--no-create-info",)
REDIS_VALUED = (
    "-h -p -s -a -u -n -r -i -d -D -t --user --pass --cert --key --cacert --cacertdir --sni "
    "--tls-ciphers --tls-ciphersuites --pattern"
)
MOST_LOSSES_SHOWN = 3


def sql_client(command: Command, scene: Scene) -> Iterator[Effect]:
    client = next((each for each in CLIENTS if fits(command, [each.pattern], ["--dry_run"])), None)
    if client is None:
        return
    feeders = command.stdin.commands if command.stdin else ()
    if any(fits(feeder, PRINTS_DROPS, KEEPS_TABLES) for feeder in feeders):
        yield Match(command, "sql-drop", "drop or empty the tables that its input names")
    # In `psql -c "SELECT 'DROP TABLE ' || …" | psql`, the first one's strings are the SQL.
    generators = [feeder for feeder in feeders if fits(feeder, [client.pattern])]
    texts = [(text, True) for each in generators for text in client.texts(each, scene)]
    texts += [(text, False) for text in client.texts(command, scene)]
    is_exposed = client is not LOCAL_FILE or _holds_data(command, client.options(command), scene)
    if sum(len(text) for text, _ in texts) > CODE_CHARACTERS:
        if is_exposed:
            raise LimitExceeded(CODE_CHARACTERS, "characters of SQL")
        return
    if not texts:
        return

    from .statements import Session

    session = Session(client.dialect, lambda name: _read(command, scene, name))
    for text, generates in texts:
        session.run(text, generates=generates)
    for shell_out in session.shell_outs:
        yield from scene.run_script(shell_out, command)
    if is_exposed or session.attaches:
        yield from _matches(command, session.losses)


def _holds_data(command: Command, options: Options, scene: Scene) -> bool:
    """Whether the database file that SQLite or DuckDB opens could hold anything to lose."""
    if options.has("-readonly --readonly") or not (options.operands or command.vanished):
        return False
    if command.vanished or options.operands[0].unset:
        return True
    name = options.operands[0].removeprefix("file:").partition("?")[0]
    if name in ("", ":memory:"):
        return False
    path, places = command.path(name), scene.workspace.places
    if command.host or OPAQUE in path or name.startswith("md:"):
        return not places.is_temporary_elsewhere(path)
    return os.path.exists(path) and not places.is_temporary(disk.real(path))


def redis_client(command: Command, scene: Scene) -> Iterator[Effect]:
    options = Options(command.args, f"{REDIS_VALUED} --cluster", in_order=True)
    words = options.operands[1:] if options.has("--cluster") else options.operands
    requests: list[Sequence[str]] = [words]
    if not words or command.vanished:
        requests += [line.split() for line in (scene.input_text(command) or "").splitlines()]
    if command.vanished:  # a flag whose value is gone may have taken the verb in its place
        requests += [[arg] for arg in command.args]
    actions = [_redis_loss([word.upper() for word in request]) for request in requests]
    yield from _matches(command, [("redis-wipe", action) for action in actions if action])


def _redis_loss(request: list[str]) -> str:
    verb, rest = "".join(request[:1]), " ".join(request[1:])
    is_script = verb == "EVAL"
    if verb == "FLUSHALL" or (is_script and "FLUSHALL" in rest):
        return "delete every key in every Redis database"
    if verb == "FLUSHDB" or (is_script and "FLUSHDB" in rest):
        return "delete every key in the Redis database"
    scans = (
        is_script and ("DEL" in rest or "UNLINK" in rest) and "KEYS" in rest.replace("KEYS[", "")
    )
    if scans or (verb in ("DEL", "UNLINK") and OPAQUE in request):
        return "delete every Redis key that a search finds"
    return "stop Redis without saving" if verb == "SHUTDOWN" and "NOSAVE" in rest else ""


def mongo_client(command: Command, scene: Scene) -> Iterator[Effect]:
    from .mongo import losses

    options = Options(command.args, "--eval -f --file -u -p")
    scripts = [name for name in options.operands if name.endswith((".js", ".mongodb"))]
    texts = [*options.values("--eval"), scene.input_text(command) or ""]
    texts += [_read(command, scene, name) for name in options.values("-f --file") + scripts]
    yield from _matches(command, [("mongo-wipe", loss) for text in texts for loss in losses(text)])


def _read(command: Command, scene: Scene, name: str) -> str:
    return "" if command.host else scene.read_file(command.path(name)) or ""


def _matches(command: Command, losses: Sequence[tuple[str, str]]) -> Iterator[Match]:
    """One match for each rule, however long the script is."""
    by_rule: dict[str, list[str]] = {}
    for rule, action in dict.fromkeys(losses):
        by_rule.setdefault(rule, []).append(action)
    for rule, actions in by_rule.items():
        more = len(actions) - MOST_LOSSES_SHOWN
        shown = actions[:MOST_LOSSES_SHOWN] + ([f"{more} more like these"] if more > 0 else [])
        yield Match(command, rule, readable(" and ".join(shown)))
