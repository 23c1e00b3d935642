import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QLineEdit

import workbench as wb
from tests.gui.analyst import texts
from tests.servers import slow
from tests.sites import EVENTS, classic
from workbench.app.runs.status import status_of
from workbench.app.sources import demo
from workbench.gui.widgets import Table


@pytest.fixture
def demo_open(analyst):
    analyst.press("Open the demo")
    return analyst


def stored(analyst):
    store, id = analyst.store, analyst.context.review.source.id
    return store.sources.get(id), store.answers.key(id), store._db.rows("SELECT * FROM readings")


def test_newcomer_fixes_the_demo_commits_exports_and_reopens(demo_open, tmp_path):
    analyst, space = demo_open, demo_open.space
    analyst.type(analyst.field("title").editor, "Jazz Night")
    assert space.fields.matches.text.text() == "1 place on this page"
    assert analyst.script("[...CSS.highlights.get('wb-match')].map(String)") == ["Jazz Night"]
    analyst.press("Pick", analyst.field("price"))
    analyst.click("main .amount")
    analyst.click_cell(space.all_pages.table, 3, 7)
    analyst.keys("Ctrl+K")
    analyst.click("li.where")
    assert analyst.field("venue").editor.text() == "Weir Meadow"

    analyst.press("Apply edits")
    changes, first_page, _ = space.attempts.findChildren(Table)[-1], *space.attempts.findChildren(Table)[:2]
    assert texts(changes, 0) == ["folk-club.html", "title", "Old Mill Arts, 4 Weir Lane", "Folk Club"]
    assert texts(first_page, 1)[3].startswith("Too much text")
    assert stored(analyst)[0].version == 1
    analyst.press("Commit and approve")

    analyst.keys("Ctrl+E")
    analyst.will_save_as(tmp_path / "rules.json")
    analyst.press("Export…", analyst.dialog)
    rules = wb.Ruleset.model_validate_json((tmp_path / "rules.json").read_bytes())
    result = wb.extract(rules, wb.load(demo.FOLDER / "events/harvest-weekend.html"))
    assert ([result.texts[0][name] for name in ("title", "price", "venue")], result.problems) == (
        ["Harvest Weekend", "£18", "Mill Yard"],
        [],
    )

    analyst.quit()
    analyst.start()
    assert analyst.window.sources.topLevelItem(1).text(0) == "Old Mill (demo)\n✓ approved"
    assert (analyst.field("price").editor.text(), analyst.field("price").state.text()) == ("£25", "✓ confirmed")


def test_failed_correction_changes_nothing_and_keeps_the_edits(demo_open):
    analyst, before = demo_open, stored(demo_open)
    analyst.type(analyst.field("price").editor, "£25")
    analyst.type(analyst.field("title").editor, "Jazz Nihgt")
    assert analyst.space.fields.matches.text.text() == "Not on this page. Closest: “Jazz Night”"
    analyst.keys("Ctrl+Return")
    assert "1 field on 1 page still differs" in analyst.space.correcting.bar.text.text()
    assert (stored(analyst), analyst.field("title").editor.text()) == (before, "Jazz Nihgt")
    assert status_of(analyst.store, before[0]).state == "failed"
    analyst.press("Apply the fields that worked")
    analyst.press("Commit")
    assert [analyst.field(name).state.text() for name in ("title", "price")] == ["✎ edited", "✓ confirmed"]


def test_cancelled_correction_changes_nothing(demo_open, chat):
    analyst, before = demo_open, stored(demo_open)
    chat.script = [slow]  # holds the loop until Cancel is pressed
    analyst.type(analyst.field("title").editor, "Elsewhere")
    analyst.press("Apply edits", settle=False)
    analyst.wait(lambda: chat.asked)
    assert status_of(analyst.store, before[0]).state == "correcting"
    analyst.press("Cancel")
    assert (stored(analyst), analyst.space.correcting.bar.text.text()) == (before, "Cancelled. Nothing was changed.")
    assert status_of(analyst.store, before[0]).state == "in review"


def test_picking_widens_narrows_takes_a_selection_and_gives_addresses(demo_open):
    analyst, venue = demo_open, demo_open.field("venue")
    analyst.press("Pick", venue)
    analyst.click("td.time")
    analyst.page_key(Qt.Key.Key_Up)
    assert venue.editor.text() == "Starts 8:00 pm"
    analyst.page_key(Qt.Key.Key_Down)
    assert venue.editor.text() == "8:00 pm"
    analyst.select("p.about", "standards")
    assert venue.editor.text() == "standards"
    analyst.press("Pick", analyst.field("ticket_link"))
    analyst.click("aside a")
    assert analyst.field("ticket_link").editor.text() == "https://oldmill.example/events/folk-club"


