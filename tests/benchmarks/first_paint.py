"""From the start of the program to its window, and to the saved page in it: python -m tests.benchmarks.first_paint [PYTHON...]

Each PYTHON is the interpreter of another installed version, which is timed in turn with this one.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROUNDS = 5
PAGES = Path(__file__).parents[2] / "resources" / "demo" / "events"
# Starts the program as its command does, and leaves once a frame of the page has been drawn.
PROBE = """
import json, os, sys, time
started = float(sys.argv.pop())
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QMainWindow, QWidget
figures = {}

def note(name):
    figures.setdefault(name, time.time() - started)
    figures.setdefault(name + "_cpu", time.process_time())

class Watch(QObject):
    def eventFilter(self, window, event):
        if event.type() == QEvent.Type.Paint:
            note("window")
            window.removeEventFilter(self)
        return False

def end(drawn):
    if drawn:
        note("page")
        print(json.dumps(figures), flush=True)
        os._exit(0)

def look(window, views=[]):
    views[:] = views or [w for w in window.findChildren(QWidget) if hasattr(w, "is_ready")]
    if views and views[0].is_ready:
        views[0].page().runJavaScript("requestAnimationFrame(() => window.drawn = true); window.drawn", 1, end)

def show(window):
    if not window.isWindow():
        return QWidget.show(window)
    window.installEventFilter(Watch(window))
    timer = QTimer(window, interval=5)
    timer.timeout.connect(lambda: look(window))
    timer.start()
    QWidget.show(window)

QMainWindow.show = show
from workbench.__main__ import main
main()
"""


def start(python, folder):
    command = [python, "-c", PROBE, "--store", "store.db", str(time.time())]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True, timeout=60, check=True).stdout)


def main():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ.pop("PYTHONPATH", None)
    with TemporaryDirectory() as root:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is not compiled at every start
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(root, "compiled"))
        folders = {}
        for number, python in enumerate([sys.executable, *sys.argv[1:]]):
            folder = folders[python] = Path(root, str(number))
            folder.mkdir()
            add = ["-m", "workbench", "--store", "store.db", "add", "mill", str(PAGES), "--template", "event"]
            subprocess.run([python, *add], cwd=folder, capture_output=True, check=True)
            start(python, folder)
        rounds = [{python: start(python, folder) for python, folder in folders.items()} for _ in range(ROUNDS)]
    for python in folders:
        names = rounds[0][python]
        print(python, {name: round(statistics.median(each[python][name] for each in rounds), 2) for name in names})


if __name__ == "__main__":
    main()
