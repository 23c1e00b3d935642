"""What the search cannot tell, it asks. The answer lasts."""

import pytest

import workbench as wb
from tests.learning.guesses.pages import page
from tests.learning.search.test_records import GIGS, WHEN, guessed, listing
from workbench.app.sources.templates import template


def gigs(titles, month):
    return "".join(
        f'<div class="gig"><h3>{title}</h3><p>{n} {month}</p><p>20:00</p></div>' for n, title in enumerate(titles, 4)
    )


def kinds(result):
    return {problem.kind for problem in result.problems}


def answers(count, complete=False, body=""):
    records = [{"title": title, "date": f"2027-03-0{n}", "time": "20:00"} for n, title in enumerate(GIGS[:count], 4)]
    return [wb.Example(page(body), records, complete=complete)]


WITH_ARCHIVE = (
    f"<section><h2>Coming up</h2>{gigs(GIGS, 'March 2027')}</section>"
    f"<section><h2>Past events</h2>{gigs(['Old Bells', 'First Frost', 'Ember Days'], 'January 2027')}</section>"
)


def test_an_archive_never_joins_the_list_unasked():
    result = guessed(WITH_ARCHIVE)
    assert [record["title"] for record in result.records][:4] == list(GIGS)
    assert (len(result.records), kinds(result)) == (4, {"rows"})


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


LIST = f"<main>{gigs(GIGS, 'March 2027')}</main>"
BANNER = "<p><b>Winter Gala</b><br>2 March 2027<br>19:30</p>"


@pytest.mark.parametrize(
    ("beside", "asked"),
    [
        (f"<section>{BANNER}</section>", {"rows"}),
        (f'<div class="featured">{BANNER}</div>', {"rows"}),
        (f"<aside>{BANNER}</aside>", set()),
        (f'<div class="related">{BANNER}</div>', set()),
        (f"<section><h2>Archive</h2><div>{BANNER}{BANNER.replace('2 ', '1 ')}</div></section>", set()),
        ("<section><p><b>A new roof</b><br>2 March 2027</p></section>", set()),
    ],
)
def test_a_record_that_the_first_rules_leave_unread_is_asked_about_unless_it_is_set_aside(beside, asked):
    body = beside + LIST
    for rules in (wb.suggest(WHEN, [page(body)]), wb.correct(WHEN, answers(2, body=body)).rules):
        result = wb.extract(rules, page(body))
        assert ([record["title"] for record in result.records], kinds(result)) == (list(GIGS), asked)


def test_another_saved_page_with_the_same_box_does_not_settle_the_question():
    body = f"<section>{BANNER}</section>{LIST}"
    rules = wb.correct(WHEN, answers(2, body=body), pages=[page(body.replace("March", "April"))]).rules
    assert kinds(wb.extract(rules, page(body))) == {"rows"}


UNTITLED = '<div class="gig"><p>9 March 2027</p><p>20:00</p></div>'
DOUBTFUL = {
    "some rows lack a title": f"<main>{gigs(GIGS, 'March 2027')}{UNTITLED}</main>",
    "many rows repeat others": f"<main>{gigs(GIGS, 'March 2027') * 2}</main>",
}


@pytest.mark.parametrize("reason", DOUBTFUL)
def test_rows_that_look_wrong_stay_in_doubt_until_their_page_is_confirmed(reason):
    body = DOUBTFUL[reason]
    rules = wb.correct(WHEN, answers(2, body=body)).rules
    rules = wb.correct(WHEN, answers(3, body=body), rules=rules).rules
    result = wb.extract(rules, page(body))
    [doubt] = result.problems
    assert (doubt.kind, doubt.field) == ("unsure_rows", None)
    assert reason in doubt.sentence
    confirmed = wb.correct(WHEN, [wb.Example(page(body), result.texts)], rules=rules).rules
    assert wb.extract(confirmed, page(body)).problems == []


def test_the_table_that_holds_the_answers_is_not_joined_to_one_with_other_columns():
    events = "".join(f"<tr><td>{n} March 2027<td>20:00<td>{title}" for n, title in enumerate(GIGS, 4))
    papers = "".join(f"<tr><td>4 March 2027<td>20:00<td>Moss Trio<td>Paper {n}<td>Read" for n in range(1, 12))
    body = f'<table id="events">{events}</table><table id="papers">{papers}</table>'
    result = wb.extract(wb.correct(WHEN, answers(2, body=body)).rules, page(body))
    assert [record["title"] for record in result.records] == list(GIGS)


def test_a_field_that_the_given_rows_lack_is_still_read_in_the_others():
    prices = ["", "", '<p class="price">£12</p>', '<p class="price">£15</p>']
    body = "".join(
        f'<div class="gig"><h3>{title}</h3><p>{n} March 2027</p>{price}</div>'
        for n, (title, price) in enumerate(zip(GIGS, prices, strict=True), 4)
    )
    given = [{"title": title, "price": None} for title in GIGS[:2]]
    rules = wb.correct(listing(title="text", price="money"), [wb.Example(page(body), given, complete=False)]).rules
    assert [texts["price"] for texts in wb.extract(rules, page(body)).texts] == [None, None, "£12", "£15"]


def test_days_that_are_made_alike_are_no_question():
    def day(number, titles):
        shows = "".join(
            f"<li><span class=at>2{n}:00</span> <span class=act>{title}</span>" for n, title in enumerate(titles)
        )
        return f"<section><h2>{number} March 2027</h2><ul>{shows}</ul></section>"

    body = day(5, GIGS[:3]) + day(6, ["Salt", "Tide Songs"])
    given = [{"start": f"5 March 2027 2{n}:00", "title": title} for n, title in enumerate(GIGS[:2])]
    rules = wb.correct(listing(start="datetime", title="text"), [wb.Example(page(body), given, complete=False)]).rules
    result = wb.extract(rules, page(body))
    assert (len(result.records), result.problems) == (5, [])


def test_a_funds_rows_with_no_name_are_no_question():
    rows = [(f"T{n}", f"{name} Corp", "24.0%", f"${n},000") for n, name in enumerate(GIGS, 4)]
    rows += [("USD", "", "3.0%", "$500"), ("EUR", "", "1.0%", "$160")]
    body = "".join("<tr>" + "".join(f"<td>{text}" for text in row) for row in rows)
    result = guessed(f"<table><tr><th>Ticker<th>Name<th>Weight<th>Market value{body}</table>", template("holdings"))
    assert (len(result.records), result.problems) == (6, [])
