from pathlib import Path

from PySide6.QtWidgets import QLabel

from tests import sites
from tests.days import FUND, Fund, fund_page, fund_texts
from tests.gui.analyst import texts
from tests.gui.review.test_linked_pages import ACTS, listing, own_page
from tests.gui.shell.driving import click_source, inbox, notice_commands, paste, press_step, to_overview
from workbench.app.runs.status import overview
from workbench.app.sources import catalog, demo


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


def test_redesigned_linked_pages_are_corrected_on_one_of_them(analyst, site, job, cli):
    site.routes = {f"/e/{number}": own_page(number) for number in range(6)} | {"/": listing(range(6))}
    fields = sites.schema("listing", title="text", date="date", link="url", fee="money", spot="text")
    analyst.window.go_to(catalog.new_source(analyst.store, "pier", fields, [f"{site.url}/"], job).source.id)
    analyst.settle()
    analyst.press("Also read each linked page")
    analyst.enter("fee", "$20")
    analyst.enter("spot", "Deck A")
    analyst.press("Save")
    for number, act in enumerate(ACTS):
        facts = f"<li><em>Hall {number + 3}</em><li><b>${number + 40}</b><li><u>${number + 50}</u>"
        site.routes[f"/e/{number}"] = f'<html lang="en"><section><h2>{act}</h2><ul>{facts}</ul></section>'
    analyst.menu("Run")
    analyst.press("See the quarantine")
    analyst.press("Correct on the page", analyst.window.quarantine)
    assert analyst.space.page.isVisible()
    analyst.enter("fee", "$50")
    analyst.enter("spot", "Hall 3")
    assert (analyst.column("fee")[5], analyst.column("spot")[5]) == ("$55", "Hall 8")
    analyst.press("Save")
    analyst.press("Run now")
    assert shipped(analyst) == ("healthy", 6)
    assert [(record["title"], record["fee"]["amount"], record["spot"]) for record in cli("records", "pier").lines] == [
        (act, str(number + 50), f"Hall {number + 3}") for number, act in enumerate(ACTS)
    ]


def saved_unconfirmed(analyst, site):
    """Pasted and saved, with no value confirmed."""
    site.routes = {"/": listing(range(6))}
    paste(analyst, f"{site.url}/")
    analyst.press("Save")


def as_a_table():
    rows = [f'<tr><td>{n + 1} March 2027<td><a href="/e/{n}">{act}</a>' for n, act in enumerate(ACTS)]
    return f'<html lang="en"><table><tr><th>When<th>What{"".join(rows)}</table>'


def test_a_list_that_nobody_confirmed_is_repaired_on_what_it_shipped(analyst, site, cli):
    saved_unconfirmed(analyst, site)
    analyst.menu("Run")
    site.routes["/"] = as_a_table()
    analyst.menu("Run")
    assert shipped(analyst) == ("repaired", 6)
    records = cli("records", analyst.context.review.source.name).lines
    assert [(record["title"], record["date"]) for record in records] == [
        (act, f"2027-03-0{number + 1}") for number, act in enumerate(ACTS)
    ]


def test_a_list_redesigned_before_its_first_run_gets_a_proposal_and_ships_nothing_unseen(analyst, site):
    saved_unconfirmed(analyst, site)
    site.routes["/"] = as_a_table()
    analyst.menu("Run")
    assert shipped(analyst) == ("quarantined", 0)
    analyst.press("See the quarantine")
    view = analyst.window.quarantine
    assert findings(analyst)[1].startswith("title, date, link: the same as on the page before")
    assert texts(view.records, 5) == ["Tar Brush", "2027-03-06", f"{site.url}/e/5"]
    analyst.press("Accept the repair", view)
    assert shipped(analyst) == ("healthy", 6)


def test_a_page_that_gives_no_record_keeps_the_columns_of_the_page_before(analyst, site):
    saved_unconfirmed(analyst, site)
    analyst.menu("Run")
    site.routes["/"] = '<html lang="en"><h1>Our season</h1><p>We are putting together a new programme for you.'
    analyst.menu("Run")
    analyst.press("See the quarantine")
    assert findings(analyst)[1] == "No rows were found on the page. Its list is empty, with no notice that says so."
    assert analyst.window.quarantine.case.headings == ["title", "date", "link"]


def test_an_accepted_repair_of_a_list_fetches_the_linked_pages_that_its_run_never_found(analyst, site, job, cli):
    site.routes = {f"/e/{number}": own_page(number) for number in range(6)} | {"/": listing(range(6))}
    fields = sites.schema("listing", title="text", date="date", link="url", fee="money")
    analyst.window.go_to(catalog.new_source(analyst.store, "pier", fields, [f"{site.url}/"], job).source.id)
    analyst.settle()
    analyst.press("Also read each linked page")
    analyst.enter("fee", "$20")
    analyst.press("Save")
    site.routes["/"] = as_a_table()
    analyst.menu("Run")
    analyst.press("See the quarantine")
    analyst.press("Accept the repair", analyst.window.quarantine)
    assert shipped(analyst) == ("healthy", 6)
    assert [record["fee"]["amount"] for record in cli("records", "pier").lines] == list(map(str, range(20, 26)))
