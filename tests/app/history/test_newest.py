from pathlib import Path

import openpyxl
import pytest

from tests.sites import classic
from tests.watching import WEEK, Hall, edited
from workbench import WorkbenchError
from workbench.app.history.newest import fresh_run, save_all


def test_all_sources_go_to_one_file_and_what_it_lacks_is_told(fund, cli, store, job):
    with pytest.raises(WorkbenchError, match="Left out, with no records yet: fund"):
        save_all(store, [1], Path("all.xlsx"), job)
    cli("run", "fund")
    store.sources.rename(1, "History")
    Hall(cli, "a[1]").run(edited(WEEK, 1, price="£1.2.3"))
    pier = Hall(cli, "pier")
    pier.run()
    pier.break_down()
    assert save_all(store, [1, 2, 3], Path("all.xlsx"), job) == [
        "Saved 20 records of 3 sources to all.xlsx.",
        "Without what their last run held back: a[1].",
        "With records from before a quarantine: pier.",
    ]
    book = openpyxl.load_workbook("all.xlsx")
    assert {sheet.title: sheet.max_row - 1 for sheet in book} == {"a 1 and 1 more": 15, "History (2)": 5}
    assert "Left out, since their records are no events: History." in save_all(store, [1, 2, 3], Path("all.ics"), job)
    assert Path("all.ics").read_text(encoding="utf-8").count("BEGIN:VEVENT") == 15
    with pytest.raises(WorkbenchError, match="cannot hold several sources"):
        save_all(store, [1], Path("all.csv"), job)


def test_a_run_is_no_longer_fresh_once_a_saved_page_is_added_or_removed(events, cli, store, tmp_path):
    source = store.sources.named("shows")
    cli("run", "shows")
    assert fresh_run(store, source)
    (tmp_path / "late.html").write_text(classic("Late Film", "$5", "Boat Shed"))
    cli("add", "shows", "late.html")
    assert fresh_run(store, source) is None
    cli("run", "shows")
    store.pages.remove(store.pages.saved(source.id)[-1].id)
    assert fresh_run(store, source) is None
    (tmp_path / "later.html").write_text(classic("Later Film", "$6", "Boat Shed"))
    cli("run", "shows", "old", "later.html")
    assert fresh_run(store, source)
