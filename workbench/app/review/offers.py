"""What a click on the page may be used as, the likeliest field first."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from workbench.app.review.cells import Cell
from workbench.app.review.finding import picked_value
from workbench.app.review.review import Review
from workbench.learning.search.concepts import concept_of
from workbench.runtime.checks.places import path_of
from workbench.runtime.checks.problems import Basis
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.grid import Grids
from workbench.runtime.documents.labels import could_be_label, text_before
from workbench.runtime.documents.text import has_digits, one_line
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Setting

_OF_ITS_TYPE = 2.5  # a date or an amount is seldom meant as text
_COVERS = 2.0  # times the share of the text that the value is
_POINTED_AT = 2.5
_SECOND_OF_TYPE = -1.0  # as an end time is
_TEXT = 1.6
_LINK = 1.0  # linked words are more often wanted as words
_IMAGE = 6.0
_NAMED = 1.5  # by a label or a class
_HEADING = 1.0
_RIVAL = 3.0  # the rules already wonder whether it is this
_IN_DOUBT = 1.0
_IN_HAND = 0.4
_NO_RULE = -0.2  # the site seems not to have the field
_READ_ALREADY = -0.3  # people click to mend
_LATER = -0.02  # for each place in the schema
_MOST_PARTS = 3
_BOX_LEVELS = 4
_BOX_PARTS = 20  # an element with more children is a list, and slow to look through
_LONGEST = 300  # characters that are searched for a typed value
_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "strong", "b"])
_FILE = re.compile(r"\b(csv|xlsx?|excel|json|xml|pdf|ics|ical|webcal|download)\b", re.IGNORECASE)
_NEW_TYPES = ("date", "time", "percent", "money", "number")


@dataclass(frozen=True)
class Use:
    field: Field
    text: str
    part: str = ""  # of the element's text, where it has several values of the type
    score: float = 0.0
    is_read: bool = False  # the rules read just this already


@dataclass(frozen=True)
class Offer:
    node: Node
    selected: str
    line: int | None  # whose value it would be; None for a new row
    in_row: bool
    likely: list[Use]
    others: list[Field]  # those that it does not look like
    new_column: str = ""  # the header over it, if no field is read there or called so
    is_link: bool = False  # it may teach the route
    leads_on: Literal["next", "file", ""] = ""  # and looks as if it were meant to
    is_answer: bool = False  # the first of `likely` answers the open question, and comes before all else
    meaning: str = ""  # the question is what the clicked value means, and this is what the rules make of it

    @property
    def read_as(self) -> Field | None:
        return next((use.field for use in self.likely if use.is_read), None)


@dataclass(frozen=True)
class _Click:
    node: Node
    selected: str
    word: str
    text: str  # what is selected, or else all of the element's


def offer_for(review: Review, node: Node, selected: str = "", word: str = "") -> Offer:
    """Return what a click on an element may be used as. `word` is the one under the pointer."""
    own = review.line_at(node)
    line = own if own is not None else _line_below(review, node)
    click = _Click(node, selected, word, one_line(selected) or review.document.text(node))
    fields = review.rules.schema.read_fields
    uses: list[Use] = []
    for place, field in enumerate(fields):
        is_second = field.is_typed and any(earlier.type == field.type for earlier in fields[:place])
        uses += _uses(review, line, field, click, _LATER * place + _SECOND_OF_TYPE * is_second)
    uses.sort(key=lambda use: -use.score)
    offered = {use.field.id for use in uses}
    others = [field for field in review.rules.schema.read_fields if field.id not in offered and not field.is_link]
    offer = Offer(node, selected, line, own is not None, uses, others)
    header = _header(review.document, node)
    is_known = offer.read_as or any(concept_of(use.field).label_score(header) > 0 for use in uses)
    is_a_value = any(_found(name, header, review.setting) for name in ("date", "time"))  # as in a month's grid
    if own is not None and not is_known and not is_a_value:
        offer = replace(offer, new_column=header)
    link = next((step for step in review.document.lineage(node) if review.document.tag(step) == "a"), None)
    if link is None or own is not None or not (review.rules.schema.lists_all and review.rules.route.urls):
        return offer
    offer = replace(offer, is_link=True)
    words = f"{review.document.text(link)} {review.document.attributes(link).get('href')}"
    if _FILE.search(words):
        return replace(offer, leads_on="file")
    is_poster = line is not None and bool(review.document.inside(link, "img"))
    if line is None or (len(review.document.text(link)) < 3 and not is_poster):  # under the rows, a number or an arrow
        return replace(offer, leads_on="next")
    return offer


def as_answer_to(review: Review, offer: Offer, asked: Field) -> Offer:
    """Return the offer with the field that is asked for first, if the click can be its value.

    A click in another row answers only where that row has the same question.
    """
    field = next((own for own in review.rules.schema.read_fields if own.id == asked.id), None)
    if field is None:
        return offer
    line = offer.line
    if line is None or not review.cell(line, field).problems:
        if offer.in_row and line != review.line:
            return offer
        line = review.line
    uses = [use for use in offer.likely if use.field == field]
    text = picked_value(review.document, field, offer.node, offer.selected)[1]
    if not uses and has_digits(text) and len(text) <= _LONGEST:  # its surroundings may still make it a date or a time
        uses = [Use(field, text)]
    if not uses:
        return offer
    others = [own for own in offer.others if own != field]
    likely = [*uses, *(use for use in offer.likely if use.field != field)]
    cell = review.cell(line, field)
    is_about_meaning = any(problem.kind.basis is Basis.MEANING for problem in cell.problems)
    meaning = cell.typed if is_about_meaning and _is_read_at(review.document, cell, offer.node, uses[0].text) else ""
    return replace(offer, line=line, likely=likely, others=others, is_answer=True, meaning=meaning)


def _is_read_at(document: Document, cell: Cell, node: Node, text: str) -> bool:
    """Return whether the cell's text has this one in it, and is read at this element."""
    is_here = any(document.holds(read, node) or document.holds(node, read) for read in cell.nodes)
    return is_here and isinstance(cell.text, str) and text in cell.text


