"""What a visitor can press on a page, and where each leads, if the page says so."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlencode

from ..documents.document import Document, Node
from ..documents.text import normal
from .addresses import site_of, web_target

_CONTROLS = (
    'a, link[href][rel], button, input[type="submit"], input[type="button"], [role="button"], option, [data-next-page]'
)
_ADDRESS_ATTRIBUTES = ("href", "hx-get", "data-href", "data-url", "data-next", "data-next-url", "data-next-page")
_GOES_TO = re.compile(r"""location(?:\.href)?\s*=\s*(['"])([^'"]+)\1\s*(?:;|$)""")
_SCRIPTED = re.compile(r"onclick|data-|hx-|wire:|ng-|v-on|@")
_OFF = re.compile(r"(?<![a-z])(?:disabled(?!:)|inactive)")  # with a colon, it is a style for when it is so
_CURRENT = re.compile(r"(?<![a-z])(?:current|active|selected)(?![:a-z])", re.IGNORECASE)
_MARKED = '[aria-current], [aria-selected], [selected], [class*="current"], [class*="active"], [class*="selected"]'
_MARGIN = re.compile(r"(?<![\w-])(?:sidebar|widget-area|modal)(?![\w-])|cookie|consent|newsletter", re.IGNORECASE)
_ORNAMENT = re.compile(r"[\W_]+")
_NEAR = 4  # ancestors, among which a link's pager is
_LONGEST_LABEL = 60


@dataclass(frozen=True)
class Control:
    node: Node
    address: str  # empty if only a script or a posted form knows
    text: str
    labels: tuple[str, ...]  # the words of its text, and of what it says to those who cannot see it
    names: str  # its own classes and id, its icon's, and those of an element that holds it alone
    around: str  # those of its nearest ancestors


def controls(document: Document) -> Iterator[Control]:
    """Those that are not switched off, and stay on the site."""
    site = site_of(document.base_url)
    for node in document.select(_CONTROLS):
        attributes = document.attributes(node)
        written = _written_address(document, node, attributes)
        address = web_target(document, written) or ""
        if written and site_of(address) != site:
            continue
        lineage = list(document.lineage(node))[: _NEAR + 1]
        own = lineage[:2] if len(document.children(lineage[1])) == 1 else lineage[:1]
        if _OFF.search(_names(document, own)) or _is_off(attributes):
            continue
        text = normal(document.text(node))
        if document.tag(node) == "input":
            text = normal(attributes.get("value", ""))
        labels = [text, normal(document.source(node)), attributes.get("aria-label", ""), attributes.get("title", "")]
        if address and any(name.startswith("data-next") for name in attributes):
            labels.append("next")
        if not text:
            labels += [document.attributes(image).get("alt", "") for image in document.inside(node, "img")]
            own += document.children(node)
        short = tuple(words_of(label) for label in labels if 0 < len(label) <= _LONGEST_LABEL)
        yield Control(node, address, text, short, _names(document, own), _names(document, lineage))


def _is_off(attributes: dict[str, str]) -> bool:
    is_last = "data-max-page" in attributes and attributes["data-max-page"] == attributes.get("data-page")
    return is_last or attributes.get("aria-disabled") == "true" or "disabled" in attributes


def words_of(label: str) -> str:
    return _ORNAMENT.sub(" ", label.casefold()).strip()


def is_current(document: Document, node: Node) -> bool:
    return current_mark(document, node) is not None


def marked_as_current(document: Document) -> list[Node]:
    return [node for node in document.select(_MARKED) if is_current(document, node)]


def current_mark(document: Document, node: Node) -> str | None:
    """If it is marked as where the visitor is, a selector for that mark."""
    attributes = document.attributes(node)
    if "selected" in attributes:
        return "[selected]"
    for name in ("aria-selected", "aria-current"):
        if re.fullmatch(r"(?!false)[a-z]+", attributes.get(name, "")):
            return f'[{name}="{attributes[name]}"]'
    for name in attributes.get("class", "").split():
        if _CURRENT.search(name) and re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name):
            return f".{name}"
    return None


def is_in_a_margin(document: Document, node: Node) -> bool:
    central = document.aid(_outside_margins)
    passed = []
    for near in document.lineage(node):
        if document.key(near) in central:
            break
        if document.tag(near) in ("aside", "dialog") or _MARGIN.search(_names(document, [near])):
            return True
        passed.append(document.key(near))
    central.update(passed)
    return False


def _outside_margins(document: Document) -> set[int]:
    """As far as they are known. A page's links share most of their ancestors."""
    return set()


def has_an_action(document: Document, control: Control) -> bool:
    """A last page may keep its "Next" as a link to nowhere."""
    attributes = document.attributes(control.node)
    if document.tag(control.node) != "a" or any(map(_SCRIPTED.match, attributes)):
        return True
    return bool(re.match(r"\s*javascript:\s*(?!void|;|$)\w", attributes.get("href", "")))


def _names(document: Document, nodes: list[Node]) -> str:
    names = []
    for node in nodes:
        if document.tag(node) not in ("body", "html"):
            attributes = document.attributes(node)
            names += [attributes.get("class", ""), attributes.get("id", ""), attributes.get("aria-label", "")]
    return " ".join(names)


def _written_address(document: Document, node: Node, attributes: dict[str, str]) -> str:
    for name in _ADDRESS_ATTRIBUTES:
        written = attributes.get(name, "").strip()
        is_address = name == "href" or re.search(r"[/?]", written)
        if written and is_address and not written.lower().startswith(("#", "javascript:")):
            return written
    if goes_to := _GOES_TO.search(attributes.get("onclick", "")):
        return goes_to[2]
    if document.tag(node) == "option" and re.match(r"[/?]|https?:", attributes.get("value", "")):
        return attributes["value"]
    if document.tag(node) in ("button", "input") and attributes.get("type", "submit") == "submit":
        return _form_address(document, node)
    return ""


def _form_address(document: Document, button: Node) -> str:
    """A form that is not posted, and has nothing to fill in, is a link."""
    form = next((near for near in document.lineage(button) if document.tag(near) == "form"), None)
    if form is None or document.attributes(form).get("method", "get").lower() != "get":
        return ""
    if document.inside(form, 'select, textarea, input:not([type="hidden"]):not([type="submit"])'):
        return ""
    sent = map(document.attributes, [*document.inside(form, 'input[type="hidden"]'), button])
    query = urlencode([(field["name"], field.get("value", "")) for field in sent if field.get("name")])
    if not query:
        return ""
    return f"{re.split('[?#]', document.attributes(form).get('action', ''))[0]}?{query}"
