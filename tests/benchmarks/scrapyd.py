"""Deploy a spider to Scrapyd by the manual's steps, and time one worker against two.

uv run --with scrapyd --with scrapyd-client python -m tests.benchmarks.scrapyd [PAGES_A_JOB]
"""

import json
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from tests.benchmarks.made_up import event, page
from tests.servers import Site
from tests.sites import EVENT_SCHEMA, teach, values
from workbench.exports.scripts import scrapy_spider
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.takes import Attribute

HOSTS_A_JOB = 8
JOBS = 2


def call(port, name, **form):
    body = urlencode(form, doseq=True).encode() if name == "schedule" else None
    query = "" if body else f"?{urlencode(form)}"
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/{name}.json{query}", body) as reply:
        answer = json.load(reply)
    assert answer["status"] == "ok", answer
    return answer


def wait_for(condition):
    for _ in range(6000):
        with suppress(OSError):
            if condition():
                return
        time.sleep(0.1)
    raise TimeoutError


def deploy(folder, port):
    subprocess.run(["scrapy", "startproject", "shows"], cwd=folder, check=True, capture_output=True)
    project = folder / "shows"
    shutil.copy(folder.parent / "shows_spider.py", project / "shows/spiders")
    with (project / "scrapy.cfg").open("a") as settings:
        settings.write(f"url = http://127.0.0.1:{port}/\n")
    subprocess.run(["scrapyd-deploy"], cwd=project, check=True, capture_output=True)


def seconds_with(workers, folder, sites, pages):
    folder.mkdir()
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    (folder / "scrapyd.conf").write_text(
        f"[scrapyd]\nhttp_port = {port}\nmax_proc = {workers}\npoll_interval = 0.2\nitems_dir = items\n"
    )
    server = subprocess.Popen(["scrapyd"], cwd=folder, stdout=subprocess.DEVNULL)
    try:
        wait_for(lambda: call(port, "daemonstatus"))
        deploy(folder, port)
        call(port, "listspiders", project="shows")
        start = time.perf_counter()
        for job in range(JOBS):
            urls = " ".join(f"{site.url}/list" for site in sites[job::JOBS])
            call(port, "schedule", project="shows", spider="shows", urls=urls, setting="DOWNLOAD_DELAY=0")
        wait_for(lambda: len(call(port, "listjobs", project="shows")["finished"]) == JOBS)
        seconds = time.perf_counter() - start
    finally:
        server.terminate()
        server.wait()
    shipped = [
        json.loads(line) for file in folder.glob("items/shows/shows/*") for line in file.read_text().splitlines()
    ]
    assert len(shipped) == pages, [log.read_text()[-3000:] for log in folder.glob("logs/*/*/*")]
    assert all(record["title"] == event(int(record["_page"].rpartition("/")[2]))[0] for record in shipped)
    return seconds


def main(pages_a_job=400):
    each = pages_a_job // HOSTS_A_JOB
    routes = {f"/{number}": page(number) for number in range(each)}
    routes["/list"] = "".join(f'<a href="{path}">Show</a>' for path in routes)
    sites = [Site(f"127.0.0.{number + 2}") for number in range(JOBS * HOSTS_A_JOB)]
    for site in sites:
        site.routes = routes
    rules = teach(EVENT_SCHEMA, *((page(number), values(event(number))) for number in (0, 1)))
    route = Route(items=Read(Elements("a"), Attribute("href")), limit=10_000)
    pages = each * len(sites)
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "shows_spider.py").write_text(
            scrapy_spider(rules.model_copy(update={"name": "shows", "route": route})), "utf-8"
        )
        one, two = (seconds_with(workers, folder / str(workers), sites, pages) for workers in (1, 2))
    print(
        json.dumps(
            {
                "pages": pages,
                "a_second_with_one": round(pages / one, 1),
                "with_two": round(pages / two, 1),
                "ratio": round(one / two, 2),
            }
        )
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
