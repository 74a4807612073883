import html
import json
import shutil
import time
from unittest import mock
from urllib.parse import quote, quote_plus

import pytest

from guardpack.guards.base import disk
from guardpack.guards.secrets import sources, survey
from guardpack.guards.secrets.marker import MASK
from guardpack.guards.secrets.mask import live_keys
from support import hooks
from support.masking import ODD, TOKEN, VALUE, commit, masked
from support.world import write


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a/b/c/d/e/.env.staging", "PW=%s"),
        (".devcontainer/db.env", "PW=%s"),
        ("worker/.dev.vars", "PW = `%s`"),
        (".envrc", "use flake\nexport DB_PASSWORD=%s"),
        (".env", "# OLD_PASSWORD=%s"),
        (".env", "PORT=1 # the old key was %s"),
        (".env", "PW=%s#note"),
        (".env", "PW=${OTHER:-%s}"),
        (".env", "set -gx PW %s"),
        (".env", '$env:PW = "%s"'),
        (".env", 'VCAP=\'{"db": {"user": "a", "password": "%s"}}\''),
        (".env", 'VCAP="{\\"secret\\":\\"%s\\"}"'),
        (".env", "DSN=host=db password=%s sslmode=require"),
        (".env", "DSN=app:%s@tcp(db:3306)/shop"),
        (".env", "FEED=https://example.com/feed?token=%s&a=1"),
        (".env", "API_KEYS=Hh72kLm9Qw3Er5Ty,%s"),
        (".env", "AUTH_HEADER='Bearer %s'"),
        ("config/database.yml", "production:\n  password: %s\n"),
        ("src/Api/appsettings.Production.json", '{"Db": "Server=a;Password=%s;"}'),
        ("src/main/resources/application-prod.properties", "db.password=%s"),
        ("infra/prod.tfvars", 'db_password = "%s"'),
        ("wp-config.php", "define( 'DB_PASSWORD', '%s' );"),
        ("docker-compose.override.yml", "    - POSTGRES_PASSWORD=%s"),
        ("appsettings.json", '{"Jwt": {"Key": "%s"}}'),
        ("config/application.yml", "STRIPE: %s"),
        ("env.local", "DB_PASSWORD=%s"),
        (".env", "SMTP=smtp.example.com|587|me|%s"),
        (".env", "CHAT_HOOK=https://chat.example.com/hooks/%s"),
        ("config/master.key", "%s\n"),
    ],
)
def test_wherever_a_value_is_kept(world, path, text):
    write(world.project, {path: text % VALUE})
    assert masked(world, f"login failed for {VALUE}.") == f"login failed for {MASK}."


@pytest.mark.parametrize(
    "escape",
    [
        str,
        lambda value: json.dumps(value)[1:-1],
        lambda value: json.dumps(json.dumps(value)[1:-1])[1:-1].replace("\\\\u00e9", "é"),
        lambda value: json.dumps(value)[1:-1].replace("/", "\\/").replace("&", "\\u0026"),
        quote,
        quote_plus,
        html.escape,
    ],
)
def test_however_it_is_escaped(world, escape):
    write(world.project, {".env": f"DB_PASSWORD='{ODD}'"})
    assert masked(world, f"as {escape(ODD)} today") == f"as {MASK} today"


def test_a_password_that_is_escaped_in_the_file(world):
    write(world.project, {".env": f"DATABASE_URL=postgres://app:{quote(ODD, safe='')}@db/shop"})
    assert masked(world, f"as {ODD} at db/shop") == f"as {MASK} at db/shop"


@pytest.mark.parametrize(
    ("path", "text", "password"),
    [
        ("config/database.yml", "production:\n  password: %s\n", "k9(Tq2]x'7Lm"),
        (".env", "ORACLE=shop/%s@db:1521/orcl", "horse-battery"),
    ],
)
def test_a_password_in_odd_syntax_is_known_alone(world, path, text, password):
    write(world.project, {path: text % password})
    assert masked(world, f"tried {password} twice") == f"tried {MASK} twice"


def test_a_file_in_utf_16(world):
    (world.project / ".env").write_text(f"DB_PASSWORD={VALUE}\r\n", "utf-16")
    assert masked(world, VALUE) == MASK


def test_the_main_checkout_of_a_worktree(world):
    write(world.project, {"api/.env": f"PW={VALUE}"})
    world.git("worktree add ../linked")
    assert masked(world, VALUE, "../linked") == MASK


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".env", "NEXT_PUBLIC_KEY=%s"),
        (".env", "OAUTH_CLIENT_ID=%s"),
        (".env.example", "API_KEY=%s"),
        ("node_modules/a/.env", "API_KEY=%s"),
        ("config/database.yml", "database: %s"),
    ],
)
def test_what_is_no_secret_of_the_project(world, path, text):
    write(world.project, {path: text % VALUE})
    assert masked(world, VALUE) == VALUE


