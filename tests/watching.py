"""Sources that a test runs day by day, on tables that it writes."""

import json
from pathlib import Path

from tests.sites import schema

SHOWS = schema(
    "listing", title="text", date="date", time="time", price="money", status="text", end_date="date", end_time="time"
)
HEADINGS = ("Title", "Date", "Time", "Price", "Status", "End date", "End time")
WEEK = [
    ("Moss Trio", "5 March 2027", "20:00", "£12", "On sale", "5 March 2027", "22:00"),
    ("Heron Quartet", "6 March 2027", "19:30", "£15", "On sale", "6 March 2027", "21:00"),
    ("Open Stage", "8 March 2027", "19:00", "£5", "Sold out", "", ""),
    ("Late Club", "12 March 2027", "22:00", "£8", "On sale", "", "02:00"),
    ("Open Stage", "15 March 2027", "19:00", "£5", "On sale", "", ""),
    ("Print Fair", "20 March 2027", "", "£4", "On sale", "22 March 2027", ""),
    ("Pine Choir", "10 April 2027", "18:00", "£10", "On sale", "10 April 2027", "19:30"),
    ("Linden Duo", "11 April 2027", "18:30", "£11", "On sale", "11 April 2027", "20:30"),
]


def edited(rows, number, **cells):
    names = [field.name for field in SHOWS.fields]
    row = tuple((dict(zip(names, rows[number], strict=True)) | cells).values())
    return [*rows[:number], row, *rows[number + 1 :]]


def shows_page(rows):
    head = "".join(f"<th>{heading}</th>" for heading in HEADINGS)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><h1>Hall</h1><table class="shows"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></html>'


class Hall:
    """An approved programme with no key, whose one saved page is NAME.html, or else is fetched from `site`."""

    def __init__(self, cli, name="hall", rows=WEEK, site=None):
        self.cli = cli
        self.name = name
        self.page = Path(f"{name}.html")
        self.page.write_text(shows_page(rows), encoding="utf-8")
        Path("shows.json").write_text(SHOWS.model_dump_json())
        page = str(self.page)
        if site:
            site.routes[f"/{name}"] = shows_page(rows)
            page = f"{site.url}/{name}"
        assert cli("add", name, page, "--schema", "shows.json").code == 0
        names = [field.name for field in SHOWS.fields]
        values = [{name: cell or None for name, cell in zip(names, row, strict=True)} for row in rows]
        Path("shows.jsonl").write_text(json.dumps({"page": page, "values": values, "complete": True}))
        assert cli("correct", name, "shows.jsonl").code == 0
        assert cli("approve", name).code == 0

    def run(self, rows=WEEK, *options):
        self.page.write_text(shows_page(rows), encoding="utf-8")
        return self.cli("run", self.name, self.page, *options)

    def break_down(self, *options):
        self.page.write_text("<h1>Down for maintenance</h1>")
        return self.cli("run", self.name, self.page, *options)


class Webhook:
    """An address for alerts on a loopback site. Its path and its password are secrets."""

    def __init__(self, site, path="/t0ken"):
        self.site = site
        self.path = path
        self.url = f"json://name:s3cret@127.0.0.1:{site.server_port}{path}"
        self.answer_with(200)

    def answer_with(self, status):
        self.site.routes[self.path] = (status, {}, "")

    def take(self):
        """The messages since this was last asked."""
        ours = [request for request in self.site.requests if request.path == self.path]
        self.site.requests[:] = [request for request in self.site.requests if request not in ours]
        return [json.loads(request.body) for request in ours]

    def titles(self):
        return [message["title"] for message in self.take()]
