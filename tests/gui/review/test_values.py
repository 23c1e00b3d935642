"""What the window shows of a value besides its text, and what it lets be clicked."""

import json

from PySide6.QtCore import Qt

from tests.sites import schema
from workbench.gui.dialogs.schema_editor import SchemaEditor


def test_rows_that_stand_only_in_json_are_clicked_in_a_table(analyst, show):
    shows = [{"act": act, "path": f"/e/{number}"} for number, act in enumerate(("Moss Trio", "Reed Choir", "Low Tide"))]
    show(
        schema("listing", who="text", hall={"fixed": "Pier Room"}, page="url"),
        '<link rel="canonical" href="https://pier.example/"><style>html, body { height: 100%; overflow: hidden }</style>'
        f'<div id="app" style="height: 100vh"></div><script type="application/json">{json.dumps({"shows": shows})}</script>',
    )
    assert analyst.script("getComputedStyle(document.querySelector('json-table')).display") == "table"
    for column, name in ((1, "who"), (2, "page")):
        analyst.use(f"json-row:nth-child(2) json-cell:nth-child({column})", name)
    last = [analyst.column(name)[2] for name in ("who", "hall", "page")]
    assert last == ["Low Tide", "Pier Room", "…/e/2"]
    assert "https://pier.example/e/2" in analyst.cell(2, "page").toolTip()


def test_clicks_land_in_frames_and_shadow_roots(analyst, show):
    show(
        schema(act="text", hall="text"),
        '<iframe srcdoc="<p class=act>Moss Trio</p>"></iframe>'
        '<x-hall><template shadowrootmode="open"><p class="hall">Pier Room</p></template></x-hall>',
    )
    for name in ("act", "hall"):
        analyst.use(f"p.{name}", name)
    assert analyst.context.paged.traced.result.texts == [{"act": "Moss Trio", "hall": "Pier Room"}]


def test_question_takes_one_key_and_a_value_says_what_it_passed_or_broke(analyst, show):
    fields = schema(reviews="number", price={"type": "money", "maximum": 20, "pattern": r"£\d"})
    show(fields, '<h1>Moss Trio</h1><p class="reviews">(128)</p><p class="price">£25</p>')
    space = analyst.space
    analyst.enter("price", "£25")
    assert all(part in space.doubt.reason.text() for part in ("does not match the pattern", "over the maximum"))
    analyst.enter("reviews", "(128)")
    assert space.doubt.heading.text() == "What is (128) on this site?"
    analyst.keys("Ctrl+1")
    analyst.keys("2")
    analyst.keys("Ctrl+S")
    space.record.edit(0)
    assert analyst.column("reviews") == ["-128"]
    assert space.record.notes.text.text().startswith("The page says “128”. Confirmed by a person. Passed: is a number")


def test_schema_editor_hides_constraints_and_sets_fixed_and_expand(qtbot):
    editor = SchemaEditor()
    qtbot.addWidget(editor)
    editor.show_schema(schema(hall="text", time="time"))
    headings = [editor.table.horizontalHeaderItem(place).text() for place in range(editor.table.columnCount())]
    assert editor.table.isColumnHidden(headings.index("Pattern"))
    editor.constraints.click()
    assert not editor.table.isColumnHidden(headings.index("Pattern"))
    editor.table.item(0, headings.index("Fixed value")).setText("Pier Room")
    editor.table.item(1, headings.index("Expand")).setCheckState(Qt.CheckState.Checked)
    assert editor.schema() == schema(hall={"fixed": "Pier Room"}, time={"type": "time", "many": True, "expand": True})


def test_columns_fit_the_table_and_widen_for_corrected_values(analyst, show):
    rows = [
        f"<li><h3>Act {n}</h3><p>The long name of the act that plays on night {n}</p><time>{n} March 2027</time>"
        for n in range(1, 20)
    ]
    show(schema("listing", title="text", date="date"), f"<ul>{''.join(rows)}</ul>")
    table = analyst.space.records.table
    analyst.use("li p", "title")
    assert analyst.cell(1, "title").text().endswith("night 2")
    assert table.columnWidth(1) >= table.sizeHintForColumn(1)
    assert table.horizontalScrollBar().maximum() == 0


def test_long_texts_share_the_table_without_a_scroll_bar(analyst, show):
    words = "of many words that go on and on, far past the end of any column in the table"
    rows = [
        f"<li><h3>Act {n} {words}</h3><p class='venue'>Hall {n} {words}</p><p class='description'>A night {words}, {words}.</p>"
        for n in range(20)
    ]
    show(schema("listing", title="text", venue="text", description="text"), f"<ul>{''.join(rows)}</ul>")
    table = analyst.space.records.table
    assert (len(table.fields), table.horizontalScrollBar().maximum()) == (3, 0)


def test_a_time_names_its_zone_and_can_be_typed_as_it_is_shown(analyst, show):
    rows = [f"<li><h3>Act {n}</h3><p>{n} March 2027</p><p>{n}:30 pm EST</p>" for n in range(1, 6)]
    show(schema("listing", title="text", date="date", time="time"), f"<ul>{''.join(rows)}</ul>")
    assert analyst.column("time")[0] == "13:30 UTC-05:00"
    analyst.enter("time", "13:30 UTC-05:00")
    assert analyst.notice.startswith("The rules fit your answers. Nothing else changes.")
