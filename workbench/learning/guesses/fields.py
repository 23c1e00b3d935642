"""Fields for records that fit no template, named from their headers, labels and class names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from workbench.learning import weights as learner_weights
from workbench.learning.reads.names import names_of
from workbench.learning.search.concepts import concept_named
from workbench.learning.search.records import Record
from workbench.learning.search.samples import Sample
from workbench.learning.search.spots import Spot, text_spots
from workbench.learning.search.words import listed, stems
from workbench.runtime.documents.grid import Grids
from workbench.runtime.documents.text import has_letters
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.context import NO_CONTEXT
from workbench.runtime.values.formats import Ambiguous
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Parsed, Setting

_MOST_FIELDS = 30
_LONGEST_NAME = 60  # characters
_LONGEST_VALUE = 120  # characters
_MOSTLY = 0.6
_CLASS = re.compile(r"[\w-]+\.([\w-]+)")
_LEADING_ZERO = re.compile(r"0\d+")
_UNITS = {"percent": "%", "money": "[$€£¥₹]|[A-Z]{3}"}


def named_fields(sample: Sample) -> list[Field]:
    """In the page's order. A name counts if most records have it."""
    texts: dict[str, list[str]] = defaultdict(list)
    codes: set[str] = set()
    for record in sample.seeds:
        own: dict[str, str] = {}
        for name, spot in _named_spots(record):
            own.setdefault(name, spot.text)
            if name not in texts and spot.text.isalnum() and _is_identifier(name, record, spot):
                codes.add(name)
        for name, text in own.items():
            texts[name].append(text)
    fields = []
    for name, values in texts.items():
        if len(values) >= _MOSTLY * len(sample.seeds):
            kind = "text" if name in codes else type_of(name, values, sample.seeds[0].setting)
            fields.append(Field(name=name, type=kind))
    return fields[:_MOST_FIELDS]


def _is_identifier(name: str, record: Record, spot: Spot) -> bool:
    """Whether digits name a thing: their header says so, or some row of their column has a leading zero."""
    if names_an_identifier(name):
        return True
    placed = record.document.aid(Grids).place(spot.box.node)
    if placed is None or record.scope.is_page:
        return False
    grid, own = placed
    column = (record.document.text(slot.cell) for slot in grid.slots() if slot.columns == own.columns)
    return any(map(_LEADING_ZERO.fullmatch, column))


def names_an_identifier(name: str) -> bool:
    words = name.split("_")
    return any(listed("identifiers").are(" ".join(words[-count:])) for count in (1, 2))


def _named_spots(record: Record) -> Iterator[tuple[str, Spot]]:
    for spot in sorted(text_spots(record), key=lambda spot: spot.box.start):
        is_value = len(spot.text) < _LONGEST_VALUE and not spot.text.endswith(":") and not spot.is_shared
        if not is_value or not (spot.is_whole or spot.inline_label) or listed("actions").are(spot.text):
            continue
        if record.scope.is_page and spot.box.in_margin:
            continue
        if name := field_name(_called(record, spot)):
            yield name, spot


def field_name(label: str) -> str:
    """Return the name of a field with this header or label, or nothing if it makes none."""
    name = "_".join(re.findall(r"[^\W_]+|%", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).lower()))
    return name if has_letters(name) and len(name) <= _LONGEST_NAME else ""


def _called(record: Record, spot: Spot) -> str:
    if spot.inline_label.endswith(":"):
        return spot.inline_label
    label = record.label_of(spot.box)
    if spot.is_whole and (label.is_header or label.text.endswith(":") or _follows_term(record, spot)):
        return label.text
    if record.scope.is_page or not spot.box.own_length or ": " in spot.text:
        return ""
    for box in record.wrappers(spot.box):
        for cost, css in names_of(record.document, box.node):
            if cost < learner_weights.STYLING_CLASS and (named := _CLASS.fullmatch(css)):
                words = [word for word in stems(named[1]).split() if word.isalpha() and len(word) > 2]
                words = [word for word in words if not listed("suffixes").are(word) or word == "name"]
                known = [word for word in words if concept_named(word).name]
                return next(reversed(known or words), "")
    return ""


def _follows_term(record: Record, spot: Spot) -> bool:
    before = record.index.pieces[spot.box.start - 1].box
    return record.label_of(spot.box).trust == 1 and any(box.tag in ("dt", "th") for box in before.wrappers())


def type_of(name: str, texts: list[str], setting: Setting) -> str:
    """The first type of which the texts are values, with no word besides."""
    texts = [text for text in texts if not TYPES["number"].is_placeholder(text)]
    if not texts or concept_named(name).looks in ("code", "identifier", "phone", "name"):
        return "text"
    for kind in ("percent", "money", "number", "datetime", "date", "time"):
        if _has_unit(kind, name, texts, setting) and _are_all(kind, texts, setting):
            return kind
    return "text"


def _has_unit(kind: str, name: str, texts: list[str], setting: Setting) -> bool:
    """Whether the texts, or their header, say what sets this type apart from a plainer one."""
    if kind in _UNITS:
        return any(re.search(_UNITS[kind], text) for text in (name, *texts))
    if kind == "datetime":
        return all(TYPES["date"].find(text, setting) and TYPES["time"].find(text, setting) for text in texts)
    return kind != "number" or not any(re.match(r"0\d|\d+([./-])\d\d?\1", text) for text in texts)  # a code, or a date


def _are_all(kind: str, texts: list[str], setting: Setting) -> bool:
    value_type = TYPES[kind]
    outcomes = value_type.parse_column([(text, NO_CONTEXT) for text in texts], setting)
    fitting = [isinstance(one, Ambiguous) or (isinstance(one, Parsed) and not one.words) for one in outcomes]
    return fmean(fitting) >= _MOSTLY
