import pytest

from support import hooks
from support.world import write

SERVICE = "services:\n  web:\n    image: web\n"


@pytest.mark.parametrize(
    ("settings", "flags", "expected"),
    [
        ("    env_file: .env\n", "", "deny"),
        ("    env_file:\r\n      - path: './.env.production'\r\n", "", "deny"),
        ("    environment:\n      KEY: ${API_KEY}\n", "", "deny"),
        ("    environment:\n      KEY: ${API_KEY}\n", "--no-interpolate", "pass"),
        ("    env_file: .env\n", "--quiet", "pass"),
        ("    env_file: .env\n", "> /dev/null", "pass"),
        ("    env_file: .env.example\n", "", "pass"),
        ("    ports: ['${PORT}:80']\n", "", "pass"),
    ],
)
def test_it_is_denied_only_where_it_would_show_a_secret(world, settings, flags, expected):
    write(world.project, {"compose.yaml": SERVICE + settings})
    assert hooks.verdict(hooks.bash(world, f"docker compose config {flags}")) == expected
