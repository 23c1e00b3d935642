"""The browser's process with an analyst at its window, who uses the real mouse and keyboard events.

The first argument is a JSON list of what to do: ["click", css], ["see", css], ["type", text], ["key", name],
["press", button] or ["picture", file].
"""

import json
import sys
import time

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from workbench.gui import recorder
from workbench.gui.capture import capture

ACTIONS = json.loads(sys.argv[1])
GIVES_UP_AT = time.monotonic() + 120
CENTRE = "(e => e?.checkVisibility() && document.readyState == 'complete' ? (b => JSON.stringify([b.x + b.width / 2, b.y + b.height / 2]))(e.getBoundingClientRect()) : '')(document.querySelector({}))"


class Watched(recorder.Recorder):
    def showEvent(self, event):
        self.go_on()

    def go_on(self):
        QTimer.singleShot(60, self.act)

    def act(self):
        assert time.monotonic() < GIVES_UP_AT, "the window is still open"
        if not ACTIONS or not self.pane.save.isEnabled():
            self.go_on()
            return
        verb, value = ACTIONS[0]
        if verb in ("click", "see"):
            self.view.page().runJavaScript(CENTRE.format(json.dumps(value)), 0, self.click)
            return
        ACTIONS.pop(0)
        if verb == "type":
            QTest.keyClicks(self.view.focusProxy(), value)
        elif verb == "key":
            QTest.keyClick(self.view.focusProxy(), getattr(Qt.Key, f"Key_{value}"))
        elif verb == "picture":
            self.grab().save(value)
        else:
            self.push(value)
        self.go_on()

    def push(self, name):
        for button in self.findChildren(QPushButton):
            if button.text().replace("&", "") == name:
                button.click()
                return
        ACTIONS.insert(0, ["press", name])  # its dialog is yet to open

    def click(self, centre):
        if centre and ACTIONS.pop(0)[0] == "click":
            x, y = (round(at * self.view.zoomFactor()) for at in json.loads(centre))
            QTimer.singleShot(100, lambda: self.press(QPoint(x, y)))  # once it has been painted
        else:
            self.go_on()

    def press(self, point):
        QTest.mouseClick(self.view.focusProxy(), Qt.MouseButton.LeftButton, pos=point)
        self.go_on()


recorder.Recorder = Watched
sys.exit(capture(*sys.argv[3:]))
