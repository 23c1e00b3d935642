"""Propose the spots of a record that could hold a field's value. Features decide among them later."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from workbench.learning.search.forms import ADDRESS, PHONE, PICTURE, SEPARATOR, words_before
from workbench.learning.search.index import Box, found_in
from workbench.learning.search.records import Record
from workbench.learning.search.spots import LONGEST_SPOT, Spot, shared_boxes, spots_in
from workbench.learning.search.structured import structured_spots
from workbench.learning.search.wanted import Wanted
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.documents.text import has_digits, has_letters
from workbench.runtime.rules.steps import Between, Find, FindAll, Like, Rest, Split, Word, digit_mask
from workbench.runtime.rules.takes import AnyTake, Attribute, Background, Srcset, Uncut, tooltip_of
from workbench.runtime.values.value_type import Found

_SHORT = 60  # characters
_LONGEST_NAME = 160  # characters
_LONGEST_LIST = 8000  # characters
_SHORTEST_PROSE = 70  # characters
_WORDS_IN_CODE = 1  # spaces
_MOST_VALUES = 4  # in one text
_SMALLEST_PICTURE = 80  # pixels
_PHONE_DIGITS = range(9, 16)
_SEPARATOR = re.compile(r" [-–—|·•:@/] |[:,;] ")
_ITEM_SEPARATORS = ("\n", ",", ";", " / ", "|")
_CREDIT = re.compile(r"(\w+\.|\w+ (?:by|von|par|por|di|door)) [^\W\d_][^\d|·•\n]{2,50}? ?(?:([|·•])|\n|$)")
_DAY_ALONE = re.compile(r"(?:[^\W\d_]{2,10}\W{1,3})?\d\d?(?:\.|st|nd|rd|th)?(?:\W{1,3}[^\W\d_]{2,10}\W?)?")
_BARE_FIGURE = re.compile(r"[-+(]?\d[\d.,' \xa0]*(?:[Ee][-+]\d\d?)?\)?")
_FOR_MACHINES = re.compile(r"\d{4}-\d\d?-\d\d?(?!\d)|^\d\d:\d\d$")
_NO_PAGE = ("#", "javascript:", "mailto:", "tel:", "data:", "webcal:")
_PICTURE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")
_SCRIPT_LINKS = ("data-href", "data-url", "data-link")


def spots_for(wanted: Wanted, record: Record, texts: Sequence[Spot]) -> Iterator[Spot]:
    """Yield the spots that suit a field's family. `texts` are all the record's texts."""
    if wanted.family in ("link", "image"):
        yield from _links(record) if wanted.family == "link" else _pictures(record)
        yield from _written_addresses(wanted, record, texts)
    elif wanted.family in ("date", "time", "amount"):
        yield from _typed(wanted, record, texts)
    elif wanted.family == "items":
        yield from _items(wanted, record, texts)
    elif wanted.family == "prose":
        yield from _prose(record, _SHORTEST_PROSE // (4 if wanted.is_asked_for else 1))
    else:
        yield from _short_texts(wanted, record, texts)
    if record.is_page:
        yield from structured_spots(wanted, record)


def _short_texts(wanted: Wanted, record: Record, texts: Sequence[Spot]) -> Iterator[Spot]:
    looks = wanted.concept.looks
    for spot in texts:
        if len(spot.text) > LONGEST_SPOT or spot.text.endswith(":") or not any(map(str.isalnum, spot.text)):
            continue
        is_wordy = (
            looks in ("identifier", "code") and spot.text.count(" ") > _WORDS_IN_CODE and not has_digits(spot.text)
        )
        if is_wordy and (record.is_page or not wanted.concept.words.are(record.label_of(spot.box).text)):
            continue
        if wanted.family == "name" and spot.inline_label and wanted.concept.label_score(spot.inline_label) <= 0:
            continue  # the words before a colon are the start of the title
        if looks == "phone":
            yield from _phone_numbers(spot)
            continue
        yield spot
        is_title = wanted.family == "name" and not record.is_page and spot.is_whole
        if is_title and tooltip_of(record.document, spot.box.node, spot.text.rstrip(".… ")):
            yield replace(spot, take=Uncut())
        if not record.is_page and (spot.box.own_length or spot.box is record.head) and not spot.is_shared:
            yield from _parts_of_line(record, spot)
        elif record.is_page and spot.is_whole and (sign := SEPARATOR.search(spot.text)):
            yield from spot.cut(Between(before=sign[0]), None)
        if looks == "person" and spot.is_whole and spot.box.own_length and (credit := _CREDIT.match(spot.text)):
            yield from spot.cut(Between(credit[1], credit[2] or "\n"), None)
    for box in record.boxes:
        if looks == "name" and box.tag == "img" and not record.is_page and box.attributes.get("alt", "").strip():
            yield Spot(box, box.attributes["alt"], Attribute("alt"))
        elif looks == "identifier" and box.tag == "input" and box.attributes.get("value"):
            yield Spot(box, box.attributes["value"], Attribute("value"))  # an order form sends the number along


def _parts_of_line(record: Record, spot: Spot) -> Iterator[Spot]:
    """Yield the parts of a line such as "5 March – Moss Trio – Old Mill" or "Audit Committee, 5 March"."""
    text, language = spot.text, record.setting.language
    if "\n" in text or len(text) > _LONGEST_NAME:
        return
    is_line = spot.box is record.head or has_digits(text)  # a name with no figures beside it may have signs of its own
    for sign in dict.fromkeys(found[0] for found in _SEPARATOR.finditer(text)) if is_line else ():
        yield from spot.cut(Between(before=sign), language)
        yield from spot.cut(Between(sign, last=True), language)
        yield from spot.cut(Between(sign, sign), language)
        for rest in spot.cut(Between(sign), language):
            yield rest
            yield from rest.cut(Between(sign, sign), language)
    for rest in spot.cut(Rest(("date", "time")), language) if has_digits(text) else ():
        if has_letters(rest.text):
            yield rest


def _phone_numbers(spot: Spot) -> Iterator[Spot]:
    number = PHONE.search(spot.text)
    if number and sum(map(str.isdigit, number[0])) in _PHONE_DIGITS:
        yield from [spot] if number[0] == spot.text else spot.cut(Like(digit_mask(number[0])), None)


def _typed(wanted: Wanted, record: Record, texts: Sequence[Spot]) -> Iterator[Spot]:
    concept, language = wanted.concept, record.setting.language
    for spot in (*texts, *_spread_out_dates(wanted, record), *_hidden_texts(wanted, record)):
        if not _is_worth_searching(wanted, record, spot):
            continue
        values = found_in(concept.kind, spot.text, language)
        yield from _values_of(wanted, spot, values, language)
        if len(spot.text) >= _SHORT:
            continue
        if not wanted.field.is_typed or (not values and wanted.type.is_numeric and _BARE_FIGURE.fullmatch(spot.text)):
            yield spot  # a text keeps its own words, and a figure's header may have the unit
        elif not values and concept.kind == "date" and not record.is_page:
            yield from _bare_days(spot)
    if wanted.field.is_typed and wanted.type.is_temporal:
        yield from _for_machines(wanted, record)


def _is_worth_searching(wanted: Wanted, record: Record, spot: Spot) -> bool:
    concept = wanted.concept
    if not has_digits(spot.text):  # "Free", "noon" or "Today"
        return concept.kind in ("money", "time", "date") and len(spot.text) < _SHORT // 3
    if spot.inline_label:
        return concept.label_score(spot.inline_label) > 0
    if concept.of_page and spot.box.tag == "dl":  # the words before a value there may be the end of another label
        return False
    # A longer text is searched where it stands, and not again in each element around it.
    return len(spot.text) < _SHORT or (spot.is_whole and (spot.box.own_length > 0 or spot.box is record.head))


def _values_of(wanted: Wanted, spot: Spot, values: Sequence[Found], language: str | None) -> Iterator[Spot]:
    """Yield each value by its number, and by the words before it where those are a label."""
    kind = wanted.concept.kind
    if wanted.field.many and values:
        yield replace(spot, text=spot.text[values[0].start : values[0].end], steps=(*spot.steps, FindAll(kind)))
        return
    for number, value in enumerate(values[: 1 if spot.inline_label else _MOST_VALUES]):
        part = _part_of_range(wanted, value)
        yield from spot.cut(Find(kind, number, part), language)
        if number and number == len(values) - 1:
            yield from spot.cut(Find(kind, -1, part), language)
        label = words_before(wanted.concept, spot.text[: value.start])
        if label and not spot.inline_label:
            for rest in spot.cut(Between(label, "\n"), language):
                yield from rest.cut(Find(kind, 0, part), language)
        if part == "end" and wanted.field.is_typed:  # a row with one date ends on that day or has no end
            yield from spot.cut(Find(kind, -1, "each"), language)


def _part_of_range(wanted: Wanted, value: Found) -> Literal["whole", "start", "end"]:
    if wanted.concept.looks == "end":
        return "end" if value.last else "whole"
    if wanted.concept.kind == "datetime" and not wanted.field.is_typed:
        return "whole"
    return "start" if wanted.type.is_temporal else "whole"


def _bare_days(spot: Spot) -> Iterator[Spot]:
    """Yield a day's number, whose month a heading gives."""
    if _DAY_ALONE.fullmatch(spot.text):
        yield spot
    elif spot.is_shared and spot.box.tag == "td" and spot.text[:1].isdigit():
        yield from replace(spot, steps=()).cut(Word(0), None)


