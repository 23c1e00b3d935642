"""A feed's entries as the rows of a page."""

from __future__ import annotations

import io
import re
from html import escape
from typing import Any

import feedparser

from ..errors import WorkbenchError
from .addresses import is_web
from .page import Page

_ENTRY = re.compile(r"<(item|entry)[\s>].*?</\1\s*>", re.DOTALL)
# feedparser lets these overwrite the core element of the same meaning.
_EXTENSION = re.compile(
    r"<(\w+:(?:title|description|summary|subtitle|date))\b[^<>]*(?<!/)>.{0,100000}?</\1\s*>", re.DOTALL
)
_STYLE = (
    "body{font:15px/1.5 sans-serif;max-width:46em;margin:1.5em auto;padding:0 1em}h2{font-size:1.1em;margin:0}"
    "article{border-top:1px solid #ccd;padding:1em 0}p{margin:.4em 0}time,a{font-size:.85em;display:block}"
)


def entries_markup(page: Page, text: str) -> str:
    """Return the feed's title and entries as HTML. `text` is the page's own."""
    feed = _parsed(text, page.url)
    if not feed.version:
        raise WorkbenchError(f"{page.title} starts like a feed, but is neither RSS nor Atom.")
    raws = [match[0] for match in _ENTRY.finditer(text)]
    if len(raws) != len(feed.entries):
        raws = [str(dict(entry)) for entry in feed.entries]
    cores = _core_entries(text, page.url, feed.entries)
    rows = "".join(map(_row, cores, feed.entries, raws))
    title = _text(feed.feed, "title")
    return f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>{rows}"


def _parsed(text: str, url: str | None) -> Any:
    headers = {"content-location": url or "", "content-type": "application/xml; charset=utf-8"}
    return feedparser.parse(io.BytesIO(text.encode("utf-8", "replace")), response_headers=headers)


def _core_entries(text: str, url: str | None, entries: list[Any]) -> list[Any]:
    """The same entries as they are without their extensions."""
    core_text, removed = _EXTENSION.subn("", text)
    cores: list[Any] = _parsed(core_text, url).entries if removed else entries
    return cores if len(cores) == len(entries) else entries


def _text(entry: Any, key: str) -> str:
    """A title or summary as escaped text, whether the feed gave it as text or as markup."""
    value = entry.get(key, "")
    if "html" in entry.get(f"{key}_detail", {}).get("type", "html"):
        document = Page(f"<body>{value}").parse()
        value = document.text(document.root)
    return escape(value)


def _published(entry: Any) -> str:
    """As written: feedparser would make 2 March of 30 February, and UTC of a zone that it does not know."""
    published: str = dict(entry).get("published") or dict(entry).get("updated") or ""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", published):
        return f"{published}T00:00"
    return escape(published)


def _link(entry: Any) -> str:
    """The entry's own page, not a translation of it. feedparser passes off any id as a link."""
    pages = [
        link for link in entry.get("links", ()) if link.get("rel") == "alternate" and "html" in link.get("type", "")
    ]
    pages.sort(key=lambda link: "hreflang" in link)
    addresses = [*(link.get("href", "") for link in pages), entry.get("link", "")]
    return escape(next(filter(is_web, addresses), ""))


def _row(core: Any, entry: Any, raw: str) -> str:
    title = _text(core, "title") or _text(entry, "title")
    summary = _text(core, "summary") or _text(entry, "summary")
    published = _published(core) or _published(entry)
    link = _link(entry)
    return (
        f'<article class="entry"><h2>{title}</h2><time>{published}</time>'
        f'<p>{summary}</p><a href="{link}">{link}</a><pre hidden>{escape(raw)}</pre></article>'
    )
