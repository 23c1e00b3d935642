"""Merge a source file into the source that it was exported from, as new versions that wait for approval."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.review.answers import NO_ANSWERS, joined, store_answers, whole_key, without_bulk
from workbench.app.review.teaching import broken_by, reproduced_part
from workbench.app.review.versions import ANALYST
from workbench.app.sources import source_file
from workbench.app.sources.handover import Imported, add_filed_page, add_filed_version, import_source
from workbench.app.sources.merged_rules import Conflict, RuleMerge, Side
from workbench.app.sources.routes import route_changes, set_route, with_route, without_logins
from workbench.app.sources.secrets import Secrets, kept_pages
from workbench.app.sources.source_file import Reader
from workbench.correction.diagnosis import Mismatch
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.sentences import changes
from workbench.runtime.rules.texts import Text, as_list
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store


class Conflicts(WorkbenchError):
    """The user must say which side to keep. Nothing has been changed."""

    def __init__(self, source: Source, conflicts: list[Conflict]) -> None:
        super().__init__(
            f"This file and {source.name} disagree on {counted(len(conflicts), 'point')}, so nothing was merged yet."
        )
        self.conflicts = conflicts


@dataclass(frozen=True)
class Merged:
    source: Source
    versions: int  # that were added
    pages: int  # that are new, or have other answers now
    changed: list[str]  # the fields that are now read otherwise
    addresses: tuple[str, ...]  # new ones, which are not fetched until the user agrees

    @property
    def sentences(self) -> list[str]:
        source = self.source
        if not (self.versions or self.pages):
            return [f"{source.name} has all that is in this file already."]
        added = f"{counted(self.versions, 'new version')}, and {counted(self.pages, 'page')} added or answered"
        told = [f"Merged into {source.name}: {added}."]
        if self.changed:
            told.append(f"That changes {', '.join(self.changed)}.")
        if source.approved and source.approved != source.version:
            told.append(f"Version {source.approved} runs until you approve version {source.version}.")
        return told


def _original_of(store: Store, path: Path) -> Source | None:
    """Return the source that a source file was exported from, or that came from the same one. Names may change."""
    with source_file.reading(path) as reader:
        filed = reader.source
    first = filed.versions[0]
    kin = []
    for id in store.handover.begun_at(first.created_at):
        if store.sources.rules(id, 1).schema == first.rules.schema:
            kin.append(store.sources.get(id))
    return min(kin, key=lambda source: source.name != filed.name, default=None)


def import_or_merge(store: Store, path: Path, job: Job, keep: Side | None = None) -> Imported | Merged:
    """Merge a source file into the source that it came from, or make a new one if the store has none such."""
    if source := _original_of(store, path):
        return _merge_source(store, source, path, job, keep)
    return import_source(store, path, job)


def _merge_source(store: Store, source: Source, path: Path, job: Job, keep: Side | None) -> Merged:
    """Take in a colleague's versions, pages and answers. Where the two disagree, `keep` must name a side."""
    with source_file.reading(path) as reader, store.transaction():
        return _Merge(store, store.sources.get(source.id), reader, job).carry_out(keep)


