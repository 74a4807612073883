"""What a command says that it is aimed at: production, this machine, or a throwaway test target."""

from __future__ import annotations

from ..base.files import read_text
from ..base.paths import basename
from ..base.text import words
from ..model.commands import upstream
from ..model.options import Options
from ..model.words import OPAQUE, Arg

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..model.commands import Command

PRODUCTION = {"prod", "production", "prd", "live", "proddb"}
# Before one of these, `live` is a stage. In `live_chat` it is only an adjective.
INFRASTRUCTURE = (
    "database postgres postgresql mysql mariadb mongo mongodb redis sql rds cluster server host "
    "node web www api app site env environment url uri dsn connection conn primary main master "
    "replica read write backend config settings secret key account profile context namespace "
    "data dump backup mode aws gcp azure eks gke aks k8s kube east west north south central europe "
    "asia admin deploy bastion worker gateway proxy service services backups cache "
    "yml yaml json toml tfvars"
)
BEFORE_PRODUCTION = {"dev", "development", "staging", "stage", "stg", "qa", "sandbox", "local"}
NEGATIONS = {"non", "pre", "not"}
THROWAWAY = {"test", "tests", "testing", "testdb", "e2e", "ci", "scratch", "tmp", "temp", "shadow"}
# In the name of a variable that says where a program connects to.
CONNECTS = {"url", "uri", "dsn", "host", "db", "database", "connection", "pghost", "pgdatabase"}
SELECTS = {
    "env",
    "environment",
    "stage",
    "profile",
    "profiles",
    "settings",
    "pgservice",
    "kubeconfig",
}
BUILD_MODES = ("NODE_ENV", "BABEL_ENV")
SETTING_FLAGS = (
    "--env --environment --env-file --stage --settings --ds --url --base-url --db-url "
    "--database-url --host"
)
LAUNCHER_FLAGS = f"{SETTING_FLAGS} -e -a --app -c --config -n --namespace --context --profile -H"
SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".php", ".sh")
SOURCE_SUFFIXES = (".sql", ".js", ".ts", ".py", ".yml", ".yaml", ".json", ".dump", ".gz", ".csv")

TEMPORARY_FILES = ("file:/tmp/", "file:///tmp/", "sqlite:////tmp/", "sqlite3:/tmp/")
DOCKER_BRIDGE = "172.17.0.1"  # this machine, as its containers see it
LOCAL_HOSTS = ("localhost", "0.0.0.0", "::1", "host.docker.internal", DOCKER_BRIDGE)
LOCAL_SUFFIXES = (".localhost", ".test")
LOCAL_CLUSTERS = ("kind-", "k3d-", "minikube", "docker-desktop", "rancher-desktop", "orbstack")
HOST_FLAGS = "-h --host -H --hostname --server -S"
DATABASE_FLAGS = "-d --dbname -D --database --db --url --uri --database-url --shadow-database-url"
CLIENT_FLAGS = "-U -u --user --username -P --port -c --command -e --execute --eval -f --file -v -p"
# These name their database in an operand, and take no notice of `DATABASE_URL`.
DATABASE_CLIENTS = "psql pgcli dropdb mysql mariadb mycli mongo mongosh sqlite3 duckdb".split()
CLUSTER_CLIENTS = ("kubectl", "oc", "helm")
CLUSTER_TOOLS = ("kind", "k3d", "minikube")


def names_production(text: str) -> bool:
    parts = [word.rstrip("0123456789") for word in words(text)]
    if "live" in parts:
        parts = [word.rstrip("0123456789") for word in _without_adjectives(text)]
    pairs = zip(["", *parts], parts)
    return any(word in PRODUCTION and before not in NEGATIONS for before, word in pairs)


def _without_adjectives(text: str) -> Iterator[str]:
    """Yield the words, but no `live` that only describes the next word of the same name."""
    for name in "".join(c if c.isalnum() or c in "_-" else " " for c in text).split():
        said = words(name)
        for before, word, after in zip(["", *said], said, [*said[1:], ""]):
            is_noun = after.isalpha() and len(after) > 2 and after not in INFRASTRUCTURE.split()
            if word != "live" or not is_noun or before in ("sk", "pk", "rk"):  # as in a key
                yield word


def names_a_throwaway(text: str) -> bool:
    return any(word in THROWAWAY or word.rstrip("0123456789") in THROWAWAY for word in words(text))


def is_set_apart(text: str) -> bool:
    """Return whether a name says that it is for tests, or for a stage before production."""
    said = (word.rstrip("0123456789") for word in words(text))
    return names_a_throwaway(text) or not BEFORE_PRODUCTION.isdisjoint(said)


