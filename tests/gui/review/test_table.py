"""The table of a listing's records, and its doubts."""

import csv
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.gui.analyst import LEFT, PLAIN
from tests.gui.shell.driving import paste
from tests.learning.guesses.pages import page, programme
from tests.learning.guesses.pages import table as plain_table
from tests.sites import FUND, schema, table
from workbench.app.sources.templates import template
from workbench.store.verifying import faults

SETS = "".join(
    f'<li class="gig"><b>{act}</b> <span class="day">0{day}. Oktober 2026</span> '
    f'<span class="a">{day + 14}:00</span> <span class="b">{day + 15}:30</span></li>'
    for day, act in ((4, "Moss Trio"), (5, "Reed Choir"), (6, "Low Tide"), (7, "Fen Owl"))
)


def test_rival_values_are_outlined_and_one_key_settles_every_row(analyst, show):
    show(schema("listing", title="text", date="date", time="time"), f'<ul lang="de">{SETS}</ul>')
    doubt = analyst.space.doubt
    assert (doubt.heading.text(), analyst.column("time")[0]) == ("Which is the time?", "18:00")
    assert analyst.notice.endswith("4 rows in doubt would be held back.")
    marks = analyst.space.page.frame.marks(analyst.context.paged)
    assert [(mark.label, mark.text) for mark in marks[:2]] == [("1", "18:00"), ("2", "19:30")]
    analyst.keys("2")
    assert (analyst.column("time"), doubt.isVisible()) == (["19:30", "20:30", "21:30", "22:30"], False)
    analyst.press("Changed 4")
    analyst.type(analyst.field("date").editor, "2026-10-04")
    assert analyst.space.record.matches.text.text() == "1 place on this page"


def test_table_and_page_follow_each_other_through_sort_search_and_copy(analyst, show):
    show(template("holdings"), table([*FUND, ("", "Total", "100.0%", "$10,000,000")]))
    space, records = analyst.space, analyst.space.records.table
    assert "“Total 100.0% $10,000,000” is a total" in space.record.left_out.text()
    header = records.horizontalHeader()
    place = header.rect().center()
    place.setX(header.sectionViewportPosition(3) + 30)
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, place)
    analyst.settle()
    tickers = [row[0] for row in sorted(FUND, key=lambda row: float(row[2][:-1]))]
    assert analyst.column("ticker") == tickers
    analyst.click_cell(records, 0, 1)
    assert analyst.script("document.querySelector('[data-wb-held] td').textContent") == tickers[0]
    analyst.keys("R")
    assert ("Confirmed by a person" in analyst.cell(0, "name").toolTip(), records.currentRow()) == (True, 1)
    analyst.click("tr:nth-child(3) td")
    space.offers.hide()
    assert records.currentItem().text() == analyst.script("document.querySelector('tr:nth-child(3) td').textContent")
    analyst.type(space.records.search, FUND[1][1])
    analyst.settle()
    analyst.menu("Copy the table")
    heading, line = QApplication.clipboard().text().split("\n")
    assert (heading.split("\t")[:2], line.split("\t")[:2]) == (["ticker", "name"], list(FUND[1][:2]))


def test_rows_are_found_from_a_click_then_rejected_and_added(analyst, show):
    rows = [("item", "Lamp", "oak"), ("item", "Context", "ash"), ("item ad", "Win", "big"), ("item", "Mug", "clay")]
    items = "".join(f'<li class="{kind}" id="{name}1234"><b>{name}</b> <i>{made}</i></li>' for kind, name, made in rows)
    more = '<div class="more"><p class="item"><b>Rug</b> <i>red wool</i></p></div>'
    show(schema("listing", thing="text"), f"<ul>{items}</ul>{more}")
    analyst.use("#Lamp1234 b", "thing")
    assert analyst.script("document.querySelectorAll('[data-wb-row]').length") == 4
    analyst.use(".ad b", "This row is not a record")
    analyst.use(".more b", "Add this row")
    assert analyst.column("thing") == ["Lamp", "Context", "Mug", "Rug"]
    analyst.use("#Mug1234 i", "a new field…")
    analyst.type(analyst.dialog.findChild(QLineEdit), "made")
    analyst.press("Add", analyst.dialog)
    assert analyst.column("made") == ["oak", "ash", "clay", "red wool"]


