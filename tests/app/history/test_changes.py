import json
from datetime import datetime
from pathlib import Path

import pytest

from tests.sites import FUND, classic, table
from tests.watching import WEEK, Hall, edited
from workbench.app.history.changes import difference
from workbench.app.history.choosing import run_with_records, runs_to_compare
from workbench.app.sources.settings import SourceSettings

NEW = ("Fern Band", "20 April 2027", "20:00", "£9", "On sale", "", "")


@pytest.fixture
def hall(cli):
    return Hall(cli)


def changes(cli, *words):
    return [(line["change"], line["key"].split(" / ")[0]) for line in cli("diff", *words, "--json").lines]


def states(cli, *words):
    return [(line["run"], line["change"]) for line in cli("history", *words, "--json").lines]


def test_records_are_those_that_a_run_shipped_with_its_time(hall, cli, store):
    first = hall.run().lines
    second = hall.run(WEEK[1:]).lines
    assert (cli("records", "hall").lines, cli("records", "hall", "--run", 1).lines) == (second, first)
    started_at = store.runs.history(1)[0].started_at.replace(microsecond=0)
    assert {datetime.fromisoformat(record["_run_at"]) for record in second} == {started_at}
    cli("records", "hall", "-o", "all.json")
    assert json.loads(Path("all.json").read_text(encoding="utf-8")) == second


def test_quarantined_run_is_passed_over_and_named(hall, cli):
    hall.run()
    shipped = hall.run(WEEK[1:]).lines
    hall.break_down()
    ran = cli("records", "hall")
    assert (ran.lines, "3, was quarantined" in ran.err) == (shipped, True)
    assert changes(cli, "hall") == [("gone", "Moss Trio")]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["records", "hall", "--run", 9], "no run 9. Its newest runs: 2, 1"),
        (["records", "hall", "--run", 10**30], "has no run"),
        (["records", "hall", "--run", 2], "was quarantined"),
        (["records", "hall", "-o", "x.txt"], "which format"),
        (["diff", "hall"], "nothing to compare"),
        (["diff", "hall", 1], "Give two runs"),
        (["history", "hall", "Nobody"], "Moss Trio / 2027-03-05"),
        (["history", "hall", "open stage"], "Open Stage / 2027-03-15"),
        (["history", "hall", "Moss Trio", "--last", 0], "1 or more"),
    ],
)
def test_bad_input_names_its_cause(hall, cli, words, cause):
    hall.run()
    hall.break_down()
    ran = cli(*words)
    assert (ran.code, ran.out, cause in ran.err) == (2, "", True), ran.err


def test_fund_is_compared_by_key_and_by_meaning(fund, cli):
    cli("run", "fund", "fund.html")
    rows = [("ALDR", "Alder Robotics", "30.50%", "$3,060,000"), *FUND[1:4], ("FERN", "Fern", "10.0%", "$1,000,000")]
    Path("fund.html").write_text(table(rows))
    cli("run", "fund", "fund.html")
    changed, added, gone = cli("diff", "fund", "--json").lines
    amounts = [{"amount": amount, "upper": None, "currency": "$"} for amount in ("3050000", "3060000")]
    assert changed == {"change": "changed", "key": "ALDR / Alder Robotics", "fields": {"market_value": amounts}}
    assert (added["change"], added["fields"]["weight"]) == ("added", [None, "10.0"])
    assert (gone["change"], gone["key"], gone["fields"]["weight"]) == ("gone", "ELMS / Elmstead", ["10.0", None])
    assert changes(cli, "fund", 2, 1) == [("changed", "ALDR"), ("added", "ELMS"), ("gone", "FERN")]
    assert states(cli, "fund", "elms") == [(1, "added"), (2, "gone")]


def test_moved_event_has_changed_and_its_history_follows_it(hall, cli):
    hall.run()
    assert "(1 added, 1 changed, 1 gone)" in hall.run([*edited(WEEK, 3, date="13 March 2027")[1:], NEW]).err
    assert changes(cli, "hall") == [("changed", "Late Club"), ("added", "Fern Band"), ("gone", "Moss Trio")]
    assert "date 2027-03-12 → 2027-03-13" in cli("diff", "hall").out
    assert states(cli, "hall", "late club") == [(1, "added"), (2, "changed")]
    assert states(cli, "hall", "Open Stage / 2027-03-15") == [(1, "added"), (2, "same")]


