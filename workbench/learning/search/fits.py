"""How well the fields fit one row set. `resources/search/features.toml` says what each feature is for."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import fmean

from workbench.learning.reads.names import is_teaser
from workbench.learning.sampling import evenly
from workbench.learning.search.assignment import Assignment, Choice
from workbench.learning.search.forms import is_list_of_times, words_before
from workbench.learning.search.index import Box, PageIndex
from workbench.learning.search.looks import likeness
from workbench.learning.search.records import Record
from workbench.learning.search.row_sets import RowSet
from workbench.learning.search.samples import sample_of_rows
from workbench.learning.search.wanted import Wanted
from workbench.learning.search.weights import Features, weights_of
from workbench.learning.search.words import listed
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.outline import Outline
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.parts import Hit
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Row

_SURE = 6.0  # a column with this score is as good as any
_MENU_ITEM = 20  # characters
_CONVINCING = 0.6  # the share of rows that are records, and of the main fields that are found
_USUALLY = 0.7  # the share of rows with a value, above which a gap is worth a second look
_MOST_MISSED = 20
_LONGEST_TEASER = 300  # characters
_WEEKDAY = re.compile(r"^\w+day,? |^[^\W\d]{2,3}\.?, ")
_ALIKE = 0.72  # for two rows: they share about half of their make
_GAPS = 3  # rows
_FROM_LOOKS = (
    *("in_margin", "hidden", "extract", "from_json", "lines", "times", "turned", "runs", "table_cells", "very_few"),
    *("more_times", "uneven_times", "more_dates", "many_pieces", "share_of_page", "named_headers"),
)
Texts = dict[str, str]  # a row's texts by field id


@dataclass(frozen=True, eq=False)
class Fit:
    row_set: RowSet
    fields: Sequence[Wanted]
    rows: Sequence[Record]  # all that may be records
    assignment: Assignment
    choices: dict[str, Choice]  # for the fields that tell row sets apart
    kept: dict[Record, Texts]  # the rows that are records
    strays: list[Row]  # those that are none, though a field finds something in them
    missed: list[Box]  # values like the records' own, which stand outside all rows
    features: Features
    score: float
    unanswered: int  # fields whose answers no column gives

    @property
    def gives_answers(self) -> bool:
        return not self.unanswered

    @property
    def rank(self) -> tuple[int, float]:
        return -self.unanswered, self.score

    @property
    def is_convincing(self) -> bool:
        features = self.features
        return features.get("main_found", 0.0) > _CONVINCING and features.get("no_records", 0.0) < 1 - _CONVINCING

    @property
    def is_worth_offering(self) -> bool:
        """Whether its rows are more than a scrap of the page."""
        return len(self.kept) > 1 and self.features.get("main_found", 0.0) >= 1 / 2 and "menu" not in self.features

    def widened(self) -> Assignment:
        """Return the columns of a sample that also has some of the records in which a column finds nothing."""
        sampled = set(self.assignment.sample.records)
        usual = [id for id, choice in self.choices.items() if choice.column.fill > _USUALLY]
        gaps = [row for row, texts in self.kept.items() if row not in sampled and any(id not in texts for id in usual)]
        if not gaps and sampled <= self.kept.keys():
            return self.assignment
        return Assignment(sample_of_rows(list(self.kept or self.rows), evenly(gaps, _GAPS)), self.assignment.search)

    @property
    def data(self) -> frozenset[tuple[str, ...]]:
        return frozenset(tuple(texts.values()) for texts in self.kept.values())


def telling_fields(fields: Sequence[Wanted], rows: Sequence[Record]) -> list[Wanted]:
    """Return the fields by which row sets are compared: the answered ones, and those that most records have."""
    answered = {id for row in rows for id in row.answers}
    plain = [one for one in fields if not one.concept.sparse and not one.concept.of_page]
    short = [one for one in plain if one.family not in ("prose", "image") and one.concept.name != "tickets"]
    return [one for one in fields if one.id in answered or one in (short or plain)]


def fit_of(
    fields: Sequence[Wanted],
    row_set: RowSet,
    rows: Sequence[Record],
    assignment: Assignment,
    rejected: Sequence[Node] = (),
    count: int | None = None,
) -> Fit:
    """Choose the telling fields' columns, and score the result. `count` is the number of records, if it is known."""
    telling = telling_fields(fields, assignment.sample.records)
    assignment.find_titles(fields)
    assignment.learn_missing(telling)
    choices = assignment.choose(telling)
    found = {row: _found_in(row, choices) for row in rows}
    kept = {row: _texts(own) for row, own in found.items() if _is_record(row, own, choices, rows)}
    strays = [
        row for row, own in found.items() if row not in kept and any(read.place.is_own for read, _ in own.values())
    ]
    features = {name: row_set.features[name] for name in _FROM_LOOKS if name in row_set.features}
    features |= _of_columns(telling, choices) | _of_records(choices, kept) | _of_like_values(choices, assignment, kept)
    missed = _missed(choices, assignment.sample.records, kept)
    features |= {
        "missed": math.log1p(len(missed)),
        "any_missed": bool(missed),
        "no_records": len(strays) / (len(strays) + len(kept) or 1),
        "any_stray": bool(strays),
        "empty_rows": 1 - (len(strays) + len(kept)) / len(rows),
        "fragile": row_set.cost,
        "promise": row_set.promise,
    }
    features |= _of_answers(rows, kept, rejected, count)
    features = {name: value for name, value in features.items() if value}
    answered = {id for row in rows for id, lesson in row.answers.items() if lesson.expected}
    score = weights_of("fit").score(features)
    return Fit(
        row_set,
        fields,
        rows,
        assignment,
        choices,
        kept,
        [row.scope.row for row in strays],
        missed,
        features,
        score,
        len(answered - choices.keys()),
    )


