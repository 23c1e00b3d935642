"""From an edit to a save."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLineEdit

from tests.gui.analyst import texts
from tests.servers import slow
from tests.sites import write_start_and_doors
from workbench.app.runs.status import status_of
from workbench.gui.widgets import Table


def stored(analyst):
    store, id = analyst.store, analyst.context.review.source.id
    return store.sources.get(id), store.answers.key(id), store._db.rows("SELECT * FROM readings")


def test_newcomer_fixes_the_demo_saves_and_takes_the_save_back(demo_open):
    analyst, space = demo_open, demo_open.space
    analyst.type(analyst.field("title").editor, "Jazz Night")
    assert space.record.matches.text.text() == "1 place on this page"
    assert analyst.script("[...CSS.highlights.get('wb-match')].map(String)") == ["Jazz Night"]
    assert analyst.offers("main .amount")[0] == "Use as price"
    analyst.choose("price")
    assert analyst.column("title")[:2] == ["Jazz Night", "Folk Club"]
    assert "Before: Old Mill Arts, 4 Weir Lane" in analyst.cell(1, "title").toolTip()
    assert stored(analyst)[0].version == 1

    analyst.keys("Ctrl+2")
    assert texts(analyst.shown(Table)[0], 1)[4].startswith("Too much text")
    analyst.press("Save")
    assert (stored(analyst)[0].approved, analyst.field("price").mark.toolTip().count("Confirmed by a person")) == (2, 1)
    analyst.keys("Ctrl+Z")
    assert (stored(analyst)[0].approved, stored(analyst)[1]) == (None, {})
    assert analyst.notice.startswith("The rules fit your answers")


def test_failure_opens_the_attempts_and_changes_nothing(demo_open):
    analyst, space, before = demo_open, demo_open.space, stored(demo_open)
    analyst.enter("title", "Jazz Nihgt")
    assert space.record.matches.text.text() == "Not on this page. Closest: “Jazz Night”"
    assert analyst.notice.startswith("No rule gives your title. The expected value is not on the saved page.")
    assert texts(analyst.shown(Table)[0], 0)[:2] == ["Page 1", "title"]
    assert (stored(analyst), status_of(analyst.store, before[0]).state) == (before, "failed")
    analyst.keys("Ctrl+Z")
    assert (space.tabs.currentWidget(), status_of(analyst.store, before[0]).state) == (space.records, "in review")


def test_newer_edit_cancels_the_running_correction_and_so_does_cancel(demo_open, chat):
    analyst, before = demo_open, stored(demo_open)
    chat.script = [slow, slow]  # holds the loop until it is cancelled
    analyst.enter("title", "Elsewhere", settle=False)
    analyst.wait(lambda: chat.asked)
    analyst.press("Cancel")
    assert (stored(analyst), analyst.notice) == (before, "Cancelled. Nothing was changed.")
    analyst.press("Try again", settle=False)
    analyst.wait(lambda: len(chat.asked) == 2)
    analyst.enter("title", "Jazz Night")
    assert analyst.column("title")[1] == "Folk Club"


def test_picked_value_is_widened_narrowed_or_selected(demo_open):
    analyst, venue = demo_open, demo_open.field("venue")
    analyst.use("td.time", "venue")
    analyst.page_key(Qt.Key.Key_Up)
    assert venue.text() == "Starts 8:00 pm"
    analyst.page_key(Qt.Key.Key_Down)
    assert venue.text() == "8:00 pm"
    analyst.select("p.about", "standards")
    analyst.choose("venue")
    assert venue.text() == "standards"


def test_what_is_being_typed_survives_a_quit(demo_open):
    analyst = demo_open
    analyst.type(analyst.field("title").editor, "Jazz Night")
    analyst.quit()
    analyst.start()
    assert analyst.column("title")[:2] == ["Jazz Night", "Folk Club"]


def test_rule_is_written_then_deleted_and_an_old_version_restored(demo_open):
    analyst, space = demo_open, demo_open.space
    analyst.keys("Ctrl+3")
    analyst.click_cell(space.rules.table, 0, 1)
    analyst.type(space.rules.editors["css"], "main h1[")
    assert "not valid CSS" in space.rules.preview.text()
    analyst.type(space.rules.editors["css"], "main h1")
    assert space.rules.preview.text() == "On this page: Jazz Night"
    analyst.press("Try this rule")
    analyst.press("Save")
    analyst.click_cell(space.rules.table, 0, 1)
    analyst.press("Delete")
    assert analyst.field("title").text() == ""
    analyst.keys("Ctrl+4")
    analyst.click_cell(space.history.table, 1, 0)
    analyst.press("Restore…")
    analyst.press("Restore", analyst.dialog)
    assert texts(space.history.table, 0)[::3] == ["4, runs", "Restored version 2"]
    assert analyst.field("title").text() == "Jazz Night"


def test_two_answers_that_conflict_are_named_and_can_be_kept(cli, tmp_path, request):
    (tmp_path / "a.jsonl").write_text('{"page": "a.html", "values": {"time": "20:00"}}')
    cli("add", "gigs", *write_start_and_doors(tmp_path), "--schema", "schema.json")
    cli("correct", "gigs", "a.jsonl")
    analyst = request.getfixturevalue("analyst")
    analyst.keys("Alt+Right")
    analyst.enter("time", "18:30")
    assert "follows “Start”" in analyst.notice and "follows “Doors”" in analyst.notice
    analyst.press("Keep both answers")
    assert "The rules fit your answers" in analyst.notice


def test_confirmed_values_that_yield_are_listed_and_a_field_is_forgotten(events, analyst):
    analyst.enter("venue", "Jazz Night")
    analyst.keys("Alt+Right")
    analyst.enter("venue", "Folk Club")
    assert "3 confirmed values would yield" in analyst.notice
    analyst.keys("Ctrl+2")
    [table] = [table for table in analyst.shown(Table) if "yield" in table.accessibleName()]
    assert [table.item(row, 2).text() for row in range(3)] == ["St Anne", "Pier Four", "Corn Exchange"]
    analyst.menu("Forget this field's answers…")
    analyst.press("Forget", analyst.dialog)
    assert analyst.field("venue").text() == ""


def test_change_by_a_command_shows_in_the_window(demo_open, answer):
    assert answer(demo_open.context.review.source.name, {"jazz-night.html": {"title": "Jazz Night"}}).code == 0
    demo_open.wait(lambda: demo_open.field("title").text() == "Jazz Night")


def test_controls_have_names_and_the_page_has_half_the_width_and_height(demo_open):
    view = demo_open.space.page.view
    assert (view.width() >= 1366 / 2, view.height() >= 768 / 2) == (True, True)
    for tab in range(4):
        demo_open.keys(f"Ctrl+{tab + 1}")
        buttons = [b for b in demo_open.shown(QAbstractButton) if not isinstance(b.parent(), QLineEdit | Table)]
        assert all(b.accessibleName() or len(b.text()) > 2 for b in buttons)
        views = [view for view in demo_open.shown(QAbstractItemView) if not view.inherits("QHeaderView")]
        assert all(w.accessibleName() for w in (*demo_open.shown(QLineEdit), *demo_open.shown(QComboBox), *views))


def test_page_that_would_teach_most_has_the_other_layout(demo_open):
    demo_open.keys("Ctrl+Shift+G")
    demo_open.keys("F7")
    assert demo_open.context.review.position in (3, 4)


def test_table_is_whole_when_its_source_is_opened_again(demo_open):
    source, prices = demo_open.context.source_id, demo_open.column("price")
    for id in (None, source):
        demo_open.window.go_to(id)
        demo_open.settle()
    assert (demo_open.column("price"), demo_open.space.records.table.horizontalHeader().isVisible()) == (prices, True)
