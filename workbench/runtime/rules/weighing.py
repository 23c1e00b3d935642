"""Decide one cell: run a field's reads, hear its witnesses, and say what is doubtful."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..checks.check import Check, PlaceCheck, TextCheck
from ..checks.places import Frame, InRecord, Surroundings, path_of
from ..checks.problems import Kind, Problem, problem
from ..documents.document import METADATA_TAGS
from ..documents.outline import Outline
from ..documents.text import has_digits, text_key
from ..values.formats import Unreadable
from ..values.value_type import Setting
from .cells import Cell
from .parts import Hit
from .places import Elements
from .reads import Read
from .restyled import Restyled
from .ruleset import Rule
from .schema import Field
from .scopes import Scope
from .steps import Between, Find, values_in

_SHORT = 24  # characters
_REACH = 40  # characters from a label to the end of its value
_QUOTES = str.maketrans(dict.fromkeys('"‘’‚“”„«»´`', "'"))
MOST_HITS = 8  # for one value, more only repeat that there are several


def read_cell(field: Field, read: Read, scope: Scope, setting: Setting, limit: int | None) -> Cell:
    """What one read finds."""
    return cell_of_hits(field, read, scope, setting, read.run(scope, field.is_link, limit))


def cell_of_hits(field: Field, read: Read, scope: Scope, setting: Setting, hits: list[Hit]) -> Cell:
    """Return the cell for a read's hits. A placeholder such as "n/a" says that there is no value."""
    kind = field.value_type
    if hits and not kind.is_link:
        first = hits[0].text
        hits = [hit for hit in hits if not kind.is_placeholder(hit.text)]
        if not hits or (hits[0].text != first and not field.many):
            return Cell(field, setting, scope, [], placeholder=first)
    return Cell(field, setting, scope, hits, read if hits else None)


