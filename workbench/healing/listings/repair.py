"""Propose rules for a listing's new layout, until some pass the gate."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from workbench.healing.listings import finding
from workbench.healing.listings.choices import with_choices_open
from workbench.healing.listings.extras import with_extras_found_again
from workbench.healing.listings.false_doubts import without_false_doubts
from workbench.healing.listings.gate import Judged, judge
from workbench.healing.listings.lessons import Answers, as_they_were
from workbench.healing.listings.past import Past
from workbench.healing.listings.samples import LONG, shortened_page
from workbench.healing.listings.today import Today
from workbench.healing.proof import Proof
from workbench.healing.proposers import EARLIER, LEARNER, LOOKS, MODEL, Proposers
from workbench.learning.examples import Example, Study
from workbench.runtime.checks.check import TextCheck
from workbench.runtime.checks.problems import Basis
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.json_tables import unfold_json
from workbench.runtime.rules.rows import ElementRows, Row
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import as_list

_ROUNDS = 3  # each adds the survivors that the last one misread
_MOST_ROWS_READ = 3000  # over all proposals; after that a person is quicker
_ADDED = 12  # misread records that join the lesson
_FEW = 4  # records
_PAGES = 5


@dataclass
class ListingRepair:
    past: Past
    studies: Sequence[Study]
    proposers: Proposers
    _tried: list[tuple[Variant, Judged]] = dataclasses.field(default_factory=list)

    def proofs(self) -> Iterator[tuple[str, Proof]]:
        """Each proposal with its proposer."""
        for variant in self.proposers.earlier_for(self.studies[0]):
            yield EARLIER, self._judged(variant).proof
        for name, proof in self._by_names():
            yield name, proof
            if len(self._tried) > 1 and len(self._tried) * len(self.past.records) > _MOST_ROWS_READ and proof.proved:
                return
        if not any(self._is_complete(judged.proof) for _, judged in self._tried):
            yield from self._by_all_values()
        for variant in self.proposers.guessed(self.studies):
            yield LOOKS, self._judged(variant).proof

    def with_choices_open(self, proof: Proof) -> Proof:
        """Return the proof of the same proposal, once it has a rival wherever it chose without a reason."""
        today = next(judged.today for _, judged in self._tried if judged.proof is proof)
        learn = partial(self.proposers.learned, self.past.variant)
        rules = with_choices_open(replace(today, rules=proof.rules), proof.unproved, lambda study: learn([study]))
        if rules == proof.rules:
            return proof
        return self._proved(rules).proof

    def _is_complete(self, proof: Proof) -> bool:
        """Whether nothing is wrong but values that have changed."""
        return proof.read == len(self.past.fields) and not proof.faults

    @property
    def _is_long(self) -> bool:
        return len(self.past.records) > LONG * len(self.studies)

    @cached_property
    def _lesson_page(self) -> Study:
        """The page with most survivors. A very long list is thinned out: rules are learned from a sample."""
        pages = list(self.studies[:_PAGES])
        if self._is_long:
            pages = list(map(shortened_page, pages))
        best = max(pages, key=lambda study: len(finding.mentioned(self.past, study)))
        if not finding.mentioned(self.past, best):
            unfold_json(best.document)
        return best

    @cached_property
    def _mentioned(self) -> list[int]:
        return finding.mentioned(self.past, self._lesson_page)

    def _judged(self, variant: Variant) -> Judged:
        """Proposers often agree, and reading a long page again takes time."""
        self.proposers.search.check()
        known = next((judged for tried, judged in self._tried if _same_reads(tried, variant, judged)), None)
        if known is None:
            known = self._judge(variant)
            if known.misread and (calmer := without_false_doubts(variant, known.today)) != variant:
                known = self._judge(calmer)
            self._tried.append((variant, known))
        return known

    def _judge(self, variant: Variant) -> Judged:
        variant, study = self._as_filled(variant), self.studies[0]
        if self.past.extras:
            variant = with_extras_found_again(self.past.rules, variant, study, self.past.extras)
        return self._proved(self.proposers.with_variant(variant, self.studies))

    def _proved(self, rules: Ruleset) -> Judged:
        read_with = _without_witnesses(rules) if self._is_long else rules
        judged = judge(Today.read(self.past, read_with, self.studies))
        judged = replace(judged, proof=replace(judged.proof, rules=rules))
        if judged.proof.passes and self.proposers.breaks_old_pages(rules):
            return replace(judged, proof=replace(judged.proof, faults=["it breaks a page of the old layout"]))
        return judged

    def _as_filled(self, variant: Variant) -> Variant:
        """A field that never had a value keeps its rule."""
        known = {field.id: field for field in self.past.fields}
        rules = {id: rule for id, rule in self.past.variant.fields.items() if id not in known}
        rules |= {id: self._as_before(field, variant.fields.get(id)) for id, field in known.items()}
        return variant.with_rules(rules)

    def _as_before(self, field: Field, rule: Rule | None) -> Rule:
        """The old records say more than a sample does about how full a field is, and what its texts are like."""
        if rule is None:  # an empty column stays a problem until a person answers it
            return Rule(filled=True, expected=True)
        if len(self.past.values(field)) < len(self.past.records):
            rule = replace(rule, filled=False, expected=False)
        if not field.value_type.is_text:
            return rule
        old = [check for check in self.past.variant.rule(field.id).usual if isinstance(check, TextCheck)]
        return replace(rule, usual=(*old, *(check for check in rule.usual if not isinstance(check, TextCheck))))

    def _by_names(self) -> Iterator[tuple[str, Proof]]:
        """Find the survivors by one value of theirs, and the rest around it."""
        records = finding.sample_of(self._mentioned)
        for turn in range(_ROUNDS):
            names = finding.names_on(self.past, self._lesson_page, records)
            if names is None:
                return
            field, nodes = names
            texts = {record: as_list(self.past.given(record, field))[0] for record in nodes}
            rows = finding.rows_around(self._lesson_page.document, nodes, texts)
            added: set[int] = set()
            for name, judged in self._taught(rows, names, ask_model=not turn):
                yield name, judged.proof
                added.update(record for record in judged.misread[:_ADDED] if record not in records)
            if not added:
                return
            records = sorted({*records, *added})

    def _by_all_values(self) -> Iterator[tuple[str, Proof]]:
        """Where no one value tells records apart, the learner finds some by all their stable values together."""
        page, records = self._lesson_page, self._mentioned
        middle = len(records) // 2
        for some, most in ((records, len(records)), (records[middle:], _FEW), (records[::-1], _FEW)):
            example = as_they_were(self.past, page, some, min(most, 20 * _FEW))
            if len(example.records) < min(2, len(self.past.records)):
                continue
            in_order = example.records[::-1] if some[0] > some[-1] else example.records
            judged = self._learned(replace(example, records=in_order, complete=len(in_order) == len(self.past.records)))
            rows = self._rows_read(judged)
            if not rows:
                continue
            for name, taught in self._taught(rows, None, ask_model=False):
                yield name, taught.proof
            if self._is_complete(taught.proof):
                return
            yield LEARNER, judged.proof

    def _rows_read(self, judged: Judged) -> dict[int, Row]:
        """The rows of some survivors, widened to all that is theirs."""
        page = self._lesson_page
        today = Today.read(self.past, judged.proof.rules, [page])
        records = {*finding.sample_of(list(today.rows)), *judged.misread[:_ADDED]}
        rows = {record: today.entries[row].scope.row for record, row in today.rows.items() if record in records}
        found = judged.proof.rules.variants[-1].rows
        if len(rows) < 2 or found is None or found.shape != ElementRows():
            return dict(sorted(rows.items(), key=lambda pair: today.rows[pair[0]]))
        return finding.rows_around(page.document, {record: row.head for record, row in rows.items()}, {})

    def _taught(
        self, rows: Mapping[int, Row], names: tuple[Field, Mapping[int, Node]] | None, ask_model: bool
    ) -> Iterator[tuple[str, Judged]]:
        """A survivor that was edited spoils a lesson, so shorter ones follow."""
        answers = Answers(self.past, self._lesson_page, rows)
        answers.find(names)
        records = list(rows)
        example = answers.example(records)
        if ask_model and (variant := self.proposers.advised(self.past.variant, [self._study(example)])):
            yield MODEL, self._judged(variant)
        middle = len(records) // 2
        tried: list[Example] = []
        for some, blanks in ((records, True), (records, False), (records[:middle], False), (records[middle:], False)):
            example = answers.example(some, blanks)
            if example in tried or len(some) < min(2, len(records)):
                continue
            tried.append(example)
            judged = self._learned(example, answers.own_fields)
            yield LEARNER, judged
            taught = {name for record in example.records for name in record}
            learned = judged.proof.rules.variants[-1].fields
            if (
                all(learned[field.id].reads for field in self.past.fields if field.name in taught)
                and not judged.misread
            ):
                return

    def _study(self, example: Example) -> Study:
        return Study(example, self._lesson_page.document)

    def _learned(self, example: Example, own: Collection[str] = ()) -> Judged:
        return self._judged(self.proposers.learned(self.past.variant, [self._study(example)], own=own))


def _without_witnesses(rules: Ruleset) -> Ruleset:
    """They double the time of a long list, and can only add doubts, which hold a row back as on any day."""
    variant = rules.variants[-1]
    bare = variant.with_rules({id: replace(rule, witnesses=()) for id, rule in variant.fields.items()})
    return rules.with_variant(len(rules.variants) - 1, bare)


def _same_reads(tried: Variant, variant: Variant, judged: Judged) -> bool:
    """Their learned checks may differ too, unless one of those has had a doubt."""
    if any(found.kind.basis is Basis.LEARNED for traced in judged.today.traces for found in traced.result.problems):
        return tried == variant
    reads = [{id: (rule.reads, rule.scale) for id, rule in one.fields.items()} for one in (tried, variant)]
    return tried.rows == variant.rows and reads[0] == reads[1]
