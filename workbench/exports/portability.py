"""Rules that read the same on the portable engine, which builds another tree from some broken markup."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.runtime.documents.engines import portable_engine
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import Result, extract
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Rule, Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import as_list

_SHOWN = 80  # characters of a value


class NotPortable(Exception):
    """Says where the portable engine reads a page otherwise, whichever read is taken."""


def made_portable(rules: Ruleset, pages: Sequence[Page]) -> Ruleset:
    """The same rules, but that a read which the engines part on gives way to another of its field's reads."""
    wanted = [extract(rules, page) for page in pages]
    for index in range(len(rules.variants)):
        own = [(page, result) for page, result in zip(pages, wanted, strict=True) if result.variant == index]
        rules = _Replay(own, index).mended(rules)
    return rules


class _Replay:
    """One variant's pages, each with what the workbench reads there."""

    def __init__(self, pages: list[tuple[Page, Result]], variant: int) -> None:
        self._pages = pages
        self._variant = variant

    def mended(self, rules: Ruleset) -> Ruleset:
        faults = self._faults(rules)
        for field in rules.schema.read_fields:
            if field.name in faults:
                rules = self._with_another_read(rules, field, faults[field.name])
        if faults:
            faults = self._faults(rules)
        for fault in faults.values():
            raise NotPortable(fault)
        return rules

    def _with_another_read(self, rules: Ruleset, field: Field, fault: str) -> Ruleset:
        for rule in self._alternatives(rules, field):
            trial = self._with_rule(rules, field, rule)
            if field.name not in self._faults(trial):
                return trial
        raise NotPortable(fault)

    def _alternatives(self, rules: Ruleset, field: Field) -> Iterator[Rule]:
        """First with fewer safeguards, and then with one of those as the read."""
        rule = rules.variant(self._variant).rule(field.id)
        others = (*rule.witnesses, *rule.rivals, *rule.backups)
        holding = [read for read in others if self._holds(rules, field, read)]
        yield _heard_only(rule, holding)
        for read in (*rule.reads[1:], *holding):
            yield replace(_heard_only(rule, [other for other in holding if other != read]), reads=(read,))

    def _holds(self, rules: Ruleset, field: Field, read: Read) -> bool:
        alone = self._with_rule(rules, field, Rule(reads=(read,)))
        for page, _ in self._pages:
            ours, theirs = extract(alone, page), extract(alone, page, portable_engine())
            if [texts[field.name] for texts in ours.texts] != [texts[field.name] for texts in theirs.texts]:
                return False
        return True

    def _with_rule(self, rules: Ruleset, field: Field, rule: Rule) -> Ruleset:
        return rules.with_variant(self._variant, rules.variant(self._variant).with_rules({field.id: rule}))

    def _faults(self, rules: Ruleset) -> dict[str | None, str]:
        """The first for each field. One of a whole row or page has no field."""
        faults: dict[str | None, str] = {}
        for page, ours in self._pages:
            for name, fault in _differences(ours, extract(rules, page, portable_engine()), page.title):
                faults.setdefault(name, fault)
        return faults


def _heard_only(rule: Rule, reads: list[Read]) -> Rule:
    return replace(
        rule,
        witnesses=tuple(read for read in rule.witnesses if read in reads),
        rivals=tuple(read for read in rule.rivals if read in reads),
        backups=tuple(read for read in rule.backups if read in reads),
    )


def _differences(ours: Result, theirs: Result, title: str) -> Iterator[tuple[str | None, str]]:
    if len(ours.records) != len(theirs.records):
        raise NotPortable(f"it finds {len(theirs.records)} rows on {title}, not {len(ours.records)}")
    for row, record in enumerate(ours.records):
        for name, value in record.items():
            if theirs.records[row][name] != value:
                found, wanted = (", ".join(as_list(result.texts[row][name]))[:_SHOWN] for result in (theirs, ours))
                yield name, f"{name} reads “{found}” on {title}, not “{wanted}”"
    doubted = {(problem.row, problem.field) for problem in ours.problems}
    for problem in theirs.problems:
        if (problem.row, problem.field) not in doubted:
            yield problem.field, f"{title} would be held back: {problem.sentence.rstrip('.')}"
