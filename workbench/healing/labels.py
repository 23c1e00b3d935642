"""Settle by their labels which of several places is a field's."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from workbench.learning.search.concepts import Concept, concept_of
from workbench.learning.search.words import listed, stems
from workbench.runtime.rules.schema import Field


def words_in(label: str) -> frozenset[str]:
    """Without its figures, which change from day to day."""
    return frozenset(word for word in stems(label).split() if not word.isdigit())


@dataclass(frozen=True)
class Naming:
    """What the old page called a field, and what it called the other values of the field's type."""

    field: Field
    own: frozenset[str] = frozenset()
    others: Collection[frozenset[str]] = ()

    @staticmethod
    def among(field: Field, twins: Collection[str], labels: Collection[str]) -> Naming:
        """`twins` are the labels of the places that had the field's value. A rule's choice among them was luck."""
        fits = {label: Naming(field).fit(label) for label in twins}
        best = {words_in(label) for label, fit in fits.items() if fit == max(fits.values())}
        others = set(map(words_in, labels)) - best
        return Naming(field, best.pop() if len(best) == 1 else frozenset(), others)

    @cached_property
    def _concept(self) -> Concept:
        return concept_of(self.field)

    @cached_property
    def _known_words(self) -> frozenset[str]:
        """A weak phrase that only narrows another, as "NAV date" does "date", may well speak of something else."""
        weak = list(map(words_in, self._concept.weak.all))
        plain = [word for phrase in weak if not any(other and other < phrase for other in weak) for word in phrase]
        phrases = [*self._concept.words.all, *listed("fillers").all]
        return self.own | words_in(" ".join(phrases)) | set(plain)

    def is_own(self, label: str) -> bool:
        return bool(self.own) and words_in(label) == self.own

    def is_earlier(self, label: str) -> bool:
        """As “Prior day” is, unless the field was itself called so."""
        earlier = listed("earlier")
        return earlier.within(label) and not any(map(earlier.within, [*self.own, self.field.name]))

    def rules_out(self, label: str) -> bool:
        if self.is_own(label):
            return False
        return self.is_earlier(label) or (bool(words_in(label)) and words_in(label) in self.others)

    def strange_words(self, label: str) -> int:
        """How many of a label's words speak of something else, as “NAV” does in “NAV as of”."""
        return len(words_in(label) - self._known_words)

    def fit(self, label: str) -> tuple[bool, bool, bool]:
        """More is better."""
        named = self._concept.label_score(" ".join(word for word in stems(label).split() if not word.isdigit())) > 0
        return self.is_own(label), named and not self.strange_words(label), named

    def lead(self, label: str, other: str) -> int:
        """Return 1 if the labels say that the first is the field's, -1 if the other is, and 0 if they leave it open."""
        for is_sure in (self.is_own, self._concept.words.are, self._is_usual_name):
            if lead := is_sure(label) - is_sure(other):
                return lead
        return 0

    def _is_usual_name(self, label: str) -> bool:
        return self._concept.words.within(label) and self.names(label)

    def names(self, label: str) -> bool:
        """Whether a label says that this is the field, and nothing else."""
        return any(self.fit(label)[:2])
