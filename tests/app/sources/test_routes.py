import base64
import json
import sqlite3
from contextlib import closing

import pytest

from tests.sites import EVENTS, classic
from workbench.app.review.history import History, restore
from workbench.app.sources import handover
from workbench.fetching.client import Client
from workbench.runtime.rules.route import Route

SECRET = "s3cr%40t"
AUTHORIZATION = "Basic " + base64.b64encode(b"ann:s3cr@t").decode()


@pytest.fixture(autouse=True)
def _no_delay(monkeypatch):
    monkeypatch.setattr(Client, "_wait", lambda client, seconds: None)


@pytest.fixture
def url(site):
    site.routes["/p"] = classic("Late Film", "$5", "Boat Shed")
    return f"{site.url}/p"


@pytest.fixture
def private(site):
    """The address, with its login, of a page that needs one."""
    page = classic(*EVENTS[0])
    site.routes["/p"] = lambda request: (
        page
        if request.headers["Authorization"] == AUTHORIZATION
        else (401, {"WWW-Authenticate": 'Basic realm="x"'}, "")
    )
    return site.url.replace("://", f"://ann:{SECRET}@") + "/p"


def test_added_address_runs_at_once_and_approves_nothing_else(events, cli, store, url):
    cli("formats", "shows", "date_order=day_first")
    cli("add", "shows", url)
    assert [line["_page"] for line in cli("run", "shows").lines] == [url]
    source = store.sources.named("shows")
    approved, newest = (store.sources.rules(source.id, number) for number in (source.approved, source.version))
    assert (approved.formats.date_order, newest.formats.date_order, newest.route) == (None, "day_first", approved.route)


def test_restored_version_keeps_the_addresses_and_says_so(events, cli, store, job, url):
    cli("add", "shows", url)
    source = store.sources.named("shows")
    history = History(store, source)
    assert [change.after for change in history.compare(0, 0)[1]] == [url]
    assert "What runs fetch stays" in history.restoration(1, job).warning
    restore(store, source, source.version - 1)
    assert store.sources.rules(source.id, source.version + 1).route.urls == (url,)


def test_copy_and_import_get_no_addresses(events, cli, store, url, tmp_path):
    cli("add", "shows", url)
    cli("export", "shows", "--to", "rules", "-o", "r.json")
    exported = json.loads((tmp_path / "r.json").read_text(encoding="utf-8"))
    assert "route" not in exported
    (tmp_path / "r.json").write_text(json.dumps(exported | {"route": {"urls": [url]}}))
    for made in (
        handover.import_rules(store, tmp_path / "r.json"),
        handover.duplicate(store, store.sources.named("shows")),
    ):
        assert (made.fetches, store.sources.rules(made.id, 1).route) == (False, Route())


def test_password_is_sent_and_shown_nowhere(events, cli, answer, site, private, tmp_path):
    results = [cli("add", "shows", private), answer("shows", {private: {"title": "Jazz Night"}}), cli("run", "shows")]
    assert [line["_page"] for line in results[-1].lines] == [f"{site.url}/p"]
    results += [cli("export", "shows", "--to", kind, "-o", kind) for kind in ("rules", "python", "scrapy")]
    results += [cli("extract", "rules", private), cli("show", "shows", "--json"), cli("forget", "shows", private)]
    assert {ran.code for ran in results} == {0}
    for bad in (f"{private}/gone", private.replace("http", "ftp"), private.replace(SECRET, f"a/{SECRET}")):
        results += [cli("run", "shows", bad, "--log-json"), cli("forget", "shows", bad)]
    results.append(cli("status", "--json"))
    texts = [ran.out + ran.err for ran in results] + [
        (tmp_path / kind).read_text(encoding="utf-8") for kind in ("rules", "python", "scrapy")
    ]
    with closing(sqlite3.connect(tmp_path / "store.db")) as db:
        texts += [line for line in db.iterdump() if not line.startswith('INSERT INTO "logins"')]
    assert [text for text in texts if "s3cr" in text] == []


def test_key_in_an_address_is_sent_and_reaches_no_record_message_or_export(events, cli, site, tmp_path):
    path = "/p?hall=2&api_key=k7Qx9fLm2Zr41ab"
    site.routes[path] = classic(*EVENTS[0])
    results = [cli("add", "shows", site.url + path), cli("run", "shows"), cli("run", "shows", "-o", "shows.csv")]
    assert [line["_page"] for line in results[1].lines] == [f"{site.url}/p?hall=2&api_key=LEFT-OUT"]
    results += [cli("export", "shows", "--to", kind, "-o", kind) for kind in ("rules", "python", "scrapy")]
    assert "Give it the whole address" in results[-1].err
    results.append(cli("extract", "rules", site.url + path))
    assert {ran.code for ran in results} == {0}
    del site.routes[path]
    results += [cli("run", "shows", "--log-json"), cli("extract", "rules", site.url + path)]
    texts = [ran.out + ran.err for ran in results]
    texts += [(tmp_path / name).read_text(encoding="utf-8") for name in ("rules", "python", "scrapy", "shows.csv")]
    assert [text[:300] for text in texts if "k7Qx" in text] == []


def test_login_goes_to_no_other_origin(cli, site, private):
    other = type(site)()
    other.routes["/p"] = classic(*EVENTS[0])
    site.routes["/p"] = (302, {"Location": f"{other.url}/p"}, "")
    ran = cli("add", "s", private)
    other.stop()
    assert (ran.code, {request.headers["Authorization"] for request in other.requests}) == (0, {None})


@pytest.mark.qt
def test_rendered_page_is_fetched_with_its_login(events, cli, site, private):
    assert cli("add", "shows", private, "--render").code == 0
    page = cli("show", "shows", "--json").lines[0]["pages"][-1]
    assert (page["url"], page["texts"][0]["title"]) == (f"{site.url}/p", "Jazz Night")


def test_login_that_a_browser_saved_is_dropped(events, cli, private, tmp_path):
    (tmp_path / "saved.html").write_text(f"<!-- saved from url=(0040){private} -->{classic(*EVENTS[0])}")
    cli("add", "shows", "saved.html")
    assert cli("show", "shows", "--json").lines[0]["pages"][-1]["url"] == private.replace(f"ann:{SECRET}@", "")
