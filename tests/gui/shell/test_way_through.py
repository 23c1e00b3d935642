import csv
import re
from datetime import datetime, time
from functools import partial
from pathlib import Path

import openpyxl
from PySide6.QtGui import QDesktopServices

from tests.gui.shell.driving import paste, side_names
from workbench.app.sources import demo

_TWO_TIMES = r'<span class="time">17:\2</span> <i>\1:\2</i>'


def serve_programme(site, change=str):
    """The demo's list, over two pages."""
    folder = demo.FOLDER / "programme"
    lines = (folder / "whats-on.html").read_text(encoding="utf-8").splitlines()
    rows = [line for line in lines if 'class="event"' in line]
    for path, own, more in (("/", rows[:5], '<a href="/?page=2">Next</a>'), ("/?page=2", rows[5:], "")):
        kept = [line for line in lines if line in own or not (line in rows or "<link" in line)]
        site.routes[path] = change("\n".join(kept)).replace("</main>", f"{more}</main>")


def test_from_an_address_to_a_spreadsheet_in_four_actions(analyst, site):
    serve_programme(site)
    paste(analyst, f"Have a look: {site.url}/")
    assert side_names(analyst) == ["Pier Room"]
    analyst.press("Save")
    analyst.will_save_as(Path("pier.xlsx").absolute())  # the fourth, in the file dialog
    analyst.press("Export records…")
    heading, *rows = openpyxl.load_workbook("pier.xlsx").active.values
    last = dict(zip(heading, rows[-1], strict=True))
    assert (len(rows), last["title"], last["date"], last["time"]) == (
        9,
        "Kestrel Brass",
        datetime(2027, 4, 10),
        time(19, 30),
    )
    assert analyst.window.notice.text.text().startswith("Saved 9 records to")


def test_with_one_field_guessed_wrong_it_takes_six(analyst, site):
    serve_programme(site, lambda page: re.sub(r'<span class="time">(..):(..)</span>', _TWO_TIMES, page))
    paste(analyst, f"{site.url}/")
    assert analyst.column("time")[0] != "20:00"
    analyst.use(".event i", "time")
    analyst.press("Save")
    analyst.will_save_as(Path("pier.csv").absolute())
    analyst.press("Export records…")
    rows = list(csv.DictReader(Path("pier.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (len(rows), rows[0]["time"], rows[-1]["time"]) == (9, "20:00:00", "19:30:00")


def test_the_word_of_a_saved_file_goes_with_the_next_edit_or_run(analyst, site, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: False)
    serve_programme(site)
    paste(analyst, f"{site.url}/")
    analyst.press("Save")
    for name, go_on in (("a", partial(analyst.menu, "Run")), ("b", partial(analyst.enter, "title", "Kestrel"))):
        analyst.will_save_as(Path(f"{name}.csv").absolute())
        analyst.press("Export records…")
        analyst.press("Open the file")
        assert analyst.dialog.text().startswith("No program here opens .csv files.")
        analyst.dialog.close()
        analyst.keys("Ctrl+1")
        go_on()
        assert not analyst.window.notice.isVisible()
