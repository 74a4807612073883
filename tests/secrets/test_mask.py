import base64
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guardpack.guards.secrets import dotenv, tokens
from guardpack.guards.secrets.marker import MASK
from guardpack.guards.secrets.mask import live_keys, mask_command, recognised
from guardpack.guards.secrets.settings import holds_credential
from support import hooks
from support.masking import TOKEN, masked
from support.world import write

KEY_LINES = base64.encodebytes(b"this key is made up for a test, " * 6).decode().split()
PEM = ["-----BEGIN RSA " + "PRIVATE KEY-----", *KEY_LINES, "-----END RSA " + "PRIVATE KEY-----"]


@pytest.mark.parametrize(
    "around",
    ["KEY=%s", '"%s",', "-%s", "a\\n%s\\n", "\x1b[1;32m%s\x1b[0m", "?t%%3D%s&", "键%s。", "%s."],
)
def test_a_token_is_found_wherever_it_stands(shared_world, around):
    assert masked(shared_world, around % TOKEN) == around % MASK


@pytest.mark.parametrize(
    "text",
    [
        "sk-learn-is-a-library-for-machine-learning task-0123456789abcdefABCDEF0123456789",
        "class='sk-folding-cube-container-item-1' sk-ant-your-api-key-goes-right-here",
        "AKIAIOSFODNN7EXAMPLE aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
        "ghp_" + "x" * 36,
        "npm_config_registry hf_hub_download ASIAPACIFIC Bearer ${TOKEN} Bearer authentication",
        "postgres://user:password@host postgres://postgres:postgres@db redis://:secret@cache",
        "f'mysql://{user}:{password}@{host}' https://x:${TOKEN}@h amqp://%s:%s@h ftp://u:$PASS@h",
        "http://localhost:8080/@scope http://h:80?to=a@b ssh://git@h:22/a http://[::1]:80 https://a:b@h",
        "https://fonts.example.com?family=Inter:wght@400 scheme://[user[:password]@]host",
        f'if line == "{PEM[0]}":\n    continue\nelif line == "{PEM[-1]}":\n    break',
        f"{PEM[0]}\n...\n{PEM[-1]}",
        f'[\n  "{PEM[0]}",\n  ...wrappedLines,\n  base64Body,\n  "{PEM[-1]}",\n]',
        "\n".join(["-----BEGIN CERTIFICATE-----", *KEY_LINES, "-----END CERTIFICATE-----"]),
        "PORT=3000 true localhost",
    ],
)
def test_look_alikes_are_left_alone(shared_world, text):
    assert masked(shared_world, text) == text


@pytest.mark.parametrize(
    ("last", "shown"),
    [("Qw==", MASK), ("Qwab", "Qwab"), ("=Ab3x", "=Ab3x"), ("Stations", "Stations")],
)
def test_a_short_last_line_does_not_give_away_the_tail_of_a_key(shared_world, last, shown):
    tail = "\n".join([*KEY_LINES[:2], last, PEM[-1]])
    assert masked(shared_world, tail) == "\n".join([MASK, MASK, shown, PEM[-1]])


@pytest.mark.parametrize("url", ["redis://:%s@h:1", "mongodb+srv://a:%s@h/b", "https://a@b.c:%s@h"])
@pytest.mark.parametrize("password", ["madeUp1", "m@de%2Fup#1"])
def test_passwords_in_urls(shared_world, url, password):
    assert masked(shared_world, url % password) == url % MASK


@pytest.mark.parametrize(
    "show",
    [
        "\n".join,
        "\r\n".join,
        " ".join,
        lambda lines: json.dumps({"key": "\n".join(lines)}),
        lambda lines: json.dumps(json.dumps("\n".join(lines))),
        lambda lines: "".join(f"{n:6}\t{line}\n" for n, line in enumerate(lines)),
        lambda lines: "".join(f"a/b.pem-{n}-{line}\n" for n, line in enumerate(lines)),
        lambda lines: "".join(f"+{line}\n" for line in lines),
        lambda lines: "".join(f"web-1  | {line}\n" for line in lines),
        lambda lines: "".join(f'  "{line}\\n" +\n' for line in lines),
        lambda lines: "".join(f"12:00:01 INFO app {line}\n" for line in lines),
        lambda lines: str([line + "\n" for line in lines]),
        lambda lines: str(lines),
        lambda lines: "\n".join([lines[0], "Proc-Type: 4,ENCRYPTED", "", *lines[1:]]),
        lambda lines: "\n".join(lines[:3]),
        lambda lines: "\n".join(lines[2:]),
    ],
)
def test_a_private_key_however_it_is_shown(shared_world, show):
    text = show(PEM) + "\nand then more"
    result = masked(shared_world, text)
    assert MASK in result
    assert not [line for line in KEY_LINES if line[:12] in result]
    assert result.count("\n") == text.count("\n")
    assert result.endswith("\nand then more")