@dataclass
class _Merge:
    store: Store
    source: Source
    reader: Reader
    job: Job

    def __post_init__(self) -> None:
        filed = self.reader.source
        known = {version.created_at for version in self.store.sources.versions(self.source.id)}
        self._new = [version for version in filed.versions if version.created_at not in known]
        self._base = [version for version in filed.versions if version.created_at in known][-1].rules
        self._theirs = filed.versions[-1].rules
        self._mine = self.store.sources.rules(self.source.id, self.source.version)
        self._secrets = Secrets.of(self.store, self.source)
        self._my_key = whole_key(self.store, self.source.id)
        self._their_key: dict[int, Answers] = {}  # on the pages that are saved there
        self._touched: set[int] = set()

    def carry_out(self, keep: Side | None) -> Merged:
        self._take_pages()
        merge = RuleMerge(self._base, self._mine, self._theirs, keep or "mine")
        rules = merge.merged()
        lost = {"mine": self._my_losses(rules), "theirs": self._their_losses(rules)}
        conflicts = [*self._route_conflicts(), *merge.conflicts, *_answer_conflicts(lost["mine"], lost["theirs"])]
        if conflicts and keep is None:
            raise Conflicts(self.source, list(dict.fromkeys(conflicts)))
        if keep and lost[keep]:
            rules = self._in_favour(merge, {rules.schema.field(mismatch.field).id for mismatch in lost[keep]})
        addresses = self._take_route() if keep == "theirs" else ()
        self._take_versions(rules)
        self._take_answers(rules)
        source = self.store.sources.get(self.source.id)
        changed = list(dict.fromkeys(change.field for change in changes(self._mine, rules)))
        return Merged(source, source.version - self.source.version, len(self._touched), changed, addresses)

    def _in_favour(self, merge: RuleMerge, contested: set[str]) -> Ruleset:
        """Return rules that give every answer of the side that is kept, with as much of the other's as allows that."""
        rules = replace(merge, contested=contested, conflicts=[]).merged()
        losses = self._my_losses if merge.keep == "mine" else self._their_losses
        return merge.kept_side() if losses(rules) else rules

    def _take_pages(self) -> None:
        """Find their pages among mine, which had their keys taken out on the way, and add the others."""
        members = {member.name: member for member in self.store.members.of(self.source.id)}
        own = {}
        for id, entry in kept_pages(self.store, self.source).items():
            content = self._secrets.out_of_bytes(self.store.pages.load(id).content)
            own[entry.url and self._secrets.out_of(entry.url), source_file.digest_of(content)] = entry
        for number, filed in enumerate(self.reader.source.pages):
            self.job.step("Unpacking pages", number, len(self.reader.source.pages))
            known = own.get((filed.url, filed.content))
            if known is None:
                id = add_filed_page(self.store, self.source.id, filed, self.reader)
                self._touched.add(id)
                if filed.member in members:
                    self.store.members.claim(members[filed.member], [id])
            else:
                id = known.id
                if filed.draft and not self.store.answers.draft(id):
                    self.store.answers.set_draft(id, filed.draft)
            if filed.saved and filed.answers:
                self._their_key[id] = filed.answers

    def _my_losses(self, rules: Ruleset) -> list[Mismatch]:
        return self._newly_broken(self._my_key, self._mine, rules)

    def _their_losses(self, rules: Ruleset) -> list[Mismatch]:
        """An answer that they only got from me, and that I have changed since, is no loss of theirs."""
        taught = self._not_given_by_base
        return [lost for lost in self._newly_broken(self._their_key, self._theirs, rules) if _cell(lost) in taught]

    @cached_property
    def _not_given_by_base(self) -> set[object]:
        as_it_was = self._base.with_schema(self._theirs.schema)
        return set(map(_cell, self._broken(self._their_key, as_it_was)))

    def _newly_broken(self, key: Mapping[int, Answers], before: Ruleset, after: Ruleset) -> list[Mismatch]:
        broken = self._broken(key, after)
        already = set(map(_cell, self._broken(key, before))) if broken else set()
        return [mismatch for mismatch in broken if _cell(mismatch) not in already]

    def _broken(self, key: Mapping[int, Answers], rules: Ruleset) -> list[Mismatch]:
        """Return the answers that were given on purpose, and that these rules do not give."""
        self.job.step("Checking the answers")
        ids = [field.id for field in rules.schema.fields]
        meant = {page: without_bulk(answers, ids) for page, answers in key.items()}
        return [mismatch for found in broken_by(self.store, rules, meant).values() for mismatch in found]

    @cached_property
    def _my_route_as_filed(self) -> Route:
        return self._secrets.out_of_rules(self._mine).route

    def _route_conflicts(self) -> list[Conflict]:
        """Any change of theirs to what is fetched is asked about, since the file may come from anyone."""
        if self._theirs.route == self._base.route:
            return []
        found = route_changes(self._my_route_as_filed, without_logins(self._theirs.route))
        return [Conflict("What runs fetch", change.before, change.after) for change in found]

    def _take_route(self) -> tuple[str, ...]:
        """Take their route if they have changed it, and return its addresses if it needs the user's consent anew."""
        if not self._route_conflicts():
            return ()
        route = without_logins(self._theirs.route)
        with_keys = dict(zip(self._my_route_as_filed.urls, self._mine.route.urls, strict=True))
        set_route(self.store, self.source.id, route.starting_at([with_keys.get(url, url) for url in route.urls]), False)
        return route.urls

    def _take_versions(self, merged: Ruleset) -> None:
        """Add their versions as they made them, so that History can restore any, and then the merged one."""
        sources, id = self.store.sources, self.source.id
        route = sources.rules(id, sources.get(id).version).route
        for version in self._new:
            add_filed_version(self.store, id, version, with_route(version.rules, route))
        newest = sources.get(id).version
        if sources.rules(id, newest) != with_route(merged, route):
            sources.add_version(id, newest, with_route(merged, route), ANALYST, "Merged with a colleague's versions")

    def _take_answers(self, rules: Ruleset) -> None:
        """Keep of both sides' answers those that the merged rules give."""
        is_changed = rules != self._mine
        for id in sorted({*self._my_key, *self._their_key}):
            side = self.store.side_of(id)
            mine, theirs = self._my_key.get(id, NO_ANSWERS), self._their_key.get(id, NO_ANSWERS)
            if (side.is_linked and not rules.schema.followed) or (not is_changed and theirs in (mine, NO_ANSWERS)):
                continue
            self.job.step("Merging the answers")
            part, page = side.part_of(rules), self.store.pages.load(id)
            answers = joined(part, page, reproduced_part(part, page, mine), reproduced_part(part, page, theirs))
            if answers != (self.store.answers.of(id) or NO_ANSWERS) and self.store.pages.entry(id).saved:
                store_answers(self.store, id, answers)
                self._touched.add(id)


def _cell(mismatch: Mismatch) -> object:
    return mismatch.page.digest, mismatch.row, mismatch.field


def _answer_conflicts(my_losses: list[Mismatch], their_losses: list[Mismatch]) -> Iterator[Conflict]:
    for lost in my_losses:
        yield Conflict(_place(lost), _value(lost.expected), _value(lost.extracted))
    for lost in their_losses:
        yield Conflict(_place(lost), _value(lost.extracted), _value(lost.expected))


def _place(mismatch: Mismatch) -> str:
    return f"{mismatch.field} on {mismatch.page.title}"


def _value(text: Text) -> str:
    return shortened(" · ".join(as_list(text))) or "Nothing"
