import random

import pytest

from workbench.runtime.values import numeric
from workbench.runtime.values.context import Context
from workbench.runtime.values.formats import Formats
from workbench.runtime.values.outlines import outlines_of
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Setting

WORDS = ["Kiln", "ZQAB", "USD", "Fr.", "million", "Canadian dollars", "to", "-", "(", ")", "$", "€", "%", "x 1000", "k"]


class Beside(Context):
    def __init__(self, *sides):
        self.sides = sides

    def beside(self):
        return self.sides


def figure(rng):
    number = rng.choice([f"{rng.randrange(10**7):,}", f"{rng.random() * 30:.2f}", str(rng.randrange(120)), "12.03"])
    return rng.choice(["{}", "{}", "${}", "{}%", "{} €"]).format(number)


def side(rng):
    return "".join(rng.choice([figure(rng), *rng.sample(WORDS, 2)]) + rng.choice(["", " ", " "]) for _ in range(2))


def test_rows_that_differ_in_names_and_digits_have_one_outline():
    assert outlines_of(["Kiln $42,310 ", "0.25% million"], None) == ["xxxx $99,999 ", "0.99% million"]


@pytest.mark.parametrize("kind", ["money", "number", "percent"])
def test_a_figure_that_is_read_by_its_outline_has_the_value_that_its_own_line_gives(kind, monkeypatch):
    rng = random.Random(kind)
    cells = [(figure(rng), Beside(side(rng), rng.choice(["", " "]) + side(rng))) for _ in range(600)]

    def outcomes():
        return [repr(TYPES[kind].parse_column([cell], Setting(Formats(decimal_mark=".")))) for cell in cells]

    quick = outcomes()
    monkeypatch.setattr(numeric, "_stands_apart", lambda *parts: False)
    assert quick == outcomes()
