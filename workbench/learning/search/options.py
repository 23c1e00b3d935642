"""How a search for rules is run."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.schema import Field


@dataclass(frozen=True)
class Breadth:
    """How many of each thing a search looks at."""

    elements: int  # that hold the value
    tries: int  # reads in all
    kept: int  # reads that fit the answers
    per_route: int  # of those, for one element and one kind of locator
    compared: int  # reads that are tried on unconfirmed pages or rows
    rows: int  # unconfirmed ones
    witnesses: bool


THOROUGH = Breadth(elements=16, tries=900, kept=40, per_route=3, compared=20, rows=16, witnesses=True)
QUICK = Breadth(elements=6, tries=200, kept=8, per_route=1, compared=6, rows=10, witnesses=False)  # to weigh up rows


@dataclass(frozen=True)
class Search:
    check: Callable[[], None] = lambda: None  # raises when the job is cancelled
    allowed: Callable[[Field, Read], bool] = lambda field, read: True
    offered: Mapping[str, Sequence[Read]] = field(default_factory=dict)  # proposals by field id, tried like any read
    offered_rows: Sequence[Rows] = ()
    breadth: Breadth = THOROUGH
    past: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by field id: its texts before a redesign
