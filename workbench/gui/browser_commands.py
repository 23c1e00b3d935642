"""In the browser's process: read each command, have the live view carry it out, and answer."""

from __future__ import annotations

import json
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication

from workbench.gui.live_view import DESKTOP, LiveView


class _Line(QObject):
    """To the program that started this one."""

    commanded = Signal(bytes)

    def __init__(self, output: IO[str]) -> None:
        super().__init__()
        self._output = output
        self._permissions: SimpleQueue[bool] = SimpleQueue()

    def listen(self) -> None:
        for line in sys.stdin.buffer:
            message = json.loads(line)
            if "allowed" in message:
                self._permissions.put(message["allowed"])
            else:
                self.commanded.emit(line)
        os._exit(0)  # there is nothing to tidy, and Chromium is slow to do it

    def send(self, message: dict[str, Any]) -> None:
        self._output.write(json.dumps(message) + "\n")

    def may_open(self, url: str) -> bool:
        self.send({"may_open": url})
        return self._permissions.get()


def serve(output: IO[str], folder: Path, shown: bool) -> int:
    app = QApplication(["workbench"])
    app.setQuitOnLastWindowClosed(False)
    line = _Line(output)
    view = LiveView(folder, line.may_open)
    commands: dict[str, Callable[..., object]] = {
        "start_afresh": view.start_afresh,
        "open": view.open,
        "expect": view.expect,
        "download": view.download,
        "session": view.session,
        "screenshot": view.screenshot,
    }
    if shown:
        from workbench.gui.recorder import Recorder
        from workbench.gui.theme import dress

        dress(app)
        Recorder(view, line.send, commands)
    else:
        view.resize(DESKTOP)
        view.show()

    def carry_out(text: bytes) -> None:
        message = json.loads(text)

        def reply(value: object) -> None:
            line.send({"number": message["number"], "value": value, "state": view.state()})

        if message["command"] == "call":
            view.call(reply, **message["values"])
        else:
            reply(commands[message["command"]](**message["values"]))

    line.commanded.connect(carry_out, Qt.ConnectionType.QueuedConnection)
    threading.Thread(target=line.listen, daemon=True).start()
    return app.exec()
