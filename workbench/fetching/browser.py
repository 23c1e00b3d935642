"""The browser's process, and the lines of JSON that go to and from it. The window's own process has no network."""

from __future__ import annotations

import json
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import IO, Any

from workbench.fetching.addresses import FetchError
from workbench.fetching.relay import relay
from workbench.runtime.errors import Cancelled

_PATIENCE = 60.0  # for one answer, the start included
_POLL = 0.05

Message = dict[str, Any]


class BrowserEnded(FetchError):
    """Its process is gone. The message is a clause."""


class Browser:
    """It starts empty, reaches the network only through its relay, and leaves nothing on disk."""

    def __init__(self, shown: bool = False) -> None:
        self.cancel = threading.Event()
        self.may_open: Callable[[str], bool] = lambda url: True  # asked before each page, also after a redirect
        self.events: list[Message] = []  # from the window, and not yet handled
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._asked = 0
        ending = ExitStack()
        self.close = weakref.finalize(self, ending.close)
        self.folder = Path(ending.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        self.relay = ending.enter_context(relay())
        command = [*_program(), "--capture", str(self.relay.port), str(self.folder), "shown" if shown else "unseen"]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        ending.callback(_end, self._process)
        threading.Thread(target=_read, args=(self._process.stdout, self._lines), daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def ask(self, command: str, **values: object) -> Message:
        """Secrets go this way too: other users can see a process's arguments, but not its pipes."""
        if not self.close.alive:
            raise BrowserEnded("the browser has ended")
        self._asked += 1
        self._send({"command": command, "number": self._asked, "values": values})
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            message = self._receive()
            if message.get("number") == self._asked:
                return message
        self.close()
        raise BrowserEnded("the browser stopped answering")

    def pause(self, seconds: float) -> None:
        """Wait, and meanwhile answer what the browser asks."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self._receive()

    def _receive(self) -> Message:
        if self.cancel.is_set():
            raise Cancelled
        try:
            line = self._lines.get(timeout=_POLL)
        except Empty:
            return {}
        message: Message = json.loads(line or b'{"error": "the browser ended unexpectedly"}')
        if "error" in message:
            self.close()
            raise BrowserEnded(message["error"])
        if "cancelled" in message:
            raise Cancelled
        if "may_open" in message:
            self._send({"allowed": self.may_open(message["may_open"])})
        if "event" in message:
            self.events.append(message)
        return message

    def _send(self, message: Message) -> None:
        assert self._process.stdin is not None
        with suppress(OSError, ValueError):  # its last line says why it has ended
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()


def _program() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable]
    return [sys.executable, "-P", "-m", "workbench"]  # without -P, a calendar.py in the current folder would be run


def _read(pipe: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    with pipe:
        for line in pipe:
            if line.endswith(b"\n"):
                lines.put(line)
    lines.put(b"")


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    assert process.stdin is not None
    with suppress(OSError):
        process.stdin.close()
