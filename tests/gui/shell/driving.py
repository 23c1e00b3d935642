"""What a person does outside the workspace."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def notice_commands(analyst):
    analyst.context.reload()
    analyst.settle()


def paste(analyst, text):
    QApplication.clipboard().setText(text)
    analyst.keys("Ctrl+V")


def to_overview(analyst):
    notice_commands(analyst)
    analyst.keys("Ctrl+9")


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
    analyst.settle()


def side_names(analyst):
    view = analyst.window.side_bar.list
    return [view.item(number).text() for number in range(view.count())]


def click_source(analyst, name):
    view = analyst.window.side_bar.list
    item = view.item(side_names(analyst).index(name))
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.visualItemRect(item).center())
    analyst.settle()


def choose(analyst, box, text):
    """From a combo box's list."""
    QTest.mouseClick(box, LEFT)
    view = box.view()
    view.setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(view, Qt.Key.Key_Return)
    analyst.settle()
