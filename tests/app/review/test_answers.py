"""What approval confirms, what yields, and what is forgotten."""

import json

import pytest

from tests.sites import EVENTS, FUND, classic, schema, table, write_events
from workbench.app.review.sides import Sides
from workbench.app.runs import queue
from workbench.app.sources.templates import template


def known(store, field):
    """Each saved page's known-good values of a field."""
    key = store.answers.key(1)
    return [[record.values.get(field) for record in answers.records] for answers in key.values()]


def shown(cli, name, field):
    return [page["texts"][0][field] for page in cli("show", name, "--json").lines[0]["pages"]]


@pytest.fixture
def wrong(cli, answer, tmp_path):
    """Five pages that were approved with the venue as their title."""
    (tmp_path / "s.json").write_text(schema(title="text", price="money").model_dump_json())
    cli("add", "s", write_events(tmp_path / "p"), "--schema", "s.json")
    assert answer("s", {"e0.html": {"title": "Old Mill", "price": "$25"}}).code == 0
    assert cli("approve", "s").code == 0


RIGHT = {"e0.html": {"title": "Jazz Night"}, "e1.html": {"title": "Folk Club"}}


def test_value_with_a_problem_is_not_confirmed_in_bulk(cli, answer, store, tmp_path):
    (tmp_path / "s.json").write_text(schema(title="text", price={"type": "money", "maximum": 15}).model_dump_json())
    cli("add", "s", write_events(tmp_path / "p"), "--schema", "s.json")
    answer("s", {"e2.html": {"title": "Organ Hour", "price": "$9.50"}})
    assert "2 doubtful values stayed unconfirmed" in cli("approve", "s").err
    assert known(store, "price") == [[None], [None], ["$9.50"], ["$12"], ["$7"]]


@pytest.mark.parametrize(
    ("rows", "weights"), [(FUND[:4], []), ([*FUND, ("FERN", "Fernway", "40%", "$4")], [[None] * 6])]
)
def test_problem_of_a_page_or_a_column_touches_all_its_values(cli, store, tmp_path, rows, weights):
    holdings = template("holdings").model_dump(mode="json") | {"positions": False}
    holdings["fields"][2]["sum"] = "100"
    (tmp_path / "s.json").write_text(json.dumps(holdings))
    (tmp_path / "fund.html").write_text(table(rows))
    cli("add", "fund", "fund.html", "--schema", "s.json")
    assert cli("approve", "fund").code == 0
    assert known(store, "weight") == weights


def test_confirmed_run_leaves_out_a_value_whose_problem_was_accepted(cli, answer, store, job, tmp_path):
    (tmp_path / "s.json").write_text(schema(title="text", price={"type": "money", "maximum": 30}).model_dump_json())
    cli("add", "s", write_events(tmp_path / "p"), "--schema", "s.json")
    answer("s", {"e0.html": {"title": "Jazz Night", "price": "$25"}})
    cli("approve", "s")
    (tmp_path / "p/gala.html").write_text(classic("Gala Night", "$90", "Old Mill"))
    cli("run", "s", "p")
    [group] = queue.review_queue(store)
    queue.accept(store, group, group.items, job).confirm(job)
    [gala] = [entry.id for entry in store.pages.confirmed(1) if entry.name == "gala.html"]
    assert store.answers.of(gala).records[0].values == {"title": "Gala Night"}


def test_approved_values_stay_when_a_page_really_differs(events, cli, answer, store, tmp_path):
    (tmp_path / "sale.html").write_text(
        classic("Late Film", "$9", "Boat Shed").replace("</h1>", '</h1><b class="sale">$4</b>')
    )
    cli("add", "shows", "sale.html")
    assert answer("shows", {"sale.html": {"price": "$4"}}).code == 0
    assert known(store, "price") == [[event[1]] for event in EVENTS] + [["$4"]]


def test_approved_values_yield_to_answers_and_are_listed(wrong, cli, answer, store, tmp_path):
    (tmp_path / "new.html").write_text(classic("Late Film", "$5", "Boat Shed"))
    cli("run", "s", "new.html")
    cli("approve", "s", "--run", "1")
    ran = answer("s", RIGHT)
    assert (ran.code, shown(cli, "s", "title")) == (0, [event[0] for event in EVENTS])
    listed = ran.err.partition("4 approved values yielded")[2]
    assert [venue for venue in ("St Anne", "Pier Four", "Corn Exchange", "Boat Shed") if venue not in listed] == []
    assert known(store, "title") == [["Jazz Night"], ["Folk Club"], [None], [None], [None]]
    assert known(store, "price") == [[event[1]] for event in EVENTS]


def test_answer_given_on_purpose_never_yields(wrong, answer, store):
    before = store.answers.key(1)
    ran = answer("s", {"e1.html": {"title": "Folk Club"}, "e2.html": {"title": "Organ Hour"}})
    assert (ran.code, store.answers.key(1)) == (1, before)
    assert "e3.html" not in ran.err


def test_approved_rows_yield_and_are_not_kept_alive_by_a_read_each(fund, answer, store):
    ran = answer("fund", {"fund.html": [{"ticker": "BRKW", "name": "BRKW"}, {"ticker": "ELMS", "name": "ELMS"}]})
    assert (ran.code, "3 approved values yielded" in ran.err) == (0, True)
    assert known(store, "name") == [[None, "BRKW", None, None, "ELMS"]]
    assert store.answers.of(1).complete


def test_pending_edit_stays_and_brings_back_nothing_that_yielded(wrong, answer, store):
    review = Sides(store, 1, 4).own
    review.set_value(0, review.rules.schema.field("price"), "$3")
    answer("s", RIGHT)
    assert store.answers.draft(4).records[0].values == {"price": "$3"}


def test_rule_goes_with_the_last_positive_answer(wrong, cli, store):
    assert "Forgot 2 answers on 2 pages." in cli("forget", "s", "e0.html", "--field", "title", "e1.html").err
    assert (shown(cli, "s", "title")[0], known(store, "price")[0]) == ("Old Mill", ["$25"])
    assert "no rule for title" in cli("forget", "s", "--field", "title").err
    assert (shown(cli, "s", "title"), shown(cli, "s", "price")[0]) == ([None] * 5, "$25")
    assert cli("forget", "s").code == 0
    assert (store.answers.key(1), shown(cli, "s", "price")) == ({}, [None] * 5)


@pytest.mark.parametrize("words", [["nowhere.html"], ["e0.html", "--field", "colour"]])
def test_forgetting_what_is_not_there_changes_nothing(wrong, cli, store, words):
    before = store.answers.key(1)
    ran = cli("forget", "s", *words)
    assert (ran.code, repr(words[-1]) in ran.err, store.answers.key(1)) == (2, True, before)


@pytest.mark.parametrize("required", [False, True])
def test_rule_goes_when_its_only_answer_becomes_not_on_this_page(cli, answer, tmp_path, required):
    fields = [{"name": "title"}, {"name": "hall", "required": required}]
    (tmp_path / "s.json").write_text(json.dumps({"fields": fields}))
    cli("add", "s", write_events(tmp_path / "p"), "--schema", "s.json")
    answer("s", {"e0.html": {"title": "Jazz Night", "hall": "Old Mill"}})
    assert shown(cli, "s", "hall")[1] == "Dock Hall"
    assert "no rule is left" in answer("s", {"e0.html": {"hall": None}}).err
    assert shown(cli, "s", "hall") == [None] * 5
    assert answer("s", {"e1.html": {"title": "Folk Club"}}).code == 0
    assert shown(cli, "s", "hall") == [None] * 5
