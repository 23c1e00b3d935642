from pathlib import Path

import pytest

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
