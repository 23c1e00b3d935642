"""A very long list is learned from its two ends."""

from __future__ import annotations

from dataclasses import replace

from workbench.learning.examples import Study
from workbench.learning.search.thinning import Thinning

LONG = 400  # rows
_KEPT = 60  # rows


def shortened_page(study: Study) -> Study:
    """A page of its own, without the middle of its long lists."""
    html = Thinning(study.document, _KEPT).markup()
    return Study.of(replace(study.page, html=html, content_type=None))
