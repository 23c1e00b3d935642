from datetime import date, datetime, time

import pytest

from tests.days import FUND, PROGRAMME, Fund
from tests.sites import schema
from workbench.runtime.checks.snapshots.check import History
from workbench.runtime.checks.snapshots.comparison import Comparison
from workbench.runtime.checks.snapshots.snapshot import Snapshot


def survivors(fields, old, new):
    return Comparison.of(fields, old, new).pairs


def event(title, day):
    return {"title": title, "date": date(2025, 3, day), "time": None, "price": None}


def stable(*days):
    history = History(FUND, [Snapshot(FUND, records) for records in days], ())
    return [field.name for field in history.stable]


def test_records_survive_by_their_key():
    fund = Fund()
    old, new = fund.records(), fund.move().trade(4, 4).records()
    pairs = survivors(FUND, old, new)
    assert len(pairs) == 26
    assert all(old[then]["ticker"] == new[now]["ticker"] for then, now in pairs)


def test_without_a_key_an_event_survives_being_put_off_and_a_series_is_told_apart_by_date():
    old = [event("Open Stage", 1), event("Open Stage", 8), event("Moss Trio", 9), event("Fern Duo", 10)]
    new = [event("Open Stage", 8), event("Pine Choir", 10), event("Open Stage", 15), event("MOSS TRIO", 20)]
    assert survivors(PROGRAMME, old, new) == [(1, 0), (2, 3)]


def test_amounts_page_dates_and_texts_that_change_are_not_stable():
    fund = Fund()
    old, new = fund.records(), fund.move().records()
    assert stable(old) == ["ticker", "name"]
    renamed = [record | {"name": record["name"] + " today"} for record in new]
    assert stable(old, renamed) == ["ticker"]


def showings(*starts, title="Moss Road"):
    return [{"title": title, "date": date(2025, 3, day), "time": time(hour)} for day, hour in starts]


@pytest.mark.parametrize("key", [False, True])
@pytest.mark.parametrize(
    ("today", "pairs"),
    [
        pytest.param([(1, 15), (1, 20), (2, 20)], [(0, 0), (1, 1), (2, 2)], id="one moves by an hour"),
        pytest.param([(1, 19), (2, 20)], [(1, 0), (2, 1)], id="the nearer one has moved"),
        pytest.param([(1, 20), (1, 23), (2, 20)], [(1, 0), (2, 2)], id="a late show is no matinee"),
        pytest.param([(1, 20), (2, 15), (2, 20)], [(1, 0), (2, 2)], id="another day is another showing"),
    ],
)
def test_a_showing_that_moves_a_little_on_its_day_is_the_same(key, today, pairs):
    fields = schema("listing", title={"key": key}, date={"type": "date", "key": key}, time={"type": "time", "key": key})
    assert survivors(fields, showings((1, 14), (1, 20), (2, 20)), showings(*today)) == pairs


def test_a_moment_moves_as_a_time_does():
    def starting(*hours):
        return [{"title": "Moss Road", "start": datetime(2025, 3, 1, hour)} for hour in hours]

    fields = schema("listing", title="text", start="datetime")
    assert survivors(fields, starting(14, 20), starting(15, 20)) == [(0, 0), (1, 1)]


@pytest.mark.parametrize("pattern", ["/m/{id};jsessionid={token}", "/m?id={id}&visit={token}"])
def test_a_new_session_in_every_link_makes_no_record_new(pattern):
    def links(token, *ids):
        return [{"link": "https://quay.example" + pattern.format(id=id, token=token)} for id in ids]

    fields = schema("listing", link={"type": "url", "key": True})
    comparison = Comparison.of(fields, links("9f3kq81zt7xw2b", 1, 2, 3), links("c4n7v0dj5rm8ps", 2, 3, 4))
    assert (comparison.pairs, comparison.gone, comparison.added) == ([(1, 0), (2, 1)], [0], [2])


def test_a_cancelled_event_is_the_same_and_one_that_is_over_is_not_missed():
    old = [event("Fern Duo", 1), event("Moss Trio", 8), event("Pine Choir", 9)]
    comparison = Comparison.of(PROGRAMME, old, [event("Moss Trio (cancelled)", 8)])
    assert (comparison.pairs, comparison.gone, comparison.missed) == ([(1, 0)], [0, 2], [2])