def _found_in(row: Record, choices: dict[str, Choice]) -> dict[str, tuple[Read, Hit]]:
    found = {}
    for id, choice in choices.items():
        for read in choice.column.reads:
            if hits := read.run(row.scope, limit=1):
                found[id] = (read, hits[0])
                break
    return found


def _texts(found: dict[str, tuple[Read, Hit]]) -> Texts:
    return {id: hit.text for id, (_, hit) in found.items()}


def _is_record(
    row: Record, found: dict[str, tuple[Read, Hit]], choices: dict[str, Choice], rows: Sequence[Record]
) -> bool:
    """A record has all the fields that make one, or else a date or an amount of its own and more besides."""
    own = [choices[id].wanted for id, (read, _) in found.items() if read.place.is_own]
    is_whole = all(id in found for id, choice in choices.items() if choice.wanted.is_core)
    if not row.answers and row is rows[-1] and _is_a_footnote(found, choices):
        return False
    if row.answers or not own or is_whole:
        return bool(own or row.answers)
    if not any(one.family in ("date", "time", "amount") for one in own):
        return False
    others = [other.boxes for other in evenly(rows, _GAPS + 2)[1:-1]]
    is_made_alike = (
        row.scope.row.line is not None or max(likeness([row.boxes, other]) for other in others or [[]]) > _ALIKE
    )
    return is_made_alike and (len(own) > 1 or len(row.pieces) > 1)


def _is_a_footnote(found: dict[str, tuple[Read, Hit]], choices: dict[str, Choice]) -> bool:
    """Tell whether a row's date is called something that the other rows' are not, as in "Last updated 3 May"."""
    for id, (_, hit) in found.items():
        wanted, column = choices[id].wanted, choices[id].column
        if wanted.family == "date" and column.features.get("label_against", 0.0) < 1 / 2:
            return wanted.concept.label_score(words_before(wanted.concept, hit.before)) < 0
    return False


def _of_columns(fields: Sequence[Wanted], choices: dict[str, Choice]) -> Features:
    main = [one for one in fields if one.is_core] or list(fields)
    features: Features = {}
    for kind, own in (("main", main), ("other", [one for one in fields if one not in main])):
        columns = [choices[one.id].column for one in own if one.id in choices and not _is_a_long_shot(choices[one.id])]
        count = len(own) if kind == "main" else max(len(columns), min(len(own), 2))
        features[f"{kind}_found"] = len(columns) / (count or 1)
        features[f"{kind}_score"] = (
            sum(max(0.0, min(column.score, 2 * _SURE)) for column in columns) / _SURE / (count or 1)
        )
    for choice in choices.values():
        family, column = choice.wanted.family, choice.column
        if family in ("name", "date", "time") and not choice.wanted.concept.sparse:
            features[f"shared_{family}"] = not column.is_own
            features[f"several_{family}s"] = 0.0 if choice.wanted.field.many else column.features.get("several", 0.0)
            features[f"fill_of_{family}"] = column.fill
        if choice.wanted.concept.name == "date":
            features["past"] = column.features.get("past", 0.0)
    features["fields_outside"] = fmean([not choice.column.is_own for choice in choices.values()] or [1.0])
    return features


def _is_a_long_shot(choice: Choice) -> bool:
    return choice.is_long_shot and not choice.wanted.names_record


