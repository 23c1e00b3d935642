"""Check an installed workbench from outside the checkout: run a programme, an issuer and a guide.

Run it where only the wheel is installed, so that no development package stands in for a missing dependency.

python check_install.py             with the Python of that installation. It also opens the demo in the window.
python check_install.py PROGRAM     for the desktop bundle
"""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
import sysconfig
import threading
import zlib
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import zstandard

SHOWS = [("Moss Trio", 5, 14), ("Heron Quartet", 6, 18), ("Open Stage", 9, 5), ("Linden Duo", 14, 11)]
FIELDS = {"title": "text", "date": "date", "price": "money", "link": "url"}
ISINS = {"Alder": "GB00B1234509", "Birch": "GB00B1234517", "Cedar": "GB00B1234525", "Dogwood": "GB00B1234533"}
FUNDS = ("North", "South")
SAVED_AT = 1_803_000_000  # in February 2027, so that the feed's repeats lie ahead
PACKERS = {"gzip": gzip.compress, "deflate": zlib.compress, "zstd": zstandard.compress}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


class PackingHandler(BaseHTTPRequestHandler):
    """Sends a page, its style sheet and robots.txt in one encoding. The sheet hides a word in each title."""

    encoding = "gzip"
    offered = ""

    def do_GET(self) -> None:
        PackingHandler.offered = self.headers.get("Accept-Encoding", "")
        rows = ""
        for title, day, _ in SHOWS:
            rows += f'<li><h3>{title}<span class="spare"> Draft</span></h3><time>{day} March 2027</time></li>'
        media_type, text = "text/html", f'<link rel="stylesheet" href="/site.css"><h1>Shows</h1><ul>{rows}</ul>'
        if self.path == "/site.css":
            media_type, text = "text/css", ".spare { display: none }\n" * 20
        if self.path == "/robots.txt":
            media_type, text = "text/plain", "User-agent: *\nDisallow: /closed\n" * 20
        body = PACKERS[self.encoding](text.encode())
        self.send_response(200)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Encoding", self.encoding)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments: object) -> None:
        pass


def serve(handler: Callable[..., BaseHTTPRequestHandler]) -> str:
    """Start a site on loopback, and return its address."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def write_site(folder: Path) -> None:
    """A list whose prices are on each show's own page."""
    rows = ""
    for title, day, price in SHOWS:
        rows += f'<li class="show"><h3><a href="{day}.html">{title}</a></h3><time>{day} March 2027</time></li>'
        (folder / f"{day}.html").write_text(f"<h1>{title}</h1><dl><dt>Price</dt><dd>${price}</dd></dl>")
    (folder / "index.html").write_text(f"<h1>What's on</h1><ul>{rows}</ul>")
    fields = [{"name": name, "type": kind, "follow": kind == "url"} for name, kind in FIELDS.items()]
    (folder / "schema.json").write_text(json.dumps({"layout": "listing", "fields": fields}))


def run_command(program: str, folder: Path, *words: str) -> str:
    command = [program, *words, "--store", "store.db"]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def check_commands(program: str, folder: Path, address: str) -> None:
    call = partial(run_command, program, folder)
    call("add", "shows", address, "--schema", "schema.json")
    call("approve", "shows")
    records = [json.loads(line) for line in call("run", "shows", "--render").splitlines()]
    found = [(record["title"], record["date"], record["price"]["amount"]) for record in records]
    if found != [(title, f"2027-03-{day:02}", str(price)) for title, day, price in SHOWS]:
        sys.exit(f"The run gave other records: {found}")
    call("records", "shows", "-o", "shows.xlsx")
    for target in ("python", "scrapy", "source"):
        call("export", "shows", "--to", target, "-o", f"shows.{target}")
    call("check")


