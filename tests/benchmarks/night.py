"""A night of funds from loopback issuers into PostgreSQL. It needs Linux, and PostgreSQL's programs.

    python -m tests.benchmarks.night FOLDER [--issuers 25] [--funds 12] [--large 5] [--nights 2] [--every 1]

Each issuer has an index of its funds, each with a CSV file of 200 holdings; the large ones have 10,000. Every night
prices move, and one holding in each fund is replaced. A measured night is `workbench run --all` in a process of its own,
so the issuers' work is not counted. With `--every N`, the nights between each Nth run in this process, with no delays.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import threading
import time
from contextlib import closing
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer

import psutil
import psycopg

from tests.postgres import Postgres
from workbench.app.delivery.subjects import Subject
from workbench.app.delivery.targets import add_target
from workbench.app.jobs import Job
from workbench.app.runs.all_sources import run_all
from workbench.app.runs.follow_up import FollowUp
from workbench.app.runs.reports import recent_runs
from workbench.app.sources.routes import set_route
from workbench.fetching.client import Manners
from workbench.store.store import Store

ROWS, LARGE_ROWS = 200, 10_000
STEMS = ["Alder", "Birch", "Cedar", "Dune", "Elm", "Fern", "Gorse", "Heath", "Iris", "Juniper", "Kelp", "Larch"]
TRADES = ["Robotics", "Freight", "Foods", "Mining", "Labs", "Assurance", "Power", "Textiles", "Media"]


def letters(number):
    return "".join(chr(65 + number // 26**place % 26) for place in range(4))


def holdings_file(fund, rows, night, day):
    first = fund * 977 + night
    moves = random.Random(f"{fund} {night}")
    held = []
    for number in range(first, first + rows):
        shares = 20_000 + number * 7919 % 60_000
        held.append((number, shares, shares * (20 + number * 31 % 80) * moves.uniform(0.99, 1.01)))
    total = sum(value for _, _, value in held)
    lines = [f"{letters(fund).title()} Equity Fund", f'Holdings as of,"{day:%b %d, %Y}"', ""]
    lines.append("Ticker,Name,Weight (%),Market Value,Shares")
    for number, shares, value in sorted(held, key=lambda holding: -holding[2]):
        name = f"{STEMS[number % 12]} {letters(number).title()} {TRADES[number % 9]}"
        lines.append(f'{letters(number)},{name},{100 * value / total:.5f},"{value:,.2f}",{shares}')
    return "\n".join(lines)


class Issuer(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, number, funds, large):
        super().__init__((f"127.0.1.{number + 1}", 0), Handler)
        self.url = "http://{}:{}/funds".format(*self.server_address)
        self.rows = dict.fromkeys(range(number * funds, (number + 1) * funds), ROWS)
        if large:
            self.rows[number * funds] = LARGE_ROWS
        self.night, self.day = 0, None
        threading.Thread(target=self.serve_forever, args=(3600,), daemon=True).start()

    def reply(self, path):
        """Return the media type and the body at a path."""
        if path == "/funds":
            links = [
                f'<li><a href="/funds/{fund}.csv">{letters(fund).title()} Equity Fund</a></li>' for fund in self.rows
            ]
            return (
                "text/html",
                f"<!doctype html><title>Funds</title><main><h1>Funds</h1><ul>{''.join(links)}</ul></main>",
            )
        if path.endswith(".csv"):
            fund = int(Path(path).stem)
            return "text/csv", holdings_file(fund, self.rows[fund], self.night, self.day)
        return "text/plain", ""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        kind, body = self.server.reply(self.path)
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


def command(path, *words):
    """Run a command, and return what it used."""
    process = subprocess.Popen([sys.executable, "-m", "workbench", "--store", path, *words])
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0, f"{words} failed; see the log beside {path}"
    return used


def set_up(store, issuers, url, job):
    """Teach the last issuer, and give the others its rules."""
    command(store.path, "add", "issuer 0", issuers[-1].url, "--members", "--template", "holdings")
    command(store.path, "approve", "issuer 0")
    rules = store.sources.rules(1, store.sources.get(1).approved)
    for number, issuer in enumerate(issuers[:-1], 1):
        source = store.sources.create(f"issuer {number}", rules, "a copy", "")
        store.sources.approve(source.id, 1)
        set_route(store, source.id, rules.route.starting_at([issuer.url]))
    for id in store.sources.ids():
        assert not add_target(store, Subject(id), url, "holdings", job).failures


def server_seconds(server):
    postmaster = psutil.Process(server.process.pid)
    return sum(sum(process.cpu_times()[:4]) for process in (postmaster, *postmaster.children()))


def measured_night(path, server):
    before = server_seconds(server)
    used = command(path, "run", "--all", "--log", path.with_suffix(".log"))
    return {
        "cpu_s": round(used.ru_utime + used.ru_stime, 2),
        "peak_mb": used.ru_maxrss // 1024,
        "postgres_cpu_s": round(server_seconds(server) - before, 2),
    }


def main(options):
    options.folder.mkdir(parents=True)
    os.environ["XDG_DATA_HOME"] = str(options.folder)  # for the database's password
    days = [date.today() - timedelta(days=back) for back in range(2 * options.nights + 7, 0, -1)]
    days = [day for day in days if day.weekday() < 5][-options.nights - 1 :]
    issuers = [Issuer(number, options.funds, number < options.large) for number in range(options.issuers)]
    expected = sum(sum(issuer.rows.values()) for issuer in issuers)
    job = Job(manners=Manners(delay=0))
    between = []
    server = Postgres()
    try:
        url = server.emptied()
        with closing(Store(options.folder / "store.db")) as store:
            for night, day in enumerate(days):
                for issuer in issuers:
                    issuer.night, issuer.day = night, day
                if night == 0:
                    set_up(store, issuers, url, job)
                    continue
                if night == 1 or night % options.every == 0:
                    figures = {"night": night, "records": expected} | measured_night(store.path, server)
                    if between:
                        figures["median_cpu_s_between"] = round(statistics.median(between), 3)
                    print(json.dumps(figures), flush=True)
                    between = []
                else:
                    started = time.process_time()
                    FollowUp(store).after_all(run_all(store, job), job)
                    between.append(time.process_time() - started)
                if night == 1:  # every fund then has a known-good page, which each later night is compared with
                    for source in store.sources.all():
                        recent_runs(store, source, 1)[0].confirm(job)
        with psycopg.connect(url) as connection:
            counts = connection.execute("SELECT _day, count(*) FROM holdings GROUP BY _day").fetchall()
        assert dict(counts) == dict.fromkeys(days[1:], expected), counts
    finally:
        server.remove()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    for name, usual in {"issuers": 25, "funds": 12, "large": 5, "nights": 2, "every": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=usual)
    main(parser.parse_args())
