import pytest

from tests.sites import schema
from workbench.app.review.arranging import Arrangement, arrange, copied, forms_of
from workbench.app.review.records import Doubt, Records, Row, most_useful_first
from workbench.app.review.saved_pages import read_saved_pages
from workbench.app.review.sides import Sides
from workbench.app.review.tabulating import Tabulation
from workbench.app.review.value_changes import value_changes
from workbench.runtime.checks.problems import Evidence, Kind, Problem, problem

FIELDS = schema("listing", film="text", price="money", rating="text")
FILM, PRICE, RATING = FIELDS.fields


def records(*rows):
    made = []
    for number, (film, amount, rating) in enumerate(rows):
        price = amount and {"amount": amount, "upper": None, "currency": "GBP"}
        texts = {"film": film, "price": amount and f"from £{amount}", "rating": rating}
        made.append(Row(1, number, texts, texts | {"price": price}))
    return Records(FIELDS, made, [], frozenset(["film", "price", "rating"]))


@pytest.mark.parametrize(
    ("how", "films"),
    [
        (Arrangement(sort_by="price"), ["Tar", "Rope", "Ebb"]),
        (Arrangement(sort_by="price", descending=True), ["Rope", "Tar", "Ebb"]),
        (Arrangement(search="pg FROM"), ["Rope"]),
        (Arrangement(only="empty"), ["Ebb"]),
    ],
)
def test_table_is_sorted_by_value_searched_and_filtered(how, films, job):
    table = records(("Ebb", None, "PG"), ("Rope", "10", "PG"), ("Tar", "9.50", "15"))
    assert [row.shown(FILM) for row in arrange(table, how, job).rows] == films


def test_two_odd_ratings_among_sixty_stand_out(job):
    ratings = ["PG", "12A", "15"] * 20 + ["TBC"] * 2
    table = records(*((f"Film {number}", str(number + 1), rating) for number, rating in enumerate(ratings)))
    *usual, odd = forms_of(table, RATING, job)
    assert (odd.example, len(odd.rows), odd.rare, any(form.rare for form in usual)) == ("TBC", 2, True, False)
    assert [row.number for row in arrange(table, Arrangement(form=odd), job).rows] == [60, 61]
    assert [(form.example, form.varied) for form in forms_of(table, PRICE, job)] == [("from £1", True)]


def test_copy_has_numbers_and_no_formula():
    rows = records(("=1+1", "9.50", "a\tb")).rows
    assert copied(rows, FIELDS.fields, False) == '\'=1+1\t9.50\t\tGBP\t"a\tb"'
    assert copied(rows, [PRICE], False) == "9.50"


def test_doubts_that_settle_most_come_first_and_kinds_take_turns():
    odd = [problem(Kind.UNUSUAL).at("film", row) for row in range(3)]
    rival = problem(Kind.RIVAL, rivals=("19:00",)).at("time", 0)
    question = Problem(Kind.AMBIGUOUS, Evidence(question="date_order"), "date", 1)
    ordered = most_useful_first(Doubt(1, found) for found in [*odd, problem(Kind.MOVED).at("time", 0), rival, question])
    assert [doubt.problem for doubt in ordered] == [question, rival, *odd]


def test_fields_that_no_page_has_get_no_column(fund, store, job):
    review = Sides(store, 1).own
    saved = read_saved_pages(store, review.source, review.rules, job)
    table = Tabulation(store, review.source, review.rules, saved.readings, review.editing.key, {}).run(job)
    assert [field.name for field in table.fields] == ["ticker", "name", "weight", "market_value"]
    assert {row.state(field) for row in table.rows for field in table.fields} == {"confirmed"}


def test_row_that_goes_as_another_comes_changes_no_row_between():
    before, after = ([{"film": name} for name in names] for names in ("ABCD", "BCDE"))
    changes = value_changes(FIELDS, 1, before, after, set())
    assert [(change.before, change.after) for change in changes] == [("A", None), (None, "E")]


def test_showings_that_join_their_film_are_not_lost():
    fields = schema("listing", title="text", time={"type": "time", "many": True, "expand": True})
    before = [{"title": "Salt", "time": [time]} for time in ("14:00", "18:00", "21:00")]
    changes = value_changes(fields, 1, before, [{"title": "Salt", "time": ["14:00", "18:00"]}], set())
    assert [change.before for change in changes] == ["Salt", ["21:00"]]