def _of_records(choices: dict[str, Choice], kept: dict[Record, Texts]) -> Features:
    if not kept:
        return {"nothing": 1.0}
    rows = evenly(list(kept), 12)
    in_archive = [_is_in_archive(row, row.head) for row in rows]
    main = [id for id, choice in choices.items() if choice.wanted.is_core]
    distinct = len({_identity(texts, choices) for texts in kept.values()})
    by_family = {choice.wanted.family: id for id, choice in reversed(choices.items())}
    starts = [(texts.get(by_family.get("date", "")), texts.get(by_family.get("time", ""))) for texts in kept.values()]
    is_typed = any(choice.wanted.field.is_typed and not choice.wanted.field.is_link for choice in choices.values())
    are_links = all(len(row.pieces) == 1 and row.pieces[0].box.link and row.head.length < _MENU_ITEM for row in rows)
    features: Features = {
        "records": math.log(distinct),
        "incomplete": fmean(any(id not in texts for id in main) for texts in kept.values()),
        "copies": 1 - distinct / len(kept),
        "any_copy": distinct < len(kept),
        "alike": likeness([row.boxes for row in rows]),
        "menu": are_links and not is_typed,
        "mixed_lists": len({_list_of(row) for row in rows}) > 1,
        "teasers": any(
            is_teaser(row.document, outer.node) for row in rows for outer in islice(row.head.lineage(), 1, 4)
        ),
        "archive": fmean(in_archive),
        "partly_in_margin": len({row.head.in_margin for row in rows}) > 1,
        "only_archive": all(in_archive),
        "any_archive": any(in_archive) and not all(in_archive),
        "fragment": fmean(map(_is_fragment, rows)),
        "date_heads_row": "date" in choices and fmean(_is_headed_by_date(row, choices) for row in rows[:3]),
    }
    if "date" in by_family and len(starts) > 1:
        features["same_start"] = fmean(earlier == later for earlier, later in pairwise(starts))
    return features


def like_values(choice: Choice, rows: Sequence[Record]) -> list[Box]:
    """Return the first page's elements that are made like those of a column, and hold such a value."""
    index = rows[0].index
    own = [index.at(cell.node) for cell in choice.column.cells if cell.hits and cell.document is rows[0].document]
    kinds = Counter(_path_of(box) for box in own if box)
    if not kinds:
        return []
    usual, is_hidden = kinds.most_common(1)[0][0], any(box and box.hider for box in own)
    family = choice.wanted.family
    alike = [box for box in index.all if box.tag == usual[0][0] and _path_of(box) == usual and not box.in_margin]
    alike = [box for box in alike if is_hidden or box.hider is None]
    if family == "name" or not choice.column.read.is_shown:
        return [box for box in alike if box.length or family != "name"]
    return [box for box in alike if index.count_in(box, family)]


def _path_of(box: Box) -> tuple[tuple[str, str], ...]:
    """Return an element's kind, and the tags around it. One with no class goes by the classes of those too."""
    near = list(islice(box.lineage(), 3))
    named = next((level for level, outer in enumerate(near) if outer.kind[1]), len(near))
    if not named:
        return (box.kind,)
    return tuple(outer.kind if level <= named else (outer.tag, "") for level, outer in enumerate(near[: named + 2]))


def leading_choice(choices: dict[str, Choice]) -> Choice | None:
    """Return the choice whose values best tell records apart: the time, or else the date, or else the title."""
    by_family = {choice.wanted.family: choice for choice in reversed(choices.values()) if not choice.wanted.field.many}
    own = [by_family[family] for family in ("time", "date", "name") if family in by_family]
    return next((choice for choice in own if choice.column.is_own and choice.column.fill > _USUALLY), None)


def _of_like_values(choices: dict[str, Choice], assignment: Assignment, kept: dict[Record, Texts]) -> Features:
    rows = assignment.sample.records
    listing = rows[0].scope.listing
    features: Features = {}
    for choice in choices.values():
        family, column = choice.wanted.family, choice.column
        if family not in ("name", "date", "time") or choice.wanted.concept.sparse or choice.wanted.field.many:
            continue
        if column.is_own and rows[0].scope.row.line is None and not any(map(_is_a_cell, column.cells[:_GAPS])):
            texts: dict[int | None, set[str]] = defaultdict(set)
            for box in like_values(choice, rows):
                texts[listing.owner(box.node)].add(rows[0].index.text(box))
            counts = {len(own) for row, own in texts.items() if row is not None}
            features[f"like_{family}s"] = len(counts) > 1 or max(counts, default=0) > 2
        if family == "name" and not column.is_own and column.distinct > 1:
            features["name_outside"] = len(like_values(choice, rows)) >= len(kept)
        if family == "time" and any(
            is_list_of_times(cell.hits[0].text + cell.hits[0].after) for cell in column.cells if cell.hits
        ):
            features["like_times"] = 1.0
    return features


