"""Threads that work one at a time, and wait side by side."""

from __future__ import annotations

import ctypes
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_M_ARENA_MAX = -8  # of glibc's malloc.h


def share_one_heap() -> None:
    """Have this program's threads use one heap. glibc gives each its own, which keeps the room of its largest page."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


class Turns:
    """A thread gives up its turn only while it waits for the network.

    So runs never compete for the store or for memory, and one Python thread could not use a second core anyway.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holder: int | None = None

    @contextmanager
    def working(self) -> Iterator[None]:
        self._take()
        try:
            yield
        finally:
            self._give_up()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """It does nothing on a thread that does not have the turn."""
        if self._holder != threading.get_ident():
            yield
            return
        self._give_up()
        try:
            yield
        finally:
            self._take()

    def _take(self) -> None:
        self._lock.acquire()
        self._holder = threading.get_ident()

    def _give_up(self) -> None:
        self._holder = None
        self._lock.release()
