"""What a person does outside the workspace."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def rest(analyst):
    """Until every job has ended and every view is filled."""
    analyst.qtbot.wait(10)
    analyst.wait(lambda: not analyst.context.busy and not analyst.window.is_loading)
    analyst.qtbot.wait(10)
    if analyst.window.is_loading or analyst.context.busy:
        rest(analyst)


def notice_commands(analyst):
    analyst.context.reload()
    rest(analyst)


def paste(analyst, text):
    QApplication.clipboard().setText(text)
    analyst.keys("Ctrl+V")
    rest(analyst)


def to_overview(analyst):
    notice_commands(analyst)
    analyst.keys("Ctrl+9")
    rest(analyst)


def inbox(analyst):
    """Each line's name, state and button."""
    lines = [line for line in analyst.window.overview.list.entries if not isinstance(line, str)]
    return [(line.name, line.condition.value, line.step and line.step.value) for line in lines]


def press_step(analyst, name):
    """The button in a source's line of the overview."""
    view = analyst.window.overview.list
    item = view.item(next(n for n, line in enumerate(view.entries) if getattr(line, "name", None) == name))
    view.scrollToItem(item)
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.button_box(view.visualItemRect(item)).center())
    rest(analyst)


def side_names(analyst):
    view = analyst.window.side_bar.list
    return [view.item(number).text() for number in range(view.count())]


def click_source(analyst, name):
    view = analyst.window.side_bar.list
    item = view.item(side_names(analyst).index(name))
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.visualItemRect(item).center())
    rest(analyst)


def press(analyst, text, within=None):
    analyst.press(text, within)
    rest(analyst)


def choose(analyst, box, text):
    """From a combo box's list."""
    QTest.mouseClick(box, LEFT)
    view = box.view()
    view.setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(view, Qt.Key.Key_Return)
    rest(analyst)


def row_texts(table, row):
    return [table.item(row, column).text() for column in range(table.columnCount())]
