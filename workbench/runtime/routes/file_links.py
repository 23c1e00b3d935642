"""Find the link to a page's download, such as a fund's holdings as a file."""

from __future__ import annotations

import re
from urllib.parse import unquote, urlsplit

from ..documents.document import Document, Node
from ..documents.outline import Outline
from ..documents.text import normal
from .addresses import target_of

_KINDS = ("csv", "tsv", "xlsx", "xls", "excel", "json")  # of one list in several, the plainest is taken
_KIND = re.compile(rf"(?<![a-z])({'|'.join(_KINDS)})(?![a-z])")
_OTHER_FILE = re.compile(r"\.(?:pdf|ics|zip|docx?|jpe?g|png)(?:$|[?&])|(?<![a-z])(?:pdf|ical|wp-json)(?![a-z])")
_DOWNLOAD = re.compile(r"download|export|herunterladen|télécharge|descarga|scarica|baixar|ladda ne[rd]|pobierz|скачать")
_DATA = re.compile(r"holding|position|portfolio|constituent|\bdata\b|\bliste?\b|table|bestand|daten|données|cartera")
_OWN_LIST = re.compile(r"holding|position|portfolio|bestand|zusammensetzung|cartera|portefeuille")
_OTHER_LIST = re.compile(
    r"benchmark|index.?(?:constituent|holding|compo|zusammen)|\bnav\b|histor|distribution|dividend"
)
_CALENDAR = re.compile(r"^webcals?:|\.ics(?:$|[?#])|[?&/=]i(?:cal|cs)(?:=1)?/?(?:$|[&#?])", re.IGNORECASE)
_OF_ONE_EVENT = re.compile(
    r"(?:event|e|meeting|show|item)_?id=|[?&]id=|/(?:event|meeting|show)s?/[^?#]*\d", re.IGNORECASE
)
_CHANGING = re.compile(rf"[\W\d_]+|{_KIND.pattern}")


def file_links(document: Document) -> list[tuple[Node, str]]:
    """The links that lead to data, with their addresses. Of one list in several kinds of file, the plainest.

    Those that are named as a fund's own list come first.
    """
    ranked = []
    for node in document.select("a[href]"):
        address = target_of(document, node)
        words = normal(document.text(node)).lower()
        said = f"{words} {unquote(address or '').lower()}"
        if address is None or _OTHER_FILE.search(said):
            continue
        if kind := _KIND.search(said):
            ranked.append((_KINDS.index(kind[1]), node, address))
        elif _DOWNLOAD.search(words) and _DATA.search(words):
            ranked.append((len(_KINDS), node, address))
    lists: dict[str, tuple[Node, str]] = {}
    for _, node, address in sorted(ranked, key=lambda found: found[0]):
        lists.setdefault(_CHANGING.sub("", address.lower()), (node, address))
    return sorted(lists.values(), key=lambda link: _remoteness(document, *link))


def _remoteness(document: Document, node: Node, address: str) -> int:
    heading = next((above.text for above in document.aid(Outline).above(node)), "")
    for place, said in enumerate((document.text(node), unquote(urlsplit(address).path), heading)):
        if _OTHER_LIST.search(said.lower()):
            return 4
        if _OWN_LIST.search(said.lower()):
            return place
    return 3


def plain_file(document: Document) -> str | None:
    """The page's one download. None if it has several, such as holdings and prices."""
    links = file_links(document)
    if len(links) != 1:
        return None
    return links[0][1]


def calendar_feed(document: Document) -> str | None:
    """Return the address of the page's own calendar. Links that stand alike and lead to several are single events'."""
    alike: dict[object, set[str]] = {}
    for node in document.select('link[type="text/calendar"][href], a[href]'):
        written = document.attributes(node)["href"].strip()
        address = target_of(document, node)
        if address and document.tag(node) == "link":
            return address
        if address and _CALENDAR.search(written) and "cid=" not in written and not _OF_ONE_EVENT.search(written):
            alike.setdefault(tuple(map(document.tag, document.lineage(node))), set()).add(address)
    return next((addresses.pop() for addresses in alike.values() if len(addresses) == 1), None)


def file_like(document: Document, earlier: str) -> str | None:
    """The one link whose address differs from an earlier day's in its numbers alone."""
    found = set()
    for node in document.select("a[href]"):
        address = target_of(document, node)
        if address and re.sub(r"\d+", "0", address) == re.sub(r"\d+", "0", earlier):
            found.add(address)
    return found.pop() if len(found) == 1 else None
