import pytest

from workbench.runtime.checks.problems import Kind, problem
from workbench.runtime.shipping.gathering import gathered, sentences

MISSING = problem(Kind.REQUIRED)


@pytest.mark.parametrize(
    ("rows", "place"),
    [
        ([0], "price, row 1"),
        ([None], "price"),
        (range(24), "price, rows 1-24"),
        ([0, 1, 2, 6, 8, 9], "price, rows 1-3, 7, 9-10"),
        (range(0, 20, 2), "price, rows 1, 3, 5, 7, 9, 11 and 4 more"),
    ],
)
def test_what_is_said_of_many_rows_is_said_once(rows, place):
    said = sentences([MISSING.at("price", row) for row in rows], is_listing=True)
    assert said == [f"{place}: This required field is missing."]


def test_a_page_that_is_one_record_has_no_row():
    assert sentences([MISSING.at("price", 0)], is_listing=False) == ["price: This required field is missing."]


def test_other_pages_fields_and_texts_stay_apart():
    problems = [("a", MISSING.at("price", 0)), ("b", MISSING.at("price", 1)), ("a", MISSING.at("title", 2))]
    problems += [("a", problem(Kind.WORDS, text).at("price", 3)) for text in ("2 for $3", "Save $5")]
    assert [same.rows for same in gathered(problems, True)] == [[0], [1], [2], [3], [3]]
    assert len(gathered(problems, True, most=2)) == 2