def test_undo_redo_and_edits_that_survive_a_quit(demo_open):
    analyst = demo_open
    analyst.press("None", analyst.field("venue"))
    analyst.type(analyst.field("title").editor, "Jazz Night")
    analyst.keys("Ctrl+Z")
    assert analyst.field("title").editor.text() == "Old Mill Arts, 4 Weir Lane"
    analyst.keys("Ctrl+Shift+Z")
    analyst.quit()
    analyst.start()
    assert (analyst.field("title").editor.text(), analyst.field("venue").editor.placeholderText()) == (
        "Jazz Night",
        "not on this page",
    )


def test_rule_edited_as_css_then_an_old_version_restored(demo_open):
    analyst, space = demo_open, demo_open.space
    analyst.keys("Ctrl+3")
    analyst.click_cell(space.rules.table, 0, 1)
    analyst.type(space.rules.editors["css"], "main h1[")
    assert "not valid CSS" in space.rules.preview.text()
    analyst.type(space.rules.editors["css"], "main h1")
    assert space.rules.preview.text() == "On this page: Jazz Night"
    analyst.press("Try this rule")
    analyst.press("Commit and approve")
    analyst.keys("Ctrl+4")
    analyst.click_cell(space.history.table, 0, 0)
    analyst.click_cell(space.history.table, 1, 0, Qt.KeyboardModifier.ControlModifier)
    assert texts(space.history.differences, 0) == [
        "title",
        "The “title” paragraph",
        "The main heading in the main element",
    ]
    analyst.click_cell(space.history.table, 1, 0)
    analyst.press("Restore…")
    assert "jazz-night.html, title: Jazz Night" in analyst.dialog.text()
    analyst.press("Restore", analyst.dialog)
    assert texts(space.history.table, 0)[::3] == ["3", "Restored version 1"]


def test_dropped_pages_make_a_source_whose_fields_can_be_changed(analyst, tmp_path):
    (tmp_path / "a.html").write_text(f'<meta property="og:site_name" content="Mill Arts">{classic(*EVENTS[0])}')
    (tmp_path / "b.pdf").write_text("%PDF-1.4")
    analyst.drop(tmp_path / "a.html", tmp_path / "b.pdf")
    analyst.press("Create")
    assert "needs a name" in analyst.dialog.error.text()
    analyst.type(analyst.dialog.name, "Mill")
    analyst.press("Create")
    assert "b.pdf is a PDF" in analyst.dialog.text()
    analyst.dialog.accept()
    assert (analyst.field("venue").editor.text(), analyst.field("venue").state.text().strip()) == (
        "Old Mill",
        "unconfirmed",
    )
    analyst.type(analyst.field("description").editor, "Mill Arts")
    assert "the meta tag og:site_name" in analyst.space.fields.matches.text.text()
    analyst.menu("Fields…")
    analyst.dialog.findChild(Table).item(6, 0).setText("hall")
    analyst.press("Save")
    assert analyst.field("hall").editor.text() == "Old Mill"
    analyst.menu("Delete…")
    analyst.press("Delete", analyst.dialog)
    assert analyst.window.welcome.isVisible()


def test_change_by_a_command_shows_in_the_window(demo_open, answer):
    assert answer("Old Mill (demo)", {"jazz-night.html": {"title": "Jazz Night"}}).code == 0
    demo_open.wait(lambda: demo_open.field("title").editor.text() == "Jazz Night")


def test_controls_have_accessible_names(demo_open):
    for tab in range(5):
        demo_open.keys(f"Ctrl+{tab + 1}")
        buttons = [b for b in demo_open.shown(QAbstractButton) if type(b) is not QAbstractButton]
        assert all(b.accessibleName() or len(b.text()) > 2 for b in buttons)
        views = [view for view in demo_open.shown(QAbstractItemView) if not view.inherits("QHeaderView")]
        assert all(widget.accessibleName() for widget in (*demo_open.shown(QLineEdit), *views))


def test_theme_follows_the_system_and_the_layout_is_remembered(demo_open, qapp):
    for scheme, dark in ((Qt.ColorScheme.Dark, True), (Qt.ColorScheme.Light, False)):
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        demo_open.settle()
        assert (demo_open.window.grab().toImage().pixelColor(600, 5).lightness() < 128) is dark
    demo_open.space.down.setSizes([250, 400])
    demo_open.quit()
    demo_open.start()
    assert demo_open.space.down.sizes()[0] < demo_open.space.down.sizes()[1]