def _spread_out_dates(wanted: Wanted, record: Record) -> Iterator[Spot]:
    """Yield the whole row where its day and month each have an element, with none around just the two."""
    if wanted.concept.kind != "date" or record.is_page or record.head.own_length:
        return
    for first, second in pairwise(record.pieces):
        is_pair = len(first.text + second.text) <= _SHORT // 3 and has_digits(first.text) != has_digits(second.text)
        if is_pair and first.box.around(second.box) is record.head and record.head.length > _SHORT // 2:
            yield Spot(record.head, record.index.text(record.head))
            return


def _hidden_texts(wanted: Wanted, record: Record) -> Iterator[Spot]:
    """Yield what a row has folded away, such as the time in its details."""
    if wanted.type.is_temporal and not record.is_page:
        for box in record.all_boxes:
            if box.hider is not record.head.hider and box.own_length and record.index.count_in(box, wanted.family):
                yield from (spot for spot in spots_in(record, box) if spot.is_whole)


def _for_machines(wanted: Wanted, record: Record) -> Iterator[Spot]:
    """Yield the dates and times in `datetime` attributes and their like."""
    shared = shared_boxes(record)
    for box in (*(record.boxes if record.is_page else record.all_boxes), *shared):
        for name, text in box.attributes.items():
            may_hold_one = name in ("datetime", "content", "id") or name.startswith("data-")
            if may_hold_one and len(text) < _SHORT and _FOR_MACHINES.search(text):
                spot = Spot(box, text, Attribute(name), is_shared=not record.holds(box))
                yield from spot.cut(Find(wanted.concept.kind), record.setting.language)


