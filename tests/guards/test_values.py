"""The doubts about one value, and the gate of a correction, through `correct` and `extract` alone."""

import pytest

import workbench as wb
from tests.sites import EVENT_SCHEMA, EVENTS, classic, read, schema, teach, values


def kinds(result):
    return [problem.kind.value for problem in result.problems]


@pytest.mark.parametrize(("third", "is_doubted"), [("Dock Hall", False), ("Pier Four", True)])
def test_witnesses_stand_in_without_a_doubt_only_if_none_disagrees(third, is_doubted):
    def reads(*names):
        return [{"place": {"kind": "elements", "css": f".{name}"}} for name in names]

    rule = {"reads": reads("venue"), "witnesses": reads("map", "ticket", "share"), "filled": True, "expected": True}
    rules = wb.Ruleset.model_validate(
        {"format": 2, "schema": {"fields": [{"name": "venue"}]}, "variants": [{"fields": {"venue": rule}}]}
    )
    result = read(rules, f'<p class="map">Dock Hall</p><p class="ticket">Dock Hall</p><p class="share">{third}</p>')
    assert (result.texts, bool(result.problems)) == ([{"venue": "Dock Hall"}], is_doubted)


def test_maximum_holds_for_the_upper_end_of_a_range():
    rules = teach(
        schema(price={"type": "money", "maximum": 100}), ('<p class="price">$10 - $25</p>', {"price": "$10 - $25"})
    )
    assert kinds(read(rules, '<p class="price">$10 - $100</p>')) == []
    assert kinds(read(rules, '<p class="price">$10 - $250</p>')) == ["maximum"]


def test_title_that_has_grown_into_a_paragraph_is_doubted():
    rules = teach(EVENT_SCHEMA, *[(classic(*event), values(event)) for event in EVENTS])
    long_title = "An Evening with the Harbour Choir"
    paragraph = f"{long_title} who sing the songs of the coast and of the people who have lived and worked along it"
    assert kinds(read(rules, classic(long_title, "$5", "Dock Hall"))) == []
    assert kinds(read(rules, classic(paragraph, "$5", "Dock Hall"))) == ["length"]


@pytest.mark.parametrize("limit", [{"maximum": 20}, {"minimum": 10}], ids=["on the first page", "on the last"])
def test_correction_names_a_constraint_that_an_answer_breaks_whichever_page_has_it(limit):
    examples = [wb.Example(wb.Page(classic(*event)), [values(event)]) for event in EVENTS[:3]]
    outcome = wb.correct(schema(title="text", price={"type": "money", **limit}, venue="text"), examples)
    assert [conflict.kind.value for conflict in outcome.conflicts] == list(limit)
