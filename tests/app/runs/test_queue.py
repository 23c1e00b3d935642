import pytest

import workbench as wb
from tests.sites import classic
from workbench.app.runs import queue


def test_value_that_cannot_be_typed_never_ships_blank(events, cli, store, job, tmp_path):
    (tmp_path / "old/odd.html").write_text(classic("Late Film", "ask us", "Boat Shed"))
    cli("run", "shows", "old")
    [group] = queue.review_queue(store)
    with pytest.raises(wb.WorkbenchError, match="would ship blank"):
        queue.accept(store, group, group.items, job)
    for item in group.items:
        store.runs.accept(group.source.id, item.key)
    ran = cli("run", "shows", "old")
    assert (ran.code, len(ran.lines), all(line["price"] for line in ran.lines)) == (1, 5, True)
