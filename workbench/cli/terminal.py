"""Data goes to standard output, and messages and progress to standard error. Page text stays plain text."""

from __future__ import annotations

import sys
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from workbench.exports.records import json_line
from workbench.runtime.documents.text import shortened
from workbench.runtime.rules.values import Text, as_list

_REDRAW_SECONDS, _LOG_SECONDS = 0.1, 10.0


def inert(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def quoted(text: Text) -> str:
    return f'"{shortened(", ".join(as_list(text)), 100)}"' if text else "nothing"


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
        print("\r\x1b[K" * self._drawn + (message if self.json_logs else inert(message)), file=sys.stderr)
        self._drawn = False

    def step(self, text: str, done: int, total: int) -> None:
        """One line that redraws itself on a terminal, and a line now and then in a log."""
        live = sys.stderr.isatty() and not self.json_logs
        if time.monotonic() - self._drawn_at > (_REDRAW_SECONDS if live else _LOG_SECONDS):
            self._drawn_at, line = time.monotonic(), f"{text}: {done:,} of {total:,}" if total else text
            if live:
                print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
                self._drawn = True
            else:
                self.say(line)
