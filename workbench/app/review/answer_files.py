"""An answers file: lines of {"page": file name or URL, "values": {...} or [rows]}."""

from __future__ import annotations

import io
import json
from collections import Counter
from html import unescape
from pathlib import Path, PureWindowsPath
from typing import Any

from w3lib.encoding import html_to_unicode

from workbench.app.readings import stored_reading
from workbench.app.review.answers import answered, as_answer, incomplete, with_records
from workbench.app.review.linked_pages import nameable_pages
from workbench.exports.tables import plain_text
from workbench.logins import safe_to_show, without_login
from workbench.runtime.address_keys import LEFT_OUT, without_keys
from workbench.runtime.documents.loading import read_bytes
from workbench.runtime.documents.text import text_key
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import setting_of
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.texts import Text, as_list, same_cell
from workbench.runtime.values.formats import Formats
from workbench.runtime.values.value_type import Setting
from workbench.store.models import Answers, RecordAnswers
from workbench.store.pages import Entry
from workbench.store.sources import Source
from workbench.store.store import Store

_PAGES_CONSULTED = 50
_ASCII = frozenset(map(chr, range(128)))


def read_answers(store: Store, source: Source, path: Path) -> dict[int, Answers]:
    """Return the file's answers as drafts, by page. A held page that it names joins the saved ones."""
    rules = store.sources.rules(source.id, source.version)
    entries = nameable_pages(store, source)
    text = _decoded(read_bytes(path), store, source)
    rows: dict[int, list[RecordAnswers]] = {}
    whole = set()  # the pages whose rows are all given
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            data = json.loads(line, parse_float=str, parse_int=str)  # a number keeps its digits
            page, records, complete = _parts(data, store, rules, entries)
        except (json.JSONDecodeError, RecursionError) as error:
            raise WorkbenchError(
                f"{path}, line {number}: this is not one line of JSON ({getattr(error, 'msg', 'too deep')}). "
                "Write one object a line, with nothing around them."
            ) from None
        except ValueError as error:
            raise WorkbenchError(f"{path}, line {number}: {error}.") from None
        rows.setdefault(page, []).extend(records)
        if complete:
            whole.add(page)
    for page in rows.keys() & {entry.id for entry in entries if not entry.saved}:
        with store.transaction():
            store.pages.keep(page)
    drafts = {}
    for page, given in rows.items():
        stored = store.answers.of(page) or Answers()
        schema = store.side_of(page).part_of(rules).schema
        if not schema.is_listing:  # every line is about the page's one row
            drafts[page] = with_records(stored, [_overlaid(*stored.records, *given)])
        elif page in whole:
            drafts[page] = Answers(records=tuple(given), complete=True)
        elif given and not stored.records:
            drafts[page] = with_records(incomplete(stored), given)
        else:
            meanings = _meanings(store, source, rules, page, stored)
            drafts[page] = _with_rows(schema, stored, given, meanings, _setting(store, rules, page))
    if not drafts:
        raise WorkbenchError(f'{path} holds no answers. Each line is {{"page": ..., "values": ...}}.')
    return drafts


def _setting(store: Store, rules: Ruleset, id: int) -> Setting:
    page = store.pages.load(id)
    return setting_of(rules.formats, page, page.parse())


def _meanings(store: Store, source: Source, rules: Ruleset, page: int, stored: Answers) -> list[dict[str, Any]]:
    """Return each stored row's typed values, where its page is confirmed as a whole."""
    if stored.complete:
        records = stored_reading(store, page, source.version, rules).records
        if len(records) == len(stored.records):
            return list(records)
    return [{} for _ in stored.records]


def _decoded(content: bytes, store: Store, source: Source) -> str:
    """Return the file's text, in the encoding that best fits the source's pages, which its values quote."""
    encoding, guessed = html_to_unicode(None, content)
    if encoding.startswith("utf"):
        return guessed
    shown: set[str] = set()
    for entry in store.pages.saved(source.id)[-_PAGES_CONSULTED:]:
        shown.update(unescape(store.pages.load(entry.id).text()))
    readings = [content.decode("cp1252", "replace"), guessed, content.decode("cp1250", "replace")]
    return min(readings, key=lambda text: len(set(text) - shown - _ASCII))


def _parts(
    data: Any, store: Store, rules: Ruleset, entries: list[Entry]
) -> tuple[int, tuple[RecordAnswers, ...], bool]:
    """Return a line's page, its records, and whether those are all of the page's rows."""
    if (
        not isinstance(data, dict)
        or not isinstance(data.get("page"), str)
        or not isinstance(data.get("values"), dict | list)
    ):
        raise ValueError('a line needs "page", a file name or URL, and "values"')
    if unknown := sorted(data.keys() - {"page", "values", "complete"}):
        raise ValueError(f'a line has "page", "values" and "complete", but no {unknown[0]!r}')
    page = page_named(data["page"], entries)
    schema = store.side_of(page).part_of(rules).schema
    rows = _listed(data["values"])
    if not schema.is_listing and len(rows) != 1:
        raise ValueError('"values" must be one object for a detail page')
    records = []
    for row in rows:
        if not isinstance(row, dict):
            raise ValueError('"values" must be an object, or a list of objects')
        records.append(_record(schema, row))
    return page, tuple(records), data.get("complete") is True


