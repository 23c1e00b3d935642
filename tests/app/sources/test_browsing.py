import json

import pytest

from tests.fetching.live_sites import CARDS, NAMES, fund, members
from workbench.app.application import App
from workbench.app.runs.running import run_source
from workbench.app.sources import browsing, catalog
from workbench.app.sources.sessions import session_file, step_screenshots
from workbench.app.sources.templates import template
from workbench.runtime.rules.browser_steps import Click, Target

pytestmark = pytest.mark.qt


def run(store, job):
    return run_source(store, store.sources.named("fund"), job)


def test_fund_behind_a_consent_and_show_more_gives_every_row_and_survives_a_redesign_or_is_held(
    in_the_browser, site, store, job, cli
):
    site.routes = fund()
    url = f"{site.url}/fund"
    source = catalog.new_source(store, "fund", None, [url], job).source
    in_the_browser(
        ("click", "#agree"),
        ("click", "#more"),
        ("see", "tr:nth-child(10)"),
        ("click", "#more"),
        ("see", "tr:nth-child(12)"),
        ("press", "Save steps"),
    )
    source = browsing.record(store, source, job).source
    steps = store.sources.rules(source.id, source.version).route.steps
    assert [step.sentence for step in steps] == ["Click “I agree”", "Click “Show more” until the list stops growing"]
    assert cli("approve", "fund").code == 0
    assert run(store, job).summary.records == 12

    site.routes = fund(CARDS, '<a href="#" class="cta">I AGREE</a>', '<a href="#x">Load more</a>', day=1)
    assert run(store, job).summary.records == 12
    last = cli("records", "fund").records[-1]
    assert (last["name"], "200140" in json.dumps(last)) == (f"{NAMES[-1]} Holdings", True)

    site.routes = fund(agree='<button id="agree">Accept the new terms</button>', day=2)
    held = cli("run", "fund")
    assert (held.code, held.out, held.err.count("step 1 (Click “I agree”) failed")) == (1, "", 1)
    assert len(step_screenshots([url])) == 1
    App().named("fund").delete()
    assert step_screenshots([url]) == []


def test_recorder_replaces_a_failed_step_with_choices_and_typing_but_no_sign_in(in_the_browser, site, store, job):
    site.routes["/p"] = (
        "<h1>Find</h1><form onsubmit='return false'><input id=user> <input type=password id=word> <button id=go>Go</button></form>"
        "<p><label>Class <select id=class><option>A<option>B</select></label> <label id=cash><input type=checkbox> Cash</label> <input id=q placeholder=Search>"
        "<table><tr><td>Bonds<td><button>Open</button><tr><td>Shares<td><button id=n4821 onclick=\"confirm('Sure?')\">Open</button></table>"
    )
    url = f"{site.url}/p"
    site.routes["/p"] += "<button>Old</button><button>Older</button>"
    source = catalog.new_source(
        store, "fund", None, [url], job, steps=[Click(Target("Old")), Click(Target("Older"))]
    ).source
    site.routes["/p"] = site.routes["/p"].replace("Older", "New")
    signing_in = [("click", "#user"), ("type", "ann"), ("click", "#word"), ("type", "open-sesame"), ("click", "#go")]
    choosing = [
        ("key", "Tab"),
        ("key", "Down"),
        ("click", "#cash"),
        ("click", "#q"),
        ("type", "oak"),
        ("key", "Return"),
        ("click", "#n4821"),
    ]
    in_the_browser(("press", "Remove"), *signing_in, *choosing, ("press", "OK"), ("press", "Save steps"))
    source = browsing.record(store, source, job).source
    assert [step.sentence for step in store.sources.rules(source.id, source.version).route.steps] == [
        "Click “Old”",
        "Choose “B” in “Class”",
        "Tick “Cash”",
        "Type “oak” in “Search”, and press Enter",
        "Click “Open” under “Shares”, and answer OK to “Sure?”",
    ]


def test_session_is_kept_for_the_source_alone_and_deleted_with_it(in_the_browser, site, store, job, cli, tmp_path):
    keys = set()
    site.routes = members(keys)
    source = catalog.new_source(store, "fund", template("holdings"), [f"{site.url}/fund"], job).source
    in_the_browser(
        ("click", "#password"),
        ("type", "open-sesame"),
        ("click", "#enter"),
        ("see", "table"),
        ("press", "I am signed in"),
    )
    assert browsing.sign_in(store, source, job).errors == []
    assert [entry.name for entry in store.pages.saved(source.id)] == [f"{site.url}/fund"]
    assert cli("approve", "fund").code == 0
    assert run(store, job).summary.records == 12
    file = session_file(store, source.id)
    [key] = keys
    assert key in file.read_text() and "open-sesame" not in file.read_text()
    assert key not in store.pages.load(store.pages.saved(source.id)[0].id).text()
    assert not any(key.encode() in path.read_bytes() for path in tmp_path.glob("store.db*") if path.is_file())

    keys.clear()
    assert "/fund has expired" in run(store, job).summary.errors[0]
    App().named("fund").delete()
    assert not file.exists()
