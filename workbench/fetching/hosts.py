"""What each host has asked of us. All sources of a job share it, on whichever threads they run."""

from __future__ import annotations

import math
import threading
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.fetching.robots import Robots


@dataclass
class Host:
    robots: dict[tuple[str, str, bool], Robots] = field(default_factory=dict)  # by origin, login and reach
    reading_robots: threading.Lock = field(default_factory=threading.Lock)
    _last_turn: float = -math.inf
    _resting_until: float = -math.inf
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def rest(self, seconds: float) -> None:
        """It wants no request for so long."""
        with self._lock:
            self._resting_until = max(self._resting_until, time.monotonic() + seconds)

    def take_turn(self, delay: float | None) -> float:
        """0 if the turn is taken, or else the seconds until it is worth asking again. An asset has no `delay`."""
        with self._lock:
            now = time.monotonic()
            free_at = self._resting_until
            if delay is not None:
                free_at = max(free_at, self._last_turn + delay)
            if free_at > now:
                return free_at - now
            if delay is not None:
                self._last_turn = now
            return 0.0


class Hosts:
    def __init__(self) -> None:
        self._known: dict[str, Host] = {}

    def named(self, name: str) -> Host:
        return self._known.setdefault(name.rstrip("."), Host())
