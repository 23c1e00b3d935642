import json
import os
import subprocess
import sys
import time

from tests.sites import EVENTS, FUND, cards, classic, feed, modern, table, values, write_events
from workbench.app.runs import queue

NEW = [("Late Show", "$11", "Boat Shed"), ("Early Show", "$4", "Old Mill")]


def last_run(cli):
    return cli("status", "--json").lines[0][0]["last_run"]


def titles(ran):
    return [record["title"] for record in ran.lines]


def test_repeated_run_extracts_nothing_again_and_makes_no_duplicates(events, cli):
    first, second = cli("run", "shows", "old"), cli("run", "shows", "old", "old/e0.html")
    assert first.records == second.records
    assert titles(second) == [event[0] for event in EVENTS]
    assert {key: last_run(cli)[key] for key in ("id", "added", "changed", "gone")} == {
        "id": 2,
        "added": 0,
        "changed": 0,
        "gone": 0,
    }
    assert last_run(cli)["unchanged"] >= 5


def test_changes_are_reported_by_key(fund, cli, tmp_path):
    cli("run", "fund", "fund.html")
    (tmp_path / "fund.html").write_text(
        table([("ALDR", "Alder Robotics", "31%", "$3,100,000"), *FUND[2:], ("F", "Fern", "24.5%", "$2,450,000")])
    )
    assert "(1 added, 1 changed, 1 gone)" in cli("run", "fund", "fund.html").err


def test_odd_page_is_held_back_alone(events, cli, tmp_path):
    (tmp_path / "old/e4.html").write_text("<h2>Not found</h2>")
    ran = cli("run", "shows", "old")
    assert (ran.code, len(ran.lines), last_run(cli)["status"]) == (1, 4, "held")
    [item] = cli("queue", "--json").lines[0]
    assert (item["page"], item["kind"]) == (os.path.normpath("old/e4.html"), "layout")


def test_listing_page_ships_whole_or_not_at_all(fund, cli, tmp_path):
    (tmp_path / "b.html").write_text(table([*FUND, ("F", "Fern", "some", "$5")]))
    ran = cli("run", "fund", "fund.html", "b.html")
    assert (ran.code, {record["_page"] for record in ran.lines}) == (1, {"fund.html"})


def test_redesign_heals_on_the_confirmed_pages_and_applies_to_the_rest(events, cli, store, tmp_path):
    ran = cli("run", "shows", write_events(tmp_path / "new", modern, [*EVENTS[:3]]), "--texts")
    assert (ran.code, titles(ran)) == (0, [event[0] for event in EVENTS[:3]])
    (tmp_path / "extra.html").write_text(modern(*NEW[0]))
    assert values(NEW[0]).items() <= cli("run", "shows", "extra.html", "--texts").lines[0].items()
    source = store.sources.named("shows")
    assert (store.sources.versions(source.id)[0].automatic, source.approved) == (True, source.version)
    assert len(store.pages.confirmed(source.id)) == 5  # nothing that shipped without a person


def test_quarantine_ships_nothing_and_leaves_the_earlier_file(fund, cli, tmp_path):
    cli("run", "fund", "fund.html", "-o", "out.csv")
    before = (tmp_path / "out.csv").read_bytes()
    (tmp_path / "fund.html").write_text(cards([(t, n, "20.0%", v) for t, n, _, v in FUND]))
    ran = cli("run", "fund", "fund.html", "-o", "out.csv")
    assert (ran.code, (tmp_path / "out.csv").read_bytes()) == (1, before)
    assert cli("status", "--json").lines[0][0]["state"] == "quarantined"
    assert "Accepted the repair" in cli("approve", "fund", "--run", 2).err


def test_what_a_repair_shipped_proves_no_second_repair_until_it_is_approved(fund, cli, tmp_path):
    def run(layout, factor):
        rows = [(t, n, w, f"${int(v[1:].replace(',', '')) * factor // 100:,}") for t, n, w, v in FUND]
        (tmp_path / "fund.html").write_text(layout(rows))
        return cli("run", "fund", "fund.html").code, last_run(cli)["status"]

    def listed(rows):
        return cards(rows).replace("div", "li").replace("card", "item").replace("section", "ul").replace("h3", "h4")

    assert run(cards, 130) == (0, "healed")
    assert run(listed, 169) == (1, "quarantined")
    assert cli("approve", "fund", "--run", 1).code == 0
    assert run(listed, 169) == (0, "healed")


def test_accepted_problem_is_not_raised_tomorrow_but_the_same_blank_elsewhere_is(events, cli, store, job, tmp_path):
    def without_venue(*event):
        return classic(*event).replace(f"<tr><th>Venue</th><td>{event[2]}</td></tr>", "")

    (tmp_path / "old/x.html").write_text(without_venue(*NEW[0]))
    assert cli("run", "shows", "old").code == 1
    [group] = queue.review_queue(store)
    assert queue.accept(store, group, group.items, job).summary.records == 6
    (tmp_path / "old/x.html").write_text(without_venue("Late Show", "$12", ""))
    assert cli("run", "shows", "old").code == 0
    (tmp_path / "old/y.html").write_text(without_venue(*NEW[1]))
    assert cli("run", "shows", "old").code == 1


