"""Learn how a source writes numbers and dates, from its answers first and then from its pages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from workbench.learning.marking import Marked, is_among_values
from workbench.runtime.documents.text import text_key
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.formats import Formats


def learned_formats(rules: Ruleset, readings: Sequence[Marked]) -> Formats:
    """Fill in what is unset, where all the evidence points one way."""
    formats, fields = rules.formats, [field for field in rules.schema.read_fields if field.is_typed]
    for marked in readings:
        for record, row in marked.pairs.items():
            for field in fields:
                cell = marked.traced.entries[row].cells[field.id]
                formats = _from_answer(formats, cell, marked.study.answer(record, field) or [])
    shown: dict[str, set[str]] = defaultdict(set)
    for field in fields:
        for question, answer in _shown(field, readings, formats).items():
            shown[question].add(answer)
    open_ones = {name: answers for name, answers in shown.items() if getattr(formats, name) is None}
    return formats.model_copy(update={name: answers.pop() for name, answers in open_ones.items() if len(answers) == 1})


def _from_answer(formats: Formats, cell: Cell, answers: list[str]) -> Formats:
    """What makes the page's text the value that the analyst typed."""
    kind = cell.field.value_type
    for number, (text, answer) in enumerate(zip(cell.texts, answers, strict=False)):
        if text_key(text) == text_key(answer):
            continue
        setting = replace(cell.setting, formats=formats)
        settled = kind.settled(text, answer, setting, cell.context(number))
        if settled and is_among_values(answer, cell):  # its column gave the year, and will give the next one
            settled = replace(
                settled, formats=settled.formats.model_copy(update={"missing_year": formats.missing_year})
            )
        if settled:
            formats = settled.formats
    return formats


def _shown(field: Field, readings: Sequence[Marked], formats: Formats) -> dict[str, str]:
    if field.value_type.is_numeric and formats.decimal_mark is not None:
        return {}  # that is all that figures can show
    cells = [entry.cells[field.id] for marked in readings for entry in marked.traced.entries]
    texts = [text for cell in cells if cell.read and cell.read.is_shown for text in cell.texts]
    if not texts:
        return {}
    setting = readings[0].study.setting(formats)
    shown = field.value_type.formats_shown(texts, partial(_text_of_pages, readings), setting)
    return {str(question): answer for question, answer in shown.items()}


def _text_of_pages(readings: Sequence[Marked]) -> str:
    documents = [marked.study.document for marked in readings[:3]]
    return "\n".join(document.lines(document.root) for document in documents)
