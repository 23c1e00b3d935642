import pytest
from pydantic import ValidationError

import workbench as wb
from tests.sites import EVENT_SCHEMA, EVENTS, FUND, classic, holdings, read, schema, table, teach, values
from workbench.app.sources.templates import template
from workbench.runtime.rules.sentences import rule_sentence


def ruleset(rule, **field):
    return wb.Ruleset.model_validate({"schema": schema(f=field), "variants": [{"fields": {"f": rule}}]})


def kinds(result):
    return [(problem.field, problem.kind) for problem in result.problems]


@pytest.fixture(scope="module")
def rules():
    return teach(EVENT_SCHEMA, *((classic(*event), values(event)) for event in EVENTS[:2]))


def test_fallbacks_are_tried_in_order_not_in_page_order():
    rules = ruleset({"reads": [{"css": "p.old"}, {"css": "p.new"}]})
    assert read(rules, '<p class="new">side</p><p class="old">main</p>').texts == [{"f": "main"}]


def test_disagreeing_witness_is_a_problem_that_quotes_both():
    rules = ruleset({"reads": [{"css": "b"}], "witnesses": [{"css": "i"}]}, type="money")
    assert read(rules, "<b>$5</b><i>5.00</i>").problems == []
    [problem] = read(rules, "<b>$5</b><i>6.00</i>").problems
    assert str(problem) == "f: The rule reads “$5”, but a witness reads “6.00”."


def test_gone_price_is_empty_and_reported_not_read_from_the_side_bar(rules):
    result = read(rules, classic(*EVENTS[2]).replace('<span class="price">$9.50</span>', "soon"))
    assert result.texts[0]["price"] is None
    assert kinds(result) == [("price", "empty")]


def test_struck_out_price_is_never_silently_taken(rules):
    html = classic(*EVENTS[2]).replace("From ", '<del><span class="price">$70</span></del>')
    assert read(rules, html).texts[0]["price"] == "$9.50"
    assert kinds(read(rules, html.replace('<span class="price">$9.50</span>', ""))) == [("price", "unusual")]


def test_error_page_is_no_record(rules):
    assert {p.field for p in read(rules, "<h1>Access denied</h1>").problems} == {"title", "price", "venue"}


def test_renamed_classes_are_survived_through_witnesses(rules):
    result = read(rules, classic(*EVENTS[2]).replace('"info"', '"x1"').replace('"name"', '"x2"'))
    assert (result.texts, result.problems) == ([values(EVENTS[2])], [])


def test_lost_characters_are_a_problem():
    page = wb.Page(b'<meta charset="utf-8"><p>Caf\xe9</p>')
    assert kinds(wb.extract(ruleset({"reads": [{"css": "p"}]}), page)) == [("f", "encoding")]


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        (FUND[:4], (None, "min_rows")),
        ([*FUND, ("005930", "Suwon", "1%", "$1")], ("ticker", "pattern")),
        ([*FUND, ("F", "Fern", "101%", "$1")], ("weight", "maximum")),
        ([*FUND, ("F", "Fern", "0%", "$1")], ("weight", "above")),
        ([*FUND, ("F", "Fern", "n/a", "$1")], ("weight", "unreadable")),
        ([*FUND, ("F", "Fern", "1%", "")], ("market_value", "required")),
        ([*FUND, FUND[0]], ("ticker", "key")),
    ],
)
def test_constraints(rows, problem):
    assert kinds(read(teach(template("holdings"), (table(), holdings())), table(rows))) == [problem]


def test_column_sum():
    fields = schema("listing", ticker="text", name="text", weight={"type": "percent", "sum": 100}, market_value="money")
    rules = teach(fields, (table(), holdings()))
    assert kinds(read(rules, table())) == []
    assert kinds(read(rules, table(FUND[1:]))) == [("weight", "sum")]


def test_runaway_pattern_is_a_problem_not_a_hang():
    rules = ruleset({"reads": [{"css": "p"}]}, pattern="(a|aa)+(?<!x)b")
    assert kinds(read(rules, f"<p>{'a' * 5000}</p>")) == [("f", "pattern")]


@pytest.mark.parametrize("read", [{"css": "p["}, {"css": "p:-soup-contains(x)"}, {}, {"css": "p", "code": "x"}])
def test_rule_that_is_not_plain_portable_data_is_refused(read):
    with pytest.raises(ValidationError):
        ruleset({"reads": [read]})


def test_rule_reads_as_a_sentence():
    rules = ruleset({"reads": [{"css": "td", "after_label": "Venue"}, {"css": "p.place", "cut": {"after": "At"}}]})
    expected = "The cell after the label “Venue”; or else the part after “At” in the “place” paragraph"
    assert rule_sentence(rules.variants[0].fields["f"]) == expected


@pytest.mark.parametrize(
    "price",
    ["Save $5", "$1.2 Tril", "Sold out 2027", "$250<sup>2</sup>", "$1,200¹", "12€50", "▼$5", "<s>$5</s>"],
)
def test_number_whose_meaning_may_have_changed_is_never_silent(rules, price):
    assert [problem.field for problem in read(rules, classic("Gala", price, "Old Mill")).problems] == ["price"]
