"""A key in an address is sent to its site, and stands in nothing that the workbench writes or prints."""

import json
import zipfile
from pathlib import Path

import pytest

from tests.exports.scrapers import AS_MODULE, AS_SCRIPT, elsewhere, lines
from tests.sites import EVENTS, classic
from tests.watching import Webhook
from workbench.cli.context import Context

KEY = "k7Qx9fLm2Zr41abT"
SESSION = "9D41C7E05B3A62F8D0E7"
VENUE = "3f2b8c1e-7a4d-4e9b-b1c6-0d5e8f7a2c93"
TITLES = ["Moss Trio", "Heron Quartet", "Open Stage", "Linden Duo", "Pine Choir"]
IDS = [f"b{number}Xw4Rt8Yp2Lq6Zn" for number in range(5)]
FIELDS = [{"name": "title", "type": "text"}, {"name": "date", "type": "date"}, {"name": "link", "type": "url"}]


@pytest.fixture(autouse=True)
def _no_delay(monkeypatch, job):
    monkeypatch.setattr(Context, "job", job)


def programme(link, count=5):
    rows = ""
    for day, (title, id) in enumerate(zip(TITLES[:count], IDS, strict=False), 11):
        rows += f'<li><h3><a href="{link.format(id)}">{title}</a></h3><time>{day} March 2027</time></li>'
    return f"<h1>What's on</h1><ul>{rows}</ul>"


def approved(cli, url, follow=False):
    fields = [*FIELDS[:2], FIELDS[2] | {"follow": follow}]
    Path("schema.json").write_text(json.dumps({"layout": "listing", "fields": fields}))
    results = [cli("add", "on", url, "--schema", "schema.json"), cli("approve", "on")]
    assert [ran.code for ran in results] == [0, 0]
    return results


@pytest.mark.parametrize("form", ["/on?zugang={}", "/on;jsessionid={}", "/v2/{}/on", "/on#zugang={}"])
def test_key_is_in_nothing_that_is_written_or_printed(cli, site, form):
    path = form.format(KEY)
    asked = path.partition("#")[0]
    link = f"/show;jsessionid={SESSION}?e={{}}&amp;back={KEY}"
    site.routes[asked] = programme(link, 4)
    results = [*approved(cli, site.url + path), cli("run", "on")]
    site.routes[asked] = programme(link)
    hook = Webhook(site)
    results.append(cli("run", "on", "--notify", hook.url, "--notify-changes"))
    assert [record["link"] for record in results[-1].lines] == [
        f"{site.url}/show;jsessionid=LEFT-OUT?e={id}&back=LEFT-OUT" for id in IDS
    ]
    assert results[-1].lines[0]["_page"] == site.url + form.format("LEFT-OUT")
    for words in ("show on", "diff on", "history on 2027-03-15"):
        results += [cli(*words.split()), cli(*words.split(), "--json")]
        assert IDS[4 if "show" not in words else 3] in results[-1].out
    results += [cli("route", "on"), cli("records", "on", "--texts")]
    files = ["on.csv", "on.ics", "rules", "python", "scrapy", "source"]
    results += [cli("records", "on", "-o", name) for name in files[:2]]
    results += [cli("export", "on", "--to", name, "-o", name) for name in files[2:]]
    results.append(cli("extract", "rules", site.url + path))
    assert {ran.code for ran in results} == {0}
    for trouble in (programme(link).replace("13 March", "Soon"), (404, {}, "")):
        site.routes[asked] = trouble
        results.append(cli("run", "on", "--log-json", "--notify", hook.url))
        results += [cli(command, *more) for command in ("status", "queue") for more in ([], ["--json"])]
    texts = [ran.out + ran.err for ran in results] + list(map(str, hook.take()))
    texts += [Path(name).read_text("utf-8").replace("\n ", "") for name in files[:-1]]
    with zipfile.ZipFile("source") as archive:
        texts += [archive.read(name).decode() for name in archive.namelist()]
    assert [text[:300] for text in texts if KEY[:8] in text or SESSION[:8] in text] == []
    assert "in review" not in cli("import", "source", "--store", "other.db").err


@pytest.mark.parametrize(
    "link",
    [
        "/show?e={}&venue=" + VENUE,
        "/show?club=" + VENUE + "&x={}",
        "/show?sessionId=48213&token={}",
        "https://meet.test/j/1?pwd={}",
    ],
)
def test_link_keeps_what_it_needs(cli, site, link):
    site.routes[f"/on?club={VENUE}"] = programme(link.replace("&", "&amp;"))
    approved(cli, f"{site.url}/on?club={VENUE}")
    links = [record["link"].removeprefix(site.url) for record in cli("run", "on").lines]
    assert links == [link.format(id) for id in IDS]


def test_linked_pages_are_fetched_with_the_key(cli, site):
    site.routes = {f"/show?e={id}&z={KEY}": f"<h1>{title}</h1>" for id, title in zip(IDS, TITLES, strict=True)}
    site.routes[f"/on?z={KEY}"] = programme(f"/show?e={{}}&amp;z={KEY}")
    approved(cli, f"{site.url}/on?z={KEY}", follow=True)
    assert f"/show?e={IDS[0]}&z={KEY}" in site.paths()
    ran = cli("run", "on")
    assert (ran.code, len(ran.lines), KEY in ran.out) == (0, 5, False)


def test_pages_of_single_records_keep_their_identifiers_and_lose_a_key_given_with_the_command(events, cli, site):
    paths = [f"/show?e={id}&z={KEY}" for id in IDS[:2]]
    site.routes = {path: classic(*event) for path, event in zip(paths, EVENTS, strict=False)}
    urls = [site.url + path for path in paths]
    cli("export", "shows", "--to", "rules", "-o", "rules.json")
    for ran in (cli("run", "shows", *urls), cli("extract", "rules.json", *urls)):
        assert [record["_page"] for record in ran.lines] == [url.replace(KEY, "LEFT-OUT") for url in urls]


def test_page_can_be_answered_under_the_name_that_show_prints(cli, site, answer):
    site.routes[f"/on?z={KEY}"] = programme("/show/{}")
    approved(cli, f"{site.url}/on?z={KEY}")
    [page] = cli("show", "on", "--json").lines[0]["pages"]
    assert page["name"] == f"{site.url}/on?z=LEFT-OUT"
    assert answer("on", {page["name"]: [{"title": "Moss Trio"}]}).code == 0


def test_scrapers_print_no_key(cli, site):
    url = f"{site.url}/on?z={KEY}"
    site.routes[f"/on?z={KEY}"] = programme(f"/show?e={{}}&amp;z={KEY}")
    approved(cli, url)
    cli("export", "on", "--to", "python", "-o", "script.py")
    cli("export", "on", "--to", "scrapy", "-o", "spider.py")
    gone = url.replace("/on", "/gone")
    crawl = ["scrapy", "runspider", "spider.py", "-s", "DOWNLOAD_DELAY=0", "-L", "DEBUG", "-o", "-:jsonlines"]
    for done in (
        elsewhere(AS_SCRIPT, "script.py", url, gone),
        elsewhere(AS_MODULE, *crawl, "-a", f"urls={url} {gone}"),
    ):
        assert (len(lines(done.stdout)), "/gone?z=LEFT-OUT" in done.stderr) == (5, True)
        assert KEY not in done.stdout + done.stderr
