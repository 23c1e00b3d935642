"""A very long list is learned from its two ends."""

from __future__ import annotations

from dataclasses import replace
from html import escape

from workbench.learning.examples import Study
from workbench.learning.search.excerpts import thin_out

LONG = 400  # rows
_KEPT = 60  # rows


def shortened_page(study: Study) -> Study:
    """A page of its own, without the middle of its long lists."""
    document = study.page.parse()
    thin_out(document, _KEPT)
    html = f'<!doctype html><html lang="{escape(document.language or "")}">{document.markup(document.root)}</html>'
    return Study.of(replace(study.page, html=html, content_type=None))
