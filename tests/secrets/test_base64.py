import base64
import json
import random
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guardpack.guards.secrets.marker import MASK, hidden
from guardpack.guards.secrets.mask import live_keys, mask_command, recognised
from guardpack.guards.secrets.scanning import CHUNK, PLACES, base64_runs
from support.masking import ODD, TOKEN, VALUE, commit, masked
from support.world import write


def encoded(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize("value", [VALUE, ODD, "x7?Kp>2m", "k9Tq2x7", "pä9Tq2x7Lm04Rt5"])
@pytest.mark.parametrize("around", ["%s", "data: %s\n", "a\\n%s\\n", "GET /v1/%s", "?q%%3D%s&a=1"])
def test_an_own_value_is_masked_whole(world, value, around):
    write(world.project, {".env": f"DB_PASSWORD='{value}'"})
    assert masked(world, around % encoded(value)) == around % MASK


@pytest.mark.parametrize("secret", [VALUE, TOKEN])
@pytest.mark.parametrize("before", ["", "a ", "ab ", "abc ", "é ü ", "\x00\x01 "])
def test_only_the_groups_that_hold_the_secret_are_masked(world, before, secret):
    write(world.project, {".env": f"PW={VALUE}"})
    text = encoded(f"{before}{secret} and then the port, 3000")
    head, tail = map(base64.b64decode, masked(world, text).split(MASK))
    assert head == before.encode()[: len(before.encode()) // 3 * 3]
    assert tail in [b" and then the port, 3000"[cut:] for cut in range(3)]


@pytest.mark.parametrize("width", [60, 64, 76])
@pytest.mark.parametrize(
    "show",
    [
        "\n".join,
        "\r\n".join,
        lambda lines: json.dumps({"content": "\n".join(lines)}),
        lambda lines: json.dumps(json.dumps("\r\n".join(lines))),
        lambda lines: "file: " + "\n  ".join(lines),
        lambda lines: "".join(f"+{line}\n" for line in lines),
        lambda lines: "".join(f"web-1  | {line}\n" for line in lines),
    ],
)
def test_a_token_is_masked_wherever_the_lines_break(show, width):
    for margin in range(60):
        lines = textwrap.wrap(encoded(" " * margin + TOKEN), width)
        text = show(lines)
        result = hidden(text, recognised(text))
        groups = textwrap.wrap("".join(lines), 4)[margin // 3 :]
        assert not [group for group in groups if group in result]
        assert result.count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        encoded(json.dumps({"user": "ann", "password": VALUE})),
        encoded(f"postgres://app:{VALUE}@db/shop"),
        encoded(encoded(TOKEN)),
        base64.urlsafe_b64encode(f"??>??>??> {TOKEN}".encode()).decode().rstrip("="),
    ],
)
def test_all_that_is_masked_in_plain_text_is_masked_in_base64(text):
    assert sum(end - start for start, end in {*recognised(text)}) >= len(encoded(VALUE))


def test_an_encoded_key_is_live_and_stays_out_of_logs(world):
    write(world.project, {".env": f"PW={VALUE}"})
    text = f"echo {encoded(VALUE)} {encoded(TOKEN)}"
    names = masked(world, text, function=live_keys).values()
    assert sorted(names) == ["PW from .env", "a ghp_ token from GitHub"]
    assert masked(world, text, function=mask_command) == f"echo {MASK} {MASK}"


def test_an_encoded_token_is_shown_once_it_is_committed_in_a_test(world):
    commit(world, {"tests/a.py": encoded(TOKEN)})
    assert masked(world, encoded(TOKEN)) == encoded(TOKEN)


def test_base64_with_no_secret_stays(shared_world):
    noise = base64.encodebytes(random.Random(0).randbytes(300_000)).decode()
    text = "\n".join([encoded("04:User583231"), encoded("PORT=3000\nHOST=localhost\n"), noise])
    assert masked(shared_world, text) == text


def test_the_places_are_those_of_printable_ascii():
    letters = "\t\n\r" + "".join(map(chr, range(32, 127)))
    groups = {encoded(a + b + a) for a in letters for b in letters} | {encoded("a")}
    assert [{group[n] for group in groups} for n in range(3)] == [*map(set, PLACES[:3])]


@pytest.mark.parametrize("start", range(CHUNK - 13, CHUNK + 2))
def test_the_shortest_run_is_found_where_two_chunks_meet(start):
    assert base64_runs(" " * start + encoded("k9Tq2x7Lm") + " ") == [(start, start + 12)]


def test_ordinary_output_is_not_decoded():
    assert not base64_runs("tests/test_app.py::test_login PASSED\nTypeError: getElementById")


PIECES = [encoded(TOKEN), encoded(" " * 45), "QUJD", "Q", "=", "\n", "\\n", "\\", "+", "-", "é"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_base64_can_be_scanned(text):
    assert all(0 <= start <= end <= len(text) for start, end in recognised(text))
