"""Inputs of the kinds that the fuzzer found."""

import pytest

import workbench as wb
from workbench.runtime.documents.grid import Grids
from workbench.runtime.values.formats import Formats
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Setting

SETTING = Setting(Formats())


def amounts_in(text):
    return [text[found.start : found.end] for found in TYPES["money"].find(text, SETTING)]


@pytest.mark.parametrize(
    "text",
    [
        "Fr 07.08",
        "Fr. 12.10.",
        "Fr 13.08",
        "Fr 7.8.2027",
        "Fr 20:00",
        "Fr 20.30 Uhr",
        "Fr. 7. August",
        "Do 06.08 Fr 07.08",
    ],
)
def test_friday_is_no_franc(text):
    assert amounts_in(text) == []


@pytest.mark.parametrize("text", ["Fr. 12.10", "Fr 25.50", "Fr. 25.-", "25 Fr", "Fr. 13.08", "Fr 7.05"])
def test_franc_is_no_friday(text):
    assert amounts_in(text) == [text]


def test_spreadsheets_error_is_no_zero():
    assert not TYPES["number"].fits("#DIV/0!", SETTING)


@pytest.mark.parametrize("length", [100, 101, 2000])
def test_selector_may_name_a_tag_of_any_length(length):
    assert len(wb.Page(f"<{'a' * length}>").parse().select("a" * length)) == 1


def test_cells_that_reach_far_down_do_not_widen_a_table_without_end():
    document = wb.Page("<table>" + "<tr><td colspan=1000 rowspan=1000>a" * 50).parse()
    grid = document.aid(Grids).of(document.select("table")[0])
    assert max(slot.columns.stop for slot in grid.slots()) == 2000
