"""Keep Python's collector out of work that makes many objects, and free those without holding up other threads."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY = 200  # objects that are freed in one step
_PACKAGE = __name__.partition(".")[0]


@contextmanager
def collector_paused() -> Iterator[None]:
    """Each of its passes would go over every cell made so far, which takes a third of a long listing's time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def freeing_steps(things: list[object]) -> Iterator[None]:
    """Let go of some things a little at a time, and empty the list. At once, a long listing takes a quarter second.

    The items of their long lists are held while the things themselves are dropped. Nothing in them is changed.
    """
    held: list[list[object]] = []
    for items in _long_lists_in(things):
        held.append(items)
        yield
    things.clear()
    for items in reversed(held):
        while items:
            del items[-_MANY:]
            yield


def _long_lists_in(things: list[object]) -> Iterator[list[object]]:
    """Yield a copy of the items of each long collection, after those of the collections that its items refer to."""
    pending: list[tuple[object, list[object] | None]] = [(thing, None) for thing in things]
    seen: dict[int, object] = {}
    while pending:
        thing, items = pending.pop()
        is_ours = type(thing).__module__.startswith(_PACKAGE)
        if items:
            yield items
        elif id(thing) not in seen and (is_ours or isinstance(thing, list | tuple | dict)):
            seen[id(thing)] = thing
            parts = gc.get_referents(thing)
            if len(parts) > _MANY:
                pending.append((thing, parts))
                parts = parts[:2]  # these stand for the others
            pending += [(part, None) for part in parts]