def test_another_list_is_one_press_away_and_a_field_can_be_fixed(analyst, show):
    past = [("3 May 2026", "Old Salt"), ("9 May 2026", "Rope Walk"), ("1 June 2026", "Tar")]
    show(template("programme"), page(programme() + plain_table(("Date", "Event"), past)).html)
    assert (analyst.column("title")[0], analyst.column("date")[0]) == ("Moss Trio", "2027-03-05")
    assert "5 March 2027" in analyst.cell(0, "date").toolTip()
    analyst.press("Try another list")
    assert analyst.column("title") == ["Old Salt", "Rope Walk", "Tar"]
    assert analyst.window.statusBar().currentMessage().endswith("fields fit: 3 rows, from “3 May 2026 Old Salt”.")
    analyst.space.record.edit(4)
    analyst.menu("Fix this field to one value…")
    analyst.type(analyst.dialog.findChild(QLineEdit), "Pier Room")
    QTest.keyClick(analyst.dialog, Qt.Key.Key_Return)
    analyst.settle()
    assert analyst.column("venue") == ["Pier Room"] * 3


def test_from_an_address_to_a_spreadsheet_in_six_actions_with_one_field_guessed_wrong(analyst, site):
    acts = ["Moss Trio", "Reed Choir", "Low Tide", "Fen Owl"]
    site.routes["/"] = '<html lang="en"><title>Pier</title>' + "".join(
        f'<article class="event"><h3>Season {word}</h3><time>{day} March 2027</time><p id="a{day}">{act}</p></article>'
        for day, (word, act) in enumerate(zip(("opener", "special", "matinee", "finale"), acts, strict=True), 5)
    )
    paste(analyst, f"{site.url}/")
    assert analyst.column("title")[0] == "Season opener"
    analyst.click("#a6")
    analyst.choose("title")
    analyst.press("Save")
    analyst.will_save_as(Path("pier.csv").absolute())  # the sixth, in the file dialog
    analyst.press("Export records…")
    rows = csv.DictReader(Path("pier.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row["title"], row["date"]) for row in rows] == [(act, f"2027-03-0{n}") for n, act in enumerate(acts, 5)]


def test_showings_become_a_record_each(analyst, show):
    show(schema("listing", title="text", time="time"), f"<ul>{SETS}</ul>")
    analyst.press("All of them: a record for each")
    analyst.keys("Ctrl+Z")
    analyst.keys("Ctrl+Z")
    assert not analyst.context.field.expand
    analyst.use(".gig:nth-child(2) .b", "A record for each time")
    assert (analyst.column("time")[2], analyst.context.field.expand) == ("20:00 · 21:30", True)
    assert "The rows make 8 records." in analyst.notice


def exported(analyst):
    analyst.press("Save")
    analyst.space.record.edit(0)
    analyst.will_save_as(Path("out.csv").absolute())
    analyst.keys("Ctrl+E")  # from a value's box
    return list(csv.reader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines()))


def test_a_showing_keeps_its_own_status_and_a_spreadsheet_has_no_empty_column(analyst, show):
    films = {"Salt": ("14:00", "18:30"), "Low Tide": ("11:00", "16:45"), "Night Ferry": ("12:15", "20:15")}
    tiles = ""
    for day, (title, times) in enumerate(films.items(), 5):
        showings = "".join(f'<span class="at"><b>{time}</b></span> ' for time in times)
        tiles += f'<li class="film"><h3><a href="/{day}">{title}</a></h3><p>{day} March 2027</p><p>{showings}</p></li>'
    show(template("programme"), f"<ul>{tiles.replace('16:45</b>', '16:45</b> <i>Sold out</i>')}</ul>")
    analyst.use(".film b", "A record for each time")
    assert analyst.column("status") == ["", "– · Sold out", ""]
    heading, *lines = exported(analyst)
    assert [name for name in heading if name[0] != "_"] == ["title", "date", "time", "link", "status"]
    assert [(line[2], line[4]) for line in lines[2:4]] == [("11:00:00", ""), ("16:45:00", "Sold out")]
    assert list(faults(analyst.store.path, lambda step: None)) == []


def test_a_fund_has_no_showings_and_a_rejected_row_takes_only_itself_away(analyst, show):
    rows = [(f"US{n}378331005", *row[1:3], f"{n + 1},200") for n, row in enumerate(FUND)]
    html = plain_table(("ISIN", "Name", "Weight", "Shares"), [*rows, ("", "Total", "100.0%", "16,000")])
    show(schema("listing", name="text", weight="percent", shares="number"), html)
    assert not any(line.startswith("A record for each") for line in analyst.offers("tr:nth-child(2) td"))
    analyst.choose("This row is not a record")
    assert analyst.column("name") == [row[1] for row in FUND[1:]]
    assert analyst.notice.startswith("The rules fit your answers. Nothing else changes.")
