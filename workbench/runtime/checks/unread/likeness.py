"""Whether an element outside the rows looks like a record, and whether it only repeats one that was read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date, datetime, time
from functools import cached_property
from itertools import pairwise

from ...documents.text import has_letters, normal
from ...rules.cells import Cell, Entry
from .rest import RestOfPage, is_own
from .signs import Sign, Sort, time_key

_LONGEST = 600  # characters of a record, unless the rows are nearly as long
_LONGEST_BANNER = 160  # characters of a record that is all one text
_PARTS_OF_A_BANNER = 6  # texts
_WORDS_BESIDE = 3  # a value, as in "Doors open at 7 pm". With more it stands in prose.
_SHORTEST_TITLE = 3  # letters
_CUT_TITLE = 12  # characters; a teaser may shorten a title to so many
_ABOUT_THE_PAGE = re.compile(
    r"\b(?:updated|modified|generated|published|posted|as of|copyright|aktualisiert|mis à jour|actualizado)|©",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")


class Likeness:
    """What the rows that were read are like."""

    def __init__(self, rest: RestOfPage) -> None:
        self._rest = rest
        self._document = rest.document
        self._glance = rest.glance
        self._keys: dict[int, set[tuple[Sort, object]]] = {}  # of the records' values, by their rows' numbers
        self._with_values: dict[str, bool] = {}  # an element's text is mostly that of the one around it too
        firsts = [cells[0] for cells in rest.usual_columns]
        self._figures = sum(is_own(cell) and cell.field.value_type.is_numeric for cell in firsts)
        in_time = {Sort.DAY, Sort.TIME} & set(rest.glance.sorts)
        self._is_in_time = bool(in_time)
        self.leading = in_time or set(rest.glance.sorts)  # every record has a value of one of these sorts

    @cached_property
    def _longest_row(self) -> int:
        return max(map(len, self._row_texts))

    def is_short(self, length: int) -> bool:
        """Return whether a text of so many characters may be that of one record."""
        return length <= _LONGEST or length <= 2 * self._longest_row

    def has_values(self, text: str) -> bool:
        if text not in self._with_values:
            self._with_values[text] = bool(self.leading) and any(self._glance.signs(text, self.leading))
        return self._with_values[text]

    def is_record(self, pieces: list[str], is_among_rows: bool) -> bool:
        """Return whether texts that stand together have a record's values and a title. Among the rows, less will do."""
        text = "\n".join(pieces)
        if not self.is_short(len(text)):
            return False
        signs = list(self._glance.signs(text))
        if len(pieces) > _PARTS_OF_A_BANNER:  # "Today" is a button of most calendars
            signs = [sign for sign in signs if sign.keys]
        if is_among_rows and self._is_like_the_rows(text, signs):
            return True
        if _ABOUT_THE_PAGE.search(text) and not self._rows_say_so:
            return False
        sorts = {sign.sort for sign in signs} - {Sort.FIGURE}
        bare, titles = self._parted(pieces, signs, _WORDS_BESIDE if len(sorts) > 1 else 1)
        if self._has_value_in_a_sentence(pieces):
            titles = []
        if not self._is_in_time:
            return bool(titles) and len({sign.end for sign in bare}) >= max(1, (self._figures + 1) // 2)
        if titles and any(sign.sort in self.leading for sign in bare):
            return True
        is_banner = len(text) <= _LONGEST_BANNER and len(sorts) > 1 and Sort.DAY in sorts
        return is_banner and len(bare) < len(signs)

    def _has_value_in_a_sentence(self, pieces: list[str]) -> bool:
        """Return whether a sentence goes on after a value that has an element of its own, as one in bold has."""
        for piece, following in pairwise(pieces):
            goes_on = sum(word.islower() for word in following.split()) > 1 + following[0].isupper()
            if self._is_in_time:  # a line about an event may follow its day
                goes_on = goes_on and following[0].islower() and following.endswith((".", ":"))
            if goes_on and self.has_values(piece):
                return True
        return False

    def _is_like_the_rows(self, text: str, signs: list[Sign]) -> bool:
        """Return whether a text is as long as a row, with the sorts of value that all rows show, and their words."""
        sorts = {sign.sort for sign in signs if sign.keys}
        if not self._is_in_time or not self._shown_in_rows or not self._shown_in_rows <= sorts:
            return False
        return len(text) <= 2 * self._longest_row and (not self._rows_have_words or self._has_words(text))

    def _has_words(self, text: str) -> bool:
        return any(len(word) >= _SHORTEST_TITLE for word in self._glance.plain_words(text))

    @cached_property
    def _row_texts(self) -> list[str]:
        return [self._lines_of(entry) for entry in self._rest.sample]

    def _lines_of(self, entry: Entry) -> str:
        row = entry.scope.row
        return row.line or "\n".join(map(self._document.source_lines, row.members))

    @cached_property
    def _shown_in_rows(self) -> set[Sort]:
        shown = [{sign.sort for sign in self._glance.signs(text, self.leading)} for text in self._row_texts]
        return {sort for sort in self.leading if 2 * sum(sort in sorts for sorts in shown) > len(shown)}

    @cached_property
    def _rows_have_words(self) -> bool:
        return all(map(self._has_words, self._row_texts))

    @cached_property
    def _rows_say_so(self) -> bool:
        """Whether the rows have words such as "posted" too."""
        return any(map(_ABOUT_THE_PAGE.search, self._row_texts))

    def _parted(self, pieces: list[str], signs: list[Sign], most_words: int) -> tuple[list[Sign], list[str]]:
        """Return the signs that stand with few other words, and the pieces that may be a title."""
        bare: list[Sign] = []
        titles = []
        start = 0
        for piece in pieces:
            end = start + len(piece)
            own = [sign for sign in signs if sign.start < end and sign.end > start]
            others = piece
            for sign in own:
                first, last = max(sign.start - start, 0), min(sign.end - start, len(piece))
                others = others[:first] + " " * (last - first) + others[last:]
            words = self._glance.plain_words(others)
            if len(words) <= most_words:
                bare += [sign for sign in own if sign.keys or len(words) < 2]
            if not own and len("".join(words)) >= _SHORTEST_TITLE and not piece.endswith(":"):
                titles.append(piece)
            start = end + 1
        return bare, titles

    def is_copy(self, pieces: list[str], around: list[str], is_row: bool) -> bool:
        """Return whether these texts have the values of a record whose title stands `around` them.

        What `is_row` by its make or its place may take its day from a heading, so it must state the same day itself.
        """
        text = "\n".join(pieces)
        signs = [sign for sign in self._glance.signs(text, self.leading) if sign.keys]
        if is_row and self._is_in_time and not any(sign.sort is Sort.DAY for sign in signs):
            return False
        years = set(map(int, _YEAR.findall(text)))
        for entry in self._named_in(around):
            days = [value for cell in entry.cells.values() for value in cell.values if isinstance(value, date)]
            if years and days and years.isdisjoint(day.year for day in days):
                continue
            if not self._is_in_time and self._is_only_one_named(entry, text):
                return True  # as in a sheet of yesterday's figures
            if entry.scope.number not in self._keys:
                self._keys[entry.scope.number] = set(self._keys_of(entry, days))
            keys = self._keys[entry.scope.number]
            stated = {sign.sort for sign in signs} & {sort for sort, _ in keys}
            if stated <= {sign.sort for sign in signs if any((sign.sort, key) in keys for key in sign.keys)}:
                return True
        return False

    def _is_only_one_named(self, entry: Entry, text: str) -> bool:
        """Return whether a text has all the names of a record that shares its title with no other."""
        names = [_plain(cell.text) for cell in entry.cells.values() if cell.field.value_type.is_text and is_own(cell)]
        is_unique = any(len(self._by_title.get(name, ())) == 1 for name in names)
        return is_unique and all(name in _plain(text) for name in names)

    def _named_in(self, pieces: list[str]) -> Iterator[Entry]:
        text = _plain(" ".join(pieces))
        starts = [_plain(piece).rstrip(".… ") for piece in pieces if len(piece) >= _CUT_TITLE]
        named = [title for title in map(_plain, pieces) if title in self._by_title]
        for title in named or self._by_title:
            if named or title in text or title.startswith(tuple(starts)):
                yield from self._by_title[title]

    @cached_property
    def _by_title(self) -> dict[str, list[Entry]]:
        """The records by the text that best tells them apart."""
        columns = [cells for cells in self._rest.usual_columns if cells[0].field.value_type.is_text]
        found: dict[str, list[Entry]] = {}
        if columns:
            id = max(columns, key=_merit_as_title)[0].field.id
            for entry in self._rest.entries:
                if has_letters(title := _plain(entry.cells[id].text)):
                    found.setdefault(title, []).append(entry)
        return found

    def _keys_of(self, entry: Entry, days: list[date]) -> Iterator[tuple[Sort, object]]:
        """Yield the keys of a record's values. Its row may show other times and figures, such as that of the doors."""
        for day in days:
            yield from ((Sort.DAY, (day.day, month)) for month in (day.month, None))
        for cell in entry.cells.values():
            moments = (value for value in cell.values if isinstance(value, datetime | time))
            yield from ((Sort.TIME, time_key(moment.hour, moment.minute)) for moment in moments)
        text = "\n".join([self._lines_of(entry), *(cell.text for cell in entry.cells.values())])
        for sign in self._glance.signs(text, self.leading):
            if sign.sort is not Sort.DAY or not days:
                yield from ((sign.sort, key) for key in sign.keys)


def _plain(text: str) -> str:
    return normal(text).casefold()


def _merit_as_title(cells: list[Cell]) -> tuple[bool, bool, bool]:
    """Of equals the schema's first field is taken. A code is too short to look for, and a description too long."""
    texts = {cell.text for cell in cells}
    length = sum(map(len, texts)) / len(texts)
    return len(texts) > 1, length < _LONGEST_BANNER, length > 2 * _SHORTEST_TITLE
