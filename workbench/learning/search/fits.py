"""How well the fields fit one row set. `resources/search/features.toml` says what each feature is for."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import fmean

from workbench.learning.reads.names import is_teaser
from workbench.learning.sampling import evenly
from workbench.learning.search.assignment import Assignment, Choice
from workbench.learning.search.figures import are_several_wholes
from workbench.learning.search.headers import header_in_row
from workbench.learning.search.index import Box
from workbench.learning.search.kept_rows import Texts, found_in_row, is_record, texts_of
from workbench.learning.search.like_values import USUALLY, like_value_features, missed_values
from workbench.learning.search.looks import is_only_position, likeness
from workbench.learning.search.records import Record
from workbench.learning.search.row_sets import RowSet
from workbench.learning.search.row_standing import are_parts, is_fragment, is_headed_by_date, is_in_archive, list_of
from workbench.learning.search.samples import sample_of_rows
from workbench.learning.search.wanted import Wanted
from workbench.learning.search.weights import Features, weights_of
from workbench.runtime.documents.document import Node
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.rows import Row

_SURE = 6.0  # a column with this score is as good as any
_MENU_ITEM = 20  # characters
_CONVINCING = 0.6  # the share of rows that are records, and of the main fields that are found
_WEEKDAY = re.compile(r"^\w+day,? |^[^\W\d]{2,3}\.?, ")
_NAMING = ("label", "class_name", "in_step", "figures_fit")  # the features that show what a figure is
_GAPS = 3  # rows
MANY = 0.1  # the share of rows
_MOSTLY_PARTS = 0.4  # the share of incomplete rows, at which they are the halves of records
_FROM_LOOKS = (
    *("in_margin", "hidden", "extract", "from_json", "lines", "times", "turned", "runs", "table_cells", "very_few"),
    *("more_times", "uneven_times", "more_dates", "many_pieces", "share_of_page", "named_headers"),
)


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
    def rank(self) -> tuple[int, bool, float]:
        """With no answers, a model's rows go first. The better fits then become a question."""
        is_advised = self.row_set.rows in self.assignment.search.offered_rows and not any(
            row.answers for row in self.rows
        )
        return -self.unanswered, is_advised, self.score

    @property
    def is_convincing(self) -> bool:
        features = self.features
        for choice in self.choices.values():
            is_unnamed = choice.column.features.keys().isdisjoint(_NAMING)
            if is_unnamed and choice.wanted.concept.looks in ("share", "large"):
                return False  # any figures look like weights and values
        return features.get("main_found", 0.0) > _CONVINCING and features.get("no_records", 0.0) < 1 - _CONVINCING

    @property
    def is_worth_offering(self) -> bool:
        """Whether its rows are more than a scrap of the page."""
        counts = [choice.column for choice in self.choices.values() if choice.wanted.concept.looks == "count"]
        is_basket = any("label" in column.features for column in counts)  # it has names and shares, and no weights
        has_main = self.features.get("main_found", 0.0) >= (1 / 3 if is_basket else 1 / 2)
        is_list = len(self.kept) > 1 or any(is_only_position(row.index, row.head, self.fields) for row in self.kept)
        return is_list and has_main and "menu" not in self.features

    def widened(self) -> Assignment:
        """Return the columns of a sample that also has some of the records in which a column finds nothing."""
        sampled = set(self.assignment.sample.records)
        usual = [id for id, choice in self.choices.items() if choice.column.fill > USUALLY]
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
    found = {row: found_in_row(row, choices) for row in rows}
    kept = {row: texts_of(own) for row, own in found.items() if is_record(row, own, choices, rows)}
    strays = [
        row for row, own in found.items() if row not in kept and any(read.place.is_own for read, _ in own.values())
    ]
    features = {name: row_set.features[name] for name in _FROM_LOOKS if name in row_set.features}
    features |= _of_columns(telling, choices) | _of_records(choices, kept)
    features |= like_value_features(choices, assignment.sample.records, kept)
    missed = missed_values(choices, assignment.sample.records, kept)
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
    features["any_several"] = any(features.get(f"several_{family}s") for family in ("name", "date", "time"))
    features["fields_outside"] = fmean([not choice.column.is_own for choice in choices.values()] or [1.0])
    return features


