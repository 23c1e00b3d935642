"""Copy a source: whole, to a colleague and back, or its rules alone, from a file or for a sister site."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.review.answers import example_of
from workbench.app.sources import source_file
from workbench.app.sources.naming import unused_name
from workbench.app.sources.routes import with_route, without_logins, without_route
from workbench.app.sources.secrets import Secrets, kept_pages
from workbench.app.sources.source_file import (
    FiledMember,
    FiledPage,
    FiledResource,
    FiledSource,
    FiledVersion,
    Reader,
    Writer,
)
from workbench.app.sources.zones import follow_store_zone
from workbench.correction.gate import broken_answers
from workbench.exports.rules_file import read_rules
from workbench.logins import page_without_login
from workbench.runtime.address_keys import LEFT_OUT
from workbench.runtime.documents.page import Page, Resource
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.members import Member
from workbench.store.pages import Entry
from workbench.store.sources import Approver, Source
from workbench.store.store import Store

SUFFIX = ".source"


def export_source(store: Store, source: Source, path: Path, job: Job) -> None:
    """Write a source's pages, answers, members and versions. Logins, sessions, runs and the consent stay behind."""
    versions = _filed_versions(store, source)
    entries = kept_pages(store, source)
    if len(entries) > source_file.MOST_PAGES:
        raise WorkbenchError(f"{source.name} has over {source_file.MOST_PAGES:,} pages, the limit for a source file.")
    secrets = Secrets.of(store, source)
    confirmed = store.handover.confirmation_times(source.id)
    owners = store.members.names_by_page(source.id)
    members = [member for member in store.members.of(source.id) if member.name and not member.gone_on]
    with source_file.writing(path) as writer:
        pages: list[FiledPage] = []
        for id in sorted(entries):
            job.step("Packing pages", len(pages), len(entries))
            page = _filed_page(store, entries[id], writer, secrets)
            pages.append(page.model_copy(update={"confirmed_at": confirmed.get(id), "member": owners.get(id)}))
        filed = FiledSource(
            format=1,
            name=source.name,
            versions=versions,
            approved=source.approved,
            pages=pages,
            accepted=sorted(store.runs.accepted(source.id)),
            members=tuple(FiledMember(name=member.name, signs=member.signs) for member in members),
        )
        writer.finish(secrets.out_of(filed.model_dump_json(exclude_defaults=True)))


def _filed_versions(store: Store, source: Source) -> list[FiledVersion]:
    versions = []
    for version in reversed(store.sources.versions(source.id)):
        filed = FiledVersion(
            rules=version.rules,
            proposer=version.proposer,
            note=version.note,
            automatic=version.automatic,
            created_at=version.created_at,
            was_approved=version.was_approved,
            awaits_approval=store.runs.awaits_approval(source.id, version.number),
            approved_by=version.approval.analyst if version.approval else None,
            approved_at=version.approval.at if version.approval else None,
        )
        versions.append(filed)
    return versions


def _filed_page(store: Store, entry: Entry, writer: Writer, secrets: Secrets) -> FiledPage:
    page = store.pages.load(entry.id, with_resources=True)
    resources = {}
    for address, resource in page.resources.items():
        digest = writer.put(secrets.out_of_bytes(resource.content))
        resources[address] = FiledResource(media_type=resource.media_type, content=digest)
    return FiledPage(
        name=page.name,
        url=page.url,
        captured_at=page.captured_at,
        content_type=page.content_type,
        content=writer.put(secrets.out_of_bytes(page.content)),
        resources=resources,
        saved=entry.saved,
        linked=entry.linked,
        answers=store.answers.of(entry.id),
        draft=store.answers.draft(entry.id),
    )


@dataclass(frozen=True)
class Imported:
    source: Source
    pages: int
    addresses: tuple[str, ...]  # nothing is fetched until the user agrees to these
    doubt: str | None  # an answer that its rules do not reproduce here

    @property
    def sentences(self) -> list[str]:
        source = self.source
        told = [f"Imported {source.name}: {counted(self.pages, 'page')} and {counted(source.version, 'version')}."]
        if self.doubt:
            told.append(f"It is in review. {self.doubt}")
        if any(LEFT_OUT in address for address in self.addresses):
            told.append(f"An address had a key in it. Put your own in place of {LEFT_OUT}.")
        return told