def _listed(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [value]


def page_named(name: str, entries: list[Entry]) -> int:
    """Return the page with that name, URL or file name. Of several saves of one page, it is the newest."""
    name = without_login(name)
    found = [entry for entry in entries if name in (entry.name, entry.url)]
    if not found and LEFT_OUT in name:  # as `show` prints it
        found = [entry for entry in entries if without_keys(name) in map(without_keys, (entry.name, entry.url or ""))]
    if not found:
        found = [entry for entry in entries if entry.name == PureWindowsPath(name).name]
    if not found:
        raise ValueError(f"{safe_to_show(name)!r} is not one of the source's saved pages")
    urls = {entry.url for entry in found if entry.url}
    if len(urls) > 1:
        raise ValueError(f"{name!r} fits {len(found)} saved pages; use a URL: {', '.join(sorted(urls)[:5])}")
    return found[-1].id


def _record(schema: Schema, row: dict[str, Any]) -> RecordAnswers:
    """Return a given row as answers. A fixed field may only be given the value that it has."""
    values = dict(_value(schema, name, value) for name, value in row.items())
    for field in schema.fields:
        if field.fixed is None or field.id not in values:
            continue
        if not same_cell(field, field.fixed, values.pop(field.id), Setting(Formats())):
            raise ValueError(f"{field.name} is fixed as {field.fixed!r}; leave it out, or change the source's fields")
    return RecordAnswers(values=values)


def _value(schema: Schema, name: str, value: Any) -> tuple[str, Text]:
    field = next((f for f in schema.fields if f.name == name), None)
    if field is None:
        raise ValueError(f"{name!r} is no field; the fields are {', '.join(f.name for f in schema.fields)}")
    if value is not None and not all(isinstance(item, str) for item in _listed(value)):
        raise ValueError(f"the value of {name} must be text, or null when it is not on the page")
    texts = as_list(value)
    if isinstance(value, str) and not texts:
        raise ValueError(f"the value of {name} is blank; write null if it is not on the page, or leave it out")
    if any("\ud800" <= character <= "\udfff" for character in "".join(texts)):
        raise ValueError(f"the value of {name} has half a character, as an escape such as \\ud800")
    if len(texts) > 1 and not field.many:
        raise ValueError(f"{name} takes one value, not a list")
    return field.id, as_answer(field, texts)


def _overlaid(first: RecordAnswers, *later: RecordAnswers) -> RecordAnswers:
    for record in later:
        for id, value in record.values.items():
            first = answered(first, id, value)
    return first


def _with_rows(
    schema: Schema, answers: Answers, given: list[RecordAnswers], meanings: list[dict[str, Any]], setting: Setting
) -> Answers:
    """Return the answers with these rows. Each replaces the one with its key or all but one value, or is added."""
    records = list(answers.records)
    holding: dict[tuple[str, str], list[int]] = {}
    for number, record in enumerate(records):
        for id, value in record.values.items():
            holding.setdefault((id, text_key(str(value))), []).append(number)
    typed = {field.id: field for field in schema.fields if field.is_typed or field.is_link}
    keys = {field.id for field in schema.key_fields}
    replaced: set[int] = set()
    for row in given:
        ids = [id for id in row.values if id in keys] or list(row.values)
        hits: Counter[int] = Counter()
        spelled = {id: holding.get((id, text_key(str(row.values[id]))), []) for id in filter(row.values.get, ids)}
        near = set(min(filter(None, spelled.values()), key=len, default=range(len(meanings))))
        for id, numbers in spelled.items():
            alike = set(numbers)
            if id in typed:  # it may mean the same in another spelling
                alike.update(n for n in near - alike if _means(typed[id], records[n], meanings[n], row, setting))
            hits.update(sorted(alike - replaced))
        needed = len(ids)
        if needed > 2:
            needed -= 1
        best = max(hits, key=hits.__getitem__, default=None)
        if best is not None and (
            hits[best] >= needed or _fills_gaps(answers, row, hits) or _corrects_a_key(answers, row, hits)
        ):
            replaced.add(best)
            records[best] = _overlaid(records[best], row)
        else:
            records.append(row)
            answers = incomplete(answers)
    return with_records(answers, records)


def _means(
    field: Field, stored: RecordAnswers, meaning: dict[str, Any], given: RecordAnswers, setting: Setting
) -> bool:
    spellings = (stored.values.get(field.id), plain_text(meaning.get(field.name)).splitlines())
    return any(same_cell(field, text, given.values[field.id], setting) for text in spellings)


def _fills_gaps(stored: Answers, row: RecordAnswers, hits: Counter[int]) -> bool:
    """Return whether just one stored row shares a value with this one, and it has no opinion on the others."""
    if len(hits) != 1:
        return False
    [number] = hits
    known = stored.records[number].values
    return all(text_key(str(known.get(id, value))) == text_key(str(value)) for id, value in row.values.items())


def _corrects_a_key(stored: Answers, row: RecordAnswers, hits: Counter[int]) -> bool:
    """Return whether just one of all the page's rows has a part of this row's key, and differs in one value."""
    if not stored.complete or len(hits) != 1:
        return False
    [number] = hits
    known = stored.records[number].values
    return sum(text_key(str(known.get(id, value))) != text_key(str(value)) for id, value in row.values.items()) == 1
