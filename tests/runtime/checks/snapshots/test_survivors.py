from datetime import date

from tests.days import FUND, PROGRAMME, Fund
from workbench.runtime.checks.snapshots.check import History
from workbench.runtime.checks.snapshots.snapshot import Snapshot
from workbench.runtime.checks.snapshots.survivors import survivors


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
