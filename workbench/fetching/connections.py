"""Connections that go only to checked addresses, end at a deadline, and can be cancelled while they wait."""

from __future__ import annotations

import ssl
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, zip_longest
from typing import Any

import httpcore2

from workbench.runtime.errors import Cancelled

_POLL_SECONDS = 0.1
_SHARE_WITH_MORE_TO_TRY = 1 / 3  # of the time allowed for connecting


class TooSlow(Exception):
    """The deadline of a whole response has passed."""


class Clock(threading.local):
    """The limits of the request that this thread is making."""

    def __init__(self, cancel: threading.Event, silence: float, deadline: float) -> None:
        self._cancel = cancel
        self._silence = silence
        self.deadline = deadline
        self.start()

    def start(self) -> None:
        self._ends_at = time.monotonic() + self.deadline

    def allowed(self) -> float:
        """How long the next wait may be."""
        if self._cancel.is_set():
            raise Cancelled
        left = self._ends_at - time.monotonic()
        if left <= 0:
            raise TooSlow
        return min(left, self._silence)


class Connector(httpcore2.NetworkBackend):
    """The address is chosen here, below HTTP, so that cookies and certificates still go by the host's name."""

    def __init__(self, addresses: Callable[[str], list[str]], clock: Clock) -> None:
        self._addresses = addresses
        self._clock = clock
        self._failures: Counter[str] = Counter()

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore2.NetworkStream:
        *others, last = sorted(_families_in_turn(self._addresses(host)), key=lambda address: self._failures[address])
        for address in others:
            try:
                return self._connect(address, port, self._clock.allowed() * _SHARE_WITH_MORE_TO_TRY)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                self._failed(address)
        return self._connect(last, port, self._clock.allowed())

    def _connect(self, address: str, port: int, timeout: float) -> httpcore2.NetworkStream:
        stream = httpcore2.SyncBackend().connect_tcp(address, port, timeout)
        return _Stream(stream, self._clock, partial(self._failed, address))

    def _failed(self, address: str) -> None:
        self._failures[address] += 1


def _families_in_turn(addresses: list[str]) -> list[str]:
    """Where IPv6 leads nowhere, eight such addresses would use up the time before the first IPv4 one (RFC 8305)."""
    first = [address for address in addresses if (":" in address) == (":" in addresses[0])]
    other = [address for address in addresses if address not in first]
    return list(filter(None, chain.from_iterable(zip_longest(first, other))))


class _Stream(httpcore2.NetworkStream):
    def __init__(self, stream: httpcore2.NetworkStream, clock: Clock, on_silence: Callable[[], None]) -> None:
        self._stream = stream
        self._clock = clock
        self._on_silence = on_silence

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        give_up_at = time.monotonic() + self._clock.allowed()
        while True:
            try:
                return self._stream.read(max_bytes, _POLL_SECONDS)
            except httpcore2.ReadTimeout:
                self._clock.allowed()
                if time.monotonic() >= give_up_at:
                    self._on_silence()
                    raise

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._clock.allowed())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore2.NetworkStream:
        try:
            secured = self._stream.start_tls(ssl_context, server_hostname, self._clock.allowed())
        except httpcore2.ConnectTimeout:
            self._on_silence()
            raise
        return _Stream(secured, self._clock, self._on_silence)

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)
