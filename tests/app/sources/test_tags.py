import pytest

from workbench import WorkbenchError
from workbench.app.sources import settings


def test_tags_keep_one_spelling_and_a_bad_one_changes_nothing(fund, store):
    settings.set_tags(store, 1, " Berlin ,live  music,, berlin")
    with pytest.raises(WorkbenchError, match="at most 40"):
        settings.set_tags(store, 1, "x" * 41)
    assert settings.tags_of(store, 1) == ["Berlin", "live music"]
