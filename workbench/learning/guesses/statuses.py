"""Reads for an event's status. Mostly no saved page has a cancelled event, so they look for the words themselves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from workbench.learning.guesses import weights
from workbench.learning.guesses.candidates import Sample
from workbench.learning.guesses.concepts import concept_named
from workbench.learning.guesses.offers.offer import Offer, placed
from workbench.learning.guesses.offers.sources import find_titles
from workbench.learning.guesses.offers.structured import things_in
from workbench.learning.guesses.reading import reads_for
from workbench.learning.guesses.records import Record
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.rules.places import Elements, LinkedData, RowText
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import ElementRows, LineRows, Rows
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.steps import OneOf

_BADGE = 60  # characters
_SENTENCE = 140  # characters
_BADGES = 3  # reads
_NOTICES = ("notice", "alert", "flag")  # in class names


def status_reads(
    sample: Sample, rows: Rows | None, titles: Sequence[Read], prices: Sequence[Read] = ()
) -> tuple[Read, ...]:
    """A whole row is searched unless it has running text, which may speak of another event's cancelling.

    A site may also write the status in the title, or in the price's place.
    """
    first = sample.records[0]
    step = OneOf(_words(first.setting.language))
    if rows and isinstance(rows.shape, LineRows):
        return (Read(RowText(), steps=(step,)),)
    if rows and all(len(piece.text) < _SENTENCE for record in sample.records for piece in record.pieces):
        return (Read(Elements(rows.css if rows.shape == ElementRows() else "*"), steps=(step,)),)
    reads = list(islice(_badges(sample, step), _BADGES))
    reads += [replace(read, steps=(*read.steps, step)) for read in titles[:1]]
    reads += [replace(read, steps=(step,)) for read in prices if _is_whole(read, sample)]
    if rows:
        named_so = ", ".join(f'[class*="{part}" i]' for part in vocabulary()["badges"])
        reads.append(Read(Elements(named_so), steps=(step,)))
        return tuple(dict.fromkeys(reads))
    reads.append(Read(Elements(_notice_by_the_title()), steps=(step,)))
    if "Event" in things_in(first.document):
        reads.append(Read(LinkedData("Event.eventStatus"), steps=(step,)))
    return tuple(dict.fromkeys(reads))


def _is_whole(read: Read, sample: Sample) -> bool:
    """Whether its place holds a short text, and no sentence."""
    uncut = replace(read, steps=())
    hits = [hit for record in sample.records for hit in uncut.run(record.scope, limit=1)]
    return read.is_shown and all(len(hit.text) < _BADGE for hit in hits)


def _notice_by_the_title() -> str:
    """Beside the heading or its holder. A teaser's badge lies deeper, and the whole site's notice is outside `main`."""
    names = ", ".join(f'[class*="{part}" i]' for part in (*vocabulary()["badges"], *_NOTICES))
    places = (":has(> h1) >", "main >", "article:has(h1) >", ":not(main):has(> h1) ~")
    return ", ".join(f"{place} :is({names}):not(:has(h1))" for place in places)


def _words(language: str | None) -> tuple[str, ...]:
    """Those of the page's language and of English. A page that names no language may be in any."""
    by_language: dict[str, list[str]] = vocabulary()["statuses"]
    own = (language or "").partition("-")[0].lower()
    languages = [own, "en"] if own in by_language else by_language
    return tuple(dict.fromkeys(word for name in languages for word in by_language[name]))


def _badges(sample: Sample, step: OneOf) -> Iterator[Read]:
    """The short texts that say so today."""
    first = sample.records[0]
    records = sample.records
    if not first.scope.is_page:
        scopes = first.scope.listing.scopes()
        records = [Record(one, first.setting) for one in scopes if step.span(one.document.text(one.row.head), None)]
    found: list[Read] = []
    for record in records:
        if any(read.run(record.scope, limit=1) for read in found):
            continue
        for offer in islice(_offers(record, step), 1):
            for _, read in islice(reads_for(offer, record, Field(name="status"), concept_named("status")), 1):
                found.append(read)
                yield read


def _offers(record: Record, step: OneOf) -> Iterator[Offer]:
    if record.scope.is_page and not step.span(" ".join(piece.text for piece in record.pieces), None):
        return
    find_titles([record])
    for spot in record.spots:
        span = step.span(spot.text, None) if len(spot.text) < _BADGE and spot.box.own_length else None
        if span and spot.is_whole and not spot.is_above and placed(record, spot) > -weights.LATER:
            yield Offer(0.0, spot.text[span[0] : span[1]], spot, (step,))
