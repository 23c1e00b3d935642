"""Offers for a link or an image."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import urlsplit

from workbench.learning.guesses import weights
from workbench.learning.guesses.boxes import Box
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.offers.offer import Offer, marked, named, placed, together
from workbench.learning.guesses.records import Record, Spot
from workbench.runtime.documents.addresses import joined_url
from workbench.runtime.rules.takes import AnyTake, Attribute, Background, Srcset

_NO_PAGE = ("#", "javascript:", "mailto:", "tel:", "data:", "webcal:")
_ADDRESS = re.compile(r"(?:https?:/)?/\S+")
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|avif)\b", re.IGNORECASE)
_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")
_SCRIPT_LINKS = ("data-href", "data-url", "data-link")
_SMALLEST = 80  # pixels


def link_offers(concept: Concept, record: Record) -> Iterator[Offer]:
    links = [box for box in record.boxes if box.link is box and not _leads_nowhere(box.attributes["href"])]
    counts = Counter(box.attributes["href"] for box in links)
    for box in links:
        if record.scope.is_page and box.in_margin:
            continue
        href = box.attributes["href"]
        spot = Spot(box, href, *record.label_of(box), take=Attribute("href"))
        score = _called(concept, record, spot)
        if concept.unlabelled and not record.scope.is_page:
            score = min(score, weights.ALONE) + weights.RIGHT_KIND + _as_own_page(record, box, counts[href])
        if score > 0:
            yield Offer(score + placed(record, spot), joined_url(record.document.base_url, href), spot)
    if not links and not record.scope.is_page and concept.unlabelled:
        yield from _for_scripts(record)
    yield from _written_out(concept, record)


def _for_scripts(record: Record) -> Iterator[Offer]:
    """A row that a script makes clickable has its address in an attribute."""
    for box in record.boxes:
        for name in _SCRIPT_LINKS:
            if _ADDRESS.fullmatch(address := box.attributes.get(name, "")) and not _PICTURE.search(address):
                spot = Spot(box, address, take=Attribute(name))
                yield Offer(weights.RIGHT_KIND, joined_url(record.document.base_url, address), spot)


def _leads_nowhere(href: str) -> bool:
    return not href.strip() or href.strip().lower().startswith(_NO_PAGE)


def _called(concept: Concept, record: Record, spot: Spot) -> float:
    """By its own words, its label, its class names and its address."""
    box = spot.box
    words = record.page.text(box) or box.attributes.get("title") or box.attributes.get("aria-label", "")
    words = words or next(
        (inner.attributes.get("alt", "") for inner in record.page.within(box) if inner.tag == "img"), ""
    )
    own = concept.label_score(words) if len(words) < 50 else 0.0
    label = weights.PART_OF_NAME * spot.trust * concept.label_score(spot.label)
    in_address = concept.mark_score(spot.text.partition("?")[0][:200].replace("/", " "))
    return together(own or label, marked(concept, record, box)) + weights.OUTER_MARK * in_address


def _as_own_page(record: Record, link: Box, count: int) -> float:
    score = weights.ECHO * (count > 1)
    if record.title is not None and (link.holds(record.title) or record.title.holds(link)):
        score += weights.TITLE_LINK
    if _host(joined_url(record.document.base_url, link.attributes["href"])) == _host(record.document.base_url):
        score += weights.STRESSED
    return score


def _host(address: str) -> str:
    try:
        return (urlsplit(address).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def _written_out(concept: Concept, record: Record) -> Iterator[Offer]:
    """An address that stands as a text, as in a table of JSON."""
    for spot in record.spots:
        if spot.is_whole and _ADDRESS.fullmatch(spot.text) and not record.scope.is_page:
            score = named(concept, record, spot) + weights.RIGHT_KIND * concept.unlabelled
            if bool(_PICTURE.search(spot.text)) == (concept.kind == "image"):
                yield Offer(score, joined_url(record.document.base_url, spot.text), spot)


def image_offers(concept: Concept, record: Record) -> Iterator[Offer]:
    for box in record.boxes:
        take = _image_take(box)
        text = take.text(record.document, box.node) if take else ""
        if take is None or not text or text.startswith("data:") or _is_small(box):
            continue
        spot = Spot(box, text, take=take)
        score = weights.RIGHT_KIND + weights.PART_OF_NAME * marked(concept, record, box) + placed(record, spot)
        score -= weights.AGAINST * (concept.against.within(text.rpartition("/")[2]) or ".svg" in text or ".gif" in text)
        if record.title is not None and record.page.text(record.title) in box.attributes.get("alt", ""):
            score += weights.ALONE
        yield Offer(score, joined_url(record.document.base_url, text), spot)
    yield from _written_out(concept, record)


def _image_take(box: Box) -> AnyTake | None:
    if box.tag != "img":
        return Background() if "url(" in box.attributes.get("style", "") else None
    for name in _SOURCES:
        if box.attributes.get(name) and not box.attributes[name].startswith("data:"):
            return Attribute(name)
    return next((Srcset(name, largest=True) for name in ("data-srcset", "srcset") if name in box.attributes), None)


def _is_small(box: Box) -> bool:
    sizes = [box.attributes.get(side, "") for side in ("width", "height")]
    return any(size.isdecimal() and len(size) < 4 and int(size) < _SMALLEST for size in sizes)
