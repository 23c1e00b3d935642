"""A schedule that gives each meeting a day, a time and a room, and no title."""

import pytest

import workbench as wb
from workbench.app.sources.templates import template

ROOMS = ["Mill Annex Room 4", "NORTH", "Weir Hall", "Quay Campus", "EAST"]
TITLES = ["Budget Hearing", "Audit Committee", "Park Committee", "Annual Retreat", "Special Session"]


@pytest.mark.parametrize(("texts", "doubts"), [(ROOMS, {("title", "unsure")}), (TITLES, set())])
def test_a_title_that_reads_as_a_room_is_in_doubt(tmp_path, texts, doubts):
    rows = [f"<div><p>March {day}, 2027</p><p>1:30 p.m.</p><p>{text}</p></div>" for day, text in enumerate(texts, 8)]
    (tmp_path / "board.html").write_text(f"<html><body><h1>Board</h1>{''.join(rows)}</body></html>")
    page = wb.load(tmp_path / "board.html")
    result = wb.extract(wb.suggest(template("programme"), [page]), page)
    assert (len(result.records), {(problem.field, problem.kind) for problem in result.problems}) == (5, doubts)