def test_the_projects_own_values(world):
    write(
        world.project,
        {
            ".env.dev": "DB_PASSWORD=postgres\nSMTP_PASS=sunshine",
            ".env.local": 'A_TOKEN=made"up\\1\nB_PW=up2you',
            "src/.env": "TOKEN=made-up-between",
            "backend/.env": "TOKEN=made-up-backend",
            "apps/web/.env.local": "TOKEN=made-up-web",
        },
    )
    for secret in ("0123456789", "between", "backend", "web"):
        assert masked(world, f"is made-up-{secret}.", "src/legacy") == f"is {MASK}."
    assert masked(world, "postgres://app:made-up@db/shop") == f"postgres://app:{MASK}@db/shop"
    assert masked(world, "{'password': 'made-up'}") == f"{{'password': '{MASK}'}}"
    assert masked(world, json.dumps('made"up\\1')) == f'"{MASK}"'
    assert masked(world, "up2you setup2you") == f"{MASK} setup2you"
    assert masked(world, "SMTP_PASS: sunshine, in sunshine") == f"SMTP_PASS: {MASK}, in sunshine"
    assert masked(world, "DB_PASSWORD: postgres") == "DB_PASSWORD: postgres"


def test_live_keys_are_named_and_never_shown(world):
    write(world.project, {".env.ci": "CI_TOKEN=invented-1"})
    text = f"{TOKEN} invented-1 ghp_{'fake' * 9} AKIAIOSFODNN7EXAMPLE\n" + "\n".join(PEM)
    assert sorted(set(masked(world, text, function=live_keys).values())) == [
        "CI_TOKEN from .env.ci",
        "a ghp_ token from GitHub",
        "a private key",
    ]


def test_a_default_from_the_template_is_no_secret(world):
    write(world.project, dict.fromkeys([".env", ".env.example"], "SECRET_KEY=insecure-default-1"))
    assert masked(world, "insecure-default-1") == "insecure-default-1"


def test_an_exempt_file_holds_no_secret(world):
    write(world.project, {".env.ci": "TOKEN=invented-1"})
    options = {"secret-files": {"exempt": [".env.ci"]}}
    assert masked(world, "invented-1", options=options) == "invented-1"


def test_odd_dotenv_files_do_no_harm(world):
    os.mkfifo(world.project / ".env.fifo")
    (world.project / ".env.folder").mkdir()
    (world.project / ".env.bytes").write_bytes(b"\xff\0=\nTOKEN=made-up-after\n")
    assert masked(world, "made-up-after", "absent") == MASK


def test_the_hooks_own_environment(shared_world):
    env = {"DEPLOY_TOKEN": "made-up-env-1", "EDITOR": "some-editor-1"}
    assert masked(shared_world, "made-up-env-1 some-editor-1", env=env) == f"{MASK} some-editor-1"


@pytest.mark.parametrize(
    "command",
    [
        *("tool --password %s -v", "tool --api-key=%s", "tool --client-secret '%s'"),
        *("mysql -u root -p%s shop", "PGPASSWORD=%s psql", 'export TOKEN="%s"; ls'),
        *("curl -H 'Authorization: Bearer %s' h", 'curl -H "X-Api-Key: %s" h', "curl -u dev:%s h"),
        *("""curl -d '{"password": "%s"}' h""", "sshpass -p %s ssh h", "redis-cli -a %s ping"),
        *("docker login -u dev -p %s", "gh secret set A --body %s", "curl 'h/?token=%s&a=1'"),
    ],
)
def test_passwords_on_a_command_line(shared_world, command):
    assert masked(shared_world, command % "madeUp1", function=mask_command) == command % MASK


@pytest.mark.parametrize(
    "command",
    [
        *("mkdir -p build", "mysql -p shop", "docker login --password-stdin h", "TOKEN=$T make"),
        *("sort --key 2", "mysql a && ssh -p22 h", "tool --token-file a", "PASSWORD= make"),
        *("git commit -m 'auth: handle expiry'", "grep -rn 'password:' src", "tool --token --help"),
        "grep '^API_KEY=' .env | cut -d= -f2 | grep 'a'",
    ],
)
def test_ordinary_command_lines(shared_world, command):
    assert masked(shared_world, command, function=mask_command) == command


@pytest.mark.parametrize(
    "command", ["grep '^API_KEY=' .env | cut -d= -f2", "sed 's/^API_KEY=.*/API_KEY=new/;p' .env"]
)
def test_a_refusal_is_not_garbled(shared_world, command):
    reason = hooks.bash(shared_world, command, ["secret-files"]).reason
    assert command.partition(" |")[0] in reason
    assert MASK not in reason.partition("\n")[0]


@pytest.mark.parametrize("part", ["eyJ.", "Q~", "cookie: a=b; ", "SECRET_ACCESS_KEY="])
def test_no_part_of_a_text_is_scanned_again_and_again(part):
    scanned = []

    class Text(str):
        def __getitem__(self, key):
            scanned.append(len(found := super().__getitem__(key)))
            return found

    text = Text(part * 5000)
    recognised(text)
    assert sum(scanned) < 100 * len(text)


PIECES = [
    *PEM[:2],
    PEM[-1],
    TOKEN,
    "://",
    "a:b1@",
    "sk-",
    "\n",
    "\\n",
    " ",
    '"',
    "=",
    ":",
    "<",
    "$",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "token", "--password", "mysql -p", "\\"])).map("".join))
def test_any_text_can_be_scanned(shared_world, text):
    edges = [edge for span in tokens.spans(text) for edge in span]
    assert edges == sorted(set(edges))
    assert f" {TOKEN} " not in masked(shared_world, text, function=mask_command)
    assert holds_credential(text) or not edges
    assert all(dotenv.parse(text))
