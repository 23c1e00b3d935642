from datetime import datetime, time
from pathlib import Path

import openpyxl

from tests.gui.shell.driving import paste, side_names
from workbench.app.sources import demo


def serve_programme(site):
    """The demo's list, over two pages."""
    folder = demo.FOLDER / "programme"
    lines = (folder / "whats-on.html").read_text(encoding="utf-8").splitlines()
    rows = [line for line in lines if 'class="event"' in line]
    for path, own, more in (("/", rows[:5], '<a href="/?page=2">Next</a>'), ("/?page=2", rows[5:], "")):
        kept = [line for line in lines if line in own or not (line in rows or "<link" in line)]
        site.routes[path] = "\n".join(kept).replace("</main>", f"{more}</main>")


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