def check_issuer(program: str, folder: Path) -> None:
    """Deliver two funds to a database and a Parquet file."""
    call = partial(run_command, program, folder)
    for fund in FUNDS:
        lines = [f"Fund,{fund} Fund", "As of,2027-03-01", "", "Name,ISIN,Weight,Market value"]
        lines += [f"{fund} {name},{isin},25.00%,{1000 + n}" for n, (name, isin) in enumerate(ISINS.items())]
        (folder / f"{fund}.csv").write_text("\n".join(lines) + "\n")
    call("add", "issuer", *(f"{fund}.csv" for fund in FUNDS), "--template", "holdings")
    call("approve", "issuer")
    call("deliver", "issuer", "sqlite:///funds.db")
    call("deliver", "issuer", "funds.parquet")
    call("run", "issuer")
    with closing(sqlite3.connect(folder / "funds.db")) as database:
        counts = database.execute("SELECT count(*), count(DISTINCT _member) FROM issuer").fetchone()
    if counts != (8, 2) or not (folder / "funds.parquet").read_bytes().startswith(b"PAR1"):
        sys.exit(f"The delivery has {counts[0]} records of {counts[1]} funds, or no Parquet file.")


def check_guide(program: str, folder: Path) -> None:
    """Merge the programme with a calendar feed that repeats one event."""
    call = partial(run_command, program, folder)
    event = ["UID:1", "SUMMARY:Reed Choir", "DTSTART;TZID=Europe/Berlin:20270304T190000", "RRULE:FREQ=DAILY;COUNT=2"]
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "BEGIN:VEVENT", *event, "END:VEVENT", "END:VCALENDAR"]
    feed = folder / "hall.ics"
    feed.write_text("\n".join(lines) + "\n")
    os.utime(feed, (SAVED_AT, SAVED_AT))
    call("settings", "time_zone=Europe/Berlin")
    call("add", "hall", feed.name)
    call("approve", "hall")
    call("run", "hall")
    call("collect", "guide", "shows", "hall")
    titles = sorted(json.loads(line)["title"] for line in call("records", "guide").splitlines())
    if titles != sorted([*(title for title, _, _ in SHOWS), "Reed Choir", "Reed Choir"]):
        sys.exit(f"The guide has other events: {titles}")


def check_encodings(program: str, folder: Path, python: str | None) -> None:
    """Read a site in each encoding that is offered: with a run and, given a Python, with an exported script."""
    address = serve(PackingHandler)
    store = ["--store", "packed.db"]
    for words in ("add packed --template programme " + address, "approve packed", "export packed --to python -o it.py"):
        subprocess.run([program, *words.split(), *store], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    commands = [[program, "run", "packed", *store]]
    if python:
        commands.append([python, "it.py"])
    for encoding in PackingHandler.offered.replace(",", " ").split():
        if encoding not in PACKERS:
            sys.exit(f"The workbench offers to take {encoding}. Add it to PACKERS.")
        PackingHandler.encoding = encoding
        for command in commands:
            done = subprocess.run(
                [*command, address, f"{address}closed"], cwd=folder, capture_output=True, encoding="utf-8"
            )
            titles = [json.loads(line)["title"] for line in done.stdout.splitlines()]
            if titles != [title for title, _, _ in SHOWS] or "closed to robots" not in done.stderr:
                sys.exit(f"With {encoding}, {' '.join(command)} gave {titles}, and said: {done.stderr}")


def check_window(folder: Path) -> None:
    from workbench.app.application import App
    from workbench.gui.start import application

    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    from PySide6.QtTest import QTest

    from workbench.gui.shell.window import Window

    window = Window(App(folder / "window.db"))
    window.show()
    window.source_actions.programme_demo()
    for _ in range(600):
        QTest.qWait(50)
        if window.workspace.records.table.rowCount() and window.workspace.page.frames[0].view.is_ready:
            break
    else:
        sys.exit("The window did not show the demo's page and records.")
    window.close()
    window.dispose()


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_site(folder)
        address = serve(partial(QuietHandler, directory=name))
        if len(sys.argv) > 1:
            program = str(Path(sys.argv[1]).absolute())
            check_encodings(program, folder, None)
            check_commands(program, folder, address)
        else:
            program = str(Path(sysconfig.get_path("scripts"), "workbench"))
            check_encodings(program, folder, sys.executable)
            check_commands(program, folder, address)
            check_window(folder)
        check_issuer(program, folder)
        check_guide(program, folder)
    print("The installation works.")


if __name__ == "__main__":
    main()
