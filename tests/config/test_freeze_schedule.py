import os
import time
from datetime import datetime, timezone
from zoneinfo import ZoneInfo

import pytest

from guardpack.guards.config.freeze_schedule import in_force, upcoming
from guardpack.guards.config.recipe_index import DEFAULTS

WEEKEND = ("Fri 16:00", "Mon 08:00")


def options(*windows, zone="America/New_York", **more):
    tables = [{"from": start, "until": end} for start, end in windows]
    return {**DEFAULTS["deploy-freeze"], "windows": tables, "timezone": zone, **more}


def ending(settings, moment):
    span = in_force(settings, datetime.fromisoformat(moment).timestamp())
    return span and span.ending().removesuffix(" America/New_York")


@pytest.mark.parametrize(
    ("window", "moment", "end"),
    [
        (WEEKEND, "2030-03-08 15:59-05:00", None),
        (WEEKEND, "2030-03-08 16:00-05:00", "Mon 2030-03-11 08:00"),
        (WEEKEND, "2030-03-11 07:59-04:00", "Mon 2030-03-11 08:00"),
        (WEEKEND, "2030-03-11 08:00-04:00", None),
        (("saturday", "SUN"), "2030-03-10 23:59-04:00", "Mon 2030-03-11 00:00"),
        (("Fri", "Fri"), "2030-03-08 12:00-05:00", "Sat 2030-03-09 00:00"),
        (("Fri", "Fri"), "2030-03-09 12:00-05:00", None),
        (("22:00", "6:00"), "2030-01-01 00:00-05:00", "Tue 2030-01-01 06:00"),
        (("22:00:00", "24:00"), "2030-01-01 23:00-05:00", "Wed 2030-01-02 00:00"),
        (("2030-12-20", "2031-01-02"), "2031-01-02 23:59-05:00", "Fri 2031-01-03 00:00"),
        (("2030-12-20", "2031-01-02"), "2030-12-19 23:59-05:00", None),
        (
            ("2030-12-20T00:00:00Z", "2030-12-20 9:00"),
            "2030-12-19 19:00-05:00",
            "Fri 2030-12-20 09:00",
        ),
        # The hour that comes twice leaves no hole, and the one that is skipped shortens nothing.
        (("Sun 01:30", "Sun 04:00"), "2030-11-03 01:10-05:00", "Sun 2030-11-03 04:00"),
        (("Sat 22:00", "Sun 01:30"), "2030-11-03 01:45-04:00", "Sun 2030-11-03 01:30"),
        (("Sun 02:30", "Sun 05:00"), "2030-03-10 03:00-04:00", "Sun 2030-03-10 05:00"),
        (("Mon", "Sun"), "2030-03-10 03:00-04:00", "further notice"),
    ],
)
def test_windows(window, moment, end):
    assert ending(options(window), moment) == end


def test_freezes_that_join_up_end_together():
    settings = options(WEEKEND, ("2030-03-11", "2030-03-12"), frozen=True, until="2030-03-08 17:00")
    assert ending(settings, "2030-03-06 12:00-05:00") == "Wed 2030-03-13 00:00"


def test_the_next_window():
    now = datetime(2030, 3, 6, tzinfo=timezone.utc).timestamp()
    span = upcoming(options(("2031-01-01", "2031-01-02"), WEEKEND, zone="UTC"), now)
    assert span.zone.show(span.start) == "Fri 2030-03-08 16:00 UTC"


@pytest.mark.parametrize(
    "zone", ["Europe/London", "Australia/Lord_Howe", "America/Santiago", "UTC"]
)
def test_a_year_of_weekends_agrees_with_zoneinfo(zone, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    start = int(datetime(2030, 1, 1, tzinfo=timezone.utc).timestamp())
    for now in range(start, start + 366 * 86400, 9000):
        local = datetime.fromtimestamp(now, ZoneInfo(zone))
        expected = not (0, 8) <= (local.weekday(), local.hour) < (4, 16)
        assert bool(in_force(options(WEEKEND, zone=zone), now)) == expected, local
    assert os.environ["TZ"] == "Asia/Tokyo"
    monkeypatch.undo()
    time.tzset()
