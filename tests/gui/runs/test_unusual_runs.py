from pathlib import Path

import pytest

from tests import sites
from tests.days import FUND, Fund, fund_page, fund_texts
from workbench.app.runs.status import overview


@pytest.fixture
def top_ten(cli, answer):
    """A fund whose last run found ten of its thirty holdings."""
    fund = Fund()
    Path("schema.json").write_text(FUND.model_dump_json())
    Path("day.html").write_text(fund_page(fund.records()))
    cli("add", "Quay Fund", "day.html", "--schema", "schema.json")
    answer("Quay Fund", {"day.html": list(map(fund_texts, fund.records()[:2]))})
    cli("approve", "Quay Fund")
    for rows, code in ((30, 0), (10, 1)):
        Path("day.html").write_text(fund_page(fund.move().records()[:rows]))
        assert cli("run", "Quay Fund", "day.html").code == code


def open_fund(analyst):
    analyst.window.go_to(analyst.context.app.named("fund").source.id, None)
    analyst.context.reload()  # the commands ran after the window opened
    analyst.settle()


def shipped(analyst):
    [status] = overview(analyst.store)
    return status.health, status.last_run.summary.records


def test_this_is_right_in_the_overview(top_ten, analyst):
    analyst.keys("Ctrl+9")
    analyst.press("This is right", within=analyst.window.overview)
    assert shipped(analyst) == ("healthy", 10)


def test_this_is_right_above_the_page(top_ten, analyst):
    analyst.keys("Ctrl+9")
    analyst.press("Correct on the page")
    assert "10 rows, where the last 2 runs had 30." in analyst.space.guide.text.text()
    analyst.press("This is right", within=analyst.space.guide)
    assert shipped(analyst) == ("healthy", 10)
    assert not analyst.space.guide.isVisible()


def test_a_notice_asks_for_no_correction(fund, cli, analyst):
    Path("fund.html").write_text("<h1>Down for maintenance</h1>")
    cli("run", "fund", "fund.html")
    analyst.keys("Ctrl+9")
    analyst.press("Correct on the page")
    assert "maintenance or error page: “Down for maintenance”. Run it again later." in analyst.space.guide.text.text()


def test_a_garbled_value_is_named_and_in_hand(fund, cli, analyst):
    rows = list(sites.FUND)
    rows[2] = (*rows[2][:3], "lots")
    Path("fund.html").write_text(sites.table(rows))
    cli("run", "fund", "fund.html")
    open_fund(analyst)
    analyst.press("Review the new page")
    assert analyst.space.guide.text.text().startswith("market_value, row 3: “lots” is not an amount of money")
    assert (analyst.context.line, analyst.context.field.name) == (2, "market_value")


def test_an_automatic_repair_asks_to_be_checked(fund, cli, analyst):
    Path("fund.html").write_text(sites.cards())
    cli("run", "fund", "fund.html")
    open_fund(analyst)
    assert "automatic repair" in analyst.space.guide.text.text()
    analyst.press("This is right", within=analyst.space.guide)
    assert shipped(analyst)[0] == "healthy"
    assert not analyst.space.guide.isVisible()


def test_the_question_that_was_asked_is_in_hand(cli, analyst):
    Path("fund.html").write_text(sites.table().replace("<table", "<p>Holdings as of 03/04/2026</p><table", 1))
    cli("add", "fund", "fund.html", "--template", "holdings")
    open_fund(analyst)
    assert not analyst.space.all_pages.ask.isEnabled()  # the only page is open already
    analyst.press("Answer…")
    assert analyst.dialog.focusWidget().accessibleName() == "What is 03/04/2027 on this site?"


def test_the_rows_scroll_by_whole_columns(fund, analyst):
    open_fund(analyst)
    table = analyst.space.fields.rows.table
    analyst.click_cell(table, 0, table.columnCount() - 1)
    assert table.columnAt(0) > 0
    assert table.columnViewportPosition(table.columnAt(0)) == 0


def test_a_page_with_no_records_is_accepted_only_after_a_warning(fund, cli, analyst):
    Path("fund.html").write_text(sites.table([]))
    cli("run", "fund", "fund.html")
    analyst.keys("Ctrl+9")
    analyst.press("Accept")
    assert overview(analyst.store)[0].last_run.id == 1
    analyst.press("Accept as empty", within=analyst.dialog)
    assert overview(analyst.store)[0].last_run.id == 2
