"""What the store keeps as JSON. Fields are named by their ids, so a rename changes nothing here."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from workbench.learning.examples import Anchor
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.texts import Text
from workbench.store.summaries import Pace as Pace
from workbench.store.summaries import Stored as Stored
from workbench.store.summaries import Summary as Summary

Ruleset.model_rebuild()  # first, so that a quarantine reuses its schema, which takes 20 ms to build


class RecordAnswers(Stored):
    values: dict[str, Text] = Field(default_factory=dict)  # a plain default would be deep-copied for every record
    anchors: dict[str, Anchor] = Field(default_factory=dict)
    row: Anchor | None = None
    in_bulk: frozenset[str] = frozenset()  # the fields whose values were approved with the rest, not given on purpose


class Answers(Stored):
    """One page's part of the answer key."""

    records: tuple[RecordAnswers, ...] = ()
    complete: bool = False
    complete_in_bulk: bool = False  # only an approval says that these are all the rows
    rejected: tuple[Anchor, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.complete or self.rejected or any(record.values or record.row for record in self.records))


class Quarantine(Stored):
    run: int
    version: int
    reasons: tuple[str, ...]
    page: int | None = None  # a page that failed, and the confirmed snapshot of it
    old_page: int | None = None
    member: int | None = None  # whose snapshot it is about
    proposal: Ruleset | None = None
    proposer: str | None = None
    reproduced: tuple[str, ...] = ()
    unproved: tuple[str, ...] = ()  # what a person must check in the proposal, each with the reason


class Repair(Stored):
    """A model's attempt at a feed entry. `texts` is set only if the raw entry supports every value."""

    reply: str
    texts: dict[str, Text] | None = None
    record: dict[str, Any] | None = None
