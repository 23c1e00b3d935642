import subprocess
import sys

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from workbench.app.application import App
from workbench.app.sources import demo
from workbench.gui.shell.frame import Frame
from workbench.gui.shell.window import Window


def test_the_frame_shows_first_then_holds_the_window_and_is_remembered_on_quit(fund, qtbot):
    frame = Frame("")
    frame.appear()
    assert frame.isVisible()
    window = Window(App(), frame)
    frame.hold(window)
    assert (frame.windowTitle(), window.isWindow()) == ("fund – Correction Workbench", False)
    window.show_inbox()
    window.go_to(None)
    assert frame.windowTitle() == "Correction Workbench"
    window.go_to(1)
    window.menu_actions["Quit"].trigger()
    assert not frame.isVisible()
    assert App().remembered("window") == frame.saveGeometry().toHex().toStdString()
    assert App().remembered("source") == "1"
    window.dispose()
    frame.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_the_window_opens_without_what_runs_a_source_or_exports_it(cli):
    cli("add", "mill", demo.FOLDER / "events", "--template", "event")
    code = "import sys; from workbench.gui.shell.window import App; App().source(1).rules; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"workbench.app.runs.running", "workbench.healing.repairs", "bs4", "apprise"}.isdisjoint(loaded)
