"""Answers that name different things."""

import pytest

import workbench as wb
from tests.learning.pages import markup
from tests.sites import schema

TIME = schema(time="time")
FORMS = {
    "terms": lambda pairs: "<dl>" + "".join(f"<dt>{label}</dt><dd>{time}</dd>" for label, time in pairs) + "</dl>",
    "line": lambda pairs: "<p>" + " | ".join(f"{label}: {time} Uhr" for label, time in pairs) + "</p>",
    "bare line": lambda pairs: "<p>" + ", ".join(f"{label} {time}" for label, time in pairs) + "</p>",
}


def example(form, name, answer, **times):
    html = markup(f"<h1>{name}</h1>{FORMS[form](times.items())}", language="de")
    return wb.Example(wb.Page(html, name=name), [{"time": answer}])


@pytest.mark.parametrize("form", FORMS)
def test_start_on_one_page_and_doors_on_another_fail_until_kept(form):
    examples = [
        example(form, "Ebbe", "20:00", Beginn="20:00", Ende="22:00"),
        example(form, "Flut", "18:30", Ende="23:00", Einlass="18:30", Beginn="19:30", Pause="21:00"),
    ]
    outcome = wb.correct(TIME, examples)
    [mismatch] = outcome.mismatches
    assert (outcome.rules, mismatch.diagnosis, mismatch.can_keep) == (None, "conflicting_answers", True)
    assert all(word in mismatch.advice for word in ("Ebbe", "Flut", "Beginn", "Einlass", "19:30"))

    kept = wb.correct(TIME, examples, keep_both=True).rules
    later = example(form, "Watt", "21:00", Beginn="21:00", Ende="23:30")
    assert wb.correct(TIME, [*examples, later], rules=kept).rules


def test_a_conflict_that_no_rules_can_reproduce_is_named():
    examples = [
        example("terms", "Ebbe", "20:00", Einlass="19:00", Beginn="20:00"),
        example("terms", "Flut", "18:30", Einlass="18:30", Beginn="19:30"),
    ]
    [mismatch] = wb.correct(TIME, examples, keep_both=True).mismatches
    assert (mismatch.diagnosis, mismatch.can_keep) == ("conflicting_answers", False)


def test_two_names_for_one_thing_are_no_conflict():
    examples = [
        example("terms", "Ebbe", "20:00", Beginn="20:00", Ende="22:00"),
        example("terms", "Flut", "19:30", Ende="23:00", Start="19:30", Pause="21:00"),
    ]
    assert wb.correct(TIME, examples).rules


@pytest.mark.parametrize(("show", "doors"), [("Ebb", "19:30"), ("Kiln", "20:30")])
def test_rows_do_not_shrink_to_fit_answers_that_conflict(show, doors):
    block = (
        "<article><h2>{}</h2><p class=doors>Doors {}:30</p><p class=t>Start {}:30</p><p>Hall</p><p>Seated</p></article>"
    )
    names = ["Moss", "Ebb", "Kiln", "Weir", "Lark"]
    page = wb.Page(markup("".join(block.format(name, 18 + n % 3, 19 + n % 3) for n, name in enumerate(names))))
    records = [{"title": "Moss", "time": "19:30"}, {"title": show, "time": doors}]
    fields = schema("listing", title="text", time="time")
    outcome = wb.correct(fields, [wb.Example(page, records, complete=False)], rules=wb.suggest(fields, [page]))
    [mismatch] = outcome.mismatches
    assert mismatch.diagnosis == "conflicting_answers"
    assert f"row {names.index(show) + 1} of" in mismatch.advice


def test_a_records_own_name_is_no_label():
    rows = [("Moss Trio", "12"), ("Fen Choir", "18"), ("Copper Owl", "9")]
    page = wb.Page("".join(f"<div><div>{name}</div><div>{price}</div></div>" for name, price in rows))
    records = [{"act": name, "price": price} for name, price in rows[:2]]
    assert wb.correct(schema("listing", act="text", price="number"), [wb.Example(page, records, complete=False)]).rules
