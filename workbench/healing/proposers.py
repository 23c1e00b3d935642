"""Those who may propose a repair. None of them is trusted."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from workbench.correction.advisers import Brief, Call, Proposer
from workbench.correction.gate import mismatches_in
from workbench.healing.drift import RECOGNISED
from workbench.healing.variants import taken_over, with_new_variant
from workbench.learning.examples import Study
from workbench.learning.guesses.suggestions import suggest
from workbench.learning.learner import Learner
from workbench.learning.marking import mark
from workbench.learning.sampling import evenly
from workbench.learning.search.options import Search
from workbench.runtime.rules.reads import AsAbove, Parts, Read
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import as_list

EARLIER, MODEL, LEARNER, LOOKS = "earlier rules", "the model", "the learner", "the look of the content"
_PAST = 60  # old records


@dataclass
class Proposers:
    rules: Ruleset
    old_pages: Sequence[Study]  # which must still be read
    search: Search
    earlier: Sequence[Variant] = ()
    model: Proposer | None = None
    calls: list[Call] = field(default_factory=list)

    def earlier_for(self, study: Study) -> list[Variant]:
        return [variant for variant in self.earlier if variant.familiarity(study.document) >= RECOGNISED]

    def advised(self, old: Variant, studies: Sequence[Study], others: Sequence[Study] = ()) -> Variant | None:
        """From a search among the model's reads alone."""
        if self.model is None:
            return None
        proposal = self.model.propose(Brief(self.rules, studies, mismatches_in(self.rules, studies)))
        self.calls += proposal.calls
        offered = {read for reads in proposal.reads.values() for read in reads}

        def allowed(field: Field, read: Read) -> bool:
            return read in offered and _no_bolder(old, field, read)

        search = Search(self.search.check, allowed, proposal.reads, proposal.rows)
        return self._learn(studies, others, search) if offered else None

    def learned(
        self, old: Variant, studies: Sequence[Study], others: Sequence[Study] = (), own: Collection[str] = ()
    ) -> Variant:
        """The fields that `own` names must be read within a row."""

        def allowed(field: Field, read: Read) -> bool:
            leaves_row = not read.place.is_own and not isinstance(read.place, AsAbove)
            return _no_bolder(old, field, read) and not (leaves_row and field.name in own)

        return self._learn(studies, others, replace(self.search, allowed=allowed))

    def guessed(self, studies: Sequence[Study]) -> Sequence[Variant]:
        """Return what the search finds with no answers. Columns that are like the old pages' values go first."""
        records = [record for study in self.old_pages for record in study.example.records]
        past = {}
        for one in self.rules.schema.read_fields:
            past[one.id] = [text for record in evenly(records, _PAST) for text in as_list(record.get(one.name))]
        search = replace(self.search, past=past)
        return suggest(self.rules.schema, [study.page for study in studies], search, keeps_fields=True).variants

    def _learn(self, studies: Sequence[Study], others: Sequence[Study], search: Search) -> Variant:
        ids = {field.id for field in self.rules.schema.fields}
        return Learner(studies, others, search).variant_for(self.rules, Variant(), studies, others, ids)

    def with_variant(self, variant: Variant, pages: Sequence[Study]) -> Ruleset:
        return with_new_variant(self.rules, variant, pages, self.old_pages)

    def breaks_old_pages(self, proposal: Ruleset) -> bool:
        for study in taken_over(proposal, self.old_pages):
            if len(mark(proposal, study).differences) > len(mark(self.rules, study).differences):
                return True
        return False


def _no_bolder(old: Variant, field: Field, read: Read) -> bool:
    """On one page any value can be pieced together, so a repair joins parts only if the old rule did."""
    if old.rows is not None or not isinstance(read.place, Parts):
        return True
    return any(isinstance(other.place, Parts) for other in old.rule(field.id).reads)