def import_source(store: Store, path: Path, job: Job, name: str | None = None) -> Imported:
    """Make a new source from a source file, with fetching off. It never replaces a source."""
    with source_file.reading(path) as reader, store.transaction():
        filed = reader.source
        id = _add_versions(store, filed, name or unused_name(store, filed.name))
        members = _add_members(store, id, filed)
        for number, page in enumerate(filed.pages):
            job.step("Unpacking pages", number, len(filed.pages))
            added = add_filed_page(store, id, page, reader)
            if page.member in members:
                store.members.claim(members[page.member], [added])
        for key in filed.accepted:
            store.runs.accept(id, key)
        doubts = [_doubt_about(side, id, job) for side in store.sides(filed.versions[-1].rules)]
        doubt = next(filter(None, doubts), None)
        if filed.approved and not doubt:
            store.sources.approve(id, filed.approved)
        follow_store_zone(store, id)
        addresses = without_logins(filed.versions[-1].rules.route).urls
        return Imported(store.sources.get(id), len(filed.pages), addresses, doubt)


def _add_members(store: Store, source: int, filed: FiledSource) -> dict[str | None, Member]:
    """Add the file's members, and return them by name. None is fetched until an index here has listed it."""
    members: dict[str | None, Member] = {}
    for member in filed.members:
        if member.name.isprintable() and member.name not in members:
            members[member.name] = store.members.add(source, member.name, member.signs.model_copy(update={"index": ""}))
    return members


def _add_versions(store: Store, filed: FiledSource, name: str) -> int:
    """Make a source with the file's versions, and return its id."""
    id = None
    for number, version in enumerate(filed.versions, 1):
        route = version.rules.route
        if number == filed.approved:  # it runs, and the route that the user sees and agrees to is the newest
            route = filed.versions[-1].rules.route
        rules = with_route(version.rules, without_logins(route))
        if id is None:
            id = store.sources.create(name, rules, version.proposer, version.note).id
            _take_facts(store, id, 1, version)
        else:
            add_filed_version(store, id, version, rules)
    assert id is not None
    return id


def add_filed_version(store: Store, source: int, version: FiledVersion, rules: Ruleset) -> None:
    """Add a file's version as the source's newest, with these rules."""
    base = store.sources.get(source).version
    number = store.sources.add_version(source, base, rules, version.proposer, version.note, version.automatic)
    _take_facts(store, source, number, version)


def _take_facts(store: Store, source: int, number: int, version: FiledVersion) -> None:
    """Give a version the time at which it was made elsewhere, and its approval there."""
    store.handover.date_version(source, number, version.created_at, version.was_approved)
    if not version.awaits_approval:
        store.runs.vouch(source, number)
    approver = None
    if version.approved_by and version.approved_at:
        approver = Approver(version.approved_by, version.approved_at)
    store.handover.set_approver(source, number, approver)


def add_filed_page(store: Store, source: int, filed: FiledPage, reader: Reader) -> int:
    """Add a file's page with its answers, and return its id."""
    resources = {}
    for address, resource in filed.resources.items():
        resources[address] = Resource(resource.media_type, reader.get(resource.content))
    page = Page(reader.get(filed.content), filed.url, filed.captured_at, filed.name, filed.content_type, resources)
    page.parse()  # one that is nested too deeply is refused now
    side = store.linked if filed.linked else store
    id = side.pages.save(source, page_without_login(page))
    if not filed.saved:
        store.handover.set_aside(id)
    if filed.answers:
        store.answers.put(id, filed.answers, filed.confirmed_at)
    store.answers.set_draft(id, filed.draft)
    return id


def _doubt_about(store: Store, source: int, job: Job) -> str | None:
    """Put imported rules through the gate, and return a sentence about the first answer that they break."""
    rules = store.sources.rules(source, store.sources.get(source).version)
    key = store.answers.key(source)
    for number, (id, answers) in enumerate(key.items()):
        job.step("Checking the answers", number, len(key))
        page = store.pages.load(id)
        example = example_of(rules.schema, page, answers)
        example.check(rules.schema)
        for mismatch in broken_answers(rules, [example]):
            return f"Its rules do not reproduce the answer for {mismatch.field} on {page.title}."
    return None


def import_rules(store: Store, path: Path, name: str | None = None) -> Source:
    """Make a new source from a rules file, in review, with no pages and with fetching off."""
    rules = without_route(read_rules(path))
    own = "".join(filter(str.isprintable, rules.name or path.stem)).strip()[:150] or "Imported"
    with store.transaction():
        note = f"Imported from {path.name!r}"
        id = store.sources.create(name or unused_name(store, own), rules, "an imported file", note).id
        follow_store_zone(store, id)
        return store.sources.get(id)


def duplicate(store: Store, source: Source) -> Source:
    """Make a source with the same fields and rules for a sister site, without the pages, answers and addresses."""
    rules = without_route(store.sources.rules(source.id, source.version))
    with store.transaction():
        name = unused_name(store, source.name[:150])
        copy = store.sources.create(name, rules, "a copy", f"Copied from {source.name}")
        store.sources.set_has_store_zone(copy.id, store.sources.has_store_zone(source.id))
        return copy
