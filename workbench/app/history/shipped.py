"""What a run shipped, to look at: each typed value, with the page and the rule that it came from."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.app.history.snapshots import Past, PastRecord
from workbench.app.jobs import Job
from workbench.app.runs.reports import RunReport
from workbench.app.runs.shipping import distinct_rows
from workbench.runtime.checks.snapshots.snapshot import shown
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.sentences import rule_sentence


@dataclass(frozen=True)
class _Origin:
    page: str
    version: int
    variant: int


@dataclass(frozen=True)
class Shipped:
    fields: list[Field]  # those that have a value
    records: list[PastRecord]
    origins: list[_Origin]
    rules: dict[int, Ruleset]  # by version

    def text(self, number: int, field: Field) -> str:
        value = self.records[number].typed[field.name]
        if value is None:
            return ""
        return shown(field, value)

    def provenance(self, number: int, field: Field) -> str:
        origin = self.origins[number]
        how = "fixed in the schema"
        if field.fixed is None:
            how = rule_sentence(self.rules[origin.version].variant(origin.variant).rule(field.id))
        return f"{self.text(number, field)}\n{origin.page}\nVersion {origin.version}: {how}"


def shipped_by(report: RunReport, job: Job) -> Shipped:
    store = report.store
    version = report.summary.version
    past = Past(store, report.source, version)
    records = []
    origins = []
    filled: set[str] = set()
    if not report.summary.quarantined:
        for page, values in distinct_rows(report.schema, store.runs.pages(report.id)):
            job.check()
            records.append(past.record(version, values, page.place))
            origins.append(_Origin(page.origin, page.version, page.reading.variant))
            filled.update(filter(values.get, values))
    rules = {number: store.sources.rules(report.source.id, number) for number in {each.version for each in origins}}
    return Shipped([field for field in past.schema.fields if field.name in filled], records, origins, rules)
