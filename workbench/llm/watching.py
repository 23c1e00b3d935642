"""Run a coroutine to its end, its deadline or its cancelling. Only this stops a request of the SDK at once."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable
from threading import Event

_POLL_SECONDS = 0.02


def run_watched(work: Awaitable[None], cancel: Event, seconds: float) -> None:
    asyncio.run(_watch(work, cancel, time.monotonic() + seconds))


async def _watch(work: Awaitable[None], cancel: Event, ends_at: float) -> None:
    task = asyncio.ensure_future(work)
    while not task.done() and not cancel.is_set() and time.monotonic() < ends_at:
        await asyncio.wait([task], timeout=_POLL_SECONDS)
    if task.cancel():
        await asyncio.wait([task])
    else:
        task.result()
