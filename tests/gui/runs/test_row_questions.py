from datetime import date
from pathlib import Path

import pytest

from tests.app.runs.test_unread import OTHERS, ROWS, in_a_box
from tests.gui.shell.driving import notice_commands, press_step, to_overview
from tests.programmes import GIGS, gigs, programme, tiles
from workbench.app.runs.status import overview


@pytest.fixture
def hall(cli):
    Path("fields.json").write_text(GIGS.model_dump_json())
    Path("hall.html").write_text(programme(ROWS))
    assert [cli("add", "hall", "hall.html", "--schema", "fields.json").code, cli("approve", "hall").code] == [0, 0]


def shipped(analyst):
    [status] = overview(analyst.store)
    return status.health, status.last_run.summary.records


def outlined(analyst, view):
    """Returns how many elements the view outlines strongly."""
    analyst.wait(lambda: view.is_ready)
    return view._state["mark"].count('"strong": true')


@pytest.mark.parametrize(("answer", "records"), [("Read them", 15), ("Leave them out", 12)])
def test_unread_records_are_outlined_and_one_click_answers(hall, cli, analyst, answer, records):
    Path("hall.html").write_text(programme(ROWS, after=in_a_box(OTHERS)))
    assert cli("run", "hall", "hall.html").code == 1
    to_overview(analyst)
    press_step(analyst, "hall")
    view = analyst.window.quarantine
    assert "Are the unread records wanted?" in view.advice.text()
    assert outlined(analyst, view.after.view) == 3
    analyst.press(answer, view)
    assert shipped(analyst) == ("healthy", records)


def test_wanted_records_in_other_markup_open_their_page_for_correction(hall, cli, analyst):
    Path("hall.html").write_text(programme(ROWS, after=f"<section>{tiles(OTHERS)}</section>"))
    assert cli("run", "hall", "hall.html").code == 1
    to_overview(analyst)
    press_step(analyst, "hall")
    analyst.press("Read them", analyst.window.quarantine)
    assert analyst.window.view is analyst.space
    assert outlined(analyst, analyst.space.page.frames[0].view) >= 3


def test_one_held_page_of_several_is_asked_about_in_the_inbox(hall, cli, analyst):
    Path("b.html").write_text(programme(gigs(5, date(2037, 9, 1), seed=31)))
    Path("c.html").write_text(programme(gigs(5, date(2037, 11, 1), seed=32), after=in_a_box(OTHERS)))
    assert cli("run", "hall", "hall.html", "b.html", "c.html").code == 1
    notice_commands(analyst)
    analyst.keys("Ctrl+8")
    assert outlined(analyst, analyst.window.inbox.view) == 3
    analyst.press("Read them", analyst.window.inbox)
    assert shipped(analyst) == ("healthy", 25)
