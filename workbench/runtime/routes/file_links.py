"""Find the link to a page's download, such as a fund's holdings as a file."""

from __future__ import annotations

import re
from urllib.parse import unquote

from ..documents.document import Document, Node
from ..documents.text import normal
from .addresses import target_of

_KINDS = ("csv", "tsv", "xlsx", "xls", "excel", "json")  # of one list in several, the plainest is taken
_KIND = re.compile(rf"(?<![a-z])({'|'.join(_KINDS)})(?![a-z])")
_OTHER_FILE = re.compile(r"\.(?:pdf|ics|zip|docx?|jpe?g|png)(?:$|[?&])|(?<![a-z])(?:pdf|ical|wp-json)(?![a-z])")
_DOWNLOAD = re.compile(r"download|export|herunterladen|télécharge|descarga|scarica|baixar|ladda ne[rd]|pobierz|скачать")
_CHANGING = re.compile(rf"[\W\d_]+|{_KIND.pattern}")


def file_links(document: Document) -> list[tuple[Node, str]]:
    """The links that lead to data, with their addresses, the plainest kind first."""
    ranked = []
    for node in document.select("a[href]"):
        address = target_of(document, node)
        said = f"{normal(document.text(node))} {unquote(address or '')}".lower()
        if address is None or _OTHER_FILE.search(said):
            continue
        if kind := _KIND.search(said):
            ranked.append((_KINDS.index(kind[1]), node, address))
        elif _DOWNLOAD.search(document.text(node).lower()):
            ranked.append((len(_KINDS), node, address))
    return [(node, address) for _, node, address in sorted(ranked, key=lambda found: found[0])]


def plain_file(document: Document) -> str | None:
    """The page's one download, in the plainest of its kinds. None if it has several, such as holdings and prices."""
    addresses = [address for _, address in file_links(document)]
    if len(set(map(shape_of, addresses))) != 1:
        return None
    return addresses[0]


def file_like(document: Document, earlier: str) -> str | None:
    """The one link whose address differs from an earlier day's in its numbers alone."""
    found = set()
    for node in document.select("a[href]"):
        address = target_of(document, node)
        if address and re.sub(r"\d+", "0", address) == re.sub(r"\d+", "0", earlier):
            found.add(address)
    return found.pop() if len(found) == 1 else None


def shape_of(address: str) -> str:
    return _CHANGING.sub("", address.lower())
