"""Check an installed workbench from outside the checkout: run a programme from its address to its records.

python check_install.py             with the Python of that installation. It also opens the demo in the window.
python check_install.py PROGRAM     for the desktop bundle
"""

import json
import os
import subprocess
import sys
import sysconfig
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

SHOWS = [("Moss Trio", 5, 14), ("Heron Quartet", 6, 18), ("Open Stage", 9, 5), ("Linden Duo", 14, 11)]
FIELDS = {"title": "text", "date": "date", "price": "money", "link": "url"}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


def write_site(folder: Path) -> None:
    """A list whose prices are on each show's own page."""
    rows = ""
    for title, day, price in SHOWS:
        rows += f'<li class="show"><h3><a href="{day}.html">{title}</a></h3><time>{day} March 2027</time></li>'
        (folder / f"{day}.html").write_text(f"<h1>{title}</h1><dl><dt>Price</dt><dd>${price}</dd></dl>")
    (folder / "index.html").write_text(f"<h1>What's on</h1><ul>{rows}</ul>")
    fields = [{"name": name, "type": kind, "follow": kind == "url"} for name, kind in FIELDS.items()]
    (folder / "schema.json").write_text(json.dumps({"layout": "listing", "fields": fields}))


def check_commands(program: str, folder: Path, address: str) -> None:
    def call(*words: str) -> str:
        command = [program, *words, "--store", "store.db"]
        return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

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
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=name))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        if len(sys.argv) > 1:
            check_commands(str(Path(sys.argv[1]).absolute()), folder, address)
        else:
            check_commands(str(Path(sysconfig.get_path("scripts"), "workbench")), folder, address)
            check_window(folder)
    print("The installation works.")


if __name__ == "__main__":
    main()
