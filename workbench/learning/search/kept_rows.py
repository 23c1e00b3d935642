"""Tell which rows of a row set are records, by what the chosen columns find in them."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.learning.sampling import evenly
from workbench.learning.search.assignment import Choice
from workbench.learning.search.forms import words_before
from workbench.learning.search.looks import likeness
from workbench.learning.search.records import Record
from workbench.runtime.rules.parts import Hit
from workbench.runtime.rules.reads import Read

_ALIKE = 0.72  # for two rows: they share about half of their make
_COMPARED = 3  # rows
Texts = dict[str, str]  # a row's texts by field id


def found_in_row(row: Record, choices: dict[str, Choice]) -> dict[str, tuple[Read, Hit]]:
    found = {}
    for id, choice in choices.items():
        for read in choice.column.reads:
            if hits := read.run(row.scope, limit=1):
                found[id] = (read, hits[0])
                break
    return found


def texts_of(found: dict[str, tuple[Read, Hit]]) -> Texts:
    return {id: hit.text for id, (_, hit) in found.items()}


def is_record(
    row: Record, found: dict[str, tuple[Read, Hit]], choices: dict[str, Choice], rows: Sequence[Record]
) -> bool:
    """A record has all the fields that make one, or else a date or an amount of its own and more besides."""
    own = [choices[id].wanted for id, (read, _) in found.items() if read.place.is_own]
    is_whole = all(id in found for id, choice in choices.items() if choice.wanted.is_core)
    if not row.answers and row is rows[-1] and _is_a_footnote(found, choices):
        return False
    if row.answers or not own or is_whole:
        return bool(own or row.answers)
    if not any(one.family in ("date", "time", "amount") for one in own):
        return False
    others = [other.boxes for other in evenly(rows, _COMPARED + 2)[1:-1]]
    is_made_alike = (
        row.scope.row.line is not None or max(likeness([row.boxes, other]) for other in others or [[]]) > _ALIKE
    )
    return is_made_alike and (len(own) > 1 or len(row.pieces) > 1)


def _is_a_footnote(found: dict[str, tuple[Read, Hit]], choices: dict[str, Choice]) -> bool:
    """Tell whether a row's date is called something that the other rows' are not, as in "Last updated 3 May"."""
    for id, (_, hit) in found.items():
        wanted, column = choices[id].wanted, choices[id].column
        if wanted.family == "date" and column.features.get("label_against", 0.0) < 1 / 2:
            return wanted.concept.label_score(words_before(wanted.concept, hit.before)) < 0
    return False
