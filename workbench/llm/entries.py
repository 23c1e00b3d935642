"""Ask a model to repair feed entries that fail their schema. A value is kept only if the raw entry supports it."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time

from workbench.correction.advisers import Call
from workbench.llm.client import Model, Reply
from workbench.runtime.documents.json_paths import plain
from workbench.runtime.documents.text import word_spans
from workbench.runtime.values.dates import DateType
from workbench.runtime.values.datetimes import DatetimeType
from workbench.runtime.values.formats import Formats, Unreadable
from workbench.runtime.values.value_type import Setting

BATCH = 5
_LONGEST = 4000  # characters of an entry


class RepairedEntry(Reply):
    number: int
    title: str | None
    summary: str | None
    link: str | None
    published: str | None


class RepairedEntries(Reply):
    entries: list[RepairedEntry]


@dataclass(frozen=True)
class Supported:
    values: dict[str, str]  # by field id
    reply: str


def repair_entries(model: Model, raws: Sequence[str], formats: Formats, calls: list[Call]) -> Iterator[Supported]:
    """One result for each raw entry. The requests made are added to `calls`."""
    for start in range(0, len(raws), BATCH):
        batch = raws[start : start + BATCH]
        request = json.dumps(
            [{"number": n, "raw": raw[:_LONGEST]} for n, raw in enumerate(batch, 1)], ensure_ascii=False
        )
        answer = model.ask("repair", request, RepairedEntries)
        calls += answer.calls
        entries = {entry.number: entry for entry in answer.value.entries} if answer.value else {}
        last = " ".join(filter(None, [answer.error, *(call.reply for call in answer.calls[-1:])]))
        for number, raw in enumerate(batch, 1):
            if entry := entries.get(number):
                yield Supported(_supported(entry, raw, formats), entry.model_dump_json())
            else:
                yield Supported({}, last)


def _supported(entry: RepairedEntry, raw: str, formats: Formats) -> dict[str, str]:
    source = html.unescape(raw)
    text = plain(re.sub(r"<!\[CDATA\[|\]\]>|</?[\w:]+:[^<>]*>", " ", source).replace("><", "> <"))
    values = {}
    for name, value in (("title", entry.title), ("summary", entry.summary)):
        if value and word_spans(text, value):
            values[name] = value
    links = [
        link.rstrip(".,;)") for link in re.findall(r"https?://[^\s\"'<>\]]+", re.sub(r'xmlns\S*="[^"]*"', "", source))
    ]
    if entry.link in links and entry.link:
        values["link"] = entry.link
    if entry.published and (moment := _moment(entry.published, formats)):
        # The model may quote the date or restate it. Either way it must be one that code reads in the entry.
        stated = (_moment(piece, formats) for piece in re.split(r"[<>]", source) if 5 < len(piece) < 80)
        if word_spans(source, entry.published) or moment in stated:
            values["published"] = moment.isoformat()
    return values


def _moment(text: str, formats: Formats) -> datetime | None:
    """A day alone stands for its start."""
    for value_type in (DatetimeType(), DateType()):
        with suppress(Unreadable):
            parsed = value_type.parse(text, Setting(formats))
            if isinstance(parsed.value, datetime):
                return parsed.value
            if isinstance(parsed.value, date) and not parsed.words:
                return datetime.combine(parsed.value, time())
    return None
