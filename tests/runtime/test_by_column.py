import pickle

import pytest

from workbench.runtime.by_column import ByColumn, column_of, converted

ROWS = [{"name": "Moss", "seats": "3"}, {"name": None, "seats": "40"}, {"name": "Kiln", "seats": "7"}]
COLUMNS = {"name": ["Moss", None, "Kiln"], "seats": ["3", "40", "7"]}


def test_it_reads_as_the_list_does():
    rows = ByColumn.of(3, COLUMNS)
    assert (rows, rows[-1], rows[::2], repr(rows), rows[5:]) == (ROWS, ROWS[-1], ROWS[::2], repr(ROWS), [])
    assert pickle.loads(pickle.dumps(rows)) == rows != ROWS[:2]
    assert rows != ROWS[::-1]
    with pytest.raises(IndexError):
        rows[3]


@pytest.mark.parametrize("rows", [ROWS, ByColumn.of(3, COLUMNS)])
def test_either_gives_its_columns(rows):
    typed = converted(rows, {"seats": lambda column: list(map(int, column))})
    assert (column_of(typed, "seats"), column_of(typed, "price")) == ([3, 40, 7], [None] * 3)
    assert (typed[0], rows[0]["seats"]) == ({"name": "Moss", "seats": 3}, "3")
