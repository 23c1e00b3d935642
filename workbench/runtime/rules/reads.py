"""A read: one way to get a field's text. It is a place, a take and a list of steps."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Annotated, Literal

from ..documents.addresses import joined_url
from ..documents.document import Document, Node
from ..documents.text import label_key
from .format_1_steps import Bare
from .parts import BY_KIND, WRITE_KIND, Hit, Part, joined
from .phrases import marker_phrase
from .places import Elements, LinkedData, PageData, Place, QuotedData, RowText
from .restyled import Restyled
from .row_pieces import RowPieces
from .scopes import Listing, Scope
from .steps import AnyStep, Cut, Line, tidied
from .takes import TEXT, AnyTake, Json, Take, Text

_NO_ADDRESS = ("data:", "javascript:", "about:", "blob:")


@dataclass(frozen=True)
class Parts(Place):
    """A value that is put together from several reads. All or nothing: half of it would pass for the whole."""

    parts: tuple[Read, ...]
    joiner: str = " "
    kind: Literal["parts"] = "parts"

    def hits(self, scope: Scope, take: Take) -> Iterator[Hit]:
        firsts = [hit for part in self.parts for hit in part.run(scope, limit=1)]
        if firsts and len(firsts) == len(self.parts):
            yield joined(firsts, self.joiner)

    def phrase(self) -> str:
        return f"{' and '.join(part.phrase() for part in self.parts)}, joined with {marker_phrase(self.joiner)}"

    def selectors(self) -> list[str]:
        return [css for part in self.parts for css in part.selectors()]

    @property
    def counts(self) -> bool:
        return any(part.counts for part in self.parts)

    @property
    def is_own(self) -> bool:
        return any(part.place.is_own for part in self.parts)


@dataclass(frozen=True)
class AsAbove(Place):
    """What a read finds in the row, or where that is blank, in the nearest row above that has it."""

    read: Read
    kind: Literal["as_above"] = "as_above"

    def hits(self, scope: Scope, take: Take) -> list[Hit]:
        found = scope.listing.carried_down(self.read)
        for number in range(len(found), scope.number + 1):
            own = self.read.run(scope.listing.scope(number))
            found.append(own if own or not found else found[-1])
        return found[scope.number]

    def phrase(self) -> str:
        return f"{self.read.phrase()}, or if that is blank the one above"

    def selectors(self) -> list[str]:
        return self.read.selectors()

    @property
    def counts(self) -> bool:
        return self.read.counts

    @property
    def is_own(self) -> bool:
        return False


AnyPlace = Annotated[
    Elements | RowText | RowPieces | LinkedData | QuotedData | Parts | AsAbove | Restyled, BY_KIND, WRITE_KIND
]
ReadStep = Annotated[AnyStep | Bare, BY_KIND, WRITE_KIND]


@dataclass(frozen=True)
class Read(Part):
    place: AnyPlace
    take: AnyTake = TEXT
    steps: tuple[ReadStep, ...] = ()

    def run(self, scope: Scope, link: bool = False, limit: int | None = None) -> list[Hit]:
        """What it finds, in page order, up to `limit`. For a link field the texts are absolute addresses."""
        return self._finished(self.place.hits(scope, self.take), scope.document, link, limit)

    def run_on_each(self, listing: Listing, link: bool = False, limit: int | None = None) -> list[list[Hit]]:
        """Return what `run` gives for each of a listing's rows. Each distinct text is cut once."""
        place, take, document = self.place, self.take, listing.document
        if not isinstance(place, Elements):
            return [self.run(scope, link, limit) for scope in listing.scopes()]
        column = place.nodes_of_each(listing)
        maybe_off = document.maybe_off
        is_taken_whole = take.is_shown and not self.steps and not link
        cuts: dict[tuple[str, ...], list[Hit]] = {}
        found: list[list[Hit]] = []
        for nodes in column:
            if not nodes:
                found.append([])
                continue
            node = nodes[0]
            if len(nodes) > 1 or document.key(node) in maybe_off:
                hits = place.hits_at(nodes, listing.scope(len(found)), take)
                found.append(self._finished(hits, document, link, limit))
                continue
            texts = take.texts(document, node)
            if is_taken_whole and texts[0] and "\n" not in texts[0]:
                found.append([Hit(texts[0], (node,))])
            elif (cut := cuts.get(key := tuple(texts))) is not None:
                found.append([Hit(hit.text, (node,) * len(hit.nodes), hit.before, hit.after) for hit in cut])
            else:
                cuts[key] = self._finished([Hit(text, (node,)) for text in texts], document, link, limit)
                found.append(cuts[key])
        return found

    def run_on(self, nodes: Iterable[Node], document: Document, link: bool = False) -> list[Hit]:
        """What it finds with these elements as its place."""
        hits = [Hit(text, (node,)) for node in nodes for text in self.take.texts(document, node)]
        return self._finished(hits, document, link, None)

    def _finished(self, hits: Iterable[Hit], document: Document, link: bool, limit: int | None) -> list[Hit]:
        for step in self.steps:
            hits = step.apply(hits, document.language)
        hits = tidied(hits)
        if link:
            hits = _addresses(hits, document.base_url)
        return list(islice(hits, limit))[:]  # a copy has no spare room, which adds up in a long listing

    def phrase(self) -> str:
        text = self.take.phrase(self.place.phrase())
        for step in self.steps:
            text = step.phrase(text)
        return text

    def selectors(self) -> list[str]:
        if isinstance(self.take, Text) and self.take.without is not None:
            return [*self.place.selectors(), self.take.without]
        return self.place.selectors()

    @cached_property
    def counts(self) -> bool:
        """Whether it goes by position, and so reads a neighbour when something is added or missing."""
        return self.place.counts or any(isinstance(step, Line) for step in self.steps)

    @cached_property
    def header_key(self) -> str | None:
        """The label key of the nearest header of the column that it goes by."""
        if isinstance(self.place, Elements) and self.place.column:
            return label_key(self.place.column[-1])
        return None

    @property
    def cuts(self) -> bool:
        return any(isinstance(step, Cut) for step in self.steps)

    @property
    def json_path(self) -> str | None:
        if isinstance(self.place, PageData):
            return self.place.path
        return self.take.path if isinstance(self.take, Json) else None

    @cached_property
    def is_shown(self) -> bool:
        """Whether it takes text that is meant for visitors."""
        return self.take.is_shown and not isinstance(self.place, PageData)


def _addresses(hits: Iterable[Hit], base_url: str) -> Iterator[Hit]:
    for hit in hits:
        if hit.text != "#" and not hit.text.lower().startswith(_NO_ADDRESS):
            yield Hit(joined_url(base_url, hit.text), hit.nodes)
