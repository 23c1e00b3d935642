"""What the search cannot tell, it asks. The answer lasts."""

import workbench as wb
from tests.learning.guesses.pages import page
from tests.learning.search.test_records import GIGS, WHEN, guessed, listing


def gigs(titles, month):
    return "".join(
        f'<div class="gig"><h3>{title}</h3><p>{n} {month}</p><p>20:00</p></div>' for n, title in enumerate(titles, 4)
    )


WITH_ARCHIVE = (
    f"<section><h2>Coming up</h2>{gigs(GIGS, 'March 2027')}</section>"
    f"<section><h2>Past events</h2>{gigs(['Old Bells', 'First Frost', 'Ember Days'], 'January 2027')}</section>"
)


def test_an_archive_never_joins_the_list_unasked():
    result = guessed(WITH_ARCHIVE)
    assert [record["title"] for record in result.records][:4] == list(GIGS)
    assert len(result.records) == 4 or {problem.kind for problem in result.problems} == {"past_rows"}


def test_a_page_whose_records_are_all_confirmed_leaves_no_question():
    records = [{"title": title, "date": f"2027-03-0{n}", "time": "20:00"} for n, title in enumerate(GIGS, 4)]
    rules = wb.correct(WHEN, [wb.Example(page(WITH_ARCHIVE), records)]).rules
    result = wb.extract(rules, page(WITH_ARCHIVE.replace("Old Bells", "Older Bells")))
    assert (len(result.records), result.problems) == (4, [])


def test_a_field_of_ones_own_that_nothing_names_is_never_filled_without_a_doubt():
    body = "".join(
        f"<li><h3>{title}</h3><p>{n} March 2027</p><p>Row {'ABCD'[n - 4]} gallery</p>"
        for n, title in enumerate(GIGS, 4)
    )
    result = guessed(f"<ul>{body}</ul>", listing(title="text", date="date", sponsor="text"))
    assert [record["sponsor"] for record in result.records] == [f"Row {letter} gallery" for letter in "ABCD"]
    assert {(problem.field, problem.kind) for problem in result.problems} == {("sponsor", "unsure")}


def test_rows_with_several_times_that_cannot_be_parted_are_in_doubt():
    starts = [
        "<b>14:00</b> <i>18:30</i>",
        "<b>16:00</b> <i>20:30</i>",
        "<b>13:00</b> <i>19:15</i>",
        "<b>15:00</b> <i>21:00</i>",
    ]
    body = "".join(
        f"<li><h3>{title}</h3><p>4 March 2027</p><p>{own}</p>" for title, own in zip(GIGS, starts, strict=True)
    )
    result = guessed(f"<ul>{body}</ul>")
    assert len(result.records) == 8 or result.problems
