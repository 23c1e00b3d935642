"""Fields for records that fit no template, named from their headers, labels and class names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from workbench.learning import weights as learner_weights
from workbench.learning.guesses.candidates import Sample
from workbench.learning.guesses.concepts import concept_named
from workbench.learning.guesses.records import Record, Spot
from workbench.learning.guesses.words import listed, stems
from workbench.learning.reads.names import names_of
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
_UNITS = {"percent": "%", "money": "[$€£¥₹]|[A-Z]{3}"}


def named_fields(sample: Sample) -> list[Field]:
    """In the page's order. A name counts if most records have it."""
    texts: dict[str, list[str]] = defaultdict(list)
    for record in sample.seeds:
        own: dict[str, str] = {}
        for name, text in _named_texts(record):
            own.setdefault(name, text)
        for name, text in own.items():
            texts[name].append(text)
    fields = []
    for name, values in texts.items():
        if len(values) >= _MOSTLY * len(sample.seeds):
            fields.append(Field(name=name, type=_type_of(name, values, sample.seeds[0].setting)))
    return fields[:_MOST_FIELDS]


def _named_texts(record: Record) -> Iterator[tuple[str, str]]:
    for spot in sorted(record.spots, key=lambda spot: spot.box.start):
        is_value = len(spot.text) < _LONGEST_VALUE and not spot.text.endswith(":") and not spot.is_above
        if not is_value or not (spot.is_whole or spot.is_inline) or listed("actions").are(spot.text):
            continue
        if record.scope.is_page and spot.box.in_margin:
            continue
        name = "_".join(re.findall(r"[^\W_]+|%", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _called(record, spot)).lower()))
        if has_letters(name) and len(name) <= _LONGEST_NAME:
            yield name, spot.text


def _called(record: Record, spot: Spot) -> str:
    if spot.label and (record.header_of(spot.box) or spot.label.endswith(":") or _follows_term(record, spot)):
        return spot.label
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
    before = record.page.pieces[spot.box.start - 1].box
    return spot.trust == 1 and any(box.tag in ("dt", "th") for box in before.wrappers())


def _type_of(name: str, texts: list[str], setting: Setting) -> str:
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
