"""Those who may propose a repair. None of them is trusted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from workbench.correction.advisers import Brief, Call, Proposer
from workbench.correction.gate import mismatches_in
from workbench.healing.drift import RECOGNISED
from workbench.learning.examples import Study
from workbench.learning.guesses.suggestions import suggest
from workbench.learning.layouts import with_landmarks
from workbench.learning.learner import Learner
from workbench.learning.marking import mark
from workbench.learning.reads.names import tag_name
from workbench.learning.search import Search
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.rules.reads import AsAbove, Parts, Read
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Field

EARLIER, MODEL, LEARNER, LOOKS = "earlier rules", "the model", "the learner", "the look of the content"
_ELEMENTS, _DEPTH = 2000, 3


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
        return suggest(self.rules.schema, [study.page for study in studies], self.search).variants

    def _learn(self, studies: Sequence[Study], others: Sequence[Study], search: Search) -> Variant:
        ids = {field.id for field in self.rules.schema.fields}
        return Learner(studies, others, search).variant_for(self.rules, Variant(), studies, others, ids)

    def with_variant(self, variant: Variant, pages: Sequence[Study]) -> Ruleset:
        """The rules with one more variant, which these pages are recognised by."""
        variant = with_landmarks(variant, pages, self.old_pages)
        count = len(self.rules.variants)
        plain = self.rules.with_variant(count, variant)
        alike = [study for study in self.old_pages if plain.variant_for(study.document) == count]
        if alike and (css := _telling_apart(pages, alike)):
            variant = variant.model_copy(update={"landmarks": (*variant.landmarks, css)})
        return self.rules.with_variant(count, variant)

    def breaks_old_pages(self, proposal: Ruleset) -> bool:
        for study in self.old_pages:
            is_taken_over = proposal.variant_for(study.document) >= len(self.rules.variants)
            if is_taken_over and len(mark(proposal, study).differences) > len(mark(self.rules, study).differences):
                return True
        return False


def _telling_apart(new: Sequence[Study], old: Sequence[Study]) -> str | None:
    """Where a new layout has no name of its own: the commonest tags that stand together only there."""
    document = new[0].document
    pairs: Counter[str] = Counter()
    for node in document.select("body *")[:_ELEMENTS]:
        if (before := document.sibling_element(node, backwards=True)) is not None:
            pairs[f"{tag_name(document, before)} + {tag_name(document, node)}"] += 1
        pairs[" > ".join(_plainly(document, holder) for holder in list(document.lineage(node))[_DEPTH::-1])] += 1
    for css, count in pairs.most_common():
        is_new = not any(study.document.select(css) for study in old)
        if count > 1 and is_new and "tbody" not in css and all(study.document.select(css) for study in new):
            return css
    return None


def _plainly(document: Document, node: Node) -> str:
    if "class" in document.attributes(node):
        return f"{tag_name(document, node)}[class]"
    return tag_name(document, node)


def _no_bolder(old: Variant, field: Field, read: Read) -> bool:
    """On one page any value can be pieced together, so a repair joins parts only if the old rule did."""
    if old.rows is not None or not isinstance(read.place, Parts):
        return True
    return any(isinstance(other.place, Parts) for other in old.rule(field.id).reads)
