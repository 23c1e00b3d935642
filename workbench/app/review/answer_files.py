"""An answers file: lines of {"page": file name or URL, "values": {...} or [rows]}."""

from __future__ import annotations

import io
import json
from collections import Counter
from pathlib import Path, PureWindowsPath
from typing import Any

from w3lib.encoding import html_to_unicode

from workbench.app.review.answers import merged
from workbench.runtime.documents.loading import read_bytes
from workbench.runtime.documents.text import text_key
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.values import Text, as_list
from workbench.store.models import Answers, RecordAnswers
from workbench.store.pages import Entry
from workbench.store.sources import Source
from workbench.store.store import Store


def read_answers(store: Store, source: Source, path: Path) -> dict[int, Answers]:
    """The file as drafts, by page."""
    schema, entries = store.sources.rules(source.id, source.version).schema, store.pages.saved(source.id)
    text = html_to_unicode(None, read_bytes(path))[1]
    drafts: dict[int, Answers] = {}
    listed: dict[int, Answers] = {}
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            data = json.loads(line, parse_float=str, parse_int=str)  # a number keeps its digits
            page, records, complete = _parts(data, schema, entries)
        except (json.JSONDecodeError, RecursionError) as error:
            raise WorkbenchError(
                f"{path}, line {number}: this is not one line of JSON ({getattr(error, 'msg', 'too deep')})."
            ) from None
        except ValueError as error:
            raise WorkbenchError(f"{path}, line {number}: {error}.") from None
        given = Answers(records=records, complete=complete)
        if not schema.is_listing:
            drafts[page] = merged(schema, drafts.get(page), given)
        else:
            earlier = listed.get(page, Answers())
            listed[page] = Answers(records=earlier.records + records, complete=complete or earlier.complete)
    for page, rows in listed.items():
        drafts[page] = rows if rows.complete else _with_rows(schema, store.answers.of(page) or Answers(), rows.records)
    if not drafts:
        raise WorkbenchError(f'{path} holds no answers. Each line is {{"page": ..., "values": ...}}.')
    return drafts


def _parts(data: Any, schema: Schema, entries: list[Entry]) -> tuple[int, tuple[RecordAnswers, ...], bool]:
    if (
        not isinstance(data, dict)
        or not isinstance(data.get("page"), str)
        or not isinstance(data.get("values"), dict | list)
    ):
        raise ValueError('a line needs "page", a file name or URL, and "values"')
    if unknown := sorted(data.keys() - {"page", "values", "complete"}):
        raise ValueError(f'a line has "page", "values" and "complete", but no {unknown[0]!r}')
    rows = data["values"] if isinstance(data["values"], list) else [data["values"]]
    if not all(isinstance(row, dict) for row in rows) or (not schema.is_listing and len(rows) != 1):
        raise ValueError(
            '"values" must be ' + ("a list of objects" if schema.is_listing else "one object for a detail page")
        )
    records = tuple(RecordAnswers(values=dict(_value(schema, *item) for item in row.items())) for row in rows)
    return _page(data["page"], entries), records, data.get("complete") is True


def _page(name: str, entries: list[Entry]) -> int:
    by_url = [entry for entry in entries if entry.url == name]
    found = (
        [e for e in entries if e.name == name] or by_url or [e for e in entries if e.name == PureWindowsPath(name).name]
    )
    if not found:
        raise ValueError(f"{name!r} is not one of the source's saved pages")
    if len(found) > 1:
        raise ValueError(
            f"{name!r} fits {len(found)} saved pages; use one of these names: {', '.join(e.name for e in found[:5])}"
        )
    return found[0].id


def _value(schema: Schema, name: str, value: Any) -> tuple[str, Text]:
    field = next((f for f in schema.fields if f.name == name), None)
    if field is None:
        raise ValueError(f"{name!r} is no field; the fields are {', '.join(f.name for f in schema.fields)}")
    if value is not None and not all(isinstance(item, str) for item in (value if isinstance(value, list) else [value])):
        raise ValueError(f"the value of {name} must be text, or null when it is not on the page")
    texts = as_list(value)
    if isinstance(value, str) and not texts:
        raise ValueError(f"the value of {name} is blank; write null if it is not on the page, or leave it out")
    if any("\ud800" <= character <= "\udfff" for text in texts for character in text):
        raise ValueError(f"the value of {name} has half a character, as an escape such as \\ud800")
    if len(texts) > 1 and not field.many:
        raise ValueError(f"{name} takes one value, not a list")
    return field.id, (texts if field.many else texts[0]) if texts else None


def _with_rows(schema: Schema, answers: Answers, given: tuple[RecordAnswers, ...]) -> Answers:
    """A given row replaces the stored one with its key, or with all but one of its values. Any other is added."""
    records, stored = list(answers.records), set(range(len(answers.records)))
    holding: dict[tuple[str, str], list[int]] = {}
    for number, record in enumerate(records):
        for id, value in record.values.items():
            holding.setdefault((id, text_key(str(value))), []).append(number)
    keys = {f.id for f in schema.key_fields}
    for row in given:
        ids = [id for id in row.values if id in keys] or list(row.values)
        hits = Counter(
            n
            for id in ids
            if row.values[id]
            for n in holding.get((id, text_key(str(row.values[id]))), [])
            if n in stored
        )
        number, count = (hits.most_common(1) or [(0, 0)])[0]
        if count and count >= len(ids) - (len(ids) > 2):
            stored.remove(number)
            records[number] = RecordAnswers(values=records[number].values | row.values, row=records[number].row)
        else:
            records.append(row)
    return answers.model_copy(
        update={"records": tuple(records), "complete": answers.complete and len(records) == len(answers.records)}
    )
