from pathlib import Path

from PySide6.QtWidgets import QLabel

from tests import sites
from tests.days import FUND, Fund, fund_page, fund_texts
from tests.gui.analyst import texts
from tests.gui.shell.driving import click_source, inbox, notice_commands, press_step, to_overview
from workbench.app.runs.status import overview
from workbench.app.sources import demo


def shipped(analyst):
    [status] = overview(analyst.store)
    return status.health, status.last_run.summary.records


def findings(analyst):
    return [text.text() for text in analyst.window.quarantine.findings.findChildren(QLabel) if text.isVisible()]


def test_a_right_proposal_ends_the_quarantine_in_two_clicks(analyst, job):
    name = demo.add_holdings_demo(analyst.store, job).name
    to_overview(analyst)
    assert inbox(analyst) == [(name, "quarantined", "Check the repair")]
    press_step(analyst, name)
    view = analyst.window.quarantine
    not_proved, why, proved, which = findings(analyst)
    assert (not_proved, proved) == ("Not proved", "Proved")
    assert why.startswith("market_value: it does not follow") and which.startswith("ticker, name, weight:")
    assert texts(view.records, 0) == ["ALDR", "Alder Robotics", "22.0%", "$12,412,000", "$26,004,000"]
    analyst.wait(lambda: view.before.view.is_ready and view.after.view.is_ready)
    analyst.press("Accept the repair", view)
    assert shipped(analyst) == ("healthy", 7)
    assert analyst.window.view is analyst.window.overview
    assert inbox(analyst) == [(name, "healthy", None)]


def test_an_unusual_run_is_shipped_with_this_is_right(cli, answer, analyst):
    fund = Fund()
    Path("schema.json").write_text(FUND.model_dump_json())
    Path("day.html").write_text(fund_page(fund.records()))
    cli("add", "Quay Fund", "day.html", "--schema", "schema.json")
    answer("Quay Fund", {"day.html": list(map(fund_texts, fund.records()[:2]))})
    cli("approve", "Quay Fund")
    for rows, code in ((30, 0), (10, 1)):
        Path("day.html").write_text(fund_page(fund.move().records()[:rows]))
        assert cli("run", "Quay Fund", "day.html").code == code
    notice_commands(analyst)
    click_source(analyst, "Quay Fund")
    assert any("10 rows, where the last 2 runs had 30." in text for text in findings(analyst))
    analyst.press("This is right", analyst.window.quarantine)
    assert shipped(analyst) == ("healthy", 10)
    assert analyst.window.view is analyst.space


def test_a_notice_asks_only_for_another_run(fund, cli, analyst):
    Path("fund.html").write_text("<h1>Down for maintenance</h1>")
    cli("run", "fund", "fund.html")
    to_overview(analyst)
    assert inbox(analyst) == [("fund", "quarantined", "Run again")]
    click_source(analyst, "fund")
    assert "“Down for maintenance”" in findings(analyst)[1]
    assert analyst.window.quarantine.go.text() == "Run again"


def test_a_garbled_value_is_named_and_then_in_hand(fund, cli, analyst):
    rows = list(sites.FUND)
    rows[2] = (*rows[2][:3], "lots")
    Path("fund.html").write_text(sites.table(rows))
    cli("run", "fund", "fund.html")
    to_overview(analyst)
    press_step(analyst, "fund")
    assert findings(analyst)[1].startswith("market_value, row 3: “lots” is not an amount of money")
    analyst.press("Correct on the page", analyst.window.quarantine)
    assert analyst.window.view is analyst.space
    assert (analyst.context.line, analyst.context.field.name) == (2, "market_value")