def test_killed_run_leaves_no_snapshot_and_the_next_has_no_duplicates(events, cli, store, tmp_path):
    folder = write_events(
        tmp_path / "many", events=[(f"Show {chr(65 + n % 26)}", f"${n + 1}", "Old Mill") for n in range(900)]
    )
    with subprocess.Popen(
        [sys.executable, "-m", "workbench", "run", "shows", folder], stdout=subprocess.PIPE
    ) as process:
        while not store._db.value("SELECT count(*) FROM run_pages") and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    assert last_run(cli) is None
    assert sorted(int(record["price"]["amount"]) for record in cli("run", "shows", folder).lines) == list(range(1, 901))


def test_large_run_leaves_pages_in_their_files_and_confirms_those_that_are_unchanged(
    events, cli, tmp_path, monkeypatch
):
    monkeypatch.setattr("workbench.app.runs.batch.COPIED", 1)
    cli("run", "shows", write_events(tmp_path / "new", events=[*NEW, ("Gala", "$2", "Quay")]))
    for number in (0, 1):
        (tmp_path / f"new/e{number}.html").write_text("<p>Changed")
    assert "Known-good: 2 pages" in cli("approve", "shows", "--run", 1).err


def test_run_all_with_json_logs_and_metrics(events, fund, cli, tmp_path):
    ran = cli("run", "--all", "-o", "out.jsonl", "--log-json", "--metrics", "m.prom")
    assert [(log["source"], log["records"]) for log in map(json.loads, ran.err.splitlines())] == [
        ("fund", 5),
        ("shows", 5),
    ]
    assert sorted(path.name for path in tmp_path.glob("out*")) == ["out-fund.jsonl", "out-shows.jsonl"]
    assert 'workbench_run_successes_total{source="fund"} 1.0' in (tmp_path / "m.prom").read_text()


def test_feed_entries_ship_one_by_one(cli, tmp_path):
    good = (
        "<title>Tides &amp; times</title><link>https://port.example/1</link>"
        "<description>&lt;p&gt;High &lt;b&gt;water&lt;/b&gt;&lt;/p&gt;</description><pubDate>Tue, 02 Mar 2027 09:00:00 +0100</pubDate>"
    )
    (tmp_path / "news.xml").write_text(feed(good, "<title>No link</title>"))
    (tmp_path / "page.html").write_text("<h1>x</h1>")
    assert (
        "page.html is not an RSS or Atom feed" in cli("add", "news", "news.xml", "page.html", "--template", "feed").err
    )
    ran = cli("run", "news", "news.xml")
    expected = {
        "title": "Tides & times",
        "summary": "High water",
        "link": "https://port.example/1",
        "published": "2027-03-02T09:00:00+01:00",
    }
    assert (ran.code, ran.records) == (1, [expected | {"_page": "news.xml", "_version": 1}])
    assert cli("queue", "--json").lines[0][0]["raw"] == "<item><title>No link</title></item>"


def test_files_that_could_be_read_yesterday_count_towards_quarantine(events, cli, tmp_path):
    cli("run", "shows", "old")
    for number in range(3):
        (tmp_path / f"old/e{number}.html").write_text("")
    assert (cli("run", "shows", "old").lines, last_run(cli)["status"]) == ([], "quarantined")


def test_held_page_is_not_reported_as_gone(events, cli, tmp_path):
    cli("run", "shows", "old")
    (tmp_path / "old/e4.html").write_text("<h2>Try later</h2>")
    assert "(0 added, 0 changed, 0 gone). 1 held back" in cli("run", "shows", "old").err


def test_pages_with_one_key_ship_once_or_are_held(cli, answer, tmp_path):
    (tmp_path / "s.json").write_text(
        '{"fields": [{"name": "title", "key": true}, {"name": "price"}, {"name": "venue"}]}'
    )
    cli("add", "s", write_events(tmp_path / "old"), "--schema", "s.json")
    answer("s", {"e0.html": values(EVENTS[0])})
    cli("approve", "s")
    (tmp_path / "old/same.html").write_text(classic(*EVENTS[0]) + "<hr>")
    (tmp_path / "old/other.html").write_text(classic("Folk Club", "$99", "Dock Hall"))
    assert titles(cli("run", "s", "old")) == ["Jazz Night", "Organ Hour", "Salsa Social", "Poetry Slam"]


def test_approval_does_not_confirm_a_doubtful_value(events, cli, tmp_path):
    (tmp_path / "old/x.html").write_text(classic("Late Show", "<del>$99</del>", "Old Mill"))
    cli("add", "shows", "old/x.html")
    assert "1 doubtful value stayed unconfirmed" in cli("approve", "shows").err
    assert "Late Show" not in titles(cli("run", "shows", "old"))


def test_mistyped_address_is_bad_input_and_quarantines_nothing(events, cli):
    assert (cli("run", "shows", "http://[").code, last_run(cli)) == (2, None)


def test_each_copy_of_one_error_page_counts_towards_quarantine(events, cli, tmp_path):
    for number in range(3):
        (tmp_path / f"old/e{number}.html").write_text("<h2>Try later</h2>")
    assert (cli("run", "shows", "old").lines, last_run(cli)["status"]) == ([], "quarantined")
