"""Start Qt. Nothing here imports it before the system's libraries have been checked."""

from __future__ import annotations

import builtins
import ctypes
import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.runtime.errors import WorkbenchError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

INSTALL = (
    "sudo apt-get install libegl1 libgl1 libnss3 libasound2 libgbm1 libdbus-1-3 libfontconfig1 libglib2.0-0 "
    "libgssapi-krb5-2 libxcb-dri3-0 libxcomposite1 libxdamage1 libxfixes3 libxkbcommon0 libxkbfile1 libxrandr2 "
    "libxtst6 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-xkb1 "
    "fonts-dejavu-core"
)
# Without the first flag, a preconnect link still opens a connection.
INERT_FLAGS = '--host-resolver-rules="MAP * ~NOTFOUND" --no-proxy-server --js-flags=--expose-gc --log-level=3'


def set_chromium_flags(flags: str) -> None:
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # Chromium's sandbox refuses to run as root
        flags += " --no-sandbox"
    given = os.environ.get("QTWEBENGINE_CHROMIUM_FLAGS", "")
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = f"{given} {flags}".strip()


def check_system() -> None:
    """Qt aborts the process when it cannot load its platform plugin, so that is tried here first."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    on_linux = sys.platform.startswith("linux")
    if on_linux and not (platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise WorkbenchError("There is no display to open the window on. For the commands, run: workbench --help")
    try:
        from PySide6 import QtCore, QtWebEngineWidgets  # noqa: F401

        if on_linux and (platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))):
            plugins = QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath)
            ctypes.CDLL(str(Path(plugins, "platforms", "libqxcb.so")))
    except (ImportError, OSError) as error:
        if not on_linux:
            raise WorkbenchError(f"Qt cannot be loaded: {error}") from None
        raise WorkbenchError(
            f"Qt lacks a system library: {error}\nOn Debian or Ubuntu, install them with:\n  {INSTALL}"
        ) from None


def application() -> QApplication:
    """The application, set up so that no saved page can reach the network."""
    set_chromium_flags(INERT_FLAGS)
    from PySide6.QtWidgets import QApplication

    from workbench.gui.theme import dress
    from workbench.gui.viewer.inert import register_scheme

    _import_plainly()
    register_scheme()
    app = QApplication(["workbench"])
    app.setApplicationName("Correction Workbench")
    app.setDesktopFileName("correction-workbench")
    dress(app)
    sys.setswitchinterval(0.0005)  # the window must not wait on a busy worker for the interpreter
    return app


def _import_plainly() -> None:
    """PySide reads the source of every module that is imported after it, for its `__feature__`, which is not used."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def open_window(store_path: Path | None) -> int:
    from workbench.app.application import App  # the browser's process imports this file too, and has no store

    try:
        opened = App(store_path)
        check_system()
    except WorkbenchError as error:
        print(error, file=sys.stderr)
        if not sys.stderr.isatty() and "store" in str(error):  # started from a menu, where nobody sees that
            _show_refusal(str(error))
        return 2
    app = application()
    from workbench.gui.shell.frame import Frame

    gc.disable()  # nothing that is made here is garbage
    frame = Frame(opened.remembered("window"))
    frame.appear()
    from workbench.gui.shell.window import Window

    window = Window(opened, frame)
    sys.excepthook = window.report
    frame.hold(window)
    gc.freeze()  # or every full collection walks all of Qt's wrappers, and stalls the window
    gc.enable()
    code = 0
    if frame.isVisible():  # it may have been closed while it opened
        code = app.exec()
    window.dispose()
    return code


def _show_refusal(message: str) -> None:
    try:
        check_system()
    except WorkbenchError:
        return
    if os.environ.get("QT_QPA_PLATFORM") != "offscreen":
        application()
        from workbench.gui.widgets import message_box

        message_box(None, "The store cannot be opened", message).exec()
