"""Venues whose programmes a test publishes day by day, as CSV files or pages."""

import csv
import io
from datetime import datetime
from pathlib import Path

from icalendar import Calendar

from tests.sites import schema
from workbench.app.jobs import Job
from workbench.app.review.approval import approve
from workbench.app.runs.running import run_source
from workbench.app.sources.catalog import new_source

TYPES = {"date": "date", "time": "time", "price": "money", "when": "datetime", "end_date": "date", "link": "url"}
MILL = """title,date,time,price,status
Moss Trio,2127-03-05,20:00,£12,On sale
Heron Quartet,2127-03-06,19:30,£15,On sale
Opne Stage,2127-03-08,19:00,£5,Sold out
Late Lantern Club,2127-03-12,22:00,£8,On sale
Pine Choir,2127-07-10,18:00,£10,On sale
Linden Duo,2127-07-11,18:30,£11,On sale
Kestrel Brass,2127-07-14,19:00,£9,On sale
Salt and Signal,2127-07-18,20:30,£14,On sale"""
CITY = """name,when,venue,genre,status
MOSS TRIO (live),2127-03-05 20:00,The Old Mill,Jazz,Available
Heron Quartet: Late Works,2127-03-06 19:30,Old Mill,Classical,Available
Moss Trio,2127-03-05 20:00,Pier Room,Jazz,Available
Pine Choir,2127-07-10 18:00,Old Mill,Choral,Available
Tide Tables,2127-07-20 11:00,Pier Room,Talk,Available
Private hire: wedding,2127-07-21 12:00,Pier Room,Private,Few left"""


class Venue:
    """An approved source whose page is a table with these columns, and which has run once."""

    def __init__(self, store, name, text, day=None, types=TYPES):
        self.store = store
        self.text = text
        self.page = Path(f"{name}.html")
        self._write(text, day)
        fields = schema("listing", **{name: types.get(name, "text") for name in text.splitlines()[0].split(",")})
        self.id = new_source(store, name, fields, [str(self.page)], Job()).source.id
        approve(store, store.sources.get(self.id), Job())
        self.run(day=day)

    def _write(self, text, day):
        head, *rows = csv.reader(io.StringIO(text))
        stamp = f"<!-- FILE ARCHIVED ON 06:00:00 {datetime.fromisoformat(day):%b %d, %Y} -->" if day else ""
        body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
        header = "".join(f"<th>{name.replace('_', ' ')}</th>" for name in head)
        self.page.write_text(f'<!doctype html>{stamp}<html lang="en"><meta charset="utf-8"><h1>What is on</h1><table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table></html>', encoding="utf-8")  # fmt: skip

    def run(self, changes=(), without=None, more="", day=None):
        """Change the page for good, run it, and ship whatever is held for being unusual."""
        for old, new in dict(changes).items():
            assert old in self.text
            self.text = self.text.replace(old, new, 1)
        lines = [line for line in self.text.splitlines() if not (without and line.startswith(without))]
        self.text = "\n".join([*lines, *more.splitlines()])
        self._write(self.text, day)
        report = run_source(self.store, self.store.sources.get(self.id), Job(), [str(self.page)])
        if report.can_be_released:
            report.confirm(Job())
        return report


def guide(cli, store, day=None):
    """Return a venue's own list and a city's, which make the collection called guide."""
    cli("settings", "time_zone=Europe/London", "analyst=Ada")
    venues = Venue(store, "mill", MILL, day), Venue(store, "city", CITY, day)
    assert cli("collect", "guide", "mill", "city", "--venue", "mill=Old Mill").code == 0
    return venues


def calendar(cli, name="guide"):
    assert cli("records", name, "-o", "out.ics").code == 0
    events = Calendar.from_ical(Path("out.ics").read_bytes()).events
    return {(str(event["summary"]), str(event.get("location"))): event for event in events}
