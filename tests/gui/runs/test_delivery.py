import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path

from PySide6.QtWidgets import QLabel, QTableWidget

from tests.gui.analyst import texts
from tests.gui.shell.driving import choose, click_source


def test_a_table_is_chosen_and_filled_and_a_record_leads_to_its_file(cli, fund, analyst):
    click_source(analyst, "fund")
    analyst.menu("Deliver…")
    choose(analyst, analyst.dialog.kind, "A table in SQLite")
    analyst.type(analyst.dialog.table_name, "holdings")
    analyst.will_save_as(Path("funds.db").absolute())
    analyst.press("Choose the file…")
    assert texts(analyst.dialog.table, 0)[2:] == ["holdings", "Up to date"]
    analyst.press("Close", analyst.dialog)
    analyst.menu("Run")
    with closing(sqlite3.connect("funds.db")) as db:
        assert db.execute("SELECT sum(weight) FROM holdings").fetchall() == [(100,)]
    analyst.press("Where from…")
    content = Path("fund.html").read_bytes()
    assert hashlib.sha256(content).hexdigest() in [shown.text() for shown in analyst.shown(QLabel)]
    analyst.will_save_as(Path("original.html").absolute())
    analyst.press("Save the original file…")
    assert Path("original.html").read_bytes() == content


def test_a_source_that_comes_back_shows_its_conflicts(cli, fund, analyst):
    cli("export", "fund", "--to", "source", "-o", "fund.source")
    for words in (
        ["import", "fund.source"],
        ["formats", "fund", "date_order=day_first"],
        ["export", "fund", "--to", "source", "-o", "fund.source"],
    ):
        cli(*words, "--store", "colleague.db")
    cli("formats", "fund", "date_order=month_first")
    analyst.drop(Path("fund.source").absolute())
    assert texts(analyst.dialog.findChild(QTableWidget), 0) == ["date_order", "month_first", "day_first"]
    analyst.press("Take theirs")
    assert (analyst.store.sources.ids(), analyst.context.app.source(1).rules.formats.date_order) == ([1], "day_first")
