from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from tests.guides import CITY, MILL, Venue, guide
from workbench.gui.collections import collection_view


def texts(table, place):
    return [table.item(row, place).text() for row in range(table.rowCount())]


def test_collection_is_made_asked_about_and_exported_in_the_window(analyst, cli, monkeypatch):
    mill = Venue(analyst.store, "mill", MILL, "2127-03-05")
    Venue(analyst.store, "city", CITY, "2127-03-05")
    analyst.window.go_to(None)
    analyst.press("Collections")
    view = analyst.window.collections
    analyst.press("New collection…")
    dialog = analyst.dialog
    analyst.type(dialog.name, "Leeds guide")
    analyst.press("Tick all shown", dialog)
    dialog.sources.setCurrentRow(1)
    next(one for one in dialog.findChildren(QToolButton) if one.accessibleName() == "Move up").click()
    analyst.press("Save", dialog)
    analyst.press("Set the time zone…")
    analyst.dialog.zone.setCurrentText("Europe/London")
    analyst.press("Save", analyst.dialog)
    analyst.press("Name the venues…")
    analyst.type(analyst.dialog.boxes["mill"], "Old Mill")
    analyst.press("Save", analyst.dialog)
    assert (view.advice.isVisible(), view.records.rowCount(), view.tabs.currentWidget()) == (False, 12, view.records)
    assert texts(view.records, 3)[0] == "mill, city"
    view.tabs.setCurrentWidget(view.pairs)
    analyst.press("Yes, the same")
    assert view.records.rowCount() == 11
    analyst.press("Changes and filters…")
    analyst.type(analyst.dialog.value, "private*")
    analyst.press("Add", analyst.dialog)
    next(item for item in analyst.dialog.counted.lines if item.text() == "price").setCheckState(Qt.CheckState.Unchecked)
    analyst.press("Save", analyst.dialog)
    edits = {"03-12,22:00": "03-13,21:00", "£11,On sale": "£11,Sold out", "£9,On sale": "£9,Cancelled", "£14": "£16"}
    mill.run(edits, more="River Lights,2127-08-01,19:00,£7,On sale", day="2127-03-06")
    analyst.context.stored.emit()
    view.tabs.setCurrentWidget(view.changes)
    analyst.settle()
    assert texts(view.changes, 0) == ["cancelled", "moved", "sold out", "new"]
    monkeypatch.setattr(collection_view, "choose_target", lambda *given: Path("guide.jsonl"))
    analyst.press("Export…")
    assert Path("guide.jsonl").read_text(encoding="utf-8") == cli("records", "Leeds guide").out


def test_record_is_edited_wherever_it_is_shown(analyst, cli):
    def edit(name, text):
        analyst.type(analyst.dialog.boxes[name], text)
        analyst.press("Save", analyst.dialog)

    mill, _ = guide(cli, analyst.store)
    cli("deliver", "mill", "mill.csv")
    analyst.window.go_to(mill.id)
    analyst.settle()
    analyst.context.focus(2, 0)
    analyst.menu("Edit this record once…")
    edit("title", "Open Stage")
    assert "Open Stage" in Path("mill.csv").read_text(encoding="utf-8")
    analyst.window.show_runs(mill.id)
    analyst.settle()
    analyst.press("Edit record…")
    edit("price", "free beer")
    assert "cannot be its price" in analyst.dialog.error.text()
    edit("price", "from £10")
    assert texts(analyst.space.runs.records, 3)[0] == "from £10"
    analyst.press("Collections")
    view = analyst.window.collections
    analyst.click_cell(view.records, texts(view.records, 0).index("Open Stage"), 0)
    analyst.press("Edit record…")
    analyst.press("Withdraw its edits", analyst.dialog)
    assert "Opne Stage" in texts(view.records, 0)
    assert texts(view.edits, 4) == ["price £12 → from £10"]
