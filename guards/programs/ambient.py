"""Production that a command does not name, but finds in its surroundings.

Only the settings that the program is sure to read count, because a test run must not ask on
account of a `PROD_URL` that nothing uses. No value is ever shown.
"""

from __future__ import annotations

from ..base.paths import inside, join, upward
from ..base.text import words
from ..config.policy import RecipeData
from ..model.words import Arg, is_known
from . import aims

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from ..model.commands import Branch, Command
    from ..workspace.present import Present

LONGEST_FILE = 100_000
POSTGRES_CLIENTS = ("psql", "pgcli", "dropdb", "pg_restore")
POSTGRES_VARIABLES = {"PGHOST": "-h --host", "PGSERVICE": ""}
DOCKER_VARIABLES = dict.fromkeys(("DOCKER_HOST", "DOCKER_CONTEXT"), "-H --host --context")
SELECTORS = {
    "aws": {"AWS_PROFILE": "--profile"},
    "docker": DOCKER_VARIABLES,
    "docker-compose": DOCKER_VARIABLES,
}
COPIES = {"copy", "dump", "clone", "snapshot", "restore", "restored"}
# The usual names of a database's container, which the project's other containers connect to.
SERVICES = "db database postgres postgresql pgsql pg mysql mariadb mongo mongodb".split()
# With one of these at production, this machine is the server, and its database is no copy.
STAGES = "APP_ENV RAILS_ENV RACK_ENV MIX_ENV DJANGO_ENV FLASK_ENV NODE_ENV ENVIRONMENT".split()
# Any other port on this machine may be a tunnel to a server.
USUAL_PORTS = ("", "5432", "3306", "27017", "1433", "1521", "6379")
PLACEHOLDERS = {"your", "changeme", "placeholder", "hostname", "xxx", "xxxx"}
TEMPLATES = (".env.example", ".env.sample", ".env.template", ".env.dist")
PRODUCTION_FILES = (".env.production", ".env.prod")
DATA = RecipeData("destructive-commands")


def production_setting(
    command: Command, files: Present, switches: Sequence[Command] = (), *, is_a_test: bool = False
) -> str:
    """Return the setting that aims the command at production, as in "DB_HOST in .env", or "".

    `switches` are the call's earlier commands that change the cluster context.
    """
    chain = (*command.launchers, command)
    for each in chain:
        if each.name in aims.CLUSTER_CLIENTS and not each.host:
            is_production = _is_production_context(_context(each, files, switches))
            return "the current cluster context" if is_production else ""
    if command.host or not is_known(command.cwd):
        return ""
    if command.name in SELECTORS:
        return _inherited(command, SELECTORS[command.name])
    if any(each.name in DATA.words("variable_stores") for each in command.launchers):
        return ""  # which sets the variables itself
    is_libpq = command.name in POSTGRES_CLIENTS and not any("://" in word for word in command.args)
    if is_libpq and (
        found := _inherited(command, POSTGRES_VARIABLES) or _default_database(command)
    ):
        return found
    names = [name for name in (command.vanished, *(a.unset for a in command.args)) if name]
    if is_a_test and command.name == "manage.py":
        return ""  # Django makes a database of its own for tests
    is_a_script = command.name.endswith(aims.SCRIPT_SUFFIXES)
    is_the_projects = (
        is_a_test or is_a_script or command.name in DATA.words("project_database_tools")
    )
    if is_the_projects and not aims.flag_values(command, "--url --db-url --database-url"):
        names += DATA.words("database_variables")
    return _project_database(command, files, names, is_a_test) if names else ""


def _inherited(command: Command, variables: Mapping[str, str]) -> str:
    """`variables` has, for each name, the flags that take its place."""
    for name, flags in variables.items():
        value = command.variable(name)
        if value and aims.names_production(value) and not aims.flag_values(command, flags):
            return f"${name}"
    return ""


def _default_database(command: Command) -> str:
    name = command.variable("PGDATABASE")
    if not name or aims.flag_values(command, "-d --dbname"):
        return ""
    hosts = [command.variable("PGHOST") or "", *aims.flag_values(command, "-h --host")]
    ports = [command.variable("PGPORT") or "", *aims.flag_values(command, "-p --port")]
    values = {"PGHOST": hosts[-1], "PGPORT": ports[-1], "PGDATABASE": name}
    return "$PGDATABASE" if _is_production(command, "PGDATABASE", values, []) else ""


