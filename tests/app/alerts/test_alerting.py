import html
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.sites import EVENTS, modern, write_events
from tests.watching import WEEK, Hall, Webhook, edited
from workbench.app.alerts.messages import Message, News, Topic

ODD = edited(WEEK, 1, price="£1.2.3")


@pytest.fixture
def hall(cli):
    return Hall(cli)


@pytest.fixture
def hook(site, monkeypatch):
    webhook = Webhook(site)
    monkeypatch.setenv("WORKBENCH_NOTIFY", webhook.url)
    return webhook


def test_each_state_is_told_once_and_then_the_recovery(hall, hook):
    hall.run()
    hall.run(WEEK[1:])
    assert hook.take() == []
    hall.break_down()
    hall.break_down()
    [message] = hook.take()
    assert (message["title"], message["type"]) == ("Workbench: hall quarantined", "failure")
    assert "maintenance" in message["message"]
    hall.run(ODD)
    hall.run(ODD[1:])
    [message] = hook.take()
    assert (message["title"], "Heron Quartet" in message["message"]) == ("Workbench: hall held", True)
    hall.run(edited(ODD, 6, price="£1.2.3"))
    [message] = hook.take()
    assert ("Pine Choir" in message["message"], "Heron" in message["message"]) == (True, False)
    hall.run()
    hall.run()
    assert hook.titles() == ["Workbench: hall recovered"]


def test_repair_is_told_once(events, cli, hook, tmp_path):
    for _ in range(2):
        cli("run", "shows", write_events(tmp_path / "new", modern, EVENTS[:3]))
    assert hook.titles() == ["Workbench: shows repaired"]


def test_staleness_is_told_once(hall, hook, monkeypatch):
    for day in range(14):
        moment = datetime.now(UTC) + timedelta(days=day)
        monkeypatch.setattr("workbench.store.runs.now", moment.isoformat)
        hall.run(edited(WEEK, 0, price=f"£{12 + min(day, 4)}"))
    assert hook.titles() == ["Workbench: hall stale"]


def test_run_that_stops_is_told_once(hall, hook, cli):
    for _ in range(2):
        assert cli("run", "hall", "missing.html").code == 2
    assert hook.titles() == ["Workbench: hall failed"]


def test_changes_are_told_by_choice(hall, hook, cli, store):
    hall.run(WEEK, "--notify-changes")
    hall.run(WEEK[1:], "--notify-changes")
    hall.run(WEEK[1:], "--notify-changes")
    [message] = hook.take()
    first = store.runs.get(store.sources.named("hall").id, 1)
    assert message["message"].splitlines() == [
        f"hall: 0 added, 0 changed, 1 gone since the run of {first.when}.",
        "  - gone Moss Trio / 2027-03-05 / 20:00",
    ]
    cli("alerts", "--changes")
    hall.run()
    assert hook.titles() == ["Workbench: hall changed"]


def test_many_sources_make_one_message(cli, site, hook):
    for name in ("pier", "mill"):
        Hall(cli, name, site=site)
        site.routes[f"/{name}"] = "<h1>Down for maintenance</h1>"
    cli("run", "--all")
    assert hook.titles() == ["Workbench: 2 quarantined"]


def test_failed_alert_is_reported_without_its_secrets_and_sent_later_to_that_address_alone(hall, site, hook, cli):
    other = Webhook(site, "/other")
    cli("alerts", "--add", other.url, "--changes")
    hall.run()
    hook.answer_with(503)
    ran = hall.run(WEEK[1:], "--log-json")
    assert (ran.code, len(ran.lines), "the service answered HTTP 503" in ran.err) == (0, len(WEEK) - 1, True)
    listed = cli("alerts")
    assert "HTTP 503" in listed.out
    cli("export", "hall", "--to", "rules", "-o", "rules.json")
    shown = ran.err + listed.out + listed.err + Path("rules.json").read_text(encoding="utf-8")
    assert [secret for secret in ("s3cret", "t0ken", "/other", "127.0.0.1") if secret in shown] == []
    assert (len(hook.take()), len(other.take())) == (1, 1)
    hook.answer_with(200)
    hall.run(WEEK[1:])
    assert (hook.titles(), other.titles()) == (["Workbench: hall changed"], [])
    assert "HTTP 503" not in cli("alerts").out


def test_addresses_are_set_tried_and_removed(hall, site, cli):
    hook = Webhook(site)
    assert cli("alerts", "--add", hook.url, "--test").code == 0
    hall.break_down("--notify", hook.url)
    assert hook.titles() == ["Workbench: store.db test", "Workbench: hall quarantined"]
    assert cli("alerts", "--remove", 2).code == 2
    assert cli("alerts", "--remove", 1).out == ""
    hall.run()
    assert hook.take() == []


@pytest.mark.parametrize("address", ["s3cret", "nosuch://s3cret", "json://"])
def test_bad_address_is_refused_and_not_quoted(hall, cli, address, monkeypatch):
    ran = cli("alerts", "--add", address)
    assert (ran.code, "s3cret" in ran.err, cli("alerts").out) == (2, False, "")
    monkeypatch.setenv("WORKBENCH_NOTIFY", address)
    ran = hall.run(ODD)
    assert (len(ran.lines), "No alert can be sent" in ran.err, "s3cret" in ran.err) == (len(WEEK) - 1, True, False)


def test_mistyped_option_does_not_quote_the_address(cli, capsys):
    with pytest.raises(SystemExit):
        cli("run", "--all", "--notfy", "nosuch://s3cret")
    assert "s3cret" not in capsys.readouterr().err
    ran = cli("run", "hall", "--notify", "nosuch://one", "nosuch://s3cret")
    assert ran.err == "Give each address for alerts its own --notify.\n"


def test_page_text_stays_text(hall, site):
    hook = Webhook(site)
    title = "<b>Hi</b> @everyone <!channel> [pay](x)"
    hall.run(edited(ODD, 1, title=html.escape(title)), "--notify", f"{hook.url}?format=html")
    [message] = hook.take()
    assert [text for text in ("<b>", "@everyone", "&lt;!channel", "](") if text in message["message"]] == []
    assert title in html.unescape(message["message"]).replace("\u200b", "").replace("\xa0", " ")


def test_message_fits_its_service_with_the_worst_first_and_no_secret_of_a_url():
    news = [News(f"s{number}", Topic.CHANGED, "1 added.", ["added A"]) for number in range(40)]
    news.append(News("fund", Topic.FAILED, "https://me:pw@fund.example/a?key=k1 is down."))
    body = Message(news).body(160)
    assert len(body) <= 160
    assert body.startswith("fund: https://fund.example/a?… is down.\ns0: 1 added.\n")
    assert body.endswith("and more. See: workbench status")


def test_apprise_is_not_loaded_with_nothing_to_send(hall, hook):
    code = "import sys; from workbench.__main__ import main; print(main(), 'apprise' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, "run", "hall", "-o", "a.csv"], capture_output=True, text=True)
    assert done.stdout == "0 False\n"
