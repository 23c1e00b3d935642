"""Data goes to standard output, and messages and progress to standard error. Page text stays plain text."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from workbench.runtime.address_keys import without_keys
from workbench.runtime.documents.text import shortened
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.lines import inert, json_line

if TYPE_CHECKING:
    from workbench.runtime.rules.texts import Text
    from workbench.runtime.shipping.messages import Message

_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 10.0
_CLEAR_LINE = "\r\x1b[K"


def quoted(text: Text) -> str:
    if not text:
        return "nothing"
    if not isinstance(text, str):
        text = ", ".join(text)
    return f'"{shortened(text, 100)}"'


def abandon_output() -> None:
    """Standard output cannot be written. Without this, Python would try again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def open_log(path: Path) -> TextIO:
    """Open a file of messages for adding to it. A new one is private, and no other kind of file is touched."""
    if path.suffix.lower() != ".log":
        raise WorkbenchError(f"{path} is no name for a log. End it in .log.")
    try:
        path.touch(0o600)
        return path.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise WorkbenchError(f"{path} cannot be written: {error.strerror}.") from None


def out_table(lines: Sequence[Sequence[str]]) -> None:
    """Print cells in columns."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        out("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def out(text: str) -> None:
    print(inert(text))


@dataclass
class Terminal:
    json_logs: bool = False
    _drawn_at: float = field(default_factory=time.monotonic)
    _drawn: bool = False

    def say(self, message: str, level: str = "info", **facts: object) -> None:
        if self.json_logs:
            message = json_line({"time": datetime.now(UTC).isoformat(), "level": level, "message": message, **facts})
        else:
            message = inert(message)
        if self._drawn:
            message = _CLEAR_LINE + message
        print(without_keys(message), file=sys.stderr)
        self._drawn = False

    def tell(self, messages: Iterable[Message]) -> None:
        for message in messages:
            self.say(message.text, message.level, **message.facts)

    def step(self, text: str, done: int, total: int) -> None:
        """One line that redraws itself on a terminal, and a line now and then in a log."""
        live = sys.stderr.isatty() and not self.json_logs
        pause = _REDRAW_SECONDS if live else _LOG_SECONDS
        if time.monotonic() - self._drawn_at <= pause:
            return
        self._drawn_at = time.monotonic()
        if total:
            text += f": {done:,} of {total:,}"
        if live:
            print(_CLEAR_LINE + without_keys(text), end="", file=sys.stderr, flush=True)
            self._drawn = True
        else:
            self.say(text)
