from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from workbench.app.application import App
from workbench.gui.shell.frame import Frame
from workbench.gui.shell.window import Window


def test_the_frame_shows_first_then_holds_the_window_and_is_remembered_on_quit(fund, qtbot):
    frame = Frame("")
    frame.appear()
    assert frame.isVisible()
    window = Window(App(), frame)
    frame.hold(window)
    assert (frame.windowTitle(), window.isWindow()) == ("fund – Correction Workbench", False)
    window.show_queue()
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
