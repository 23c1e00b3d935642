import json
import re
import runpy
import subprocess
import sys
import tomllib
from base64 import b64encode
from pathlib import Path

import pytest

import workbench as wb
from tests.servers import Site
from tests.sites import EVENT_SCHEMA, EVENTS, FUND, FUND_FIELDS, classic, holdings, read, schema, table, teach, values
from workbench.exports.scripts import python_script, scrapy_spider
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.takes import Attribute

# Python takes a module that is None in sys.modules for one that is not installed.
ELSEWHERE = "import runpy, sys; sys.modules.update(workbench=None, selectolax=None); del sys.argv[0]; "
AS_SCRIPT = ELSEWHERE + "runpy.run_path(sys.argv[0], run_name='__main__')"
AS_MODULE = ELSEWHERE + "runpy.run_module(sys.argv[0], run_name='__main__')"
QUICK = ("-s", "AUTOTHROTTLE_ENABLED=0", "-s", "DOWNLOAD_DELAY=0")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def rules():
    return teach(EVENT_SCHEMA, *((classic(*event), values(event)) for event in EVENTS[:2]))


def run(start, *words):
    done = subprocess.run([sys.executable, "-c", start, *words], capture_output=True, text=True, check=False)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def scrape(rules, **pages):
    Path("s.py").write_text(python_script(rules), encoding="utf-8")
    for name, html in pages.items():
        Path(name).write_text(html, encoding="utf-8")
    return run(AS_SCRIPT, "s.py", *pages)


def crawl(rules, route, *options):
    Path("spider.py").write_text(scrapy_spider(rules, route), encoding="utf-8")
    code, records, log = run(AS_MODULE, "scrapy", "runspider", "spider.py", "-o", "-:jsonlines", *QUICK, *options)
    assert code == 0, log
    return sorted(records, key=lambda record: record["_page"]), log


def test_script_gives_the_texts_without_the_workbench_or_lexbor(rules):
    pages = {f"e{number}": classic(*event) for number, event in enumerate(EVENTS)}
    expected = [values(event) | {"_page": name} for name, event in zip(pages, EVENTS, strict=True)]
    assert scrape(rules, **pages) == (0, expected, "")


def test_script_reads_a_listing_and_has_the_workbenchs_doubts():
    fields = schema(
        "listing", ticker="text", name={"required": True}, weight={"type": "percent", "sum": 100}, market_value="money"
    )
    rules = teach(fields, (table(), holdings()))
    gap = table(FUND[:4]).replace("Brookwater", "")
    doubts = [str(problem) for problem in read(rules, gap).problems]
    assert doubts == ["name, row 2: This required field is missing.", "weight: The column adds up to 90.0, not 100."]
    code, records, errors = scrape(rules, whole=table(), gap=gap)
    assert records[:5] == [row | {"_page": "whole"} for row in holdings()]
    assert (code, list(records[5]), records[5]["_problems"]) == (1, [*FUND_FIELDS, "_page", "_problems"], doubts)
    assert errors.splitlines() == [f"gap: {doubt}" for doubt in doubts]


def test_script_goes_on_after_a_file_that_it_cannot_read_and_exits_2(rules):
    code, records, errors = scrape(rules, empty="", show=classic(*EVENTS[2]))
    assert (code, [record["_page"] for record in records]) == (2, ["show"])
    assert errors.startswith("empty is empty")


def test_open_year_is_no_doubt_about_a_text():
    rules = teach(schema(day="date"), ("<time>5 March 2027</time>", {"day": "5 March 2027"}))
    assert [problem.kind for problem in read(rules, "<time>9 April</time>").problems] == ["ambiguous"]
    assert scrape(rules, p="<time>9 April</time>") == (0, [{"day": "9 April", "_page": "p"}], "")


