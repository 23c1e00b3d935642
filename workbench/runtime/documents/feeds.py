"""An RSS or Atom feed as a page with one row an entry, so that it is shown, read and checked like any listing."""

from __future__ import annotations

import re
from dataclasses import replace

from .page import Page

_ROOT_TAGS = (b"<rss", b"<feed", b"<rdf:")
_ROOT = re.compile(r"\s*(?:<\?[^>]*>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*+<(?:rss|feed|rdf:RDF)\b", re.DOTALL)
_START = "<!doctype html><html data-feed><meta charset=utf-8>"


def readable_feed(page: Page) -> Page:
    """The page itself, unless it is a feed."""
    start = page.content[:2048].replace(b"\0", b"")
    if not any(tag in start for tag in _ROOT_TAGS):
        return page
    text = page.text()
    if not _ROOT.match(text):
        return page
    from .feed_entries import entries_markup  # slow to import, and most sources are not feeds

    return replace(page, html=(_START + entries_markup(page, text)).encode("utf-8", "replace"), content_type=None)


def is_feed(page: Page) -> bool:
    """Whether readable_feed made this page."""
    return page.content.startswith(_START.encode())


def raw_entries(page: Page) -> list[str]:
    document = page.parse()
    return [document.source(node) for node in document.select("article.entry > pre")]
