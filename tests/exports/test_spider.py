import csv
import json
import time
from base64 import b64encode
from itertools import pairwise
from pathlib import Path

import pytest
import zstandard

from tests.exports.scrapers import AS_MODULE, elsewhere, lines
from tests.servers import Site
from tests.sites import EVENT_SCHEMA, EVENTS, classic, teach, values
from workbench.exports.scripts import scrapy_spider
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.takes import Attribute

ITEMS = Read(Elements("a.item"), Attribute("href"))


@pytest.fixture(scope="module")
def rules():
    return teach(EVENT_SCHEMA, *((classic(*event), values(event)) for event in EVENTS[:2]))


@pytest.fixture
def others():
    """Another port of the same host, and another host."""
    started = Site(), Site("127.0.0.2")
    yield started
    for site in started:
        site.stop()


def crawl(rules, route, *options):
    Path("spider.py").write_text(scrapy_spider(rules.model_copy(update={"route": route})), encoding="utf-8")
    return elsewhere(AS_MODULE, "scrapy", "runspider", "spider.py", "-s", "DOWNLOAD_DELAY=0", *options)


def items(*addresses):
    return "".join(f'<a class="item" href="{address}">Show</a>' for address in addresses)


def test_spider_keeps_the_manners_and_its_next_pages_do_not_count_as_items(rules, site):
    times = []

    def timed(body):
        return lambda request: times.append(time.monotonic()) or body

    pages = {"/list": items("/e0", "/e1") + '<a rel="next" href="/list2">Next</a>', "/list2": items("/e2")}
    pages |= {"/e0": classic(*EVENTS[0]), "/e1": classic("=1+1 Night", "$18", "Dock Hall"), "/e2": classic(*EVENTS[2])}
    site.routes = {path: timed(body) for path, body in pages.items()}
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /\n\nUser-agent: CorrectionWorkbench\nCrawl-delay: 0.3\n"
    done = crawl(rules, Route(urls=(f"{site.url}/list",), items=ITEMS, next_page="plain", limit=3), "-O", "shows.csv")
    assert done.returncode == 0, done.stderr
    with Path("shows.csv").open(encoding="utf-8-sig") as file:
        assert [(row["title"], row["price"]) for row in csv.DictReader(file)] == [
            ("Jazz Night", "25"),
            ("'=1+1 Night", "18"),
            ("Organ Hour", "9.50"),
        ]
    assert {request.headers["User-Agent"] for request in site.requests} == {"CorrectionWorkbench"}
    assert sum(later - earlier for earlier, later in pairwise(times)) > 3 * 0.3


def test_maintenance_page_fails_visibly_and_leaves_the_last_file(rules, site):
    site.routes["/show"] = "<h1>Down for maintenance</h1>"
    Path("shows.jsonl").write_text("yesterday")
    done = crawl(rules, Route(urls=(f"{site.url}/show",)), "-O", "shows.jsonl")
    assert (done.returncode, Path("shows.jsonl").read_text()) == (1, "yesterday")
    assert f"WARNING: Held back {site.url}/show" in done.stderr
    assert "'workbench/held_pages': 1" in done.stderr


def test_password_reaches_its_own_site_alone_and_a_page_leads_to_nothing_closed(rules, site, others):
    port, private = others
    site.routes = {
        "/robots.txt": "User-agent: *\nDisallow: /closed",
        "/list": items("/e0", f"{port.url}/e1", "/moved", "/closed", f"{private.url}/e3"),
        "/e0": classic(*EVENTS[0]),
        "/moved": (302, {"Location": f"{port.url}/e2"}, ""),
    }
    port.routes = {"/e1": classic(*EVENTS[1]), "/e2": classic(*EVENTS[2])}
    route = Route(urls=(site.url.replace("//", "//ann:stored@"),), items=ITEMS)
    done = crawl(
        rules,
        route,
        "-o",
        "-:jsonlines",
        "-L",
        "DEBUG",
        "-a",
        f"urls={site.url.replace('//', '//ann:s3%40cret@')}/list",
    )
    assert (done.returncode, [record["title"] for record in lines(done.stdout)]) == (
        2,
        [event[0] for event in EVENTS[:3]],
    )
    assert "cret" not in done.stderr + done.stdout
    assert "ann:stored" not in Path("spider.py").read_text("utf-8")
    sent = {request.path: request.headers["Authorization"] for request in site.requests}
    assert sent["/list"] == sent["/e0"] == "Basic " + b64encode(b"ann:s3@cret").decode()
    assert {request.headers["Authorization"] for request in port.requests} == {None}
    assert ("/closed" in sent, private.connections) == (False, 0)
    assert "closed to robots" in done.stderr
    assert "127.0.0.2 is a private address" in done.stderr


def test_spider_asks_as_a_run_does_and_reads_every_link_line(cli, site):
    def shows(first):
        rows = [{"title": f"Show {'ABCDEFGH'[day]}", "date": f"2027-03-1{day}"} for day in range(first, first + 4)]
        return zstandard.compress(json.dumps(rows).encode())

    headers = {"Content-Type": "application/json", "Content-Encoding": "zstd"}
    links = {"Link": '</shows?after=d>; rel="next"', "link": '</help>; rel="help"'}
    site.routes = {"/shows": (200, headers | links, shows(0)), "/shows?after=d": (200, headers, shows(4))}
    cli("add", "shows", f"{site.url}/shows", "--template", "programme")
    cli("approve", "shows")
    cli("export", "shows", "--to", "scrapy", "-o", "spider.py")
    asked = {name.lower(): value for name, value in site.requests[-1].headers.items()}
    done = elsewhere(AS_MODULE, "scrapy", "runspider", "spider.py", "-s", "DOWNLOAD_DELAY=0", "-o", "-:jsonlines")
    assert [record["title"][-1] for record in lines(done.stdout)] == list("ABCDEFGH")
    assert {name.lower(): value for name, value in site.requests[-1].headers.items()} == asked
