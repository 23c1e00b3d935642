"""A field's columns: the best spots of a few records, as reads that are then tried on the whole sample and scored."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

from workbench.learning import weights as costs
from workbench.learning.sampling import evenly
from workbench.learning.search.cell_features import cell_features
from workbench.learning.search.column_features import absent_features, column_features, past_features, values_of
from workbench.learning.search.figures import ROLES
from workbench.learning.search.options import Search
from workbench.learning.search.places import places_for
from workbench.learning.search.proposals import spots_for
from workbench.learning.search.records import Record
from workbench.learning.search.samples import Sample
from workbench.learning.search.spots import Spot
from workbench.learning.search.wanted import Wanted
from workbench.learning.search.weights import Features
from workbench.runtime.checks.blanks import is_blank_under_header
from workbench.runtime.documents.outline import HEADING_TAGS
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.parts import Hit
from workbench.runtime.rules.places import Elements, RowText
from workbench.runtime.rules.reads import AsAbove, Read
from workbench.runtime.rules.takes import Uncut
from workbench.runtime.rules.weighing import read_cell

_SPOTS_TRIED = 12
_PLACES_LOOKED_AT = 40  # for one spot
_READS_TRIED = 8  # for one spot
_CROWD = 12  # elements in one record; a place with more finds its value by luck
_HITS = 4  # of one read in one record
_CELLS_WEIGHED = 6  # of one column
_OUT_OF_REACH = 5.0  # a spot this far below the best cannot give a column that wins, or is asked about
_ASKED_FOR = 5.0  # in log-odds: how much likelier a field is to be there if the analyst has asked for it
_COMPLETED = 3  # columns whose gaps others may fill
_FALLBACKS = 2
_AS_GOOD = 2.0  # a value may score this much less than those of its column, and still fill a gap
_ECHOES = 2  # other places that count for a column
_ANYWHERE, _OUTSIDE = Elements("*"), Elements("*", outside="around")


@dataclass(eq=False)
class Column:
    """One value, or none, for each record of a sample."""

    reads: tuple[Read, ...]  # the first that finds something gives the value
    cells: list[Cell]
    values: list[str]  # equal where two cells mean the same, and empty where there is none
    features: Features
    cost: float
    score: float = 0.0  # the log-odds against leaving the field empty
    fits: bool = True  # it gives every answer
    is_learned: bool = False  # no spot gave it: it was worked out from the answers
    is_advised: bool = False  # it gives what a model's first fitting read gives

    @property
    def read(self) -> Read:
        return self.reads[0]

    @cached_property
    def fill(self) -> float:
        return fmean(bool(cell.hits) for cell in self.cells)

    @cached_property
    def distinct(self) -> int:
        return len(set(filter(None, self.values)))

    @property
    def is_own(self) -> bool:
        return self.read.place.is_own

    def differs_from(self, other: Column) -> bool:
        """Tell whether the two give different values for some record."""
        return any(ours and theirs and ours != theirs for ours, theirs in zip(self.values, other.values, strict=True))


class ColumnSearch:
    def __init__(self, wanted: Wanted, sample: Sample, search: Search) -> None:
        self._wanted = wanted
        self._is_link = wanted.type.is_link
        self._sample = sample
        self._search = search
        self._weights = wanted.weights(sample.is_of_pages)
        self._absent = self._weights.score(absent_features(wanted))
        self._lessons = [
            (at, lesson) for at, one in enumerate(sample.records) if (lesson := one.answers.get(wanted.id))
        ]
        self._cells: dict[Read, list[Cell]] = {}
        self._features: dict[object, Features] = {}
        self._found: dict[object, Column] = {}

    def ranked(self) -> list[Column]:
        """Return the columns that contradict no answer, best first."""
        offered = [self.add((read,), costs.PLAIN_CLASS) for read in self._search.offered.get(self._wanted.id, ())]
        tried = 0
        for seed, spot, hit, read in self._best_spots():
            if tried < _SPOTS_TRIED and not self._is_covered(seed, hit, read):
                tried += self._try_places(seed, spot, hit)
        for column in self._in_order()[:_COMPLETED]:
            self._fill_gaps(column)
        self._compare_columns()
        advised = [column.values for column in offered if column and _is_mostly_read(column)][:1]
        for column in self._found.values():
            column.is_advised = column.values in advised
        return self._in_order()

    def _in_order(self) -> list[Column]:
        return sorted(self._found.values(), key=lambda column: (not column.fits, -column.score))

    def _best_spots(self) -> list[tuple[Record, Spot, Hit, Read]]:
        """Return the seeds' spots in the order in which to try them: those that give an answer come first."""
        scored = []
        for seed in self._sample.seeds:
            self._search.check()
            lesson = seed.answers.get(self._wanted.id)
            if lesson and not lesson.expected:
                continue
            for spot in spots_for(self._wanted, seed, self._sample.texts_of(seed)):
                if seed.is_page and not self._is_worth_weighing(seed, spot):
                    continue
                read = spot.read or Read(_OUTSIDE if spot.is_shared else _ANYWHERE, spot.take, spot.steps)
                hits = self._hits_at(seed, spot, read)
                if not hits or (
                    lesson and not lesson.accepts(Cell(lesson.field, seed.setting, seed.scope, hits, read))
                ):
                    continue
                score = self._weights.score(self._features_of(seed, hits[0], read))
                scored.append((lesson is not None, score, (seed, spot, hits[0], read)))
        scored.sort(key=lambda entry: (not entry[0], -entry[1]))
        least = max([self._absent + least_score(self._wanted), *(score for _, score, _ in scored[:1])]) - _OUT_OF_REACH
        return [found for is_answer, score, found in scored if is_answer or score > least]

    def _is_worth_weighing(self, page: Record, spot: Spot) -> bool:
        """A page has thousands of texts, so a text field looks only at those for which something speaks."""
        wanted, concept, box = self._wanted, self._wanted.concept, spot.box
        if spot.read or wanted.family not in ("name", "text", "place", "items") or spot.each:
            return True
        if concept.label_score(spot.inline_label or page.label_of(box).text) > 0:
            return True
        near = [outer for outer, _ in zip(box.lineage(), range(5), strict=False)]
        if any(
            (outer.marks and concept.mark_score(outer.marks) > 0) or "itemprop" in outer.attributes for outer in near
        ):
            return True
        if wanted.family == "name":
            is_heading = any(outer.tag in HEADING_TAGS for outer in near)
            return is_heading or any(spot.text.casefold() in title for title in page.page_titles)
        return concept.unlabelled or box.tag == "input" or bool(spot.inline_label) or concept.holds.within(spot.text)

    def _hits_at(self, seed: Record, spot: Spot, read: Read) -> list[Hit]:
        is_link = self._is_link
        if spot.read:
            return read.run(seed.scope, is_link, limit=1)
        if _is_the_line(seed, spot):
            return replace(read, place=RowText()).run(seed.scope, is_link, limit=1)
        nodes = seed.document.inside(spot.box.node, spot.each) if spot.each else [spot.box.node]
        return read.run_on(nodes, seed.document, is_link)

    def _features_of(self, record: Record, hit: Hit, read: Read) -> Features:
        place = read.place
        where = (place.outside is not None, place.each) if isinstance(place, Elements) else place.kind
        key = (record, record.document.key(hit.nodes[0]), hit.text, where, read.take, read.steps, read.json_path)
        if key not in self._features:
            self._features[key] = cell_features(self._wanted, record, hit, read)
        return self._features[key]

    def _is_covered(self, seed: Record, hit: Hit, read: Read) -> bool:
        """Tell whether a column reads this spot in this way already."""
        at = self._sample.records.index(seed)
        for column in self._found.values():
            cell, own = column.cells[at], column.read
            is_same_way = (own.take, own.steps, own.json_path) == (read.take, read.steps, read.json_path)
            if is_same_way and cell.hits and cell.hits[0].text == hit.text and _is_same_text(seed, cell.hits[0], hit):
                return True
        return False

    def _try_places(self, seed: Record, spot: Spot, hit: Hit) -> bool:
        """Try the spot's places, cheapest first, until one finds one value in each record. False if it has none."""
        if spot.read or _is_the_line(seed, spot):
            self.add((spot.read or Read(RowText(), steps=spot.steps),), 0.0)
            return True
        tried = set()
        for cost, place in places_for(self._wanted, seed, spot)[:_PLACES_LOOKED_AT]:
            nodes = place.nodes(seed.scope)
            if not nodes or (len(nodes) > _CROWD and not self._wanted.field.many):
                continue
            elements = self._sample.elements_at(place)
            read = Read(place, spot.take, spot.steps)
            first = [] if elements in tried else read.run(seed.scope, self._is_link, limit=1)
            if not first or first[0].text != hit.text or not _is_same_text(seed, first[0], hit):
                continue
            tried.add(elements)
            column = self.add((read,), cost - costs.NEXT_CHOICE * isinstance(spot.take, Uncut))
            is_whole = column is not None and column.fill == 1 and "several" not in column.features
            may_vary = spot.is_shared and column is not None and column.distinct == 1 and len(tried) < _READS_TRIED // 2
            if len(tried) == _READS_TRIED or (is_whole and not may_vary and not self._wanted.field.many):
                break
        return bool(tried)

    def add(self, reads: tuple[Read, ...], cost: float, is_learned: bool = False) -> Column | None:
        """Score the column that some reads give. None if it is empty, forbidden, or contradicts an answer.

        One that `is_learned` is known to give the answers, if only at another scale.
        """
        if not all(self._search.allowed(self._wanted.field, read) for read in reads):
            return None
        columns = [self._run(read) for read in reads]
        cells = [
            next((one for one in row if one.hits or one.placeholder), row[0]) for row in zip(*columns, strict=True)
        ]
        key = tuple((cell.document.key(hit.nodes[0]), hit.text) for cell in cells for hit in cell.hits)
        is_wrong = any(cells[at].hits and not lesson.accepts(cells[at]) for at, lesson in self._lessons)
        if not key or (is_wrong and not is_learned):
            return None
        if key in self._found and self._found[key].cost <= cost:
            return self._found[key]
        values, typed_features = values_of(self._wanted, cells)
        features = (
            self._mean_features(cells) | typed_features | column_features(self._wanted, reads, cells, values, cost)
        )
        named = features.get("label", 0.0) + features.get("class_name", 0.0) / 2
        may_be_blank = self._is_by_its_header(reads[0])
        if named and (gaps := fmean(not cell.hits and not (may_be_blank and cell.placeholder) for cell in cells)):
            features["named_in_part"] = named * gaps
        features |= past_features(cells, self._search.past.get(self._wanted.id, ()))
        fits = all(cells[at].hits or not lesson.expected for at, lesson in self._lessons)
        column = Column(
            reads, cells, values, features, cost, self._weights.score(features) - self._absent, fits, is_learned
        )
        self._found[key] = column
        return column

    def _run(self, read: Read) -> list[Cell]:
        if read not in self._cells:
            field = self._wanted.field
            limit = None if field.many else _HITS
            self._cells[read] = [read_cell(field, read, one.scope, one.setting, limit) for one in self._sample.records]
            if self._is_by_its_header(read):
                for cell in self._cells[read]:
                    if not cell.hits and is_blank_under_header(read, cell.scope):
                        cell.placeholder = cell.placeholder or "-"
        return self._cells[read]

    def _is_by_its_header(self, read: Read) -> bool:
        """Tell whether a read goes by a header that names a fund's field. Then a blank is no fault of the read."""
        concept = self._wanted.concept
        header = " ".join(read.place.column) if isinstance(read.place, Elements) else ""
        return concept.looks in ROLES and bool(header) and concept.label_score(header) > 1 / 2

    def _mean_features(self, cells: Sequence[Cell]) -> Features:
        filled = [pair for pair in zip(self._sample.records, cells, strict=True) if pair[1].hits]
        weighed = evenly(filled, _CELLS_WEIGHED)
        means: Features = {}
        for record, cell in weighed:
            assert cell.read is not None
            for name, value in self._features_of(record, cell.hits[0], cell.read).items():
                means[name] = means.get(name, 0.0) + value / len(weighed)
        return means

    def _fill_gaps(self, column: Column) -> None:
        """Add the column with its gaps filled: from the row above, or by others that are as good there."""
        gives_an_answer = any(column.cells[at].hits for at, _ in self._lessons)
        is_answered = any(lesson.expected for _, lesson in self._lessons)
        if column.fill == 1 or column.cost >= costs.BY_CHANCE or is_answered != gives_an_answer:
            return
        for read in self._as_above(column):
            self.add((read,), column.cost + costs.AS_ABOVE)
        for _ in range(_FALLBACKS):
            filler = max(self._fillers(column), key=lambda pair: pair[0], default=None)
            fuller = filler and self.add((*column.reads, filler[1].read), column.cost)
            if not fuller:
                return
            column = fuller

    def _fillers(self, column: Column) -> Iterator[tuple[float, Column]]:
        """Yield the columns that may fill some gaps, each with the score of the values that it has there."""
        gaps = [not cell.hits and not cell.placeholder for cell in column.cells]
        answered = [at for at, lesson in self._lessons if lesson.expected and gaps[at]]
        own = self._weights.score(self._mean_features(column.cells))
        least = max(own - _AS_GOOD, self._absent)
        for other in list(self._found.values()):
            added = [cell if is_gap else cell.with_hits([]) for cell, is_gap in zip(other.cells, gaps, strict=True)]
            if len(other.reads) > 1 or isinstance(other.read.place, AsAbove) or not any(cell.hits for cell in added):
                continue
            if column.is_own and not other.is_own and not answered:
                continue
            if self._wanted.concept.looks == "count" and _has_currency(column) != _has_currency(other) and not answered:
                continue  # another table's face amounts are no shares
            if all(ours in ("", theirs) for ours, theirs in zip(column.values, other.values, strict=True)):
                continue  # that one is enough by itself
            if other.differs_from(column) and self._weights.score(self._mean_features(other.cells)) > own:
                continue  # then that one goes first
            score = self._weights.score(self._mean_features(added) | values_of(self._wanted, added)[1])
            answers = sum(bool(added[at].hits) for at in answered)
            if answers or (score >= least and other.cost < costs.BY_CHANCE):
                yield score + _OUT_OF_REACH * answers - costs.NEXT_CHOICE * other.cost, other

    def _as_above(self, column: Column) -> Iterable[Read]:
        """A programme may print a date only in the first row of each day, and a table may leave any cell blank so."""
        read = column.read
        if self._sample.is_of_pages or not column.cells[0].hits or not column.is_own or len(column.reads) > 1:
            return []
        is_answered = any(lesson.expected and not column.cells[at].hits for at, lesson in self._lessons)
        if self._wanted.concept.name != "date" and not is_answered:
            return []
        uncut = Read(read.place, read.take)
        for record, cell in zip(self._sample.records, column.cells, strict=True):
            if not cell.hits and (uncut.run(cell.scope, limit=1) or len(record.pieces) < 2):
                return []
        return [Read(AsAbove(uncut), steps=read.steps)]

    def _compare_columns(self) -> None:
        """Credit a column for each other place that gives the same values, and debit one that is part of another."""
        columns = list(self._found.values())
        for column in columns:
            places = [column]
            for other in columns:
                if not column.differs_from(other) and all(is_apart(other, known) for known in places):
                    places.append(other)
            found = {
                "echoes": min(len(places) - 1, _ECHOES),
                "part_of_another": any(_is_part_of(column, other) for other in columns),
            }
            if any(found.values()):
                column.features.update({name: value for name, value in found.items() if value})
                column.score = self._weights.score(column.features) - self._absent


