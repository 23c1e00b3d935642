"""Learn how a source writes numbers and dates, from its answers first and then from its pages."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol

from workbench.learning.examples import Study
from workbench.learning.marking import Marked
from workbench.runtime.documents.text import text_key
from workbench.runtime.rules.cuts import KINDS
from workbench.runtime.rules.dates import order_shown
from workbench.runtime.rules.formats import Formats
from workbench.runtime.rules.numbers import marks_shown
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import NUMERIC_TYPES
from workbench.runtime.rules.values import as_list, formats_making_equal


def learned_formats(rules: Ruleset, readings: Sequence[Marked]) -> Formats:
    """Fill in what is unset, where all the evidence points one way."""
    formats = rules.formats
    for marked in readings:
        for record, row in marked.pairs.items():
            for field in (field for field in rules.schema.fields if field.type != "text" and not field.is_link):
                found = as_list(marked.traced.result.texts[row][field.name])
                for ours, given in zip(
                    found, as_list(marked.study.example.records[record].get(field.name)), strict=False
                ):
                    if text_key(ours) != text_key(given):
                        formats = formats_making_equal(field, ours, given, marked.study.setting(formats)) or formats
    numbers, dates = (list(_texts(rules, readings, types)) for types in (NUMERIC_TYPES, ("date", "datetime")))
    marks = {mark for text in numbers for mark in marks_shown(text)}
    if numbers and not marks and formats.decimal_mark is None:
        dotted = any(re.search(r"\d\.\d{3}", text) for text in numbers)
        marks = {mark for marked in readings for mark in _marks_on(marked.study, dotted)}
    evidence = {"decimal_mark": marks, "date_order": {order for text in dates for order in order_shown(text)}}
    settled = {name: found.pop() for name, found in evidence.items() if len(found) == 1 and not getattr(formats, name)}
    return formats.model_copy(update=settled)


def _texts(rules: Ruleset, readings: Sequence[Marked], types: tuple[str, ...]) -> Iterator[str]:
    names = [field.name for field in rules.schema.fields if field.type in types]
    return (
        text for m in readings for texts in m.traced.result.texts for name in names for text in as_list(texts[name])
    )


def _marks_on(study: Study, dotted: bool) -> set[str]:
    """The decimal marks of a page's other amounts and percentages, or else that of its language.

    Many sites declare English by default, so that does not settle what a point before three digits means.
    """
    tree = study.tree
    text = tree.text(tree.select("html")[0])
    marks = {
        mark for kind in ("money", "percent") for found in KINDS[kind].findall(text) for mark in marks_shown(found)
    }
    if not marks:
        with suppress(ValueError, UnknownLocaleError):
            language = tree.attributes(tree.select("html")[0]).get("lang", "").replace("_", "-")
            return {get_decimal_symbol(Locale.parse(language, sep="-"))} & ({","} if dotted else {".", ","})
    return marks