def test_held_row_is_neither_gone_nor_new_when_it_is_back(hall, cli):
    hall.run()
    for _ in range(2):
        assert len(hall.run(edited(WEEK, 1, price="£1.2.3")).lines) == len(WEEK) - 1
        assert changes(cli, "hall") == []
    hall.break_down()
    hall.run(edited(WEEK, 1, price="£16"))
    assert changes(cli, "hall") == [("changed", "Heron Quartet")]
    assert [state for _, state in states(cli, "hall", "Heron Quartet")] == [
        "added",
        "held",
        "held",
        "quarantined",
        "changed",
    ]


def test_held_row_hides_no_other_that_is_gone_and_is_gone_when_it_leaves(hall, cli):
    hall.run()
    hall.run(edited(WEEK, 1, price="£1.2.3")[1:])
    assert changes(cli, "hall") == [("gone", "Moss Trio")]
    hall.run(WEEK[2:])
    assert changes(cli, "hall") == [("gone", "Heron Quartet")]
    assert states(cli, "hall", "Heron Quartet") == [(1, "added"), (2, "held"), (3, "gone")]


def test_detail_records_go_by_their_page_and_a_held_page_is_not_gone(events, cli):
    cli("run", "shows", "old")
    Path("old/e2.html").write_text(classic("Late Show", "$11", "Boat Shed"))
    Path("old/e3.html").unlink()
    Path("old/e4.html").write_text("<h2>Not found</h2>")
    cli("run", "shows", "old")
    assert changes(cli, "shows") == [("changed", "e2.html"), ("gone", "e3.html")]
    assert states(cli, "shows", "Late Show") == [(1, "added"), (2, "changed")]
    assert states(cli, "shows", "e4.html") == [(1, "added"), (2, "held")]


def test_unreadable_file_hides_its_own_record_alone(events, cli):
    cli("run", "shows", "old")
    Path("old/e3.html").unlink()
    Path("old/e4.html").write_text("")
    assert cli("run", "shows", "old").code == 2
    assert changes(cli, "shows") == [("gone", "e3.html")]


def test_renamed_field_changes_no_record(hall, cli, store):
    hall.run()
    settings = SourceSettings(store, store.sources.named("hall"))
    schema = settings.rules.schema
    fields = (schema.fields[0].model_copy(update={"name": "act"}), *schema.fields[1:])
    settings.set_fields(schema.model_copy(update={"fields": fields}))
    cli("approve", "hall")
    assert "act" in hall.run().lines[0]
    assert (changes(cli, "hall"), states(cli, "hall", "Moss Trio")) == ([], [(1, "added"), (2, "same")])


def test_work_for_records_and_diff_does_not_grow_with_the_runs(hall, store, job):
    source = store.sources.named("hall")

    def steps():
        taken = []
        store._db._connection.set_progress_handler(lambda: taken.append(1), 1)
        list(run_with_records(store, source).table(job).rows)
        difference(store, source, *runs_to_compare(store, source, []))
        store._db._connection.set_progress_handler(None, 1)
        return len(taken)

    for _ in range(12):
        hall.run()
    steps()
    few = steps()
    for _ in range(30):
        hall.run()
    assert steps() <= few


def test_held_page_is_not_added_when_it_returns(events, cli, tmp_path):
    page = tmp_path / "old/e2.html"
    good = page.read_text(encoding="utf-8")
    cli("run", "shows", "old")
    page.write_text(good.replace("$9.50", "$1.2.3"), encoding="utf-8")
    for _ in range(2):
        assert "1 held back" in cli("run", "shows", "old").err
    page.write_text(good, encoding="utf-8")
    assert "5 records from 5 pages (0 added, 0 changed, 0 gone)" in cli("run", "shows", "old").err