def _is_production_context(name: str) -> bool:
    """A context's name goes from account to cluster, so the last word for a stage decides."""
    name = _without_ending(name.strip().strip("'\""))
    if name.startswith(aims.LOCAL_CLUSTERS) or not aims.names_production(name):
        return False
    said = words(name)
    last = max((at for at, word in enumerate(said) if aims.is_set_apart(word)), default=-1)
    return last < 0 or aims.names_production(" ".join(said[last:]))


def _without_ending(host: str) -> str:
    """A domain's ending says nothing about the stage."""
    start, _, ending = host.rpartition(".")
    return start if start and ending in ("dev", "local", "live", "test", "ci", "qa") else host


def _has_run(earlier: Command, command: Command) -> bool:
    """Return whether an earlier command is sure to have run by the time that this one does."""
    needed = earlier.conditions
    while needed.always_runs and needed.parent:
        needed = needed.parent
    branch: Branch | None = command.conditions
    while branch is not None and branch is not needed and earlier not in branch.succeeded:
        branch = branch.parent
    return branch is not None


def switches_context(command: Command) -> bool:
    args = command.args
    is_kubectx = command.name == "kubectx" and len(args) == 1 and args[0][:1] != "-"
    is_kubectl = command.name in aims.CLUSTER_CLIENTS and "use-context" in args
    return (is_kubectx or is_kubectl) and not command.host


def _context(command: Command, files: Present, switches: Sequence[Command]) -> str:
    """Return the name of the cluster context that is in use, unless the command gives its own."""
    if aims.flag_values(command, "--context --kube-context --cluster --server"):
        return ""
    for each in reversed(switches):
        if _is_production_context(each.args[-1]) or _has_run(each, command):
            return each.args[-1]
    paths = aims.flag_values(command, "--kubeconfig") or (
        command.variable("KUBECONFIG") or f"{files.workspace.home}/.kube/config"
    ).split(":")
    for path in filter(None, paths):
        for line in (files.text(command.path(path), 20 * LONGEST_FILE) or "").splitlines():
            if line.startswith("current-context:"):
                return line.partition(":")[2]
    return ""


def _project_database(command: Command, files: Present, names: list[str], is_a_test: bool) -> str:
    """Return the first of these variables that names production, by the value that wins."""
    mode = _mode(command) or "test" * is_a_test
    is_a_test = mode.startswith("test")
    folders = [each for each in upward(command.cwd) if inside(each, files.workspace.root)]
    folders = folders or [command.cwd]
    paths = (join(folder, name) for folder in folders for name in _dotenv_names(command, mode))
    texts = {path: text for path in paths if (text := files.text(path, LONGEST_FILE))}
    own = aims.own_variables(command)
    given = {n: value for n in names if (value := own.get(n, command.variable(n))) is not None}
    if not given and not any(name in text for text in texts.values() for name in names):
        return ""
    everything = " ".join([*texts.values(), *given.values()]).lower()
    known = [
        text
        for folder in folders
        for name in PRODUCTION_FILES
        if (text := files.text(join(folder, name), LONGEST_FILE))
    ]
    if not known and not any(word in everything for word in aims.PRODUCTION):
        return ""  # before the parser is loaded, since this is an everyday call
    from ..secrets import dotenv

    settings = {name: (aims.as_stored(name, value), f"${name}") for name, value in given.items()}
    for path, text in texts.items():
        for name, stored in dotenv.parse(text).items():
            settings.setdefault(name, (Arg(stored), f"{name} in {files.workspace.display(path)}"))
    values = {name: value for name, (value, _) in settings.items()}
    of_production = [value for text in known for value in dotenv.parse(text).values()]
    of_production += [value for name, value in values.items() if aims.names_production(name)]
    # An address that was copied from a template, and never filled in, is no server's.
    templates = (join(folder, name) for folder in folders for name in TEMPLATES if of_production)
    copied = "\n".join(files.text(path, LONGEST_FILE) or "" for path in templates)
    unfilled = {value for value in dotenv.parse(copied).values() if "://" in value}
    of_production = [value for value in of_production if value not in unfilled]
    for name in filter(values.__contains__, names):
        if _is_production(command, name, values, of_production) and not (
            is_a_test and _tests_have_their_own(command, files, folders, name, values)
        ):
            return settings[name][1]
    return ""


