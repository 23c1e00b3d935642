"""A saved page as the view gets it: lexbor's tree with a number on each element, and only its own resources."""

from __future__ import annotations

import re
from collections import Counter
from itertools import count
from urllib.parse import quote, unquote
from uuid import uuid4

from workbench.gui.theme import resource_text
from workbench.gui.viewer.printed import Printed
from workbench.learning.locate.index import awaiting_script
from workbench.runtime.documents.addresses import joined_url
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.json_tables import unfold_json
from workbench.runtime.documents.lexbor import LexborDocument
from workbench.runtime.documents.page import Page, Resource

SCHEME = "saved"
_SERVED = count(1)
_PLACEHOLDER = "data:image/svg+xml," + quote(resource_text("missing-image.svg"))
_REMOVED = (
    'script, base, iframe, frame, object, embed, audio, source, meta[http-equiv], link:not([rel~="stylesheet" i])'
)
_CSS_LINK = re.compile(rb"""(url\(\s*|@import\s+)(?:"([^"\n]*)"|'([^'\n]*)'|(?<=[(\s])(?!url\()([^)"'\s]+)(?=\s*\)))""")
_LONG = 30_000  # elements
_SAMPLED = 101  # one element in so many; a prime keeps out of step with the rows
_ENOUGH_STYLE = 20_000  # characters of a page's own style, at which it no longer needs its style sheets


class Served:
    def __init__(self, page: Page, json_tables: bool = False, readable: bool | None = None) -> None:
        """A `readable` page has plain styles in place of its own. Unasked, it has them if its own were not saved."""
        self._page = page
        self.root = f"{SCHEME}://page/{next(_SERVED)}/"  # its resources are numbered below this
        self._addresses = list(page.resources)
        self._numbers = {unquote(address): number for number, address in enumerate(self._addresses)}
        document = page.parse()
        assert isinstance(document, LexborDocument)
        if json_tables:
            unfold_json(document)
        self._base = document.base_url
        for number, node in enumerate(document.select("*")):
            node.attrs["data-wb"] = str(number)
        sheets = [self._relink(node, "href") for node in document.query('link[rel~="stylesheet" i]')]
        own = sum(len(document.source(node)) for node in document.query("style"))
        if readable is None:
            readable = not any(sheets) and own < (_ENOUGH_STYLE if sheets else 1)
        self.readable = readable
        awaited = list(awaiting_script(document))
        styles = resource_text("picker.css")
        if readable:
            _strip_styles(document)
            styles += resource_text("readable.css")
        for node in awaited:
            node.attrs["style"] = "display: block !important"
        for node in reversed(document.query(_REMOVED)):
            node.decompose()
        for node in document.query("img"):
            if not self._relink(node, "src", "data-src", "data-lazy-src", "data-original"):
                node.attrs["src"] = _PLACEHOLDER
                node.attrs["data-wb-missing"] = ""
        self._relink_styles(document)
        self._printed = None if readable else Printed.of(page)
        if self._printed:
            markup, styles = self._printed.markup(document, self.root), styles + resource_text("printed.css")
        else:
            markup = _markup(document)
        self._html = f"{markup}<style>{styles}</style>".encode("utf-8", "replace")
        document.release()

    def _relink_styles(self, document: LexborDocument) -> None:
        for node in document.query('[style*="url("]'):
            node.attrs["style"] = self._css(node.attributes["style"].encode(), self._base).decode()
        for node in document.query("style"):
            css = document.source(node)
            if ("url(" in css or "@import" in css) and node.first_child is not None:
                node.first_child.replace_with(self._css(css.encode(), self._base).decode())

    def _url(self, link: str, base: str) -> str | None:
        if link.startswith(("data:", "#")):
            return link
        forms = (link.removeprefix("./"), joined_url(base, link), joined_url(base, link).partition("#")[0])
        for name in map(unquote, forms):
            if name in self._numbers:
                return f"{self.root}{self._numbers[name]}"
        return None

    def _relink(self, node: Node, name: str, *lazy: str) -> bool:
        attributes = node.attributes
        links = [attributes[other].strip() for other in (*lazy, name) if attributes.get(other)]
        links += (attributes.get("srcset") or "").replace(", ", " ").split()[::2]
        url = next(filter(None, (self._url(link, self._base) for link in links)), None)
        for unwanted in {name, "srcset", "integrity", "crossorigin", "loading"} & attributes.keys():
            del node.attrs[unwanted]
        if url:
            node.attrs[name] = url
        return bool(url)

    def _css(self, css: bytes, base: str) -> bytes:
        def relinked(match: re.Match[bytes]) -> bytes:
            link = b"".join(match.groups(b"")[1:]).decode("utf-8", "replace")
            if link.startswith(("data:", "#")):
                return match[0]
            return match[1] + f"'{self._url(link, base) or 'data:,'}'".encode()

        return _CSS_LINK.sub(relinked, css)

    def resource(self, url: str) -> Resource | None:
        if url == self.root:
            return Resource("text/html;charset=utf-8", self._html)
        number = url.removeprefix(self.root)
        if self._printed:
            return self._printed.picture(int(number)) if number.isdecimal() else None
        if not (number.isdecimal() and int(number) < len(self._addresses)):
            return None
        address = self._addresses[int(number)]
        found = self._page.resources[address]
        if found.media_type != "text/css":
            return found
        if address.startswith("cid:"):
            address = self._base
        return Resource(found.media_type, self._css(found.content, address))


def _markup(document: LexborDocument) -> str:
    """A long list is taken out and written row by row, since no other thread runs while lexbor writes."""
    nodes = document.select("*")
    if len(nodes) < _LONG:
        return document.parser.html or ""
    parents = [node.parent for node in document.query("body *")[::_SAMPLED]]
    counts = Counter(map(document.key, parents))
    longest = max(parents, key=lambda parent: counts[document.key(parent)])
    rows = list(longest.iter(include_text=True))
    markup = [row.html for row in rows]
    place = uuid4().hex
    rows[0].insert_before(place)
    for row in rows:
        row.decompose(recursive=False)
    return (document.parser.html or "").replace(place, "".join(markup))


def _strip_styles(document: LexborDocument) -> None:
    """What the page's own styles hide stays hidden, since the rules do not read it either."""
    hidden = [node for node in document.query("body [class], body [id], body [style]") if document.hides(node)]
    for node in document.query("[style]"):
        if "url(" in (node.attrs["style"] or "") and not document.text(node):
            node.attrs["data-wb-missing"] = ""
        del node.attrs["style"]
    for node in hidden:
        node.attrs["style"] = "display: none"
    for node in reversed(document.query("style, link")):
        node.decompose()
