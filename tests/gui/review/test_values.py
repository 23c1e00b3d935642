"""What the window shows of a value besides its text, and what it lets be clicked."""

import json
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from tests.gui.analyst import texts
from tests.sites import FUND, schema, table
from workbench.app.sources import catalog
from workbench.app.sources.templates import template
from workbench.gui.dialogs.schema_editor import SchemaEditor
from workbench.gui.widgets import Table


@pytest.fixture
def show(analyst, job):
    def open_source(fields, html):
        Path("p.html").write_text(f'<!doctype html><html lang="en"><meta charset="utf-8">{html}', encoding="utf-8")
        added = catalog.new_source(analyst.store, "site", fields, ["p.html"], job)
        analyst.window.go_to(added.source.id, None)
        analyst.settle()

    return open_source


def test_rows_that_stand_only_in_json_are_clicked_in_a_table(analyst, show):
    shows = [{"act": act, "path": f"/e/{number}"} for number, act in enumerate(("Moss Trio", "Reed Choir", "Low Tide"))]
    show(
        schema("listing", who="text", hall={"fixed": "Pier Room"}, page="url"),
        '<link rel="canonical" href="https://pier.example/"><style>html, body { height: 100%; overflow: hidden }</style>'
        f'<div id="app" style="height: 100vh"></div><script type="application/json">{json.dumps({"shows": shows})}</script>',
    )
    assert analyst.script("getComputedStyle(document.querySelector('json-table')).display") == "table"
    analyst.press("Pick")
    for column in (1, 2):  # the fixed field is passed over
        analyst.click(f"json-row:nth-child(2) json-cell:nth-child({column})")
    analyst.press("Apply edits")
    assert texts(analyst.space.fields.rows.table, 2) == ["Low Tide", "Pier Room", "https://pier.example/e/2"]


def test_clicks_land_in_frames_and_shadow_roots(analyst, show):
    show(
        schema(act="text", hall="text"),
        '<iframe srcdoc="<p class=act>Moss Trio</p>"></iframe>'
        '<x-hall><template shadowrootmode="open"><p class="hall">Pier Room</p></template></x-hall>',
    )
    for name in ("act", "hall"):
        analyst.press("Pick", analyst.field(name))
        analyst.click(f"p.{name}")
    analyst.press("Apply edits")
    analyst.press("Commit")
    assert analyst.context.paged.traced.result.texts == [{"act": "Moss Trio", "hall": "Pier Room"}]


def test_form_shows_a_fixed_field_a_typed_value_and_answers_a_question(analyst, show):
    show(schema(reviews="number", hall={"fixed": "Pier Room"}), '<h1>Moss Trio</h1><p class="reviews">(128)</p>')
    hall = analyst.field("hall")
    assert (hall.editor.text(), hall.editor.isEnabled(), hall.pick.isEnabled()) == ("Pier Room", False, False)
    analyst.type(analyst.field("reviews").editor, "(128)")
    analyst.press("Apply edits")
    analyst.press("Commit")
    assert "What is (128) on this site?" in analyst.space.guide.text.text()
    analyst.press("Answer…")
    [box] = [box for box in analyst.dialog.findChildren(QComboBox) if box.findData("count") >= 0]
    box.setCurrentIndex(box.findData("negative"))
    analyst.press("Save", analyst.dialog)
    assert (analyst.field("reviews").typed.text(), analyst.field("reviews").note.text()) == ("= -128", "")


def test_every_problem_of_a_value_is_shown(analyst, show):
    fields = schema(price={"type": "money", "maximum": 20, "pattern": r"£\d"})
    show(fields, '<h1>Moss Trio</h1><p class="price">£25</p>')
    analyst.type(analyst.field("price").editor, "£25")
    analyst.press("Apply edits")
    analyst.press("Commit")
    note = analyst.field("price").note.text()
    assert ("does not match the pattern" in note, "over the maximum" in note) == (True, True)


def test_left_out_row_is_named_in_the_review_and_in_its_run(analyst, show):
    show(template("holdings"), table([*FUND, ("", "Total", "100.0%", "$10,000,000")]))
    assert "Left out: “Total 100.0% $10,000,000” is a total." in analyst.space.fields.rows.facts.text()
    analyst.press("Approve")
    analyst.keys("F5")
    analyst.press("Left out…")
    assert texts(analyst.dialog.findChild(Table), 0) == ["Total 100.0% $10,000,000", "a total", "p.html"]


def test_left_out_row_is_brought_back_with_a_click(analyst, show):
    show(template("holdings"), table([*FUND, ("", "Total", "100.0%", "$10,000,000")]))
    rows = analyst.space.fields.rows
    assert rows.table.rowCount() == 5
    analyst.press("Add row")
    analyst.click("tr:last-child td:nth-child(2)")
    assert (texts(rows.table, 5)[:2], "Left out" in rows.facts.text()) == (["", "Total"], False)


def test_schema_editor_sets_fixed_and_expand(qtbot):
    editor = SchemaEditor()
    qtbot.addWidget(editor)
    editor.show_schema(schema(hall="text", time="time"))
    headings = [editor.table.horizontalHeaderItem(place).text() for place in range(editor.table.columnCount())]
    editor.table.item(0, headings.index("Fixed value")).setText("Pier Room")
    editor.table.item(1, headings.index("Expand")).setCheckState(Qt.CheckState.Checked)
    assert editor.schema() == schema(hall={"fixed": "Pier Room"}, time={"type": "time", "many": True, "expand": True})
