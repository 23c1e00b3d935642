"""The script and the spider against `workbench extract`, on every kind of source."""

import json
from pathlib import Path

import pytest

from tests import fund_files
from tests.exports.scrapers import ELSEWHERE, elsewhere
from tests.sites import EVENT_SCHEMA, EVENTS, FUND, classic, feed, table, values
from workbench.fetching.client import Manners

# One process for all the scripts and one for all the spiders: each would take seconds to start.
SCRIPTS = (
    ELSEWHERE
    + """
import contextlib, io, json
results = []
for name, words in json.loads(sys.argv[0]):
    script = runpy.run_path(name + "_script.py")
    choices = script["choices_of"]([], script["FIELDS"], script["SETTINGS"] | {"delay": 0}, script["RULES"])
    sys.argv = [name, *words]
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        results.append([script["script"].main(choices, ""), out.getvalue(), err.getvalue()])
print(json.dumps(results))
"""
)
SPIDERS = (
    ELSEWHERE
    + """
import json, pathlib
from scrapy.crawler import AsyncCrawlerProcess
process, crawlers = AsyncCrawlerProcess(), []
for number, (name, words) in enumerate(json.loads(sys.argv[0])):
    spider = runpy.run_path(name + "_spider.py")["WorkbenchSpider"]
    spider.custom_settings = {"DOWNLOAD_DELAY": 0, "FEEDS": {f"{number}.jsonl": {"format": "jsonlines"}}}
    crawlers.append(process.create_crawler(spider))
    process.crawl(crawlers[-1], urls=" ".join(word for word in words if word != "--texts"), texts=str("--texts" in words))
process.start()
results = []
for number, crawler in enumerate(crawlers):
    file = pathlib.Path(f"{number}.jsonl")
    told = "".join(message.text + "\\n" for message in crawler.spider.verdict.messages())
    results.append([crawler.stats.get_value("workbench/exit_code"), file.read_text("utf-8") if file.exists() else "", told])
print(json.dumps(results))
"""
)
SHOWS = [(f"{title} Café", f"{day} March 2027", price) for day, (title, price, _) in enumerate(EVENTS * 2, 11)]
LISTING = [
    {"name": "title"},
    {"name": "date", "type": "date"},
    {"name": "link", "type": "url", "follow": True},
    {"name": "price", "type": "money"},
]
MAINTENANCE = "<h1>Down for maintenance</h1><p>We will be back soon.</p>"


def programme(folder, first, last, next_page):
    rows = "".join(
        f'<li class="show"><h3><a href="{folder}/show{n}">{SHOWS[n][0]}</a></h3><time>{SHOWS[n][1]}</time></li>'
        for n in range(first, last)
    )
    pager = f'<a rel="next" href="{folder}/{next_page}">Next</a>' if next_page else ""
    return f"<!doctype html><h1>What's on</h1><ul>{rows}</ul><nav>{pager}</nav>"


def venue(folder, without=""):
    pages = {"1": programme(folder, 0, 4, "2"), "2": programme(folder, 4, 7, "3"), "3": programme(folder, 7, 10, None)}
    for number, (title, _, price) in enumerate(SHOWS):
        pages[f"show{number}"] = f'<!doctype html><h1>{title}</h1><dl><dt>Price</dt><dd class="price">{price}</dd></dl>'
    return {f"{folder}/{name}": page for name, page in pages.items() if name != without}


def served():
    entries = feed(
        *(
            f"<title>{title}</title><link>https://port.example/{n}</link><guid>{n}</guid>"
            for n, (title, *_) in enumerate(EVENTS)
        )
    )
    styled = '<link rel="stylesheet" href="/site.css">' + classic(*EVENTS[2]).replace(
        "$9.50", '<s class="was">$30</s> $9.50'
    )
    routes = {f"/e{n}": classic(*event) for n, event in enumerate(EVENTS)}
    routes |= {"/saving": classic("Late Show", "Save $5", "Old Mill"), "/dear": classic("Gala", "$900", "Old Mill")}
    routes |= {"/styled": styled, "/site.css": (200, {"Content-Type": "text/css"}, ".was { display: none }")}
    routes |= {
        "/fund": table(),
        "/one-row": table(FUND[:1]),
        "/short": table(FUND[:2] + FUND[4:]),
        "/down": MAINTENANCE,
        "/feed": entries,
    }
    routes |= {
        f"/fund.{kind}": (200, {"Content-Type": "application/octet-stream"}, write(fund_files.rows()))
        for kind, write in fund_files.WRITERS.items()
    }
    routes["/issuer"] = '<h1>Weir Fund</h1><a href="/fund.csv">Download holdings</a>'
    return routes | venue("/on") | venue("/gap", without="show5") | venue("/cut", without="3")


