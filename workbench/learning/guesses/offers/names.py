"""Offers for a record's title: prominence, and words that are no date, amount or button."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from workbench.learning.guesses import weights
from workbench.learning.guesses.boxes import Box
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.offers.offer import Offer, named, placed
from workbench.learning.guesses.records import LONGEST_SPOT, Record, Spot
from workbench.learning.guesses.words import listed, stems
from workbench.runtime.documents.outline import HEADING_TAGS
from workbench.runtime.documents.text import has_digits
from workbench.runtime.rules.steps import Between, Rest, values_in
from workbench.runtime.rules.takes import TEXT, Attribute
from workbench.runtime.values.tokens import tokenised
from workbench.runtime.values.words import Kind

_USUAL_LENGTH = 90
_SHORT = 50
_LABEL = 9  # characters that may stand beside a time and only name it
_WORDS = 7
_BESIDE_DATE = Rest(("date", "time"))
_SEPARATOR = re.compile(r" [-–—|·•] |: ")


def name_offers(concept: Concept, record: Record) -> Iterator[Offer]:
    for spot in (*record.spots, *_after_dates(record), *_beside_dates(record)):
        text = spot.text
        if not 1 < len(text) <= LONGEST_SPOT or text.endswith(":"):
            continue
        if record.scope.is_page:
            score = _on_page(concept, record, spot)
        else:
            score = _in_row(concept, record, spot)
        if score > 0 and not listed("actions").are(text):
            score -= weights.SEVERAL_LINES * (text.count("\n") + _parts(record, spot) // 3)
            if len(text) < _SHORT and is_figures(text, record.setting.language):
                score -= weights.RIGHT_KIND + weights.AGAINST
            yield Offer(score, text, spot)
            if not record.scope.is_page:
                yield from _uncut(score, spot)
    if not record.scope.is_page and not _has_words(record):
        yield from _of_pictures(record)


def _has_words(record: Record) -> bool:
    """Whether a row shows more than its date, its price and its buttons."""
    texts = (piece.text for piece in record.pieces)
    return any(not listed("actions").are(text) and not is_figures(text, record.setting.language) for text in texts)


def _of_pictures(record: Record) -> Iterator[Offer]:
    for box in record.boxes:
        if box.tag == "img" and 1 < len(text := box.attributes.get("alt", "").strip()) <= _USUAL_LENGTH:
            yield Offer(weights.RIGHT_KIND, text, Spot(box, text, take=Attribute("alt")))


def _after_dates(record: Record) -> Iterator[Spot]:
    """A row may be one text: "5 March – Moss Trio – 8pm"."""
    if record.scope.is_page:
        return
    for spot in record.spots:
        sign = _SEPARATOR.search(spot.text, 0, _SHORT)
        if sign is None or not spot.is_whole or not spot.box.own_length or "\n" in spot.text:
            continue
        start = spot.text[: sign.start()]
        step = Between(sign[0], sign[0])
        if has_digits(start) and is_figures(start, record.setting.language) and (span := step.span(spot.text, None)):
            yield replace(spot, text=spot.text[span[0] : span[1]], steps=(step,))


def _beside_dates(record: Record) -> Iterator[Spot]:
    """A line may have its date or time anywhere: "Audit Committee, 5 March at 8pm"."""
    if record.scope.is_page:
        return
    for spot in record.spots:
        if spot.is_above or spot.is_inline or not spot.box.own_length or "\n" in spot.text:
            continue
        if spot.take is not TEXT and "\n" in record.page.text(spot.box):
            continue  # its own text runs its lines together
        if len(spot.text) <= _USUAL_LENGTH and has_digits(spot.text) and not _is_sentence(spot.text):
            span = _BESIDE_DATE.span(spot.text, record.setting.language)
            if span and span[1] - span[0] > _LABEL and " " in spot.text[span[0] : span[1]]:
                yield replace(spot, text=spot.text[span[0] : span[1]], steps=(*spot.steps, _BESIDE_DATE))


def _is_sentence(text: str) -> bool:
    return text.endswith(".") and text[-3:-2] != "." and text.count(" ") > _WORDS


def _parts(record: Record, spot: Spot) -> int:
    """How many links a text is made of."""
    return len({piece.box.link for piece in record.page.pieces[spot.box.start : spot.box.end]}) if spot.is_whole else 1


def _uncut(score: float, spot: Spot) -> Iterator[Offer]:
    """A title that is cut short may be whole in its tooltip."""
    start = spot.text.rstrip(".… ")
    if not spot.text.endswith(("...", "…")):
        return
    for box in spot.box.wrappers():
        whole = box.attributes.get("title", "")
        if whole.startswith(start) and len(whole) > len(start):
            yield Offer(score + weights.HEADING, whole, Spot(box, whole, take=Attribute("title")))


def _on_page(concept: Concept, record: Record, spot: Spot) -> float:
    tags = {box.tag for box in spot.box.wrappers()}
    score = _share_of_page_title(record, spot.text) * weights.IN_PAGE_TITLE
    if "h1" in tags:
        score += weights.MAIN_HEADING + weights.STRESSED
    elif not tags.isdisjoint(HEADING_TAGS):
        score += weights.HEADING * (1 - weights.LATER * ("h2" not in tags))
    elif spot.box.parent and spot.box.parent.tag == "h1":
        score += weights.HEADING
    score += min(named(concept, record, spot), weights.MARK) * weights.PART_OF_NAME
    if score <= 0:
        return 0.0
    score -= weights.CONSTANT * record.is_constant(spot.box, spot.text) + weights.MARGIN * spot.box.in_margin
    score -= weights.LATER * (not spot.is_whole)
    return score + weights.STRESSED * (1 - spot.box.start / len(record.page.pieces))


def _share_of_page_title(record: Record, text: str) -> float:
    """From 0 to 1."""
    text = text.casefold().replace("\n", " ")
    best = 0.0
    for title in record.page_titles:
        if len(text) > 2 and text in title:
            share = weights.IN_TITLE_AT_ALL + weights.STARTS_TITLE * title.startswith(text)
            share += weights.FILLS_TITLE * min(1.0, 2 * len(text) / len(title))
            best = max(best, share)
    return best


def _starts_with_date(record: Record, text: str) -> bool:
    if not has_digits(text[: _SHORT // 4]):
        return False
    return any(day.start == 0 for day in values_in("date", text, record.setting.language))


def _in_row(concept: Concept, record: Record, spot: Spot) -> float:
    box, text = spot.box, spot.text
    tags = {outer.tag for outer in record.wrappers(box)}
    score = weights.RIGHT_KIND + named(concept, record, spot) + placed(record, spot)
    if rank := heading_rank(record.wrappers(box)):
        score += weights.HEADING - weights.LATER * rank / 2 + weights.LATER
    elif box.parent and box.parent.tag in HEADING_TAGS:
        score += weights.STRESSED
    if spot.is_above and any(own.tag in HEADING_TAGS for own in record.boxes):
        score -= weights.HEADING
    elif spot.is_above and not rank:
        score -= weights.ABOVE
    elif _is_named_again(record, text):
        score += weights.NAMED_AGAIN
    is_beside_date = _BESIDE_DATE in spot.steps
    if not tags.isdisjoint(("a", "b", "strong")) and (spot.is_whole or is_beside_date) and _starts_line(record, box):
        score += weights.STRESSED
    if not spot.is_whole:
        score -= weights.LATER if is_beside_date else weights.STRESSED
    if spot.is_inline or spot.label.endswith(":"):
        score -= weights.STRESSED
    if not box.own_length and len(box.children) > 1:  # several things side by side
        score -= weights.STRESSED
    if has_digits(text) and values_in("time", text, record.setting.language):
        score -= weights.HEADING
    elif _starts_with_date(record, text):
        score -= weights.IN_PROSE
    if _is_attachment(box, text):
        score -= weights.AGAINST
    if len(text) > _USUAL_LENGTH or (not rank and _is_sentence(text)):
        score -= weights.IN_PROSE
    if len(text) < 6 and not any(map(str.islower, text)):
        score -= weights.STRESSED
    return score


def _is_attachment(box: Box, text: str) -> bool:
    """A short link to a record's papers."""
    if len(text) < _SHORT // 2 and listed("attachments").within(text):
        return True
    return box.link is not None and len(text) < _SHORT // 2 and ".pdf" in box.link.attributes["href"].lower()


