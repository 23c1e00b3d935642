"""200 funds on 200 loopback hosts that answer in 300 ms: python -m tests.benchmarks.hosts FOLDER. It needs Linux."""

import json
import os
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import TCPServer

import workbench as wb
from tests.benchmarks.made_up import timed
from tests.sites import table
from workbench.app.jobs import Job
from workbench.app.runs.all_sources import run_all
from workbench.app.runs.running import run_source
from workbench.app.sources.routes import set_route
from workbench.app.sources.templates import template
from workbench.runtime.rules.route import Route
from workbench.store.store import Store

HOSTS = 200
PAGE = table().encode()


class Slow(BaseHTTPRequestHandler):
    def do_GET(self):
        time.sleep(0.3)
        self.send_response(200 if self.path == "/fund" else 404)
        self.send_header("Content-Length", len(PAGE))
        self.end_headers()
        self.wfile.write(PAGE)

    def log_message(self, *arguments):
        pass


def serve(number):
    server = TCPServer((f"127.0.1.{number + 1}", 0), Slow)
    threading.Thread(target=server.serve_forever, args=(3600,), daemon=True).start()
    return "http://{}:{}/fund".format(*server.server_address)


def filled(path, rules, urls):
    store = Store(path)
    with store.transaction():
        for number, url in enumerate(urls):
            source = store.sources.create(f"fund {number}", rules, "suggestions", "")
            store.sources.approve(source.id, 1)
            set_route(store, source.id, Route(urls=(url,)))
    return store


def main(folder):
    folder.mkdir(parents=True)
    urls = [serve(number) for number in range(HOSTS)]
    rules = wb.suggest(template("holdings"), [wb.Page(PAGE)])
    figures = {"cores": os.cpu_count(), "load": round(os.getloadavg()[0], 1)}
    store = filled(folder / "together.db", rules, urls)
    started = time.process_time()
    with timed(figures, "side_by_side_s"):
        reports = run_all(store, Job()).reports
    figures["side_by_side_cpu_s"] = round(time.process_time() - started, 1)
    store = filled(folder / "in_turn.db", rules, urls)
    with timed(figures, "one_by_one_s"):
        reports += [run_source(store, source, Job()) for source in store.sources.all()]
    assert [report.summary.records for report in reports] == [5] * 2 * HOSTS
    figures["share"] = round(figures["side_by_side_s"] / figures["one_by_one_s"], 3)
    print(json.dumps(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
