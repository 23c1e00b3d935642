"""Drive the real window as a person does, with clicks and keys."""

import json

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QWidget

from workbench.app.application import App
from workbench.gui.shell.window import Window
from workbench.gui.viewer.page_view import WORLD

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Analyst:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.start()

    def start(self):
        self.window = Window(App())
        self.context, self.space, self.store = self.window.context, self.window.workspace, self.window.context.app.store
        self.window.resize(1366, 768)
        self.window.show()
        self.settle()

    def quit(self):
        for dialog in self.window.findChildren(QDialog):
            dialog.close()
        self.window.close()
        self.window.dispose()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def settle(self):
        """Until the jobs are done and the page is there."""
        self.qtbot.wait(10)
        self.wait(self._is_idle)
        self.qtbot.wait(10)  # a widget that a job's result added is shown on the next turn of the loop

    def _is_idle(self):
        return not self.context.working and all(f.view.is_ready for f in self.space.page.frames if f.side())

    @property
    def dialog(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()][-1]

    def press(self, text, within=None, settle=True):
        self.qtbot.wait(10)
        buttons = (within or self.window).findChildren(QAbstractButton)
        button = next(b for b in buttons if b.text() == text and b.isVisible() and b.isEnabled())
        QTest.mouseClick(button, LEFT)
        if settle:
            self.settle()

    def menu(self, text):
        assert self.window.menu_actions[text].isEnabled()
        self.window.menu_actions[text].trigger()
        self.settle()

    def keys(self, sequence):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(sequence))
        self.settle()

    def field(self, name):
        return next(row for row in self.space.record.rows if row.field.name == name)

    def enter(self, name, text, settle=True):
        """Type a field's value for the record in hand, and press Enter."""
        self.space.record.edit(self.space.record.rows.index(self.field(name)))
        self.type(self.field(name).editor, text)
        QTest.keyClick(self.field(name).editor, Qt.Key.Key_Return)
        if settle:
            self.settle()

    def offers(self, css):
        """Click on the page, and read the menu."""
        self.click(css)
        return [action.text().partition("\t")[0] for action in self.space.offers.actions() if action.text()]

    def choose(self, text, menu=None):
        """Click a line of the open menu, or of one of its submenus."""
        menu = menu or QApplication.activePopupWidget()
        for own in (menu, *(action.menu() for action in menu.actions() if action.menu())):
            for action in own.actions():
                if action.text().partition("\t")[0] in (text, f"Use as {text}"):
                    if own is not menu:
                        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(own.menuAction()).center())
                    QTest.mouseClick(own, LEFT, PLAIN, own.actionGeometry(action).center())
                    self.settle()
                    return
        raise AssertionError(f"The menu has no {text}")

    def use(self, css, name, view=None):
        self.click(css, view)
        self.choose(name)

    def column(self, name):
        """A column of the table of records, as it is shown."""
        table = self.space.records.table
        place = [field.name for field in table.fields].index(name) + 1
        return [table.item(row, place).text().strip() for row in range(table.rowCount())]

    def cell(self, row, name):
        table = self.space.records.table
        return table.item(row, [field.name for field in table.fields].index(name) + 1)

    @property
    def notice(self):
        return self.space.bar.text.text()

    def type(self, editor, text):
        QTest.mouseClick(editor, LEFT)
        editor.setFocus()
        editor.selectAll()
        for character in text:
            QApplication.sendEvent(editor, QKeyEvent(QEvent.Type.KeyPress, 0, PLAIN, character))

    def click_cell(self, table, row, column, modifier=PLAIN):
        table.scrollToItem(table.item(row, column))
        QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualItemRect(table.item(row, column)).center())
        self.settle()

    def script(self, code, view=None):
        results = []
        (view or self.space.page.view).page().runJavaScript(f"JSON.stringify({code})", WORLD, results.append)
        self.wait(lambda: results)
        return json.loads(results[0])

    def _point(self, view, box, share):
        return QPoint(
            *(round(at * view.zoomFactor()) for at in (box["x"] + share * box["width"], box["y"] + box["height"] / 2))
        )

    def _box(self, view, css, part=""):
        """Where an element is, or a part of its first text."""
        self.wait(lambda: view.is_ready)
        code = """((css, part) => {
            const node = document.querySelector(css), range = new Range(), at = node.firstChild?.data?.indexOf(part);
            node.scrollIntoView({block: "center"});
            if (part) { range.setStart(node.firstChild, at); range.setEnd(node.firstChild, at + part.length); }
            else range.selectNodeContents(node);
            return (node.firstChild ? range : node).getBoundingClientRect();
        })"""
        box = self.script(f"{code}(...{json.dumps([css, part])})", view)
        scrolled = self.script("scrollY", view)
        drawn = view.page().scrollPosition  # clicks are aimed at what is on the screen
        self.wait(lambda: min(abs(drawn().y() - scrolled * zoom) for zoom in (1, view.zoomFactor())) < 2)
        self.qtbot.wait(120)
        return box

    def click(self, css, view=None):
        view = view or self.space.page.view
        point = self._point(view, self._box(view, css), 0.5)
        with self.qtbot.waitSignal(view.picked, timeout=10_000):
            QTest.mouseClick(view.focusProxy(), LEFT, PLAIN, point)
        self.settle()

    def select(self, css, part):
        view = self.space.page.view
        box = self._box(view, css, part)
        start, end = self._point(view, box, 0), self._point(view, box, 1)
        with self.qtbot.waitSignal(view.picked, timeout=10_000):
            QTest.mousePress(view.focusProxy(), LEFT, PLAIN, start)
            for point in ((start + end) / 2, end):
                move = QMouseEvent(
                    QEvent.Type.MouseMove,
                    QPointF(point),
                    QPointF(view.mapToGlobal(point)),
                    Qt.MouseButton.NoButton,
                    LEFT,
                    PLAIN,
                )
                QApplication.sendEvent(view.focusProxy(), move)
                self.qtbot.wait(40)
            QTest.mouseRelease(view.focusProxy(), LEFT, PLAIN, end)

    def page_key(self, key):
        with self.qtbot.waitSignal(self.space.page.view.keyed, timeout=10_000):
            QTest.keyClick(self.space.page.view.focusProxy(), key)

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        self.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
        self.settle()

    def will_save_as(self, path):
        """Fill in the file dialog that is about to open."""

        def fill():
            dialog = QApplication.activeModalWidget()
            name = dialog and dialog.findChild(QLineEdit, "fileNameEdit")
            if not name:
                QTimer.singleShot(20, fill)
                return
            name.setText(str(path))
            QTest.keyClick(name, Qt.Key.Key_Return)

        QTimer.singleShot(20, fill)

    def shown(self, kind=QWidget):
        return [widget for widget in self.window.findChildren(kind) if widget.isVisible()]


def texts(table, row):
    return [table.item(row, column).text() for column in range(table.columnCount())]
