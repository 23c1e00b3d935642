from pathlib import Path

import openpyxl
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPushButton

from tests.gui.shell.driving import choose, click_source, inbox, side_names, to_overview
from tests.watching import WEEK, Hall, edited
from workbench.app.language_model import model_choice
from workbench.llm.settings import Choice


def test_search_tags_and_state_narrow_the_side_bar_the_overview_and_what_is_saved(fund, cli, analyst):
    Hall(cli, "<b>Pier").run(edited(WEEK, 1, price="£1.2.3"))
    Hall(cli, "Old Mill").run()
    to_overview(analyst)
    side = analyst.window.side_bar
    assert side_names(analyst) == ["<b>Pier", "fund", "Old Mill"]
    click_source(analyst, "Old Mill")
    analyst.menu("Tags…")
    analyst.type(analyst.dialog.findChild(QLineEdit), "Leeds, jazz")
    analyst.press("Save", analyst.dialog)
    to_overview(analyst)
    analyst.type(side.search, "JAZZ mill")
    assert side_names(analyst) == ["Old Mill"]
    choose(analyst, side.state, "Needs you")
    analyst.press("No match. Show all")
    choose(analyst, side.state, "Held")
    assert inbox(analyst) == [("<b>Pier", "held", "Review held records")]
    choose(analyst, side.state, "All states")
    choose(analyst, side.tag, "Leeds")
    analyst.will_save_as(Path("leeds.xlsx").absolute())
    analyst.press("Export 1…")
    assert openpyxl.load_workbook("leeds.xlsx").sheetnames == ["Old Mill"]
    assert analyst.window.notice.text.text().startswith("Saved 8 records of 1 source")


def unnamed(root):
    controls = []
    for kind in (QAbstractButton, QLineEdit, QComboBox, QAbstractSpinBox, QAbstractItemView):
        controls += [found for found in root.findChildren(kind) if found.isVisible()]
    own = [c for c in controls if not isinstance(c.parent(), QLineEdit | QAbstractSpinBox | QAbstractItemView)]
    return [c for c in own if not (c.accessibleName() or (isinstance(c, QAbstractButton) and c.text()))]


def out_of_reach(window):
    """The buttons that Tab never comes to."""
    reached = set()
    for _ in range(30):
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        reached.add(window.focusWidget())
    return [b.text() for b in window.findChildren(QPushButton) if b.isVisible() and b.isEnabled() and b not in reached]


def test_every_control_has_a_name_and_is_reached_by_tab(cli, analyst):
    Hall(cli).run(edited(WEEK, 1, price="£1.2.3"))
    to_overview(analyst)
    for place in ("New source", "Overview", "Inbox"):
        analyst.menu(place)
        assert unnamed(analyst.window) == []
        assert out_of_reach(analyst.window) == []
    analyst.window.show_runs(1)
    analyst.settle()
    assert unnamed(analyst.space.runs) == []
    for name in ("Alerts…", "Schedule…", "Route…", "Tags…", "Export rules or source…"):
        analyst.menu(name)
        assert unnamed(analyst.dialog) == []
        analyst.dialog.reject()


def test_no_two_menu_lines_share_a_key(analyst):
    keys = [key.toString() for action in analyst.window.menu_actions.values() for key in action.shortcuts()]
    assert sorted(keys) == sorted(set(keys))


def test_model_is_off_until_turned_on_and_can_be_tested(analyst, chat):
    chat.script = [{"word": "lantern"}]
    analyst.menu("Language model…")
    dialog = analyst.dialog
    assert not dialog.enabled.isChecked()
    analyst.type(dialog.base_url, f"{chat.url}/v1")
    analyst.type(dialog.model, "small")
    analyst.press("Test")
    assert dialog.verdict.text().startswith("✓ small answered")
    dialog.enabled.click()
    analyst.press("Save")
    assert model_choice(analyst.store) == Choice(enabled=True, base_url=f"{chat.url}/v1", model="small")