def _links(record: Record) -> Iterator[Spot]:
    for box in (*record.boxes, *shared_boxes(record)):
        is_shared = not record.holds(box)
        if record.is_page and box.in_margin:
            continue
        address = box.attributes.get("href", "").strip()
        if box.link is box and address and not address.lower().startswith(_NO_PAGE):
            yield Spot(box, address, Attribute("href"), is_shared=is_shared)
        for name in () if record.is_page else _SCRIPT_LINKS:
            if ADDRESS.fullmatch(address := box.attributes.get(name, "")) and not PICTURE.search(address):
                yield Spot(box, address, Attribute(name), is_shared=is_shared)


def _pictures(record: Record) -> Iterator[Spot]:
    for box in (*record.boxes, *shared_boxes(record)):
        take = _picture_take(box)
        address = take.text(record.document, box.node) if take else ""
        if take and address and not address.startswith("data:") and not _is_small(box):
            yield Spot(box, address, take, is_shared=not record.holds(box))


def _picture_take(box: Box) -> AnyTake | None:
    if box.tag != "img":
        return Background() if "url(" in box.attributes.get("style", "") else None
    for name in _PICTURE_SOURCES:
        if box.attributes.get(name) and not box.attributes[name].startswith("data:"):
            return Attribute(name)
    return next((Srcset(name, largest=True) for name in ("data-srcset", "srcset") if name in box.attributes), None)