def _mode(command: Command) -> str:
    """Return the environment that the command selects, such as "test"."""
    chosen = [*aims.flag_values(command, "--env --environment")]
    chosen += [value for name, value in aims.own_variables(command).items() if name[-4:] == "_ENV"]
    return next((each for each in chosen if each.isalpha() and each != "production"), "")


def _dotenv_names(command: Command, mode: str) -> list[str]:
    """Return the files that the usual loaders read. An earlier one wins."""
    if command.name == "prisma":
        return [".env", "prisma/.env"]
    modes = ["test", "testing"] if mode.startswith("test") else [mode or "development"]
    return [f".env.{modes[0]}.local", *(f".env.{each}" for each in modes), ".env.local", ".env"]


def _family(name: str, values: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield the variables that describe one database together, such as DB_HOST and DB_NAME."""
    start = "PG" if name.startswith("PG") else name.rpartition("_")[0] + "_"
    for part in ("HOST", "PORT", "NAME", "DATABASE", "DB"):
        if start + part in values:
            yield part, values[start + part]


def _is_production(
    command: Command, name: str, values: Mapping[str, str], of_production: list[str]
) -> bool:
    value = values[name]
    if "://" in value:
        (host, port), database = aims.address_of(value), aims.database_name(Arg(value))
    elif not name.endswith(("HOST", "NAME", "DATABASE", "DB")):
        return False
    else:
        parts = dict(_family(name, values))
        host, port = parts.pop("HOST", ""), parts.pop("PORT", "")
        database = aims.database_name(Arg(next(iter(parts.values()), "")))
    named = _without_ending(host)
    if database == ":memory:" or aims.is_set_apart(f"{named} {database}") or _is_placeholder(host):
        return False
    is_here = host[:1] in ("", "/") or host in SERVICES or aims.is_this_machine(command, host)
    is_remote = "." in host and not is_here
    is_the_same = value in of_production and (value == host or "://" in value)
    if is_remote and is_the_same and not _has_a_sample_login(value):
        return True
    if not is_remote and COPIES.intersection(words(database)):
        return False
    is_the_server = any(aims.names_production(values.get(each, "")) for each in STAGES)
    if is_here and not is_the_server and port in USUAL_PORTS:
        return aims.names_production(named)  # as a proxy's socket may
    return aims.names_production(f"{named} {database}")


def _is_placeholder(host: str) -> bool:
    is_marked = any(mark in host for mark in "<*") or not PLACEHOLDERS.isdisjoint(words(host))
    return is_marked or host in ("example.com", "host.example.com", "host.com")


def _has_a_sample_login(url: str) -> bool:
    user, _, password = url.partition("://")[2].rpartition("@")[0].lower().partition(":")
    is_sample = user in ("user", "username") and password in ("pass", "password")
    return is_sample or any(mark in user + password for mark in "<[") or "your" in words(password)


def _tests_have_their_own(
    command: Command, files: Present, folders: list[str], name: str, values: Mapping[str, str]
) -> bool:
    """Return whether a variable for tests, or a line of their set-up, gives another database."""
    for usual in (name, *DATA.words("database_variables")):
        start, _, end = usual.rpartition("_")
        for each in (f"TEST_{usual}", f"{usual}_TEST", f"{start}_TEST_{end}"):
            if value := command.variable(each) or values.get(each):
                return not _is_production(command, usual, {**values, usual: value}, [])
    start = name[: name.find("_") + 1] or name
    paths = (join(folder, each) for folder in folders for each in DATA.words("test_setup_files"))
    for path in paths:
        for line in (files.text(path, LONGEST_FILE) or "").splitlines():
            rest = line.partition(start)[2].lower()
            is_comment = line.lstrip().startswith(("#", "//", "<!--"))
            is_safe = aims.is_set_apart(rest) or any(w in rest for w in ("sqlite", ":memory:"))
            if not is_comment and (is_safe or any(host in rest for host in aims.LOCAL_HOSTS)):
                return True
    return False
