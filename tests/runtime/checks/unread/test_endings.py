"""A page must end as the source's pages do, and a workbook's formulas must have results."""

import io

import pytest
import xlsxwriter

import workbench as wb
from tests.guards import lists
from tests.programmes import gigs, items, kinds, programme, saved, taught
from tests.sites import schema

ROWS = gigs()
STOCK = [{"name": row["name"], "units": row["units"].replace(",", "")} for row in lists.stock(12)]
UNITS = schema("listing", name="text", units="number")
LINES = "Name,Units\n" + "".join(f"{row['name']},{row['units']}\n" for row in STOCK)
NOTE = "\nFigures are not audited, and may change without notice.\n"


@pytest.fixture
def file(tmp_path):
    def load(content, name="list.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return wb.load(tmp_path / name)

    return load


@pytest.mark.parametrize("whole", [LINES, LINES + NOTE])
def test_a_file_cut_anywhere_in_its_last_lines_has_a_problem(file, whole):
    rules = taught(file(whole), STOCK, UNITS)
    assert kinds(rules, file(whole)) == []
    for end in range(len(LINES) - 45, len(LINES)):
        if whole != LINES or LINES[end - 1] != "\n":
            assert kinds(rules, file(whole[:end])), whole[end - 20 : end]


def test_a_file_may_lose_rows_if_its_note_stands_and_its_note_may_be_reworded(file):
    rules = taught(file(LINES + NOTE), STOCK, UNITS)
    assert kinds(rules, file("".join(LINES.splitlines(keepends=True)[:-2]) + NOTE)) == []
    assert kinds(rules, file(LINES + "\nAll of these figures are subject to change.\n")) == []


def test_a_source_that_never_ends_its_last_line_need_not(file):
    assert kinds(taught(file(LINES[:-1]), STOCK, UNITS), file(LINES[:-1])) == []


@pytest.mark.parametrize(
    "error", ["<b>Fatal error</b>: Call to a member on null", "<pre>java.lang.NullPointerException at Gigs</pre>"]
)
def test_a_list_that_ends_in_an_error_message_has_a_problem_unless_it_always_did(error):
    broken = programme(items(ROWS[:8]) + error)
    assert kinds(taught(saved(programme(ROWS)), ROWS), broken) == ["ending"]
    assert kinds(taught(saved(broken), ROWS), broken) == []


def test_a_page_cut_between_two_of_its_lists_has_a_problem():
    whole = programme(ROWS[:6], after=f'<h2>Later on</h2><ul class="gigs">{items(ROWS[6:])}</ul>')
    rules = taught(saved(whole), [ROWS[0], ROWS[7]])
    assert kinds(rules, whole[: whole.index("<h2>Later")]) == ["ending"]
    assert kinds(rules, whole.removesuffix("</body></html>")) == []


def workbook(last_row):
    """A cell that is a pair is a formula with its result."""
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for y, row in enumerate([["Name", "Units"], *(row.values() for row in STOCK), last_row]):
            for x, cell in enumerate(row):
                if isinstance(cell, tuple):
                    sheet.write_formula(y, x, cell[0], None, cell[1])
                else:
                    sheet.write(y, x, cell)
    return content.getvalue()


@pytest.mark.parametrize(
    ("last_row", "expected"),
    [
        ([("=A2", "Owl Mills"), ("=B2", 7001)], set()),
        (["Owl Mills", ("=B2", "")], {"no_result"}),
        ([("=A2", ""), ("=B2", "")], {"no_result"}),
        (["Owl Mills", ("=B2", 0)], {"no_result"}),
        ([("=A2", "Owl Mills"), ("=B2-B2", 0)], set()),
    ],
)
def test_a_formula_with_no_saved_result_is_no_blank(file, last_row, expected):
    rules = taught(file(workbook(["Owl Mills", "7001"]), "list.xlsx"), STOCK, UNITS)
    found = set(kinds(rules, file(workbook(last_row), "list.xlsx")))
    assert found & {"no_result"} == expected