# The source, its pages, and what all three must give: the exit code and the number of records.
HELD = len(fund_files.HOLDINGS)
CASES = [
    ("shows", ["/e2", "/e3", "/e4"], 0, 3),
    ("shows", ["/e2", "--texts"], 0, 1),
    ("shows", ["/saving", "/dear", "/e2"], 1, 1),
    ("shows", ["/styled"], 0, 1),
    ("shows", ["/missing", "/e2"], 2, 1),
    ("fund", ["/fund"], 0, 5),
    ("fund", ["/one-row"], 1, 0),
    ("fund", ["/short"], 1, 0),
    ("fund", ["/down"], 1, 0),
    ("news", ["/feed"], 0, 5),
    ("csv", ["/fund.csv"], 0, HELD),
    ("xlsx", ["/fund.xlsx"], 0, HELD),
    ("json", ["/fund.json"], 0, HELD),
    ("issuer", ["/issuer"], 0, HELD),
    ("venue", ["/on/1"], 0, 10),
    ("venue", ["/gap/1"], 1, 9),
    ("venue", ["/cut/1"], 2, 7),
]
FILE_CASES = [
    ("shows", ["e2", "absent", "e3"], 2, 2),
    ("xlsx", ["fund.xlsx"], 0, HELD),
    ("news", ["feed"], 0, 5),
    ("fund", ["short"], 1, 0),
]


@pytest.fixture
def exported(cli, answer, site, monkeypatch):
    monkeypatch.setattr(Manners.__init__, "__defaults__", (0, *Manners.__init__.__defaults__[1:]))
    site.routes = served()
    for name in ("e2", "e3", "fund.xlsx", "feed", "short"):
        body = site.routes[f"/{name}"]
        Path(name).write_bytes(body[2] if isinstance(body, tuple) else body.encode())
    fields = EVENT_SCHEMA.model_dump(mode="json", exclude_defaults=True)
    fields["fields"][1]["maximum"] = 100
    Path("shows.schema").write_text(json.dumps(fields))
    Path("venue.schema").write_text(json.dumps({"layout": "listing", "fields": LISTING}))
    sources = {
        "shows": ("/e0", "--schema", "shows.schema"),
        "venue": ("/on/1", "--schema", "venue.schema"),
        "news": ("/feed", "--template", "feed"),
    }
    sources |= {name: (f"/{name}", "--template", "holdings") for name in ("fund", "issuer")}
    sources |= {kind: (f"/fund.{kind}", "--template", "holdings") for kind in fund_files.WRITERS}
    for name, (path, *options) in sources.items():
        assert cli("add", name, site.url + path, *options).code == 0
        if name == "shows":
            assert answer(name, {f"{site.url}/e0": values(EVENTS[0])}).code == 0
        assert cli("approve", name).code == 0
        for target, suffix in (("rules", ".rules"), ("python", "_script.py"), ("scrapy", "_spider.py")):
            assert cli("export", name, "--to", target, "-o", name + suffix).code == 0


def results_of(program, calls):
    done = elsewhere(program, json.dumps(calls))
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_script_and_spider_give_the_records_messages_and_exit_code_of_extract(exported, cli, site):
    cases = [*CASES, *FILE_CASES]
    calls = [(name, [site.url * word.startswith("/") + word for word in words]) for name, words, *_ in cases]
    ran = [cli("extract", f"{name}.rules", *words) for name, words in calls]
    assert [(*case[:2], one.code, len(one.lines)) for case, one in zip(cases, ran, strict=True)] == cases
    assert ran[14].lines[5]["price"] == {"amount": "25", "upper": None, "currency": "$"}
    expected = [[one.code, one.out, one.err] for one in ran]
    assert results_of(SCRIPTS, calls) == expected
    assert results_of(SPIDERS, calls[: len(CASES)]) == expected[: len(CASES)]
