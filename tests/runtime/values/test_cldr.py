import pytest
from babel import localedata

from workbench.runtime.values import cldr


@pytest.mark.parametrize("name", ["de", "de_AT", "nb", "zh"])
def test_foreign_words_are_those_that_babel_gives_with_all_of_its_tables(monkeypatch, name):
    quick = list(cldr.entries(name, is_own=False))
    monkeypatch.setattr(cldr, "_word_tables", localedata.load)
    assert quick == list(cldr.entries(name, is_own=False)) != []
