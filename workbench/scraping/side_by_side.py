"""Run several generators at once, and take what they give as it comes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, Full, Queue
from threading import Event
from typing import TypeVar

from workbench.runtime.errors import Cancelled

Item = TypeVar("Item")
_WAITING = 64  # items; with more, the generators pause
_GLANCE = 0.05  # seconds between two looks at whether all has ended


def side_by_side(sources: Sequence[Iterator[Item]], threads: int, cancel: Event) -> Iterator[tuple[int, Item]]:
    """Each item with the number of its source. An error in one source ends all, and sets `cancel`."""
    queue: Queue[tuple[int, Item]] = Queue(_WAITING)

    def drain(number: int) -> None:
        for item in sources[number]:
            _put(queue, (number, item), cancel)

    pool = ThreadPoolExecutor(threads)
    try:
        running = [pool.submit(drain, number) for number in range(len(sources))]
        while running or not queue.empty():
            try:
                yield queue.get(timeout=_GLANCE)
            except Empty:
                running = _still_running(running)
    except BaseException:
        cancel.set()
        raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _put(queue: Queue[Item], item: Item, cancel: Event) -> None:
    while not cancel.is_set():
        with suppress(Full):
            queue.put(item, timeout=_GLANCE)
            return
    raise Cancelled


def _still_running(futures: list[Future[None]]) -> list[Future[None]]:
    running = []
    for future in futures:
        if future.done():
            future.result()
        else:
            running.append(future)
    return running