class Weigher:
    """One field's rule, ready to be applied to many rows. Evidence counts once for each element."""

    def __init__(self, field: Field, rule: Rule, setting: Setting) -> None:
        self.field = field
        self.rule = rule
        self.setting = replace(setting, scale=rule.scale) if rule.scale else setting
        self._type = field.value_type
        self._all_witnesses = (*rule.witnesses, *rule.backups)
        self.text_checks = [check for check in rule.usual if isinstance(check, TextCheck)]
        self.place_checks = [check for check in rule.usual if isinstance(check, PlaceCheck)]
        self._frames = [check for check in rule.usual if isinstance(check, Frame)]

    def run(self, read: Read, scope: Scope) -> Cell:
        return read_cell(self.field, read, scope, self.setting, None if self.field.many else MOST_HITS)

    def first_read(self, scope: Scope) -> Cell:
        """What the reads alone find."""
        for read in self.rule.reads:
            found = self.run(read, scope)
            if found.hits or found.placeholder:
                return found
        return Cell(self.field, self.setting, scope, [])

    def weigh(self, scope: Scope) -> Cell:
        return self.decide(self.first_read(scope))

    def decide(self, found: Cell, fits: bool = False) -> Cell:
        """Return the cell for what the reads found. With `fits`, one text is taken to be of the field's type."""
        if found.placeholder:
            return found
        if not found.hits:
            return self._stand_in(found)
        if self.rule.repeats and not self.field.many:
            found.hits = found.hits[:1]
        options = self._options(found)
        cell = self._choose(options) if len(options) > 1 else self._checked(options[0], fits)
        if self.rule.rivals:
            self._hear_rivals(cell)
        if self.rule.unsure and not cell.problems:
            cell.problems.append(problem(Kind.UNSURE, cell.text))
        return cell

    def _hear_rivals(self, cell: Cell) -> None:
        named = {text for doubt in cell.problems for text in doubt.evidence.rivals}
        others: list[Cell] = []
        for rival in self.rule.rivals:
            said = self._first_said(rival, cell.scope) if self.rule.guessed else self._testimony(rival, cell)
            if not said or (self.field.many and self._stops_short(said, cell)):
                continue
            if said.text not in named and not any(self._agree(said, other) for other in (cell, *others)):
                others.append(said)
        if others:
            cell.problems.insert(0, problem(Kind.RIVAL, cell.text, rivals=tuple(other.text for other in others)))

    def _first_said(self, rival: Read, scope: Scope) -> Cell | None:
        """What is usual for a guess was learned from that guess, so only a rival outside the record is passed over."""
        said = self.run(rival, scope)
        if not said.hits or self._is_set_aside(said):
            return None
        return self._options(said)[0]

    def _is_set_aside(self, cell: Cell) -> bool:
        return bool(_problems((check for check in self.rule.usual if isinstance(check, InRecord)), cell))

    def _options(self, found: Cell) -> list[Cell]:
        """The different values that a read offers."""
        if self.field.many or len(found.hits) == 1:
            return [found]
        options: list[Cell] = []
        for hit in found.hits:
            option = found.with_hits([hit])
            if not any(self._agree(option, other) for other in options):
                options.append(option)
        return options

    def _agree(self, ours: Cell, theirs: Cell) -> bool:
        if ours.texts == theirs.texts or set(map(text_key, ours.texts)) == set(map(text_key, theirs.texts)):
            return True
        if len(ours.hits) != len(theirs.hits):
            return self.field.is_typed and self._are_among(ours, theirs) and self._are_among(theirs, ours)
        if self._type.is_text:
            return list(map(_letters, ours.texts)) == list(map(_letters, theirs.texts))
        if self._are_among(ours, theirs):
            return True
        return self._type.is_numeric and ours.read is not theirs.read and self._mean_the_same(ours, theirs)

    def _are_among(self, ours: Cell, theirs: Cell) -> bool:
        return all(any(self._type.agree(text, other, self.setting) for other in theirs.texts) for text in ours.texts)

    def _mean_the_same(self, ours: Cell, theirs: Cell) -> bool:
        """One of the two may have its sign outside its element."""
        try:
            first, second = (self._type.parse(cell.text, self.setting, cell.context()).value for cell in (ours, theirs))
        except Unreadable:
            return False
        return first is not None and second is not None and self._type.equal(first, second)

    def _is_plausible(self, cell: Cell) -> bool:
        return cell.fits() and not _problems(self.text_checks, cell)

    def _testimony(self, witness: Read, found: Cell) -> Cell | None:
        """A witness counts only when it gives one value, which is plausible or is what the reads found."""
        said = self.run(witness, found.scope)
        options = self._options(said) if said.hits else []
        if len(options) == 1 and options[0].texts == found.texts:
            return options[0]
        plausible = [option for option in options if self._is_plausible(option)]
        return plausible[0] if len(plausible) == 1 else None

    def _testimonies(self, found: Cell) -> list[Cell]:
        return [said for witness in self._all_witnesses if (said := self._testimony(witness, found))]

    def _checked(self, found: Cell, fits: bool = False) -> Cell:
        """Witnesses are heard until one agrees. Those from other places come first."""
        oddities = _problems(self.text_checks, found)
        moves = _problems(self.place_checks, found)
        if not self._all_witnesses:
            found.problems += oddities + moves
            return found
        is_odd = bool(oddities) or not (fits or found.fits())
        dissent: list[Cell] = []
        backed = False
        for said in self._hearing(found, doubted=is_odd or bool(moves)):
            if not self._agree(said, found):
                if is_odd or not self._stops_short(said, found):
                    dissent.append(said)
            elif not (said.read and said.read.counts and found.read and found.read.counts):
                backed = True
                if _is_elsewhere(said, found):
                    oddities, moves = [], []
                if not (dissent or oddities or moves):
                    return found
        found.problems += oddities + moves
        if not dissent:
            return found
        other = self._best(dissent)
        doubt = problem(Kind.WITNESS, found.text, rivals=(other.text,))
        outvoted = not backed and (is_odd or moves or _places(self._backers(other, dissent)) > 1)
        cell = other if outvoted else found
        cell.problems.insert(0, doubt)
        return cell

    def _hearing(self, found: Cell, doubted: bool) -> Iterator[Cell]:
        """Counting is less sure than the read itself, so such a witness is heard only when there is a doubt."""
        for witness in self._all_witnesses if doubted else self.rule.witnesses:
            if (doubted or not witness.counts) and (said := self._testimony(witness, found)):
                yield said

    def _stops_short(self, said: Cell, found: Cell) -> bool:
        """A witness that cuts at a comma, say, stops short in a title that has one. So may one of a row's list."""
        if self.field.many:
            is_part = self._are_among(said, found) if self.field.is_typed else set(said.texts) < set(found.texts)
            return is_part and not found.scope.is_page and _is_one_list(found)
        return bool(said.read and said.read.cuts) and said.text in found.text

    def _choose(self, options: list[Cell]) -> Cell:
        """The read matched more than it used to. Only a witness or the value's form can say which is meant."""
        plausible = [option for option in options if self._is_plausible(option)]
        said = self._testimonies(options[0].with_hits([]))
        backed = [option for option in plausible if self._backers(option, said)]
        if len(backed) == 1 or len(plausible) == 1:
            return self._checked((backed or plausible)[0])
        first, *rivals = plausible or options
        first.problems.append(problem(Kind.SEVERAL, first.text, rivals=tuple(rival.text for rival in rivals)))
        return first

    def _stand_in(self, empty: Cell) -> Cell:
        """The reads found nothing. Witnesses stand in only for a field that no confirmed record lacks."""
        said = [cell for cell in self._testimonies(empty) if not self._is_set_aside(cell)]
        firm = [cell for cell in said if cell.read and not cell.read.counts]
        if not firm:
            return self._in_usual_place(empty, said)
        best = self._best(firm)
        doubt = problem(Kind.ONLY_WITNESS, rivals=(best.text,))
        may_lack = not self.rule.filled and not any(map(_is_restyled, self._backers(best, said)))
        if may_lack or self._is_in_another_column(best):
            empty.problems.append(doubt)
            return empty
        best.stands_in = True
        moves = _problems(self.place_checks, best)
        in_place = not moves and any(check.has(best) for check in self.rule.usual if isinstance(check, Surroundings))
        unanimous = len(self._backers(best, firm)) == len(firm)
        if not (self.rule.filled and unanimous and (in_place or _places(self._backers(best, said)) > 1)):
            best.problems += [doubt, *moves]
        return best

    def _is_in_another_column(self, said: Cell) -> bool:
        """Tell whether the row still has a cell under the rule's header, and the value stands outside it."""
        place = self.rule.reads[0].place if self.rule.reads else None
        if not isinstance(place, Elements) or not place.column:
            return False
        cells = Elements("td", column=place.column).nodes(said.scope)
        return bool(cells) and not any(said.document.holds(cell, said.node) for cell in cells)

    def _in_usual_place(self, empty: Cell, said: list[Cell]) -> Cell:
        """Only counting finds something. After a restyle that is likely to be the value, and else a neighbour."""
        restyled = list(filter(_is_restyled, said))
        in_place = [cell for cell in said if not _problems(self.place_checks, cell)]
        if not (restyled or in_place):
            return self._last_resort(empty)
        best = self._best(restyled or in_place)
        best.stands_in = True
        cell = best if restyled else empty
        if restyled or self.rule.filled or self.field.is_typed:
            cell.problems.append(problem(Kind.ONLY_WITNESS, rivals=(best.text,)))
        return cell

    def _last_resort(self, empty: Cell) -> Cell:
        """No witness has one plausible value. What stands in the usual place is still worth a question."""
        if self.rule.filled and self._type.is_text and empty.scope.is_page and not self.rule.guessed:
            for read in (*self.rule.rivals, *self._all_witnesses):
                said = self.run(read, empty.scope)
                if said.hits and (_is_restyled(said) or not read.counts) and self._may_stand_in(said):
                    best, *others = self._options(said)
                    best.stands_in = True
                    best.problems.append(problem(Kind.ONLY_WITNESS, rivals=(best.text, *(one.text for one in others))))
                    best.problems += _problems(self.text_checks, best)
                    return best
        empty.problems += self._unread(empty.scope)
        if not empty.problems and any(check.is_gone(empty) for check in self._frames):
            empty.problems.append(problem(Kind.EMPTY))
        return empty

    def _may_stand_in(self, said: Cell) -> bool:
        return not self._is_set_aside(said) and not _problems(self.place_checks, said)

    def _unread(self, scope: Scope) -> Iterator[Problem]:
        """The usual element is there, with something of the field's type, but a cut finds nothing in it."""
        may_lack = not (self.rule.filled or self.rule.guessed)  # an answer has said so
        if may_lack or not (self.field.is_typed or (scope.is_page and self.rule.filled)):
            return
        for read in (*self.rule.reads, *self.rule.backups):
            if not read.cuts or not isinstance(read.place, Elements):
                continue
            uncut = self.run(replace(read, steps=()), scope)
            if self.field.is_typed and (labelled := self._labelled_line(read, uncut)):
                yield problem(Kind.UNREAD, labelled)
                return
            if len(uncut.hits) != 1 or _problems(self.place_checks, uncut):
                continue
            has_one = not self.field.is_typed or (self._type.find(uncut.text, self.setting) and not _reads_an_end(read))
            if has_one or _is_garbled(uncut) or self._has_bare_figure(read, scope):
                yield problem(Kind.UNREAD, uncut.text)
                return

    def _labelled_line(self, read: Read, uncut: Cell) -> str:
        """A line from the words of the read's marker on, if a value follows them, though not as the read expects."""
        markers = (step.after for step in read.steps if isinstance(step, Between) and step.after)
        words = next(markers, "").lower().strip(": ")
        if not any(map(str.isalpha, words)):
            return ""
        for hit in uncut.hits:
            for line in hit.text.split("\n"):
                before, found, _ = line.lower().partition(words)
                rest = line[len(before + found) :][:_REACH]
                has_figure = self._type.is_numeric and rest.lstrip(": ")[:1].isdigit()
                if found and (has_figure or self._type.find(rest, self.setting)):
                    return line[len(before) : len(before + found)] + rest
        return ""

    def _has_bare_figure(self, read: Read, scope: Scope) -> bool:
        """Whether a figure follows the read's marker, as a price does whose currency was forgotten."""
        marker = read.steps[0]
        if not (self._type.is_numeric and isinstance(marker, Between) and marker.after):
            return False
        return self.run(replace(read, steps=(marker,)), scope).text[:1].isdigit()

    def _backers(self, cell: Cell, said: Sequence[Cell]) -> list[Cell]:
        return [other for other in said if self._agree(other, cell)]

    def _best(self, said: Sequence[Cell]) -> Cell:
        return max(said, key=lambda cell: len(self._backers(cell, said)))


