from threading import Event

import pytest

import workbench as wb
from tests.sites import EVENT_SCHEMA, EVENTS, classic, modern, read, schema, teach, values

FIELDS = schema(text="text", link="url", image="image")
PAGE = wb.Page(
    '<h1>Jazz <b>Night</b></h1><p>From $25 plus fees</p><a href="/t">Buy</a><img src="/i.png">', "https://s.example/"
)


def ruleset(**reads):
    reads = {"link": {"css": "a", "attr": "href"}} | reads
    return wb.Ruleset(schema=FIELDS, variants=[{"fields": {name: {"reads": [read]} for name, read in reads.items()}}])


@pytest.mark.parametrize(
    ("field", "rule", "expected", "diagnosis"),
    [
        ("text", {"css": "p"}, None, "should_be_empty"),
        ("text", {"css": "h1"}, "Jazz Nite", "value_not_on_page"),
        ("text", {"css": "p"}, "$25", "over_scoped"),
        ("text", {"css": "b"}, "Jazz Night", "under_scoped"),
        ("image", {"css": "a", "attr": "href"}, "/i.png", "field_collision"),
        ("text", {"css": "a", "attr": "href"}, "Buy", "extracted_is_url"),
        ("text", {"css": "p"}, "Jazz Night", "unrelated_content"),
        ("text", {"css": "h2"}, "Jazz Night", "selector_matched_nothing"),
    ],
)
def test_diagnosis(field, rule, expected, diagnosis):
    outcome = wb.correct(FIELDS, [wb.Example(PAGE, [{field: expected}])], rules=ruleset(**{field: rule}))
    [mismatch] = outcome.attempts[0].mismatches
    assert (mismatch.page, mismatch.field, mismatch.expected, mismatch.diagnosis) == (PAGE, field, expected, diagnosis)
    assert (outcome.rules is None) == (diagnosis == "value_not_on_page")


def test_rules_that_already_match_need_no_attempt():
    rules = ruleset(text={"css": "h1"})
    outcome = wb.correct(FIELDS, [wb.Example(PAGE, [{"text": "Jazz Night"}])], rules=rules)
    assert (outcome.attempts, outcome.rules) == ([], rules)


def test_typo_fails_after_one_attempt_and_offers_the_closest_text():
    outcome = wb.correct(FIELDS, [wb.Example(PAGE, [{"text": "Jazz Nihgt", "link": "/t"}])])
    assert len(outcome.attempts) == 1
    assert [(m.field, m.closest) for m in outcome.mismatches] == [("text", "Jazz Night")]


def test_wrong_rule_is_replaced_and_unedited_fields_keep_theirs():
    before = ruleset(text={"css": "p"})
    fields = wb.correct(FIELDS, [wb.Example(PAGE, [{"text": "Jazz Night"}])], rules=before).rules.variants[0].fields
    assert [read.place.css for read in fields["text"].reads] == ["h1"]
    assert fields["link"] == before.variants[0].fields["link"]


def test_rule_that_found_nothing_gains_a_fallback_on_a_page_flagged_as_another_layout():
    rules = teach(EVENT_SCHEMA, (classic(*EVENTS[0]), values(EVENTS[0])))
    outcome = wb.correct(EVENT_SCHEMA, [wb.Example(wb.Page(modern(*EVENTS[1])), [values(EVENTS[1])])], rules=rules)
    assert all(mismatch.other_layout for mismatch in outcome.attempts[0].mismatches)
    assert (
        read(outcome.rules, classic(*EVENTS[2])).texts
        == read(outcome.rules, modern(*EVENTS[2])).texts
        == [values(EVENTS[2])]
    )


def test_progress_and_cancel():
    cancel, seen = Event(), []
    with pytest.raises(wb.Cancelled):
        wb.correct(
            FIELDS,
            [wb.Example(PAGE, [{"text": "$25"}])],
            progress=lambda a: (seen.append(a.number), cancel.set()),
            cancel=cancel,
        )
    assert seen == [1]


@pytest.mark.parametrize("records", [[{"titel": "x"}], [{"text": 5}], [{"text": ["a", "b"]}], [{}, {}]])
def test_answers_that_do_not_fit_the_schema_are_refused(records):
    with pytest.raises(wb.WorkbenchError):
        wb.correct(FIELDS, [wb.Example(PAGE, records)])


def test_confirmed_value_that_breaks_a_constraint_is_reported():
    outcome = wb.correct(schema(text={"pattern": "[A-Z]+"}), [wb.Example(PAGE, [{"text": "Jazz Night"}])])
    assert [(problem.field, problem.kind) for problem in outcome.conflicts] == [("text", "pattern")]


@pytest.mark.parametrize("css", ["main b", "b"], ids=["found nothing there", "read the side bar there"])
def test_marking_one_page_absent_keeps_the_values_of_the_others(css):
    html = "<main>{}</main><aside><b>Also on</b></aside>"
    others = [wb.Page(html.format(f"<b>{name}</b>")) for name in ("Ann", "Bo")]
    rules = wb.correct(
        FIELDS, [wb.Example(wb.Page(html.format("")), [{"text": None}])], others, ruleset(text={"css": css})
    ).rules
    assert [read(rules, page).texts[0]["text"] for page in others] == ["Ann", "Bo"]