def _line_below(review: Review, node: Node) -> int | None:
    """Return the line of an element outside the rows: the one that it shares a box with, or else the one under it."""
    if not review.traced.entries:
        return review.line
    for box in islice(review.document.lineage(node), 1, _BOX_LEVELS):
        if len(review.document.children(box)) < _BOX_PARTS and (shared := review.line_at(box)) is not None:
            return shared
    number = review.shown.elements.number
    clicked = number(node)
    for place, line in enumerate(review.lines):
        if any(number(member) > clicked for member in review.row_elements(line)[:1]):
            return place
    return None


def _uses(review: Review, line: int | None, field: Field, click: _Click, score: float) -> list[Use]:
    document = review.document
    holder, text = picked_value(document, field, click.node, click.selected)
    if not text:
        return []
    parts = {"": _TEXT}
    if field.is_typed:
        parts = _typed_parts(field, click, review.setting)
    elif field.is_link:
        parts = {"": _IMAGE if document.tag(click.node) == field.value_type.tag == "img" else _LINK}
    score += _by_name(document, field, click.node)
    shown = text
    if field.is_typed and not field.many:
        shown = next(iter(_found(field.type, click.text, review.setting)), text)
    uses = []
    for part, fit in parts.items():
        worth, is_read = _by_state(review, line, field, holder, part or text)
        uses.append(Use(field, part or shown, part, score + fit + worth, is_read))
    return uses


def _typed_parts(field: Field, click: _Click, setting: Setting) -> dict[str, float]:
    """Return how well each of the text's values of that type fits. A single one needs no cutting out."""
    fits = {}
    for part in _found(field.type, click.text, setting):
        is_pointed_at = bool(click.word) and (click.word in part.split() or part in click.word)
        fits[part] = _COVERS * len(part) / len(click.text) + _POINTED_AT * is_pointed_at
        if field.type != "number":
            fits[part] += _OF_ITS_TYPE
    best = sorted(fits, key=lambda part: -fits[part])[:_MOST_PARTS]
    if len(best) == 1 or (best and field.many):
        return {"": fits[best[0]]}
    return {part: fits[part] for part in best}


def _found(type_name: str, text: str, setting: Setting) -> list[str]:
    if len(text) > _LONGEST:
        return []
    return list(dict.fromkeys(text[found.start : found.end] for found in TYPES[type_name].find(text, setting)))


def _by_name(document: Document, field: Field, node: Node) -> float:
    concept = concept_of(field)
    near = list(islice(document.lineage(node), 2))
    marks = " ".join(document.attributes(one).get(name) or "" for one in near for name in ("class", "itemprop"))
    score = _NAMED * concept.mark_score(marks)
    if label := _label(document, node):
        score += _NAMED * concept.label_score(label)
    if concept.name == "title" and any(document.tag(one) in _HEADINGS for one in near):
        score += _HEADING
    return max(score, -_NAMED)


def _header(document: Document, node: Node) -> str:
    return " ".join(document.aid(Grids).headers_of(node)[-1:])


def _label(document: Document, node: Node) -> str:
    if header := _header(document, node):
        return f"{header}:"
    label = text_before(document, node)
    return label if could_be_label(label) else ""


def _by_state(review: Review, line: int | None, field: Field, node: Node, text: str) -> tuple[float, bool]:
    score = 0.0
    if not review.rules.variant(review.traced.result.variant).rule(field.id).reads:
        score += _NO_RULE
    if line is None:
        return score, False
    cell = review.cell(line, field)
    if _is_read_at(review.document, cell, node, text) and (field.is_typed or cell.text == text) and not cell.problems:
        return score + _READ_ALREADY, True
    score += _IN_DOUBT * bool(cell.problems) + _IN_HAND * (field == review.field)
    return score + _RIVAL * any(text in problem.evidence.rivals for problem in cell.problems), False


def values_alike(review: Review, line: int, field: Field, node: Node) -> list[str]:
    """Return a row's dates or times that stand as this one does, as a film's showings do."""
    document = review.document
    path = path_of(document, node)
    texts: list[str] = []
    for member in review.row_elements(review.lines[line]) if field.value_type.is_temporal else []:
        for other in document.inside(member, "*"):
            is_alike = path_of(document, other) == path and _header(document, other) == _header(document, node)
            if is_alike and document.hider(other) is None:
                texts += _found(field.type, document.text(other), review.setting)
    return list(dict.fromkeys(texts))


def new_field_for(review: Review, node: Node, selected: str) -> tuple[str, str]:
    """Return a name and a type to propose for a new field."""
    document = review.document
    text = one_line(selected) or document.text(node)
    type_name = "text"
    if document.tag(node) == "img":
        type_name = "image"
    for name in reversed(_NEW_TYPES):
        found = _found(name, text, review.setting)
        has_unit = name != "money" or not re.fullmatch(r"[\d\W]*", re.sub(r"[$€£¥]", "c", text))
        if found and 2 * len(found[0]) > len(text) and has_unit and (name != "percent" or "%" in text):
            type_name = name
    label = _label(document, node)
    classes = (document.attributes(node).get("class") or "").split()
    words = (
        re.findall(r"[^\W\d_]+", label)
        if label.endswith(":")
        else re.findall(r"[^\W\d_]{3,}", " ".join(classes[:1]))[-1:]
    )
    name = "_".join(words).lower()
    if name in [field.name for field in review.rules.schema.fields]:
        name = ""
    return name, type_name