def _starts_line(record: Record, box: Box) -> bool:
    """A link in the middle of a line belongs to a sentence."""
    pieces = record.page.pieces
    before = pieces[box.start - 1] if box.start else None
    return before is None or before.line != pieces[box.start].line or has_digits(before.text)


def heading_rank(wrappers: list[Box]) -> int:
    """From 1 to 6, or 0 for no heading. A class called h3 makes an element look like one."""
    names = [name for box in wrappers for name in (*box.marks.split(), box.tag)]
    return next((int(name[1]) for name in names if name in HEADING_TAGS), 0)


def _is_named_again(record: Record, text: str) -> bool:
    words = stems(text)
    return len(words) > 3 and any(words in other and 2 * len(words) > len(other) for other in record.other_names)


def is_figures(text: str, language: str | None) -> bool:
    """Whether a text is a date, a time or an amount, with hardly a word besides."""
    if not has_digits(text):
        words = [token for token in tokenised(text, language) if token.is_word]
        return all(Kind.WEEKDAY in word.means or Kind.MONTH in word.means for word in words)
    rest = list(text)
    for kind in ("date", "time", "money"):
        for found in values_in(kind, text, language):
            rest[found.start : found.end] = " " * (found.end - found.start)
    tokens = tokenised("".join(rest), language)
    return sum(len(token.raw) for token in tokens if token.is_unknown_word) < 3
