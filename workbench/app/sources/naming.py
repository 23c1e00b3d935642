"""Name a source after its page."""

from __future__ import annotations

import re
from pathlib import PurePath

from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import normal
from workbench.runtime.routes.addresses import site_of

_LONGEST = 60
_DIVIDER = re.compile(r" [-|·•»:]+ ")
# What every site calls such a page, so the other part of its title names the site.
_COMMON = re.compile(
    r"home|welcome|what.?s on|(?:all |upcoming )?events|calendar|programm?e?|listings|(?:fund )?holdings|page \d+"
    r"|veranstaltungen|spielplan|termine|agenda|programmation|programación|eventos|eventi",
    re.IGNORECASE,
)


def name_from(page: Page | None) -> str:
    if page is None:
        return "New source"
    document = page.parse()
    said = [document.source(node) for node in document.select("head > title")]
    said += [document.attributes(node).get("content", "") for node in document.select('meta[property="og:site_name"]')]
    said += [document.text(node) for node in document.select("h1")]
    for text in said:
        for part in _DIVIDER.split(normal(text)):
            if not _COMMON.fullmatch(part) and (name := _fit(part)):
                return name
    return _fit(site_of(page.url or "") or PurePath(page.name).stem) or "New source"


def _fit(text: str) -> str:
    text = "".join(filter(str.isprintable, text)).strip()
    if len(text) <= _LONGEST:
        return text
    return text[:_LONGEST].rpartition(" ")[0] or text[:_LONGEST]