def _has_currency(column: Column) -> bool:
    return any(sign in cell.hits[0].before + cell.text for cell in column.cells if cell.hits for sign in "$€£¥₹")


def _is_mostly_read(column: Column) -> bool:
    return column.fill >= 1 / 2 and "several" not in column.features and column.features.get("unreadable", 0) < 1 / 2


def _is_part_of(ours: Column, theirs: Column) -> bool:
    """Tell whether another column reads the same elements in the same way, and more that are made like them."""
    if ours.fill >= theirs.fill or len(theirs.reads) > 1 or ours.read.steps != theirs.read.steps:
        return False
    kinds: dict[bool, set[object]] = {True: set(), False: set()}
    for mine, yours in zip(ours.cells, theirs.cells, strict=True):
        if mine.hits and (not yours.hits or mine.document.key(mine.node) != yours.document.key(yours.node)):
            return False
        if yours.hits:
            kinds[bool(mine.hits)].add(yours.document.attribute(yours.node, "class"))
    return None not in kinds[False] and kinds[False] <= kinds[True]


def least_score(wanted: Wanted) -> float:
    """Return the score below which a field stays empty."""
    return -_ASKED_FOR if wanted.is_asked_for else 0.0


def is_apart(ours: Column, theirs: Column) -> bool:
    """Tell whether two columns fill the same records from different elements. Structured data has one author."""
    pairs = [(mine, yours) for mine, yours in zip(ours.cells, theirs.cells, strict=True) if mine.hits and yours.hits]
    if 2 * len(pairs) < sum(bool(cell.hits) for cell in ours.cells) or not pairs:
        return False
    mine, yours = pairs[0]
    if ours.read.json_path is not None and theirs.read.json_path is not None:
        return False
    return not mine.document.holds(mine.node, yours.node) and not mine.document.holds(yours.node, mine.node)


def _is_same_text(record: Record, ours: Hit, theirs: Hit) -> bool:
    """Tell whether two hits are in one element, or in two that show the same text."""
    mine, yours = record.index.at(ours.nodes[0]), record.index.at(theirs.nodes[0])
    if mine is None or yours is None:
        return record.document.key(ours.nodes[0]) == record.document.key(theirs.nodes[0])
    return mine.length == yours.length and (mine.holds(yours) or yours.holds(mine))


def _is_the_line(record: Record, spot: Spot) -> bool:
    return record.scope.row.line is not None and spot.box is record.head and not spot.is_shared
