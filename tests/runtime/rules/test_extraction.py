import pytest
from pydantic import ValidationError

import workbench as wb
from tests.sites import EVENT_SCHEMA, EVENTS, classic, read, schema, teach, values
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.sentences import rule_sentence
from workbench.runtime.rules.steps import Between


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
    assert kinds(read(rules, html.replace('<span class="price">$9.50</span>', ""))) == [
        ("price", "moved"),
        ("price", "set_aside"),
    ]


def test_error_page_is_no_record(rules):
    assert kinds(read(rules, "<h1>Access denied</h1>")) == [(None, "blocked")]


def test_renamed_classes_are_survived_through_witnesses(rules):
    result = read(rules, classic(*EVENTS[2]).replace('"info"', '"x1"').replace('"name"', '"x2"'))
    assert (result.texts, result.problems) == ([values(EVENTS[2])], [])


def test_lost_characters_are_a_problem():
    page = wb.Page(b'<meta charset="utf-8"><p>Caf\xe9</p>')
    assert kinds(wb.extract(ruleset({"reads": [{"css": "p"}]}), page)) == [("f", "encoding")]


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
    ["Save $5", "Sold out 2027", "$250<sup>2</sup>", "$1,200¹", "<s>$5</s>"],
)
def test_number_whose_meaning_may_have_changed_is_never_silent(rules, price):
    assert [problem.field for problem in read(rules, classic("Gala", price, "Old Mill")).problems] == ["price"]


@pytest.mark.parametrize(("price", "amount"), [("$1.2 Tril", "1200000000000"), ("12€50", "12.50"), ("▼$5", "-5")])
def test_number_with_a_known_word_or_sign_is_read_with_it(rules, price, amount):
    assert str(read(rules, classic("Gala", price, "Old Mill")).records[0]["price"].amount) == amount


def test_a_value_under_a_reworded_label_is_doubted_and_a_row_without_one_is_not():
    lines = ("Doors: 19:00<br>Start: 20:00", "Start and doors: 18:00", "Doors: 19:00")
    rows = "".join(f"<li><b>Act</b><p>New songs.</p><p>{line}</p></li>" for line in lines)
    fields = {"act": Rule((Read(Elements("b")),))}
    fields["time"] = Rule((Read(Elements("p"), steps=(Between("Start:", "\n"),)),), guessed=True)
    variant = Variant(rows=Rows("li"), fields=fields)
    rules = Ruleset(schema=schema("listing", act="text", time="time"), variants=(variant,))
    problems = wb.extract(rules, wb.Page(f"<ul>{rows}</ul>")).problems
    assert [(one.kind, one.row, one.evidence.text) for one in problems] == [("unread", 1, "Start and doors: 18:00")]
