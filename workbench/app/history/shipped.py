"""What a run shipped, to look at: each typed value, with the page and the rule that it came from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from workbench.app.history.snapshots import Past, PastRecord
from workbench.app.jobs import Job
from workbench.app.runs.reports import RunReport
from workbench.runtime.routes.linked import row_links
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.sentences import rule_sentence
from workbench.store.runs import RunPage


@dataclass(frozen=True)
class _Origin:
    page: str
    page_id: int
    version: int
    variant: int


@dataclass(frozen=True)
class Shipped:
    fields: list[Field]  # those that have a value
    records: list[PastRecord]
    origins: list[_Origin]
    linked: dict[str, RunPage]  # by address
    rules: dict[int, Ruleset]  # by version

    @cached_property
    def has_several(self) -> bool:
        """Whether its records are of several members."""
        return len({record.member.id for record in self.records if record.member}) > 1

    def text(self, number: int, field: Field) -> str:
        return self.records[number].text(field.name)

    def provenance(self, number: int, field: Field) -> str:
        origin = self.origin(number, field)
        if field.name in self.records[number].own:
            return f"{self.text(number, field)}\n{self.rule(number, field)}"
        return f"{self.text(number, field)}\n{origin.page}\nVersion {origin.version}: {self.rule(number, field)}"

    def origin(self, number: int, field: Field) -> _Origin:
        return self._linked_origin(number, field) or self.origins[number]

    def rule(self, number: int, field: Field) -> str:
        """Return how a value came to be, in words."""
        record = self.records[number]
        if field.name in record.own:
            return f"Edited. The page has: {record.as_read.text(field.name) or 'nothing'}"
        if field.fixed is not None:
            return "fixed in the schema"
        origin = self.origin(number, field)
        rules = self.rules[origin.version]
        if origin is not self.origins[number]:
            rules = rules.for_linked_pages()
        return rule_sentence(rules.variant(origin.variant).rule(field.id))

    def _linked_origin(self, number: int, field: Field) -> _Origin | None:
        """The row's linked page, if that has this value."""
        values = self.records[number].values
        [link] = row_links(self.rules[self.origins[number].version], [values])
        page = self.linked.get(link or "")
        if page is None or values[field.name] is None:
            return None
        if any(record.get(field.name) == values[field.name] for record in page.reading.records):
            return _Origin(page.origin, page.page, page.version, page.reading.variant)
        return None


def shipped_by(report: RunReport, job: Job) -> Shipped:
    store = report.store
    version = report.summary.version
    past = Past(store, report.source, version)
    snapshots = [snapshot for snapshot in report.snapshots() if not snapshot.summary.quarantined]
    records = []
    origins = []
    filled: set[str] = set()
    for snapshot in snapshots:
        own = Past(snapshot.store, report.source, version)
        for page, record in own.shipped(snapshot.run, snapshot.store.runs.pages(snapshot.id)):
            job.check()
            records.append(record)
            origins.append(_Origin(page.origin, page.page, page.version, page.reading.variant))
            filled.update(filter(record.values.get, record.values))
    linked = {page.origin: page for page in store.linked.runs.pages(report.id)}
    versions = {each.version for each in origins} | {page.version for page in linked.values()}
    rules = {number: store.sources.rules(report.source.id, number) for number in versions}
    return Shipped([field for field in past.schema.fields if field.name in filled], records, origins, linked, rules)
