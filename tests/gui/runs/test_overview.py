from datetime import UTC, datetime, timedelta
from pathlib import Path

import apprise
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests import sites
from tests.gui.analyst import texts
from tests.gui.shell.driving import choose, click_source, inbox, press_step, to_overview
from tests.schedulers import stand_in
from tests.watching import WEEK, Hall, Webhook, edited
from workbench.app.alerts.settings import stored_choice
from workbench.app.runs.status import overview


def test_an_automatic_repair_is_checked_in_runs_with_its_changes_and_a_plot(fund, cli, analyst):
    moved = [(*sites.FUND[0][:3], "$3,060,000"), *sites.FUND[1:]]
    for page in (sites.table(), sites.table(moved), sites.cards()):
        Path("fund.html").write_text(page)
        cli("run", "fund", "fund.html")
    to_overview(analyst)
    assert inbox(analyst) == [("fund", "repaired", "Check the records")]
    QTest.keyClick(analyst.window.overview.list, Qt.Key.Key_Down)
    QTest.keyClick(analyst.window.overview.list, Qt.Key.Key_Return)
    analyst.settle()
    runs = analyst.space.runs
    assert texts(runs.changes.table, 0) == [
        "changed",
        "ALDR / Alder Robotics",
        "market_value $3,060,000 → $3,050,000",
    ]
    choose(analyst, runs.history.number, "market_value")
    assert [sample.text for sample in runs.history.plot.samples] == ["$3,050,000", "$3,060,000", "$3,050,000"]
    assert not runs.history.plot.grab().isNull()
    assert runs.changes.other.itemText(1).endswith("(2 runs earlier)")
    choose(analyst, runs.changes.other, runs.changes.other.itemText(1))
    assert (runs.changes.counts.text(), runs.changes.table.rowCount()) == ("0 added, 0 changed, 0 gone", 0)
    analyst.press("This is right", runs)
    assert overview(analyst.store)[0].health == "healthy"


def test_held_records_are_reached_from_their_line(cli, analyst):
    Hall(cli).run(edited(WEEK, 1, price="£1.2.3"))
    to_overview(analyst)
    press_step(analyst, "hall")
    view = analyst.window.inbox
    assert view.reason.text().startswith("Heron Quartet, 6 March 2027, 19:30: “£1.2.3” is not")
    assert [answer.text for answer in view.card.answers] == ["Correct on the page"]
    analyst.keys("Return")
    assert (analyst.context.line, analyst.context.field.name) == (1, "price")


def test_alerts_and_the_schedule_are_set_here_and_a_missed_run_is_made_up(cli, site, analyst, monkeypatch, tmp_path):
    home = stand_in(monkeypatch, tmp_path / "home")
    Hall(cli).run(edited(WEEK, 1, price="£1.2.3"))
    hook = Webhook(site)
    to_overview(analyst)
    analyst.press("Alerts…")
    analyst.dialog.address.setText("no address")
    analyst.press("Add")
    assert "Type an e-mail address" in analyst.dialog.error.text()
    analyst.dialog.address.setText(hook.url)
    analyst.press("Add")
    assert texts(analyst.dialog.table, 0) == ["json://… (address 1)", ""]
    analyst.press("Send a test")
    assert len(hook.take()) == 1
    analyst.press("Close", analyst.dialog)
    assert "No schedule is set" in analyst.window.overview.summary.text()
    analyst.press("Schedule…")
    choose(analyst, analyst.dialog.period, "Once a day")
    analyst.press("Sun")
    analyst.press("Save", analyst.dialog)
    assert analyst.store.schedules.shared() == "0 6 * * 1,2,3,4,5,6"
    assert "run --due" in (home / "crontab").read_text()
    analyst.menu("Deliveries…")
    choose(analyst, analyst.dialog.whose, "All sources")
    analyst.will_save_as(Path("all.ics").absolute())
    analyst.press("Choose the file…")
    assert texts(analyst.dialog.table, 0) == ["All sources", str(Path("all.ics").absolute()), "", "Up to date"]
    analyst.press("Close", analyst.dialog)
    Path("all.ics").unlink()
    assert "The next run is" in analyst.window.overview.summary.text()
    analyst.store.schedules.set_own(1, "0 6 * * *", datetime.now(UTC) - timedelta(days=3))
    for _ in range(2):
        analyst.window.running.clock.timeout.emit()
        analyst.settle()
    assert len(analyst.store.runs.history(1)) == 2
    assert Path("all.ics").read_text(encoding="utf-8").count("BEGIN:VEVENT") == len(WEEK) - 1  # the odd price is held
    click_source(analyst, "hall")
    assert analyst.window.view is analyst.space
    analyst.space.show_runs()
    assert analyst.space.runs.schedule.text().startswith("The next run is")


def test_an_e_mail_address_asks_for_its_account(analyst):
    analyst.menu("Alerts…")
    dialog = analyst.dialog
    assert not dialog.server.isVisible()
    analyst.type(dialog.address, "ann+desk@fund.example")
    analyst.press("Add")
    assert dialog.server.isVisible() and "server that sends" in dialog.error.text()
    analyst.type(dialog.server, "out.fund.example:465")
    analyst.type(dialog.password, "a b&c/d@e:%41+?#")
    analyst.press("Add")
    [address] = stored_choice(analyst.store).addresses
    mail = apprise.Apprise.instantiate(address.url)
    assert (mail.smtp_host, mail.port, mail.secure_mode) == ("out.fund.example", 465, "ssl")
    assert (mail.user, mail.password) == ("ann+desk@fund.example", "a b&c/d@e:%41+?#")
    assert mail.targets == [(False, "ann+desk@fund.example")] and mail.from_addr[1] == "ann+desk@fund.example"
