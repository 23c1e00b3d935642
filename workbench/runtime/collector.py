"""Keep Python's collector out of work that makes many objects, and free those without holding up other threads."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MANY = 200  # objects that are freed in one step
_OWN_REFERENCES = 2  # the one that is held, and the argument of getrefcount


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
    """Free the things that nothing else refers to, and empty the list. At once, a long listing takes half a second."""
    shared: dict[int, object] = {}
    while things:
        items: list[object] = []  # of long lists, each small enough to be freed whole
        while things:
            if sys.getrefcount(things[-1]) > _OWN_REFERENCES:
                shared[id(things[-1])] = things[-1]
                things.pop()
                continue
            parts = gc.get_referents(things.pop())
            (items if len(parts) > _MANY else things).extend(parts)
            parts.clear()
            yield
        while items:
            del items[-_MANY:]
            yield
        freed = [key for key in shared if sys.getrefcount(shared[key]) == _OWN_REFERENCES]
        things.extend(map(shared.pop, freed))
