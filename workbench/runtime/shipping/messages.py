"""What a command says of the records that it held back or left out."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from ..checks.problems import Problem
from ..checks.rows import LeftOut
from .gathering import Gathered, gathered

MOST_TOLD = 50


@dataclass(frozen=True)
class Message:
    text: str
    level: str = "info"
    facts: dict[str, object] = field(default_factory=dict)  # for a log in JSON


def held_messages(held: Iterable[tuple[str, Problem]], is_listing: bool) -> list[Message]:
    return gathered_messages(gathered(held, is_listing, MOST_TOLD + 1))


def gathered_messages(held: list[Gathered]) -> list[Message]:
    messages = []
    for same in held[:MOST_TOLD]:
        facts: dict[str, object] = {"page": same.origin, "field": same.problem.field, "kind": str(same.problem.kind)}
        messages.append(Message(f"Held back {same.origin}: {same.sentence}", "warning", facts))
    if len(held) > MOST_TOLD:
        messages.append(Message("There are more problems than these.", "warning"))
    return messages


def left_out_messages(left_out: Iterable[tuple[str, LeftOut]]) -> list[Message]:
    rows = list(islice(left_out, MOST_TOLD + 1))
    messages = []
    for origin, row in rows[:MOST_TOLD]:
        facts: dict[str, object] = {"page": origin, "text": row.text, "why": str(row.reason)}
        messages.append(Message(f"Left out of {origin}: {row}.", "info", facts))
    if len(rows) > MOST_TOLD:
        messages.append(Message("More rows were left out than these."))
    return messages
