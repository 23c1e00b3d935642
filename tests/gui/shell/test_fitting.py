"""Small screens, and the way of the Tab key."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from tests.gui.shell.driving import to_overview


def test_every_view_fits_half_of_a_full_hd_screen(analyst):
    window = analyst.window
    for name in ("programme", "events", "holdings"):
        analyst.menu(f"Add the {name} demo")
    to_overview(analyst)
    analyst.type(window.side_bar.search, "mill")
    analyst.settle()
    for place in ("Inbox", "New source"):
        analyst.menu(place)
    assert window.minimumSizeHint().width() <= 960


def test_a_wide_dialog_stays_on_the_screen_and_shows_whole_type_names(analyst):
    analyst.menu("Add the events demo")
    analyst.menu("Fields…")
    dialog = analyst.dialog
    assert dialog.width() <= dialog.screen().availableSize().width() < 1000
    boxes = [box for box in dialog.findChildren(QComboBox) if box.accessibleName() == "Type"]
    assert boxes and all(box.width() >= box.sizeHint().width() for box in boxes)


def test_tab_goes_from_the_page_through_its_record_to_the_table_and_save(analyst):
    analyst.menu("Add the programme demo")
    window = analyst.window
    window.activateWindow()
    analyst.wait(window.isActiveWindow)
    analyst.field("title").editor.setFocus()
    way = []
    while "Sources" not in way and len(way) < 40:
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        focused = window.focusWidget()
        way.append(focused.accessibleName() or getattr(focused, "text", str)())
    wanted = ["date", "link", "All rows are right", "Search the records", "Records", "Save", "New source", "Sources"]
    assert [name for name in way if name in wanted] == wanted
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab, Qt.KeyboardModifier.ShiftModifier)
    assert window.focusWidget().accessibleName() == way[-2]
