"""Name a source after its page."""

from __future__ import annotations

import re
from pathlib import PurePath

from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import normal
from workbench.runtime.routes.addresses import site_of
from workbench.store.store import Store

_LONGEST = 60
_DIVIDER = re.compile(r" [-–—/|·•»›:]+ |\s*\|\s*|: ")
# What every site calls such a page, so another part of its title names the site.
_COMMON = re.compile(
    r"(?:all |upcoming |our |full |daily |fund |portfolio )*"
    r"(?:home(?:page)?|welcome|what.?s on|events?|shows|gigs|concerts|meetings|calendar|programm?[ae]?|listings|tickets"
    r"|holdings|schedule|page \d+.*|veranstaltungen|spielplan|termine|kalender|startseite|agenda|accueil|programmation"
    r"|programación|eventos|eventi)(?: (?:and|&) \w+| calendar| archive)?",
    re.IGNORECASE,
)
_FUND = re.compile(r"\b(?:fund|fonds|etf)\b", re.IGNORECASE)


def name_from(page: Page | None) -> str:
    """A fund goes by its own name, since its issuer has many. Anything else goes by its site's, which ends a title."""
    if page is None:
        return "New source"
    document = page.parse()
    title = _parts([document.source(node) for node in document.select("head > title")])
    named = document.select('meta[property="og:site_name"]')
    site = _parts([document.attributes(node).get("content", "") for node in named])
    headings = _parts([document.text(node) for node in document.select("h1")])
    host = site_of(page.url or "")
    funds = list(filter(_FUND.search, title))
    like_the_host = [part for part in title if _is_in(part, host)]
    last_first = [part for part in reversed(title) if not part.islower()]  # one with no capital is seldom a name
    likeliest = [*funds, *like_the_host, *site, *last_first, *title, *headings, host, PurePath(page.name).stem]
    return next(filter(None, map(_fit, likeliest)), "New source")


def _parts(texts: list[str]) -> list[str]:
    parts = []
    for text in texts:
        parts += [part for part in _DIVIDER.split(normal(text)) if part and not _COMMON.fullmatch(part)]
    return parts


def _is_in(name: str, host: str) -> bool:
    letters = re.sub(r"^the |\W", "", name.casefold())
    return len(letters) > 2 and letters in host.replace("-", "")


def _fit(text: str) -> str:
    text = "".join(filter(str.isprintable, text)).strip()
    if len(text) <= _LONGEST:
        return text
    return text[:_LONGEST].rpartition(" ")[0] or text[:_LONGEST]


def unused_name(store: Store, wanted: str) -> str:
    name = wanted
    number = 1
    while store.sources.find(name) or store.collections.find(name):
        number += 1
        name = f"{wanted} {number}"
    return name