def test_a_plain_password_in_settings_is_secret_until_it_is_committed(world):
    files = {"config/database.yml": "password: shop-horse-battery"}
    write(world.project, files)
    assert masked(world, "shop-horse-battery") == MASK
    commit(world, files)
    assert masked(world, "shop-horse-battery") == "shop-horse-battery"


@pytest.mark.parametrize(
    ("path", "is_shown"),
    [
        *((path, True) for path in ("tests/a.py", "pkg/a_test.go", "web/a.spec.ts", ".env.test")),
        ("e2e/.env", True),
        ("App.Tests/Auth.cs", True),
        *((path, False) for path in ("src/a.py", "src/latest.py", "docs/testing.md")),
    ],
)
def test_a_token_is_shown_once_it_is_committed_in_a_test(world, path, is_shown):
    text = f"A_TOKEN={TOKEN}\nPASSWORD={VALUE}"
    write(world.project, {path: text})
    assert masked(world, text) == f"A_TOKEN={MASK}\nPASSWORD={MASK}"
    commit(world, {path: text})
    assert (masked(world, text) == text) == is_shown
    assert (not masked(world, text, function=live_keys)) == is_shown


def test_a_test_does_not_make_the_projects_real_key_public(world):
    commit(world, {"tests/a.py": TOKEN})
    write(world.project, {".env": f"GITHUB_TOKEN={TOKEN}"})
    assert masked(world, TOKEN) == MASK


@pytest.fixture
def large(world, monkeypatch):
    monkeypatch.setattr(survey, "SETTLING_NANOSECONDS", 0)
    write(world.project, {f"packages/p{n}/src/config.json": "{}" for n in range(150)})
    masked(world, "the first call")
    return world


def test_an_unchanged_project_is_not_listed_again(large):
    with mock.patch.object(disk, "entries", side_effect=AssertionError):
        assert masked(large, VALUE) == VALUE


@pytest.mark.parametrize("name", [".env", "new/deeper/.env", "config.json"])
def test_a_change_far_from_the_top_is_noticed(large, name):
    write(large.project, {f"packages/p99/src/{name}": f"password: {VALUE}"})
    assert masked(large, VALUE) == MASK
    assert not [p for p in large.home.rglob("folders/*") if VALUE.encode() in p.read_bytes()]


def test_a_far_folder_that_is_gone_hides_no_other_change(large):
    shutil.rmtree(large.project / "packages/p98/src")
    write(large.project, {"packages/p99/src/.env": f"PW={VALUE}"})
    assert masked(large, VALUE) == MASK


def test_a_change_behind_a_far_link_is_noticed(large):
    write(large.home, {"shared": "PORT=1"})
    (large.project / "packages/p99/src/.env").symlink_to(large.home / "shared")
    assert masked(large, VALUE) == VALUE
    time.sleep(disk.TICK_NANOSECONDS / 1e9)
    write(large.home, {"shared": f"PW={VALUE}"})
    assert masked(large, VALUE) == MASK


def test_a_plain_password_far_from_the_top_is_noticed_in_time(large, monkeypatch):
    write(large.project, {"packages/p99/src/.env": "DB_PASSWORD=horse-battery"})
    assert masked(large, "horse-battery", "packages/p99/src") == MASK
    write(large.project, {"packages/p98/src/.env": "DB_PASSWORD=staple-lamp"})
    monkeypatch.setattr(sources, "SWEEP_SECONDS", 0)
    assert masked(large, "staple-lamp") == MASK


def test_what_a_person_added_far_from_the_top_is_noticed_after_their_prompt(large):
    write(large.project, {"packages/p98/src/.env": "DB_PASSWORD=staple-lamp"})
    hooks.answer(large, "UserPromptSubmit", ["redact-output"], prompt="Start it.")
    assert masked(large, "staple-lamp") == MASK


def test_a_line_from_the_middle_of_the_projects_key(world):
    lines = ["-----BEGIN " + "PRIVATE KEY-----", VALUE * 3, "-----END " + "PRIVATE KEY-----"]
    write(world.project, {"deploy/tls.pem": "\n".join(lines)})
    assert masked(world, VALUE * 3) == MASK


@pytest.mark.parametrize("damage", [b"", b"\0\0\0", b"\xff\0\0x y\0\0z"])
def test_a_damaged_index_is_made_again(world, damage):
    write(world.project, {"a/.env": f"PW={VALUE}"})
    masked(world, "the first call")
    (index,) = world.home.rglob("folders/*")
    index.write_bytes(damage)
    assert masked(world, VALUE) == MASK
