"""The parts of a rule. They are plain data, and never hold code or a regular expression."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

Take = Literal["text", "own_text", "text_after", "source", "srcset_first", "srcset_largest", "background"]
Kind = Literal["money", "number", "percent", "time", "date", "word", "link"]


class Closed:
    """Makes pydantic refuse unknown keys, without importing it: exported scrapers carry these classes."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}


@dataclass(frozen=True)
class Cut(Closed):
    """A part of a text: first a line, then what lies between two markers, then the nth thing of a kind in that."""

    line: int | None = None
    after: str | None = None
    before: str | None = None
    last: bool = False  # use the last `after`, or with no `after` the last `before`
    find: Kind | None = None
    like: str | None = None  # a mask in which 9 stands for digits, such as "(9) 9-9"
    nth: int = 0


@dataclass(frozen=True)
class Read(Closed):
    """One way to get a field's text from a page."""

    # Where
    css: str | None = None
    outside: Literal["page", "above"] | None = None  # in a listing: anywhere on the page, or nearest above the row
    after_label: str | None = None
    column: str | None = None
    with_text: str | None = None  # the element's text starts with this, as a link's does
    nth: int | None = None
    each: str | None = None  # elements inside those found
    json: str | None = None  # a path: in JSON-LD, or with `css` in that element's JSON
    json_after: str | None = None  # the text in a script that the JSON follows
    # What
    attr: str | None = None
    take: Take = "text"
    without: str | None = None  # elements whose text is left out
    # Then
    cut: Cut | None = None
    split: tuple[str, ...] = ()
    distinct: bool = False
    parts: tuple[Read, ...] = ()
    join: str | None = None  # joins `parts`, or else everything found

    def selectors(self) -> list[str]:
        own = [css for css in (self.css, self.each, self.without) if css is not None]
        return own + [css for part in self.parts for css in part.selectors()]

    @property
    def positional(self) -> bool:
        """Whether it counts elements, and so reads a neighbour when one is added or missing."""
        counted = self.nth is not None or (self.cut is not None and self.cut.line is not None)
        return (
            counted
            or any(sign in (self.css or "") for sign in (":nth-", " + "))
            or any(part.positional for part in self.parts)
        )


@dataclass(frozen=True)
class Usual(Closed):
    """What was learned of a field's values and their surroundings."""

    filled: bool = False  # every confirmed record has a value
    repeats: bool = False  # the read finds several different texts, and the first is the value
    label: str | None = None  # the text that stands before the value
    paths: tuple[str, ...] = ()  # the tags around the value
    neighbours: int | None = None  # for a read that counts: how many elements the value stands among
    whole_list: bool = False  # nothing like the last item follows it
    struck: bool = False  # the confirmed values are themselves struck out, as a list price may be
    every_row: bool = False  # no row of a long listing lacked it
    wordings: tuple[str, ...] = ()  # the words that stand around a number or a time, such as "from"
    shortest: int = 0
    longest: int | None = None
    digits: bool | None = None  # always, or never
    letters: bool | None = None
    separators: str | None = None  # those that the known values have, of the signs that part one thing from another
    masks: tuple[str, ...] = ()  # every value had one of these forms


@dataclass(frozen=True)
class Rule(Closed):
    """A field's reads, tried in order, and the witnesses that check what they find."""

    reads: tuple[Read, ...] = ()
    witnesses: tuple[Read, ...] = ()
    usual: Usual = Usual()

    def is_missed(self, in_row: bool) -> bool:
        """Whether finding nothing is a problem. A listing's rows may lack a cell of their own, unless none ever has."""
        return self.usual.filled and (not in_row or self.usual.every_row or all(read.outside for read in self.reads))


@dataclass(frozen=True)
class Rows(Closed):
    """Which elements of a listing are records."""

    css: str
    lookalikes: bool = True  # elements made like the rows may be left out
    one_table: bool = False
    keep_all: bool = False  # even rows that are empty, or look like headers or totals
    siblings: int = 0  # how many following elements belong to a record too, at most
    after_label: str | None = None  # only the list or table that follows this text
    except_texts: tuple[str, ...] = ()  # rows with just this text are no records: a header, or one that was rejected
