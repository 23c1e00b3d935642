import time as clock
from datetime import UTC, datetime, time, timedelta

import pytest

from workbench.app.runs.timetable import DAILY, Timetable, set_timetable, take_turn, timetable


@pytest.fixture
def in_berlin(monkeypatch):
    if not hasattr(clock, "tzset"):
        pytest.skip("on Windows, a program cannot choose its time zone")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Europe/Berlin")
        clock.tzset()
        yield
    clock.tzset()


@pytest.mark.parametrize(
    ("minutes", "after", "start"),
    [
        (DAILY, "2027-03-05T04:59Z", "2027-03-05T05:00Z"),
        (DAILY, "2027-03-05T05:00Z", "2027-03-06T05:00Z"),
        (DAILY, "2027-03-27T05:00Z", "2027-03-28T04:00Z"),  # summer time begins
        (360, "2027-03-05T00:10Z", "2027-03-05T05:00Z"),
        (15, "2027-10-31T01:20Z", "2027-10-31T01:30Z"),  # 02:20 for the second time
    ],
)
def test_runs_keep_to_the_clock_on_the_wall(in_berlin, minutes, after, start):
    table = Timetable(minutes=minutes, at=time(6), kept_until=datetime.fromisoformat(after))
    assert table.next_run == datetime.fromisoformat(start)


def test_a_turn_is_taken_once_and_never_with_no_schedule(store):
    now = datetime.now(UTC)
    assert take_turn(store, now) is None
    set_timetable(store, Timetable(minutes=60), datetime(2020, 1, 1, tzinfo=UTC))
    assert take_turn(store, now).minutes == 60
    assert take_turn(store, now) is None and timetable(store).next_run > now


def test_schedule_goes_on_after_the_clock_is_set_back(store):
    now = datetime.now(UTC)
    set_timetable(store, Timetable(minutes=60), now + timedelta(days=30))
    assert take_turn(store, now) is None
    assert take_turn(store, now + timedelta(hours=1)).minutes == 60