def _missed(choices: dict[str, Choice], rows: Sequence[Record], kept: dict[Record, Texts]) -> list[Box]:
    first, leading = rows[0], leading_choice(choices)
    if leading is None or first.scope.row.line is not None:
        return []
    outside = [box for box in like_values(leading, rows) if first.scope.listing.owner(box.node) is None]
    current = [box for box in outside[:_MOST_MISSED] if not _is_in_archive(first, box)]
    return [box for box in current if not _is_in_a_copy(first, box, kept)]


def _is_in_a_copy(row: Record, box: Box, kept: dict[Record, Texts]) -> bool:
    """Tell whether an element is part of a teaser for one of the records: its name is there too."""
    names = {max(texts.values(), key=lambda text: len(text) * (" " in text), default="") for texts in kept.values()}
    around = [outer for outer in islice(box.lineage(), _GAPS + 2) if outer.length < _LONGEST_TEASER][-1:]
    text = " ".join(row.document.text(outer.node) for outer in around)
    return len(names) > len(kept) / 2 and any(name in text for name in names if name)


def _is_a_cell(cell: Cell) -> bool:
    """Tell whether a value is all of a table's cell. The cells beside it are made alike, and mean other things."""
    box = cell.document.aid(PageIndex).at(cell.node) if cell.hits else None
    return box is not None and box.wrappers()[-1].tag in ("td", "th", "json-cell") and not box.kind[1]


def _list_of(row: Record) -> object:
    """Return what is equal for rows in one list, or in lists that are made alike."""
    holder = row.head.parent or row.head
    if row.head.tag != "tr":
        return holder.kind
    table = holder.parent if holder.tag == "tbody" and holder.parent else holder
    first = row.index.pieces[table.start]
    return table.kind, first.text if any(box.tag == "th" for box in islice(first.box.lineage(), 3)) else ""


def _identity(texts: Texts, choices: dict[str, Choice]) -> tuple[str, ...]:
    """Return what is equal for a record and its copy for small screens, which may spell its date otherwise."""
    telling = [id for id in texts if choices[id].wanted.is_core or choices[id].wanted.family == "time"] or list(texts)
    return tuple(_WEEKDAY.sub("", texts[id]) if choices[id].wanted.family == "date" else texts[id] for id in telling)


def _is_fragment(row: Record) -> bool:
    """Tell whether the element around a row holds more texts, and no other row."""
    around = row.head.wrappers()[-1].parent
    if around is None or len(row.members) != 1 or around.tag == "td":
        return False
    listing, number = row.scope.listing, row.scope.number
    beside = [row.index.at(other.head) for other in listing.rows[max(number - 1, 0) : number + 2]]
    return sum(box is not None and around.holds(box) for box in beside) == 1


def _is_in_archive(row: Record, box: Box) -> bool:
    """Tell whether an element of a row's page stands under a heading such as "Past events", or in a list so named."""
    archives = listed("archives")
    headings = (heading for heading in islice(row.document.aid(Outline).above(box.node), 8) if heading.marked)
    texts = [heading.text for heading in islice(headings, 3) if row.scope.listing.owner(heading.node) is None]
    names = [outer.marks for outer in islice(box.lineage(), 1, 6) if "post" not in outer.marks]
    return any(map(archives.within, [*texts, *names]))


def _is_headed_by_date(row: Record, choices: dict[str, Choice]) -> bool:
    """Tell whether a row is a day: its date, and then one element with all the rest, which may be two tomorrow."""
    children = [child for child in (row.members if len(row.members) > 1 else row.head.children) if child.length]
    if len(children) != 2 or not children[0].tag.startswith("h") or not row.index.count_in(children[0], "date"):
        return False
    names = [choice.column.read for choice in choices.values() if choice.wanted.family == "name"]
    holders = [row.index.at(hit.nodes[0]) for read in names for hit in read.run(row.scope, limit=1)]
    return children[1].end - children[1].start > 1 and any(box and children[1].holds(box) for box in holders)


def _of_answers(
    rows: Sequence[Record], kept: dict[Record, Texts], rejected: Sequence[Node], count: int | None
) -> Features:
    given = [number for number, row in enumerate(kept) if row.answers]
    if not given:
        return {}
    listings = {row.document: row.scope.listing for row in kept}
    owners = {(listing, listing.owner(node)) for listing in listings.values() for node in rejected}
    return {
        "given_later": given[0] > 0,
        "given_apart": given[-1] - given[0] >= len(given) and len(given) == 2,
        "holds_rejected": any((row.scope.listing, row.scope.number) in owners for row in kept),
        "other_count": count is not None and count != len(kept),
        "too_few": count is not None and count > len(rows),
    }
