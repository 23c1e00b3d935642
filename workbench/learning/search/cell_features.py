"""The features of one value in one record. `resources/search/features.toml` says what each is for."""

from __future__ import annotations

import math
import re
from collections import Counter
from functools import cache, cached_property
from itertools import accumulate, islice
from urllib.parse import urlsplit

from workbench.learning.search.concepts import LAST_RESORT, concept_named
from workbench.learning.search.figures import NUMBERED_CODE, ROLES, figure_features, has_weights
from workbench.learning.search.forms import FORMS, SEPARATOR, is_figures, is_sentence, words_before
from workbench.learning.search.index import Box, Piece, found_in
from workbench.learning.search.records import PLAIN_LABEL, Label, Record, heading_rank
from workbench.learning.search.structured import structured_features
from workbench.learning.search.wanted import Wanted
from workbench.learning.search.weights import Features
from workbench.learning.search.words import PARTLY, Phrases, listed, stems
from workbench.runtime.checks.identifiers import is_code
from workbench.runtime.checks.places import is_struck
from workbench.runtime.documents.data_files import is_from_data_file
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.outline import HEADING_TAGS
from workbench.runtime.documents.text import has_digits, has_letters
from workbench.runtime.routes.controls import current_mark
from workbench.runtime.rules.parts import Hit
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import AsAbove, Read
from workbench.runtime.rules.steps import Between, Find, Line, Rest
from workbench.runtime.rules.takes import Attribute, OwnText

_OUTER_LEVELS = 3  # whose class names still say something of an element
_OUTER_SHARE = 0.45  # of a class name's worth, for each level further out
_FIRST_INSIDE = 0.8  # or for the element that the named one starts with
_FEW = 3  # pieces of text
_NEAR = 25  # pieces of text from the title, at which being near is worth half
_SHORT = 60  # characters
_SENTENCE = 100  # characters
_PROSE_LINE = 70  # characters
_STRAY = 25  # characters of running text that it takes to make up for a stray piece
_WORD_AFTER = re.compile(r" ?\(?([^\W\d_]+(?: [^\W\d_]+)?)\)?(?:$|\s*[,/|;+*\n])")
_DURATION = re.compile(r"\d+\s?h(?:rs?)?\s?\d+\s?m|\d+\s?h(?:rs?|ours?)? \d")
_OPAQUE = re.compile(r"(?i)[a-z]|(?:c|f|col|column|field)?[ _]?\d{1,3}(?:\.\w+)?")  # a header that only counts
_DECIMAL = re.compile(r"\d+\.\d+")
_SECONDS = re.compile(r"\d:\d\d:(?!00|59)\d\d")
_STAMP = re.compile(r"\d{4}-\d\d-\d\dT")
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|ics|jpe?g|png|mp[34])\b", re.IGNORECASE)


def cell_features(wanted: Wanted, record: Record, hit: Hit, read: Read) -> Features:
    """Return the features that are not zero."""
    box = record.index.at(hit.nodes[0])
    is_for_machines = record.is_page and read.take == Attribute("content")
    if box is None or read.json_path is not None or is_for_machines:
        features = structured_features(wanted, record, hit, read)
    else:
        features = _Value(wanted, record, hit, read, box).features()
    return {name: value for name, value in features.items() if value}