def _is_a_long_shot(choice: Choice) -> bool:
    return choice.is_long_shot and not choice.wanted.names_record


def _of_records(choices: dict[str, Choice], kept: dict[Record, Texts]) -> Features:
    if not kept:
        return {"nothing": 1.0}
    rows = evenly(list(kept), 12)
    in_archive = [is_in_archive(row, row.head) for row in rows]
    main = [id for id, choice in choices.items() if choice.wanted.is_core]
    distinct = len({_identity(texts, choices) for texts in kept.values()})
    by_family = {choice.wanted.family: id for id, choice in reversed(choices.items())}
    starts = [(texts.get(by_family.get("date", "")), texts.get(by_family.get("time", ""))) for texts in kept.values()]
    is_typed = any(choice.wanted.field.is_typed and not choice.wanted.field.is_link for choice in choices.values())
    are_links = all(len(row.pieces) == 1 and row.pieces[0].box.link and row.head.length < _MENU_ITEM for row in rows)
    incomplete = fmean(any(id not in texts for id in main) for texts in kept.values())
    features: Features = {
        "records": math.log(distinct),
        "incomplete": incomplete,
        "many_incomplete": incomplete > _MOSTLY_PARTS,
        "many_copies": distinct < (1 - MANY) * len(kept),
        "copies": 1 - distinct / len(kept),
        "any_copy": distinct < len(kept),
        "alike": likeness([row.boxes for row in rows]),
        "menu": are_links and not is_typed,
        "mixed_lists": len({list_of(row) for row in rows}) > 1,
        "teasers": any(
            is_teaser(row.document, outer.node) for row in rows for outer in islice(row.head.lineage(), 1, 4)
        ),
        "archive": fmean(in_archive),
        "partly_in_margin": len({row.head.in_margin for row in rows}) > 1,
        "only_archive": all(in_archive),
        "any_archive": any(in_archive) and not all(in_archive),
        "parts_of_records": are_parts(list(kept)),
        "fragment": fmean(map(is_fragment, rows)),
        "date_heads_row": "date" in choices and fmean(is_headed_by_date(row, choices) for row in rows[:3]),
    }
    for id in (id for id, choice in choices.items() if choice.wanted.concept.looks == "share"):
        features["counted_across_tables"] = _is_counted_across_tables(choices[id], kept)
        features["several_wholes"] = are_several_wholes({row: texts.get(id, "") for row, texts in kept.items()})
    if "date" in by_family and len(starts) > 1:
        features["same_start"] = fmean(earlier == later for earlier, later in pairwise(starts))
    return features


def _is_counted_across_tables(choice: Choice, rows: Iterable[Record]) -> bool:
    """Tell whether a column is found by its place in tables that have no header in common."""
    if all(isinstance(read.place, Elements) and read.place.column for read in choice.column.reads):
        return False
    firsts = {row.head.parent: row for row in rows if row.head.tag == "tr"}.values()
    headers = [{header_in_row(row.scope, row.members, cell) for cell in row.head.children} - {""} for row in firsts]
    return len(headers) > 1 and all(headers) and not set.intersection(*headers)


def _identity(texts: Texts, choices: dict[str, Choice]) -> tuple[str, ...]:
    """Return what is equal for a record and its copy for small screens, which may spell its date otherwise."""
    telling = [id for id in texts if choices[id].wanted.is_core or choices[id].wanted.family in ("time", "link")]
    telling = telling or list(texts)
    return tuple(_WEEKDAY.sub("", texts[id]) if choices[id].wanted.family == "date" else texts[id] for id in telling)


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
