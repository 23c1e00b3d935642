"""First rules for an iCalendar file. Its columns are always the same, so one that is empty today is read too."""

from __future__ import annotations

from workbench.learning.search.concepts import concept_of
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.takes import Text

_ROWS = Rows("table.events tr")
_HEADERS = {
    ("title", "text"): "Title",
    ("date", "date"): "Date",
    ("time", "time"): "Time",
    ("end_date", "date"): "End date",
    ("end_time", "time"): "End time",
    ("venue", "text"): "Venue",
    ("status", "text"): "Status",
    ("link", "url"): "Link",
    ("description", "text"): "Description",
}


def with_calendar_columns(guessed: Ruleset, zone: str) -> Ruleset:
    """Return the rules with each field that a calendar has read from its column, and with the calendar's zone."""
    found = guessed.variant(0)
    variant = found if found.rows and found.rows.css == _ROWS.css else Variant(rows=_ROWS)
    unused = dict(_HEADERS)
    for field in guessed.schema.read_fields:
        if header := unused.pop((concept_of(field).name, field.type), None):
            reads: tuple[Read, ...] = (Read(Elements("td", column=(header,)), Text()),)
            if header == "Status":  # a feed may say "cancelled" in the title alone
                reads += tuple(read for read in variant.rule(field.id).reads if read not in reads)
            variant = variant.with_rules({field.id: Rule(reads, repeats=len(reads) > 1, guessed=True)})
    formats = guessed.formats.model_copy(update={"time_zone": zone or None})
    return guessed.with_variant(0, variant).model_copy(update={"formats": formats})