class _Value:
    def __init__(self, wanted: Wanted, record: Record, hit: Hit, read: Read, box: Box) -> None:
        self.wanted, self.concept, self.record = wanted, wanted.concept, record
        self.hit, self.text, self.box = hit, hit.text, box
        self.read = read.place.read if isinstance(read.place, AsAbove) else read
        self.steps = read.steps
        self.language = record.setting.language
        self.is_shared = isinstance(read.place, Elements) and read.place.outside is not None
        self.wrappers = record.wrappers(box)

    def features(self) -> Features:
        family = self.wanted.family
        features = self._naming() | self._standing()
        features["needs_no_label"] = self.concept.unlabelled or self.wanted.names_record
        if family in ("date", "time", "amount"):
            features |= self._as_typed_value()
            features["bare_and_unnamed"] = features["bare"] and not (features["label"] or features["class_name"])
            features["bare_under_other_label"] = features["bare_and_unnamed"] and features["other_label"]
            if self.concept.of_page and not features["label_against"]:
                features["above_files_table"] = self._is_above_files_table()
                is_cell = self.box.tag in ("td", "json-cell") and not (self.record.is_page or self.is_shared)
                is_whole_cell = is_cell and not self.hit.before
                features["unnamed"] = features["unnamed"] and not is_whole_cell  # its column must show that it is one
            features["across_cells"] = features["whole_row"] and self.box.tag == "tr"
            return features
        if family == "link":
            return features | self._as_link()
        if family == "image":
            return features | self._as_picture()
        if family == "prose":
            return features | self._as_prose()
        features |= self._as_text() | self._prominence()
        features["formless_and_unnamed"] = bool(features.get("lacks_form")) and not (
            features["label"] or features["class_name"]
        )
        if features["label"] + features["class_name"] >= 1 and family == "text":  # an age limit, or a year, is figures
            features["figures"] = features["very_short"] = 0.0
        return features

    # What it is called

    def _naming(self) -> Features:
        label = self._label
        by_label = label.trust * self.concept.label_score(label.text) if label.text else 0.0
        by_class, against = self._by_class_names()
        is_last_resort = LAST_RESORT in (by_label / (label.trust or 1), against)
        is_opaque = label.is_header and _OPAQUE.fullmatch(label.text)
        is_cut = by_label > 0 and label.is_header and any(isinstance(one, Rest) for one in self.steps)
        is_whole_cell = not (self.hit.before or self.hit.after or self.is_shared)
        return (figure_features(self.concept, self.record, self.box, by_label) if is_whole_cell else {}) | {
            "label": max(by_label, 0.0),
            "label_against": 0.0 if is_last_resort else max(-by_label, 0.0),
            "last_resort": is_last_resort,
            "other_label": not by_label and (label.is_header or label.text.endswith(":")) and not is_opaque,
            "header_against": label.is_header and by_label < 0 and not is_last_resort and self.concept.looks in ROLES,
            "named_cell_is_cut": is_cut,
            "holdings_name_is_cut": is_cut and has_weights(self.record),
            "class_name": by_class,
            "class_against": 0.0 if is_last_resort else -against,
            "label_and_class": min(max(by_label, 0.0), by_class),
            "microdata": any(box.attributes.get("itemprop") in self.concept.properties for box in self.wrappers),
            "unnamed": by_label <= 0 and not by_class and not self.concept.unlabelled and not self.wanted.names_record,
        }

    @cached_property
    def _label(self) -> Label:
        """The words before the value in its own element, or else the label of that element."""
        before = self.hit.before if self.read.take.is_shown else ""
        if isinstance(self.read.place, Elements) and self.read.place.each:
            return self._label_of_list()
        outer = self.record.label_of(self.box)
        if not self.wanted.type.is_text and not self.wanted.type.is_link:
            return self._label_of_typed_value(before, outer)
        first = self.steps[0] if self.steps else None
        if isinstance(first, Between) and first.after and has_letters(first.after):
            return Label(first.after, 1.0 if first.after.endswith(":") else PLAIN_LABEL)
        return outer

    def _label_of_list(self) -> Label:
        """The items of a list are named by what stands before the first, or by the start of their holder."""
        labels = [self.record.label_of(box) for box in islice(self.box.lineage(), _OUTER_LEVELS)]
        return max(labels, key=lambda label: self.concept.label_score(label.text))

    def _label_of_typed_value(self, before: str, outer: Label) -> Label:
        if (has_digits(before) and not outer.is_header) or ("\n" in before.strip("\n") and not outer.is_header):
            outer = Label()
        words = words_before(self.concept, before)
        if words and not 0 < self.concept.label_score(words) < outer.trust * self.concept.label_score(outer.text):
            return Label(words, PARTLY if len(before + self.hit.after) > _SENTENCE else 1.0)
        after = _WORD_AFTER.match(self.hit.after)
        if after and abs(self.concept.label_score(after[1])) >= -LAST_RESORT:
            return Label(after[1], PARTLY)
        return outer

    def _by_class_names(self) -> tuple[float, float]:
        """Return the most that class names say for the value and against it. Outer elements say less."""
        share, level, length = 1.0, 0, self.box.length
        scores = [0.0]
        if isinstance(self.read.take, Attribute) and self.read.take.name.startswith("data-"):
            scores.append(self.concept.mark_score(self.read.take.name))
        if self.box.tag == "input":
            scores.append(self.concept.label_score(self.box.attributes.get("name", "")))
        for outer in self.box.lineage():
            if outer.length != length:
                length = outer.length
                level += 1
                share *= _FIRST_INSIDE if level == 1 and self._starts(outer) else _OUTER_SHARE
            is_whole_row = level > self.is_shared and not self.record.is_page and outer.holds(self.record.head)
            if level == _OUTER_LEVELS or is_whole_row:
                break
            if outer.marks:
                scores.append(share * self.concept.mark_score(outer.marks))
            if outer is self.record.head:
                break
        return max(scores), min(scores)

    def _starts(self, outer: Box) -> bool:
        """Tell whether the value's element is the first of a few lines."""
        box, pieces = self.box, self.record.index.pieces
        if outer.start != box.start or not box.start < box.end < outer.end or outer.end - box.end > _FEW:
            return False
        return pieces[box.end].line != pieces[box.end - 1].line

    # Where it stands

    def _standing(self) -> Features:
        record, box = self.record, self.box
        features: Features = {
            "hidden": box.hider is not None and not box.hider.holds(record.head),
            "for_screen_readers": any(listed("unseen").within(outer.marks) for outer in islice(box.lineage(), 3)),
        }
        if record.is_page:
            features["in_margin"] = box.in_margin
            features["on_every_page"] = record.is_constant(box, self.text)
            features["late_on_page"] = box.start / (len(record.index.pieces) or 1)
            if record.title is not None and self.wanted.family != "name":
                distance = box.start - record.title.start
                distance = max(distance, -2 * distance)  # what stands before the title is further off
                features["near_title"] = 2 * _NEAR / (_NEAR + distance) - 1
        elif self.is_shared:
            levels = next((level for level, outer in enumerate(record.head.lineage()) if outer.holds(box)), 9)
            features["shared"] = 1.0
            features["levels_apart"] = math.log(max(levels, 1))
            features["after_row"] = box.number > record.head.number
            features["in_margin"] = box.in_margin and not record.head.in_margin
            features["open_tab"] = any(current_mark(record.document, one.node) for one in islice(box.lineage(), 3))
        else:
            features["late_in_row"] = max(box.start - record.head.start, 0) / (len(record.pieces) + 1)
            if self.wanted.is_asked_for and not self.concept.is_known:
                features["out_of_turn"] = abs(features["late_in_row"] - self.wanted.place)
        return features

    # What it holds

    def _as_typed_value(self) -> Features:
        hit, kind = self.hit, self.concept.kind
        whole = hit.before + hit.text + hit.after
        find = next((step for step in self.steps if isinstance(step, Find)), None)
        is_end = (find is not None and find.part in ("end", "each")) or self._ends_range()
        is_shown = self.read.take.is_shown and not _STAMP.match(whole)
        is_day_of_cell = self.is_shared and self.box.holds(self.record.head) and not hit.before and len(hit.text) < _FEW
        features: Features = {
            "alone": (len(hit.text) / len(whole) if is_shown else 0.0) + is_day_of_cell,
            "wider_than_needed": is_shown and not is_day_of_cell and self._is_in_a_child(),
            "own_text": isinstance(self.read.take, OwnText),
            "day_of_cell": is_day_of_cell,
            "among_words": kind == "number" and len(self.steps) == 1 and len(re.findall("[^\\W\\d]", whole)) > _FEW,
            "whole_row": self.box is self.record.head and not self.box.own_length and len(whole) > len(hit.text),
            "in_prose": len(whole) > _SENTENCE,
            "later_value": min(len(found_in(kind, hit.before[-_SHORT:], self.language)), 2) if is_shown else 0,
            "end_is_start": find is not None and find.part == "each" and self._is_only_value(whole),
            "from_the_end": find is not None and find.nth < 0,
            "by_its_words": len(self.steps) > 1 and isinstance(self.steps[-2], Between),
            "bare": not found_in(kind, hit.text, self.language),
            "no_digits": not has_digits(hit.text),
            "struck": self._is_struck(),
            "for_machines": not is_shown,
            "time_element": any(box.tag == "time" for box in islice(self.box.lineage(), 3)),
            "in_heading": bool(heading_rank(list(islice(self.box.lineage(), 3)))),
            "whole_heading": self.is_shared and bool(heading_rank(self.wrappers)) and is_figures(whole, self.language),
            "in_title": self.record.title is not None and self.record.title.holds(self.box),
            "end_as_wanted" if self.concept.looks == "end" else "end_of_range": is_end,
            "keeps_its_words": not self.wanted.field.is_typed and find is None,
        }
        if kind == "time":
            features["duration"] = bool(_DURATION.match(hit.text + hit.after))
            features["midnight_stamp"] = not is_shown and hit.text.startswith(("00:00", "23:59"))
        if kind in ("time", "money", "number") and len(whole) < _SENTENCE:
            start, end = len(hit.before), len(hit.before + hit.text)
            days = found_in("date", whole, self.language)
            features["also_a_date"] = any(day.start <= start and end <= day.end for day in days)
        if self.concept.of_page:
            features["decimal_as_day"] = bool(_DECIMAL.fullmatch(hit.text))
        if kind == "date":
            features["to_the_second"] = bool(_SECONDS.search(whole[:_SENTENCE]))
            features["with_a_time"] = len(whole) < _SENTENCE and bool(found_in("time", whole, self.language))
        return features

    def _is_above_files_table(self) -> bool:
        record = self.record
        if not record.is_page or record.title is None or not is_from_data_file(record.document):
            return False
        return self.box.end <= record.title.start and not any(box.tag == "table" for box in self.box.lineage())

    def _is_only_value(self, whole: str) -> bool:
        values = found_in(self.concept.kind, whole[:_SENTENCE], self.language)
        return len(values) == 1 and not values[0].last

    def _is_in_a_child(self) -> bool:
        index = self.record.index
        smaller = [child for child in self.box.children[:_NEAR] if 0 < child.length < self.box.length]
        return any(self.text in index.text(child) for child in smaller)

    def _is_struck(self) -> bool:
        pieces = self.record.index.pieces[self.box.start : self.box.end][:_NEAR]
        holders = [piece.box for piece in pieces if self.text in piece.text] or [self.box]
        return is_struck(self.record.document, holders[0].node)

    def _ends_range(self) -> bool:
        """Tell whether it is the second part of a range that has an element for each."""
        record, start = self.record, self.box.start
        if not self.wanted.type.is_temporal or self.hit.before or not self.read.take.is_shown:
            return False
        if self.wrappers[-1].tag == "td":  # the "-" in the cell before it says that a value is missing
            return False
        pieces = record.index.pieces[max(0, start - _FEW) : start]
        before = " ".join(piece.text for piece in pieces if record.holds(piece.box))[-_SHORT:]
        if not has_digits(before):
            return False
        values = found_in(self.concept.kind, f"{before} {self.text[:_SHORT]}", self.language)
        return any(value.last and value.start < len(before) < value.end for value in values)

    def _as_text(self) -> Features:
        text, concept, box = self.text, self.concept, self.box
        has_figures = has_digits(text) and len(text) < _SENTENCE
        features: Features = {
            "action": listed("actions").are(text),
            "names_the_field": concept.words.are(text) or concept.labels.are(text) or concept.weak.are(text),
            "leads_in": concept.looks == "person" and concept.labels.are(text.rpartition(" ")[2]),
            "figures": is_figures(text, self.language) and concept.looks not in FORMS,
            "has_time": has_figures and bool(found_in("time", text, self.language)),
            "has_date": has_figures and bool(found_in("date", text, self.language)),
            "long": max(0.0, math.log(len(text) / _SHORT)),
            "very_short": len(text.encode()) < 6 and not any(map(str.islower, text)),
            "one_word": " " not in text,
            "lower_case": text[:1].islower(),
            "sentence": is_sentence(text),
            "cut_short": text.endswith(("...", "…")),
            "repeats_header": self._label.is_header and text.startswith(self._label.text),
            "holds_segments": bool(SEPARATOR.search(text)),
            "has_its_label": ": " in text[:30] and box.own_length < box.length,
            "telling_word": self._is_by_the_title() and len(text) < 2 * _SHORT and concept.holds.in_words(text),
            "attachment": len(text) < _SHORT // 2 and self._is_attachment(),
            "is_the_title": self.wanted.family != "name" and box is self.record.title and not self.steps,
        }
        if concept.looks in FORMS:
            features["has_form" if FORMS[concept.looks].fullmatch(text) else "lacks_form"] = 1.0
        if concept.looks == "code" and self._is_code_by_its_header():
            features["lacks_form"] = 0.0
        elif concept.looks == "code":
            features["security_code"] = is_code(text)
        return features | self._extent()

    def _is_code_by_its_header(self) -> bool:
        """Tell whether a header plainly says so, or may say so of digits, by which Asian markets know their stocks."""
        score = self.concept.label_score(self._label.text) if self._label.is_header else 0.0
        return score > PLAIN_LABEL or (score > 0 and bool(NUMBERED_CODE.fullmatch(self.text)))

    def _is_by_the_title(self) -> bool:
        """Tell whether it is in a row, or close after a page's title. Elsewhere on a page too much has any word."""
        title = self.record.title
        return not self.record.is_page or (title is not None and 0 <= self.box.start - title.end < 2 * _NEAR)

    def _extent(self) -> Features:
        """Return the features of how much of its element and its line the value is."""
        hit, box, take = self.hit, self.box, self.read.take
        if not take.is_shown:
            return {"for_machines": 1.0}
        pieces = self.record.index.pieces
        own = [piece for piece in pieces[box.start : box.end][:_NEAR] if piece.text in hit.text]
        inner = {piece.box for piece in own if piece.box is not box}
        first, last = (own[0], own[-1]) if own else (None, None)
        before = pieces[box.start - 1] if box.start and not hit.before else None
        after = pieces[box.end] if box.end < len(pieces) and not hit.after else None
        return {
            "several_lines": math.log(len({piece.line for piece in own}) or 1),
            "several_parts": math.log(len({piece.box for piece in own}) or 1),
            "holds_look_alike": any(self.concept.mark_score(part.marks) < 0 for part in inner if part.marks),
            "own_text": isinstance(take, OwnText),
            "first_line": Line(0) in self.steps,
            "later_line": any(isinstance(step, Line) and step.nth for step in self.steps),
            "beside_dates": any(isinstance(step, Rest) for step in self.steps),
            "cut": any(isinstance(step, Between) for step in self.steps),
            "segment": any(isinstance(step, Between) and _is_at_signs(step) for step in self.steps),
            "loses_start": _loses(first, before, self.language) or (isinstance(take, OwnText) and self._is_later(own)),
            "loses_end": _loses(last, after, self.language),
        }

    def _is_later(self, own: list[Piece]) -> bool:
        """Tell whether other words of the element stand before these, on their line."""
        first = self.record.index.pieces[self.box.start]
        return bool(own) and own[0] is not first and _loses(own[0], first, self.language)

    def _is_attachment(self) -> bool:
        link = self.box.link
        return listed("attachments").within(self.text) or bool(link and _FILE.search(link.attributes["href"]))

    def _prominence(self) -> Features:
        record, box = self.record, self.box
        rank = heading_rank(self.wrappers)
        inner_rank = 0 if rank else heading_rank(list(islice(box.lineage(), 1, 4)))
        tags = {outer.tag for outer in self.wrappers}
        features: Features = {
            "heading": bool(rank),
            "main_heading": rank == 1,
            "small_heading": max(rank - 2, 0) / 2,
            "part_of_heading": bool(inner_rank),
            "link_text": "a" in tags,
            "in_link": box.link is not None and "a" not in tags,
            "bold": not tags.isdisjoint(("b", "strong")),
            "set_apart": not tags.isdisjoint(("small", "em", "i", "button", "label")),
        }
        if self.wanted.family != "name":
            return features
        features["like_a_place"] = _places().within(self.text)
        if record.is_page:
            return features | self._in_page_title()
        ranks = _ranks_in(record)
        words = stems(self.text)
        is_same = len(words) > 3 and words in record.other_names
        features["named_again"] = is_same or any(
            words in one and 2 * len(words) > len(one) for one in record.other_names
        )
        features["named_exactly"] = is_same
        features["top_heading"] = not self.is_shared and bool(ranks) and (rank or inner_rank) == min(ranks)
        features["beside_headings"] = bool(ranks) and (self.is_shared or not (rank or inner_rank))
        features["first_words"] = not self.is_shared and self._has_first_words()
        return features

    def _has_first_words(self) -> bool:
        for piece in self.record.pieces[:_NEAR]:
            if has_letters(piece.text) and not is_figures(piece.text, self.language):
                return piece.text in self.text or self.text in piece.text
        return False

    def _in_page_title(self) -> Features:
        text = self.text.casefold()
        titles = [title for title in self.record.page_titles if len(text) > 2 and text in title]
        return {
            "in_page_title": bool(titles),
            "starts_page_title": any(title.startswith(text) for title in titles),
            "fills_page_title": max((min(1.0, 2 * len(text) / len(title)) for title in titles), default=0.0),
        }

    def _as_link(self) -> Features:
        record, box, concept = self.record, self.box, self.concept
        words = record.index.text(box) if box.length < _SHORT else ""
        words = words or box.attributes.get("title") or box.attributes.get("aria-label", "")
        pictures = [inner for inner in record.index.within(box) if inner.tag == "img"]
        words = words or next((picture.attributes.get("alt", "") for picture in pictures), "")
        by_words = concept.label_score(words) if len(words) < _SHORT and box.tag == "a" else 0.0
        in_address = concept.mark_score(self.text.partition("?")[0][:200].replace("/", " "))
        features: Features = {
            "own_words": max(by_words, 0.0),
            "own_words_against": max(-by_words, 0.0),
            "address_words": in_address,
        }
        if concept.unlabelled and not record.is_page:
            address, title = box.attributes.get("href"), record.title
            others = [other for other in record.boxes if other.link is other and other is not box]
            features |= {
                "title_link": title is not None and (box.holds(title) or title.holds(box)),
                "repeated_link": any(other.attributes["href"] == address for other in others),
                "same_site": _host(self.text) == _host(record.document.base_url),
                "picture_link": bool(pictures),
                "to_a_file": bool(_FILE.search(self.text)),
            }
        return features

    def _as_picture(self) -> Features:
        title, name = self.record.title, self.text.rpartition("/")[2]
        return {
            "icon": self.concept.against.within(name) or ".svg" in name or ".gif" in name,
            "named_again": title is not None and self.record.index.text(title) in self.box.attributes.get("alt", ""),
        }

    def _as_prose(self) -> Features:
        record, box = self.record, self.box
        if not record.holds(box):
            return {}
        known = record.document.aid(_running_texts)
        if record not in known:
            known[record] = _running_text(record)
        prose, strays = known[record]
        start, end = (min(at - record.members[0].start, len(prose) - 1) for at in (box.start, box.end))
        held = prose[end] - prose[start]
        purity = held / (held + _STRAY * (strays[end] - strays[start]) + (box.length - held) / 2 or 1)
        holds_title = record.title is not None and box.holds(record.title)
        return {
            "length": 0.0 if record.is_page else math.log(min(len(self.text), _PROSE_LINE) / _PROSE_LINE),
            "running_text": purity * (1 + held / (prose[-1] or 1)) / 2,
            "holds_title": holds_title or (not record.is_page and box.length == record.head.length),
        }


