"""Made-up list pages with known records, for measuring how well records and fields are found.

The cases are model-written and model-labelled. They imitate the markup of common publishing
systems, their data are invented, and they were written without running the product on them.
"""

from tests.layouts import meetings, programmes, trades
from tests.layouts.data import Layout

LAYOUTS: list[Layout] = [*programmes.LAYOUTS, *meetings.LAYOUTS, *trades.LAYOUTS]

__all__ = ["LAYOUTS", "Layout"]