def production_in_settings(command: Command) -> bool:
    """Return whether its variables, its host or a program that runs it selects production."""
    found = [value for _, value in _settings(command, CONNECTS | SELECTS)]
    found += flag_values(command, SETTING_FLAGS)
    is_for_a_cluster = command.name in CLUSTER_CLIENTS
    for each in (*command.launchers, command) if is_for_a_cluster else command.launchers:
        found += flag_values(each, LAUNCHER_FLAGS)
        found += [word for word in each.args if basename(word).startswith(".env")]
        found += (
            [Arg(each.vanished), *(word.like("") for word in each.args if " " not in word)]
            if each.name == "ssh"
            else []
        )
    hosts = [each.host for each in (command, *command.launchers)]
    return any(map(names_production, [*hosts, *map(with_sources, found)]))


def production_anywhere(command: Command) -> bool:
    """Return whether its settings or any of its own words name production."""
    plain = (
        word
        for word in command.args
        if len(word.split()) < 2 and not word.endswith(SOURCE_SUFFIXES)
    )
    texts = [command.vanished, *map(with_sources, plain)]
    is_named = any(map(names_production, texts)) and "--local" not in command.args
    return is_named or production_in_settings(command)


def has_a_real_shadow(command: Command) -> bool:
    """Return whether it is given a shadow database that is not marked as a throwaway."""
    given = flag_values(command, "--shadow-database-url")
    given += [value for _, value in _settings(command, {"shadow"})]
    if not given and "--shadow-database-url" in command.args:
        given = [Arg(unset=command.vanished)]
    for each in given:
        is_marked = "shadow" in with_sources(each).lower() or (
            names_a_throwaway(database_name(each))
            and all(is_this_machine(command, host) for host in _hosts(command, [each]))
        )
        if (each or each.unset) and not is_marked:
            return True
    return False


def on_a_server(command: Command) -> bool:
    """Return whether ssh runs it on a machine whose name does not set it apart from production."""
    chain = (*command.launchers, command)
    hosts = [inner.host for outer, inner in zip(chain, chain[1:]) if outer.name == "ssh"]
    return bool(hosts) and not any(map(is_set_apart, hosts))


def flag_values(command: Command, flags: str) -> list[Arg]:
    # With every flag's value kept apart, no flag is taken as short for one of these.
    given = [word.partition("=")[0] for word in command.args if word.startswith("--")]
    return Options(command.args, flags, " ".join(given)).values(flags)


def with_sources(word: Arg) -> str:
    """Return the word with the names of the variables and files that it came from."""
    asked = [arg for source in upstream(word.sources) for arg in source.args]
    return " ".join([word, word.unset, *map(basename, [*word.origins, *asked])])


def own_variables(command: Command) -> dict[str, Arg]:
    """Return the variables that the call has set, with the `NAME=value` among its words."""
    pairs = (word.partition("=") for word in command.args)
    given = {name: Arg(value) for name, _, value in pairs if value and name.isupper()}
    return {**command.variables, **given}


def _settings(command: Command, kinds: set[str]) -> Iterator[tuple[str, Arg]]:
    """Yield the variables of these kinds that the call has set. Never show their values."""
    for name, value in {**_laravel_database(command), **own_variables(command)}.items():
        # A program reads `DATABASE_URL`. One that is called `PROD_URL` only holds a value.
        is_read = name not in BUILD_MODES and not names_production(name)
        if is_read and kinds.intersection(words(name)):
            yield name, as_stored(name, value)


def _laravel_database(command: Command) -> dict[str, Arg]:
    """Return the database settings that `artisan --env=NAME` takes from `.env.NAME`."""
    chosen = flag_values(command, "--env") if command.name == "artisan" and not command.host else []
    # A cached configuration wins over every dotenv file.
    if not chosen or read_text(command.path(Arg("bootstrap/cache/config.php")), 1) is not None:
        return {}
    stored = _dotenv(command.path(f".env.{chosen[-1]}"))
    return {
        name: Arg(value) for name, value in stored.items() if name.startswith(("DB_", "DATABASE_"))
    }


def as_stored(name: str, value: Arg) -> Arg:
    """Return the text of a secret that was loaded from a dotenv file."""
    if value != OPAQUE or not value.origins or not value.origins[0].startswith("/"):
        return value
    return value.like(_dotenv(value.origins[0]).get(name, value))


def _dotenv(path: str) -> dict[str, str]:
    from ..secrets import dotenv
    from ..secrets.paths import LOOK_BYTES

    return dotenv.parse(read_text(path, LOOK_BYTES) or "")


def host_of(url: str) -> str:
    return address_of(url)[0]


def address_of(url: str) -> tuple[str, str]:
    """Return the host, and the port if there is one."""
    authority = url.partition("://")[2] if "://" in url else url
    address = authority.partition("/")[0].partition("?")[0].rpartition("@")[2].lower()
    host, _, port = address[1:].partition("]") if address[:1] == "[" else address.partition(":")
    return host, port.lstrip(":")


