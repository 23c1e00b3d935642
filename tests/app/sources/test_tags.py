import pytest

from workbench import WorkbenchError
from workbench.app.sources import tags


def test_tags_keep_one_spelling_and_a_bad_one_changes_nothing(fund, store):
    tags.set_tags(store, 1, " Berlin ,live  music,, berlin")
    with pytest.raises(WorkbenchError, match="at most 40"):
        tags.set_tags(store, 1, "x" * 41)
    assert tags.tags_of(store, 1) == ["Berlin", "live music"]