def _is_small(box: Box) -> bool:
    sizes = [box.attributes.get(side, "") for side in ("width", "height")]
    return any(size.isdecimal() and len(size) < 4 and int(size) < _SMALLEST_PICTURE for size in sizes)


def _written_addresses(wanted: Wanted, record: Record, texts: Sequence[Spot]) -> Iterator[Spot]:
    """Yield the addresses that stand as texts, as in a table of JSON."""
    for spot in () if record.is_page else texts:
        is_address = spot.is_whole and not spot.is_shared and ADDRESS.fullmatch(spot.text)
        if is_address and bool(PICTURE.search(spot.text)) == (wanted.family == "image"):
            yield spot


def _prose(record: Record, shortest: int) -> Iterator[Spot]:
    """Yield the elements that hold running text. Their texts are long, so they are read only when they are tried."""
    for box in record.boxes:
        if box.length >= shortest and not box.is_wrapper and not box.in_margin:
            yield Spot(box, record.index.pieces[box.start].text)


def _items(wanted: Wanted, record: Record, texts: Sequence[Spot]) -> Iterator[Spot]:
    """Yield the ways to read a list: like elements, the items or links of an element, or a split text."""
    concept = wanted.concept
    for spot in texts:
        if spot.is_shared or not (spot.is_whole or spot.inline_label) or len(spot.text) > LONGEST_SPOT:
            continue
        if spot.is_whole and _has_twin(record, spot.box):
            yield spot
        elif concept.looks != "lines":
            yield from _links_of_line(record, spot)
            separators = [next((sign for sign in _ITEM_SEPARATORS if sign in spot.text), ",")]
            if concept.looks == "person":
                separators.append(f" {vocabulary()['conjunctions'][0]} ")
            yield replace(spot, steps=(*spot.steps, Split(tuple(separators))))
    for box in record.boxes:
        may_be_list = 0 < box.length < _LONGEST_LIST and box.end - box.start > 1 and not box.is_wrapper
        if may_be_list and max(concept.mark_score(box.marks), concept.label_score(record.label_of(box).text)) > 0:
            yield from _items_of_holder(wanted, record, box)


def _links_of_line(record: Record, spot: Spot) -> Iterator[Spot]:
    link = spot.box.link
    holder = link.parent if link and link.parent and record.holds(link.parent) else spot.box
    first = next((inner for inner in record.index.within(holder) if inner.link is inner and inner.length), None)
    if first and spot.text.startswith(record.index.text(first)):
        yield Spot(holder, record.index.text(first), each="a")


def _items_of_holder(wanted: Wanted, record: Record, holder: Box) -> Iterator[Spot]:
    inside = [box for box in record.index.within(holder)[1:] if box.length and box.hider is holder.hider]
    for tag in ("li", "p"):
        items = [box for box in inside if box.tag == tag]
        if items and 2 * sum(item.length for item in items) > holder.length and (tag == "li" or len(items) > 1):
            yield Spot(holder, record.index.text(items[0]), each=tag)
            return
    if wanted.concept.looks == "lines" and "\n" in (text := record.index.text(holder)):
        yield Spot(holder, text, steps=(Split(("\n",)),))


def _has_twin(record: Record, box: Box) -> bool:
    """Tell whether an element is one of several that are made alike, side by side."""
    outer = record.wrappers(box)[-1]
    if outer.parent is None or not (outer.marks or outer.tag == "a"):
        return False
    return sum(other.tag == outer.tag and other.marks == outer.marks for other in outer.parent.children) > 1