def is_this_machine(command: Command, host: str) -> bool:
    """Return whether a host that the command connects to is this machine, or a container on it."""
    if not runs_here(command):
        return False
    is_loopback = host.startswith("127.") and host.replace(".", "").isdecimal()
    is_service = bool(command.host) and host.replace("-", "_").isidentifier()
    return is_loopback or is_service or host in LOCAL_HOSTS or host.endswith(LOCAL_SUFFIXES)


def runs_here(command: Command) -> bool:
    """Return whether it runs on this machine or in one of its containers."""
    chain = (*command.launchers, command)
    engines = [each for each in chain if each.name.startswith(("docker", "podman"))]
    # Only the flags before the subcommand are the engine's own.
    flags = (Options(each.args, "-H --host --context", in_order=True) for each in engines)
    if any(options.has("-H --host --context") for options in flags):
        return False
    if any({"DOCKER_HOST", "DOCKER_CONTEXT"} & each.variables.keys() for each in engines):
        return False
    return all(not each.host or each.host.startswith("the container ") for each in chain)


def is_test_target(command: Command, named: Sequence[str] = ()) -> bool:
    """Return whether all that it destroys is marked as a throwaway, and is on this machine.

    `named` are the databases that its SQL names, with "" for the one that it connects to.
    """
    if not runs_here(command) or production_anywhere(command):
        return False
    if command.name in CLUSTER_CLIENTS:
        contexts = flag_values(command, "--context --kube-context")
        return bool(contexts) and all(each.startswith(LOCAL_CLUSTERS) for each in contexts)
    if command.name in CLUSTER_TOOLS:
        options = Options(command.args, "--name -n -p --profile")
        names: Sequence[str] = options.values("--name -n -p --profile") + options.operands[2:]
        names = [] if options.has("--all -a -A") else names
    elif command.name.startswith(("docker", "podman", "nerdctl")):
        names = _volume_owners(command)
    else:
        databases = _databases(command)
        if not all(is_this_machine(command, host) for host in _hosts(command, databases)):
            return False
        if names_a_throwaway(command.host):
            return True
        opened = [database_name(each) for each in databases] or [""]
        names = [name for each in named or [""] for name in ([each] if each else opened)]
    return bool(names) and all(map(names_a_throwaway, names))


def _volume_owners(command: Command) -> Sequence[str]:
    """Return the compose project or files, or else the volumes or containers, that it names."""
    if "compose" not in command.name and "compose" not in command.args:
        subcommands = ("volume", "container", "rm", "remove")
        return [word for word in Options(command.args).operands if word not in subcommands]
    options = Options(command.args, "-p --project-name -f --file")
    project = options.value("-p --project-name") or command.variables.get("COMPOSE_PROJECT_NAME")
    files = options.values("-f --file") or command.variables.get("COMPOSE_FILE", "").split(":")
    # The folders above the project say nothing about it.
    return [project] if project else [file.removeprefix(command.cwd) for file in files]


def _databases(command: Command) -> list[Arg]:
    """Return the names and URLs of the databases that it connects to."""
    found = flag_values(command, DATABASE_FLAGS)
    found += [word for word in command.args if "://" in word and word[0] != "-"]
    if not found and command.vanished:
        return [Arg(unset=command.vanished)]
    if command.name.endswith("admin") and "drop" in command.args:
        return [name for verb, name in zip(command.args, command.args[1:]) if verb == "drop"]
    if command.name not in DATABASE_CLIENTS:
        settings = _settings(command, {"db", "database", "pgdatabase", "mongodb", "redis"})
        return found or [value for name, value in settings if _holds_a_database(name)]
    args = [word for word in command.args if word != "-p" or command.name[0] != "m"]
    operands = Options(args, f"{HOST_FLAGS} {DATABASE_FLAGS} {CLIENT_FLAGS}").operands
    default = command.variables.get("PGDATABASE")
    return found or operands[:1] or ([default] if default else [])


def _holds_a_database(variable: str) -> bool:
    *_, last = words(variable)
    is_main = not names_a_throwaway(variable)
    return is_main and last in ("url", "uri", "dsn", "name", "db", "database", "pgdatabase")


def _hosts(command: Command, databases: list[Arg]) -> Iterator[str]:
    given = [
        *flag_values(command, HOST_FLAGS),
        *(v for _, v in _settings(command, {"host", "pghost"})),
    ]
    yield from (host_of(each) for each in given if not each.startswith("/"))
    for each in databases:
        if "host=" in each.lower() or "server=" in each.lower():
            yield OPAQUE
        elif "://" in each and host_of(each):
            yield host_of(each)


def database_name(database: Arg) -> str:
    path = database.partition("?")[0]
    if path.startswith(TEMPORARY_FILES) and ".." not in path:
        return "tmp"
    return basename(path) or database.unset