def _is_restyled(cell: Cell) -> bool:
    return bool(cell.read and isinstance(cell.read.place, Restyled))


def _is_one_list(cell: Cell) -> bool:
    """Return whether a cell's values are all made alike, and stand under one heading."""
    document = cell.document
    kinds = set()
    for node in (hit.nodes[0] for hit in cell.hits):
        heading = next((one.text for one in document.aid(Outline).above(node) if one.marked), "")
        kinds.add((heading, path_of(document, node), document.attribute(node, "class")))
    return len(kinds) == 1


def _reads_an_end(read: Read) -> bool:
    """Return whether a read takes the end of a range, which an event of one day does not have."""
    return any(isinstance(step, Find) and step.part == "end" for step in read.steps)


def _is_garbled(cell: Cell) -> bool:
    """Whether a short text has figures that are no date, time or price, and so may be a mistyped one."""
    if len(cell.text) > _SHORT or not has_digits(cell.text):
        return False
    return not any(values_in(name, cell.text, cell.setting.language) for name in ("date", "time", "money"))


def _letters(text: str) -> str:
    """Two places may write one text in other capitals or quotation marks, or close it with another sign."""
    return text_key(text).casefold().translate(_QUOTES).rstrip(".,;:|")


def _problems(checks: Iterable[Check], cell: Cell) -> list[Problem]:
    found: list[Problem] = []
    for check in checks:
        found += check.problems(cell)
    return found


def _is_elsewhere(ours: Cell, theirs: Cell) -> bool:
    """Whether two cells have their texts from different places. An element around another shows the same text."""
    if not (ours.read and theirs.read) or (_is_cut_from_metadata(ours) and _is_cut_from_metadata(theirs)):
        return False
    document = ours.document
    if ours.read.is_shown and theirs.read.is_shown:
        return not (document.holds(ours.node, theirs.node) or document.holds(theirs.node, ours.node))
    same_node = document.key(ours.node) == document.key(theirs.node)
    return not same_node or ours.read.take != theirs.read.take or ours.read.json_path != theirs.read.json_path


def _is_cut_from_metadata(cell: Cell) -> bool:
    """A page's title and its descriptions are written from one pattern, so they go wrong together."""
    return bool(cell.read and cell.read.cuts) and cell.document.tag(cell.node) in METADATA_TAGS


def _places(cells: Sequence[Cell]) -> int:
    """How many different places these cells come from."""
    distinct: list[Cell] = []
    for cell in cells:
        if all(_is_elsewhere(cell, other) for other in distinct):
            distinct.append(cell)
    return len(distinct)
