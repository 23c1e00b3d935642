"""The years to offer for dates that have none, on a page that does not say when it was saved."""

from __future__ import annotations

from dataclasses import replace
from datetime import date

from workbench.app.review.review import Review
from workbench.runtime.values.value_type import Parsed

_FROM_NOW = (0, -1, 1, -2, -3, -4, -5)  # the likeliest first; further back, the weekdays repeat
_ROWS = 12


def likely_years(review: Review) -> list[int]:
    """Those in which most of the first rows' days exist and fall on their weekdays."""
    cells = [entry.cells[review.field.id] for entry in review.traced.entries[:_ROWS]]
    texts = [(cell.hits[0].text, cell.context()) for cell in cells if cell.hits]
    setting = review.setting
    fits = {}
    for year in (date.today().year + step for step in _FROM_NOW):
        tried = replace(setting, formats=setting.formats.model_copy(update={"missing_year": year}))
        outcomes = review.field.value_type.parse_column(texts, tried)
        fits[year] = sum(isinstance(outcome, Parsed) and not outcome.words for outcome in outcomes)
    return [year for year, count in fits.items() if count == max(fits.values())]
