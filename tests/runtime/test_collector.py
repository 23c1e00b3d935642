import weakref
from itertools import pairwise

from workbench.runtime.collector import freeing_steps


class Thing:
    def __init__(self, owner=None):
        self.owner = owner


def test_a_long_list_is_freed_in_steps_and_what_is_in_use_stays_whole(monkeypatch):
    monkeypatch.setattr(Thing, "__module__", freeing_steps.__module__)
    kept = Thing([1, 2, 3])
    listing = Thing([Thing(kept) for _ in range(1000)])
    cells = [Thing(listing) for _ in range(1000)]
    watched = [weakref.ref(thing) for thing in (*cells, *listing.owner)]
    things = [Thing(cells), listing, kept]
    del cells, listing
    alive = [sum(watch() is not None for watch in watched) for _ in freeing_steps(things)]
    assert (alive[0], alive[-1], kept.owner) == (2000, 0, [1, 2, 3])
    assert max(before - after for before, after in pairwise(alive)) <= 200