@cache
def _places() -> Phrases:
    return concept_named("venue").holds


def _is_at_signs(step: Between) -> bool:
    return not has_letters(f"{step.after or ''}{step.before or ''}") and " " in f"{step.after}{step.before}"


def _loses(own: Piece | None, beside: Piece | None, language: str | None) -> bool:
    """Tell whether the line goes on with words beside a piece."""
    if own is None or beside is None or own.line != beside.line or beside.box.hider is not own.box.hider:
        return False
    return has_letters(beside.text) and not beside.text.endswith(":") and not is_figures(beside.text, language)


def _heading_ranks(document: Document) -> dict[Record, set[int]]:
    return {}


def _ranks_in(record: Record) -> set[int]:
    """Return the ranks of a row's headings, but for those that are only its date."""
    known = record.document.aid(_heading_ranks)
    if record not in known:
        headings = [box for box in record.boxes if box.length and heading_rank([box])]
        known[record] = {heading_rank([box]) for box in headings if not is_figures(record.index.text(box), None)}
    return known[record]


def _running_texts(document: Document) -> dict[Record, tuple[list[int], list[int]]]:
    return {}


def _running_text(record: Record) -> tuple[list[int], list[int]]:
    """Return running totals over a record's pieces: of its prose, and of the labels that every page has."""
    pieces = record.index.pieces[record.members[0].start : record.members[-1].end]
    line_lengths: Counter[int] = Counter()
    for piece in pieces:
        line_lengths[piece.line] += len(piece.text)
    prose, strays = [], []
    for piece in pieces:
        box = piece.box
        is_shown, is_constant = box.hider is record.head.hider, record.is_constant(box, piece.text)
        is_aside = box.in_margin or box.tag in HEADING_TAGS or (box.link is not None and record.is_page)
        is_prose = is_shown and line_lengths[piece.line] >= _PROSE_LINE and not is_constant and not is_aside
        prose.append(len(piece.text) if is_prose else 0)
        strays.append(is_shown and is_constant and len(piece.text) > 2)
    return [0, *accumulate(prose)], [0, *accumulate(strays)]


def _host(address: str) -> str:
    try:
        return (urlsplit(address).hostname or "").removeprefix("www.")
    except ValueError:
        return ""
