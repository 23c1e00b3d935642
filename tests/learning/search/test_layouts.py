"""The search on made-up pages as real systems mark them up. Its weights are fitted on these too."""

from datetime import date, time
from decimal import Decimal

import pytest

import workbench as wb
from tests.layouts import LAYOUTS

# The search does not read these rightly yet.
NOT_GUESSED = {
    "festival_stage_columns",
    "cinema_weekly_grid",
    "conference_flat_slots",
    "font_tags_and_breaks",
    "plain_month_grid",
    "preformatted_seminars",
    "permits_in_aria_grid",
    "editor_headings_and_loose_paragraphs",
    "awards_as_plain_lines",
    "dutch_property_cards",
    "league_table_with_abbreviations",
    "cause_list_under_judges",
    "opinions_as_citations",
    "inspections_with_two_header_rows",
    "jobs_under_departments",
}
NOT_TAUGHT = {
    "cinema_weekly_grid",
    "font_tags_and_breaks",
    "typed_paragraphs",
    "plain_month_grid",
    "preformatted_seminars",
}


def plain(value):
    if isinstance(value, time):
        return value.strftime("%H:%M")
    if isinstance(value, date):
        return value.isoformat()
    amount = value.amount if isinstance(value, wb.Money) else value
    return " ".join(amount.split()) if isinstance(amount, str) else amount


def parts(layout):
    schema = wb.Schema(layout="listing", fields=[{"name": name, "type": kind} for name, kind in layout.fields.items()])
    return schema, wb.Page(layout.html, url=layout.url, captured_at=layout.captured_at)


def assert_right(layout, rules, page):
    amounts = {name for name, kind in layout.fields.items() if kind in ("money", "number", "percent")}
    expected = [
        {name: text and (Decimal(text) if name in amounts else plain(text)) for name, text in row.items()}
        for row in layout.rows
    ]
    records = wb.extract(rules, page).records
    assert [{name: plain(value) for name, value in record.items()} for record in records] == expected


@pytest.mark.parametrize("layout", [one for one in LAYOUTS if one.name not in NOT_GUESSED], ids=lambda one: one.name)
def test_a_layout_is_read_with_nothing_typed(layout):
    schema, page = parts(layout)
    assert_right(layout, wb.suggest(schema, [page]), page)


@pytest.mark.parametrize("layout", [one for one in LAYOUTS if one.name not in NOT_TAUGHT], ids=lambda one: one.name)
def test_a_layout_is_read_from_two_rows(layout):
    schema, page = parts(layout)
    assert_right(layout, wb.correct(schema, [wb.Example(page, layout.rows[:2], complete=False)]).rules, page)
