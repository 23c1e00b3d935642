"""Offers for a text that is known by its label or its form, and for a list of them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from workbench.learning.guesses import weights
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.offers.names import heading_rank
from workbench.learning.guesses.offers.offer import Offer, named, placed
from workbench.learning.guesses.records import LONGEST_SPOT, Record, Spot
from workbench.learning.guesses.words import listed
from workbench.runtime.documents.text import has_digits
from workbench.runtime.rules.steps import Between, Like, digit_mask, values_in
from workbench.runtime.rules.takes import Attribute

_FORMS = {
    "code": re.compile(r"[A-Z][A-Z\d]{0,5}(?:[./ -][A-Z]{1,2})?|\d{4,6}[. ][A-Z]{1,2}"),
    "identifier": re.compile(r"(?=.*\d)[A-Za-z\d][\w./-]{3,30}"),
    "site": re.compile(r"(?:https?://|www\.)[\w.-]+\.[a-z]{2,}\S*", re.IGNORECASE),
    "address": re.compile(r"(?s)\d+\w? \w+.{4,120}|\D{4,40} \d+\w?\b.{0,80}"),
    "person": re.compile(r"[^\W\d_](?:[^\W\d_]|[ .'’,&-])+"),
}
_PHONE = re.compile(
    r"(?:\(|(?<![\w.,/(-]))(?:\+\d{1,3}[ .-]?\(?)?\d{2,5}\)?[ ./-]{1,3}\d{2,4}[ .-]?\d{2,5}(?:[ .-]\d{2,4})?(?!\d)"
)
_CREDIT = re.compile(r"(\w+\.|\w+ (?:by|von|par|por|di|door)) ([^\W\d_][^\d|·•\n]{2,50}?) ?(?:([|·•])|\n|$)")
_USUAL_LENGTH = 120  # characters
_LARGE_HEADING = 3
_LONGEST_PERSON = 60  # characters
_PHONE_DIGITS = range(9, 16)


def text_offers(concept: Concept, record: Record) -> Iterator[Offer]:
    for spot in record.spots:
        text = spot.text
        if len(text) > LONGEST_SPOT:
            continue
        score = named(concept, record, spot)
        if concept.holds.all and len(text) < _USUAL_LENGTH and _describes(concept, record, spot):
            score += weights.RIGHT_KIND
        if concept.looks == "phone":
            yield from _phone_offers(record, spot, score)
        elif (score > 0 or concept.unlabelled) and not _is_label(concept, text) and not _leads_in(concept, text):
            score += _form_score(concept, text, score) + placed(record, spot) + _shape_score(record, spot)
            yield Offer(score, text, spot)
    if concept.looks == "person":
        yield from _after_credits(concept, record)
    if concept.looks == "identifier":
        yield from _in_form_fields(concept, record)


def _after_credits(concept: Concept, record: Record) -> Iterator[Offer]:
    """A label with no colon and no element of its own: "Directed by Ann Weir | 2026"."""
    for spot in record.spots:
        credit = _CREDIT.match(spot.text)
        if credit and spot.is_whole and spot.box.own_length and concept.label_score(credit[1]) >= weights.LABEL:
            step = Between(credit[1], credit[3] or "\n")
            yield Offer(weights.LABEL + placed(record, spot), credit[2], spot, (step,))


def _describes(concept: Concept, record: Record, spot: Spot) -> bool:
    """Whether a text has a word such as "room". On a whole page too many do, unless they are just after the title."""
    if record.scope.is_page and record.title is not None and spot.box.start < record.title.end:
        return False
    if spot.is_above or spot.box is record.title or placed(record, spot) < -weights.LATER:
        return False
    if not record.scope.is_page and 0 < heading_rank(record.wrappers(spot.box)) <= _LARGE_HEADING:
        return False
    return "\n" not in spot.text and concept.holds.within(spot.text)


def _is_label(concept: Concept, text: str) -> bool:
    if text.endswith(":") or not any(map(str.isalnum, text)):
        return True
    return concept.words.are(text) or concept.labels.are(text) or concept.weak.are(text) or listed("actions").are(text)


def _leads_in(concept: Concept, text: str) -> bool:
    """Such as "Updated by", which has a byline's class name too."""
    return concept.labels.are(text.rpartition(" ")[2]) and len(text) < _LONGEST_PERSON // 2


def _form_score(concept: Concept, text: str, called: float) -> float:
    if concept.looks not in _FORMS:
        return 0.0
    too_long = concept.looks == "person" and len(text) > _LONGEST_PERSON and "," not in text
    if too_long or not _has_form(concept.looks, text):
        return -weights.AGAINST if called < weights.LABEL or concept.looks == "identifier" else -weights.ALONE
    return weights.RIGHT_KIND + weights.ALONE if concept.unlabelled else weights.ALONE


def _has_form(looks: str, text: str) -> bool:
    return bool(_FORMS[looks].fullmatch(text))


def _shape_score(record: Record, spot: Spot) -> float:
    """A value is one whole line, without its label."""
    score = -weights.SEVERAL_LINES * spot.text.count("\n") - weights.IN_PROSE * (len(spot.text) > _USUAL_LENGTH)
    if ": " in spot.text[:30]:
        score -= weights.SEVERAL_LINES
    if not spot.is_whole and not spot.is_inline:
        score -= weights.LATER
    if not record.scope.is_page and has_digits(spot.text) and values_in("time", spot.text, record.setting.language):
        score -= weights.SEVERAL_LINES
    pieces, end = record.page.pieces, spot.box.end
    if not spot.is_inline and end < len(pieces) and pieces[end].line == pieces[end - 1].line:
        score -= weights.LATER
    return score


def _phone_offers(record: Record, spot: Spot, called: float) -> Iterator[Offer]:
    for number in list(_PHONE.finditer(spot.text))[:1]:
        if sum(map(str.isdigit, number[0])) in _PHONE_DIGITS:
            score = called + weights.RIGHT_KIND + weights.ALONE * len(number[0]) / len(spot.text) + placed(record, spot)
            yield Offer(score, number[0], spot, () if number[0] == spot.text else (Like(digit_mask(number[0])),))


def _in_form_fields(concept: Concept, record: Record) -> Iterator[Offer]:
    """An order form sends the product's number along."""
    for box in record.boxes:
        text = box.attributes.get("value", "")
        if box.tag == "input" and concept.words.are(box.attributes.get("name", "")) and _has_form("identifier", text):
            yield Offer(weights.LABEL, text, Spot(box, text, take=Attribute("value")))