def test_names_and_page_text_stay_data_and_a_witness_is_heard():
    name, html = "\"\"\"'''\\'); raise SystemExit(9) # $package", '<meta property="og:title" content="{}"><h1>{}</h1>'
    rules = teach(schema(**{name: "text"}), (html.format("Tides", "Tides"), {name: "Tides"}))
    code, records, errors = scrape(rules, a=html.format("Tides", "Tides"), b=html.format("Kilns", "Moss"))
    assert (code, records[0]) == (1, {name: "Tides", "_page": "a"})
    assert "a witness reads" in errors


def test_script_is_a_module_that_carries_the_runtime_unchanged(rules, monkeypatch):
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    Path("s.py").write_text(python_script(rules), encoding="utf-8")
    script = runpy.run_path("s.py")
    runtime = Path(wb.__file__).parent / "runtime"
    assert script["SOURCES"] == {p.relative_to(runtime).as_posix(): p.read_text("utf-8") for p in runtime.rglob("*.py")}
    assert script["extract"](classic(*EVENTS[3]), "https://site.example/") == ([values(EVENTS[3])], [])


def test_script_names_every_library_that_it_imports(rules):
    script = python_script(rules)
    block = script.partition("# /// script\n")[2].partition("# ///")[0]
    named = {re.split(r"[^\w-]", line)[0] for line in tomllib.loads(block.replace("# ", ""))["dependencies"]}
    imported = set(re.findall(r"^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?:$|  #))", script, re.MULTILINE))
    libraries = {"".join(pair) for pair in imported} - sys.stdlib_module_names - {"selectolax"}
    libraries = {
        name.replace("bs4", "beautifulsoup4").replace("n_c", "n-c")
        for name in libraries
        if not name.startswith("runtime_")
    }
    assert named == libraries | {"lxml", "tzdata"}


@pytest.fixture
def sites():
    started = Site(), Site()
    yield started
    for site in started:
        site.stop()


def links(css):
    return Read(Elements(css), Attribute("href"))


def test_spider_crawls_a_real_site(rules, sites):
    site = sites[0]
    site.routes = {f"/e{n}": classic(*event) for n, event in enumerate(EVENTS[:3])} | {
        "/list": '<a class="item" href="/e0">a</a><a class="item" href="/gone">b</a><a rel="next" href="/list2">more</a>',
        "/list2": '<a class="item" href="/e1">c</a><a class="item" href="/e2">d</a>',
        "/gone": "<h2>Cancelled</h2>",
    }
    route = Route(urls=(f"{site.url}/list",), items=links("a.item"), next_page=links('a[rel="next"]'))
    records, log = crawl(rules, route)
    assert records == [values(event) | {"_page": f"{site.url}/e{n}"} for n, event in enumerate(EVENTS[:3])]
    assert "'workbench/held_pages': 1" in log


def test_spiders_password_reaches_its_own_site_and_nothing_else(rules, sites):
    own, other = sites
    own.routes = {
        "/list": f'<a href="/e0">a</a><a href="{other.url}/e1">b</a><a href="/moved">c</a>',
        "/e0": classic(*EVENTS[0]),
        "/moved": (302, {"Location": f"{other.url}/e2"}, ""),
    }
    other.routes = {"/e1": classic(*EVENTS[1]), "/e2": classic(*EVENTS[2])}
    route = Route(urls=(own.url.replace("//", "//ann:stored@"),), items=links("a"))
    records, log = crawl(rules, route, "-a", f"urls={own.url.replace('//', '//ann:s3%40cret@')}/list")
    assert {record["_page"] for record in records} == {f"{own.url}/e0", f"{other.url}/e1", f"{other.url}/e2"}
    assert "cret" not in log
    assert "ann:stored" not in Path("spider.py").read_text("utf-8")
    sent = {request.path: request.headers["Authorization"] for request in own.requests}
    assert sent["/list"] == sent["/e0"] == "Basic " + b64encode(b"ann:s3@cret").decode()
    assert {request.headers["Authorization"] for request in other.requests} == {None}
