"""An RSS or Atom feed as a page with one row an entry, so that it is shown, read and checked like any listing."""

from __future__ import annotations

import io
import re
from dataclasses import replace
from html import escape
from typing import Any

from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError

_ROOT = re.compile(r"\s*(?:<\?[^>]*>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*+<(?:rss|feed|rdf:RDF)\b", re.DOTALL)
_ENTRY = re.compile(r"<(item|entry)[\s>].*?</\1\s*>", re.DOTALL)
_START = "<!doctype html><html data-feed><meta charset=utf-8>"
_STYLE = (
    "body{font:15px/1.5 sans-serif;max-width:46em;margin:1.5em auto;padding:0 1em}h2{font-size:1.1em;margin:0}"
    "article{border-top:1px solid #ccd;padding:1em 0}p{margin:.4em 0}time,a{font-size:.85em;display:block}"
)


def readable_feed(page: Page) -> Page:
    """The page itself, unless it is a feed."""
    start = page.content[:2048]
    if not any(root in start.replace(b"\0", b"") for root in (b"<rss", b"<feed", b"<rdf:")) or not _ROOT.match(
        page.text()
    ):
        return page
    import feedparser  # slow to import, and most sources are not feeds

    headers = {"content-location": page.url or "", "content-type": page.content_type or "application/xml"}
    feed = feedparser.parse(io.BytesIO(page.content), response_headers=headers)
    if not feed.version:
        raise WorkbenchError(f"{page.title} starts like a feed, but is neither RSS nor Atom.")
    raws = [match[0] for match in _ENTRY.finditer(page.text())]
    raws = raws if len(raws) == len(feed.entries) else [str(dict(entry)) for entry in feed.entries]
    rows = "".join(_row(entry, raw) for entry, raw in zip(feed.entries, raws, strict=True))
    title = _text(feed.feed, "title")
    html = f"{_START}<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>{rows}"
    return replace(page, html=html.encode("utf-8", "replace"), content_type=None)


def is_feed(page: Page) -> bool:
    """Whether readable_feed made this page."""
    return page.content.startswith(_START.encode())


def raw_entries(page: Page) -> list[str]:
    tree = page.parse()
    return [tree.source(node) for node in tree.select("article.entry > pre")]


def _text(entry: Any, key: str) -> str:
    """A title or summary as escaped text, whether the feed gave it as text or as markup."""
    value = entry.get(key, "")
    if "html" in entry.get(f"{key}_detail", {}).get("type", "html"):
        tree = Page(f"<body>{value}").parse()
        value = tree.text(tree.select("body")[0])
    return escape(value)


def _row(entry: Any, raw: str) -> str:
    # The date stays as written: feedparser would make 2 March of 30 February, and UTC of a zone that it does not know.
    published = dict(entry).get("published") or dict(entry).get("updated") or ""
    published += "T00:00" * bool(re.fullmatch(r"\d{4}-\d\d-\d\d", published))
    # feedparser passes an entry's id off as its link, even when the id is no address.
    link = entry.get("link", "") if re.match(r"https?://", entry.get("link", "")) else ""
    return (
        f'<article class="entry"><h2>{_text(entry, "title")}</h2><time>{escape(published)}</time>'
        f'<p>{_text(entry, "summary")}</p><a href="{escape(link)}">{escape(link)}</a>'
        f"<pre hidden>{escape(raw)}</pre></article>"
    )
