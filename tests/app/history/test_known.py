import pytest

from tests.sites import schema
from workbench.app.history.known import Known, matches, step
from workbench.app.history.snapshots import PastRecord, PastRun

FUND = schema("listing", ticker={"key": True}, name="text", weight="percent")


def holding(ticker, name, place="a", doubtful=False):
    return PastRecord(FUND, {"ticker": ticker, "name": name, "weight": "1"}, place, doubtful)


def gone(taken):
    return [record.key for record in taken.gone]


@pytest.fixture
def known():
    return Known([holding("A", "Alder"), holding("B", "Birch"), holding("C", "Cobalt")])


def test_row_whose_key_is_damaged_is_known_by_its_name(known):
    run = PastRun(None, [holding("A", "Alder")], [holding(None, "Birch", doubtful=True)])
    assert gone(step(FUND, known, run)) == ["C"]


def test_row_that_could_be_any_keeps_them_all_until_it_clears(known):
    run = PastRun(None, [holding("A", "Alder")], [holding("?", "??", doubtful=True)])
    for _ in range(2):
        taken = step(FUND, known, run)
        known = taken.known
        assert gone(taken) == []
    assert gone(step(FUND, known, PastRun(None, [holding("A", "Alder"), holding("B", "Birch")]))) == ["C"]


def test_row_that_is_always_held_hides_nothing(known):
    known.held = [holding("?", "??", doubtful=True)]
    run = PastRun(None, [holding("A", "Alder")], [holding("?", "??", doubtful=True)])
    assert gone(step(FUND, known, run)) == ["B", "C"]


def test_nothing_is_gone_while_a_page_is_missing(known):
    assert gone(step(FUND, known, PastRun(None, [holding("A", "Alder")], is_partial=True))) == []


def test_one_ticker_in_two_funds_is_matched_within_each():
    old = [holding("A", "Alder", "one"), holding("A", "Alder", "two")]
    new = [holding("A", "Alder", "two")]
    assert matches(FUND, old, new) == {new[0]: old[1]}
