"""Which shipped record the row in hand is."""

from __future__ import annotations

from workbench.app.history.snapshots import PastRecord
from workbench.app.review.review import Review
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.showings import expanded
from workbench.runtime.shipping.readings import written
from workbench.runtime.shipping.rows import as_shipped


def record_in_hand(review: Review) -> PastRecord:
    """Return the row in hand as it would ship, by which its record is found in the newest run."""
    if review.row is None:
        raise WorkbenchError("The rules do not read this row, so it has shipped no record to edit.")
    schema = review.rules.schema
    records = list(expanded(schema, written(review.rules, review.traced.result, False).records[review.row]))
    if len(records) != 1:
        raise WorkbenchError("This row gives several records. Choose one of them under Runs, and edit it there.")
    return PastRecord(as_shipped(schema), records[0], review.page.url or review.page.name)
