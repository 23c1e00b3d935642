"""One source, and what a user can change about it without a correction."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial

from workbench.app.delivery.passwords import forget_passwords
from workbench.app.review.edits import change_rules, gated
from workbench.app.review.formats import with_formats
from workbench.app.sources.given import forget_given
from workbench.app.sources.request_secrets import keep_secrets
from workbench.app.sources.revising import revise
from workbench.app.sources.routes import set_route
from workbench.app.sources.sessions import forget_session, step_screenshots
from workbench.app.sources.zones import follow_store_zone
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.store.sources import Source
from workbench.store.store import Store
from workbench.store.targets import Subject

_LONGEST_TAG = 40


@dataclass(frozen=True)
class SourceSettings:
    """The source as it was when read. A change to its rules is refused if there is a newer version by then."""

    store: Store
    source: Source

    @cached_property
    def rules(self) -> Ruleset:
        return self.store.sources.rules(self.source.id, self.source.version)

    @property
    def layout_is_settled(self) -> bool:
        """Return whether the layout must stay, since answers given for one do not fit the other."""
        return self.rules.schema.feed or self.store.answers.has_any(self.source.id)

    @property
    def unapproved_note(self) -> str:
        """Return what to add when the approved version is used, and is not the newest."""
        if self.source.version == self.source.approved:
            return ""
        return f" Version {self.source.version} is newer, but not approved."

    def page(self, id: int) -> Page:
        return self.store.pages.load(id)

    def rename(self, name: str) -> None:
        self.store.sources.rename(self.source.id, name)

    def new_field_id(self, name: str) -> str:
        """Return an id that no version has used, so that a removed field's answers never attach to a new field."""
        used: set[str] = set()
        for version in self.store.sources.versions(self.source.id):
            used.update(field.id for field in version.rules.schema.fields)
        id = name
        number = 1
        while id in used:
            number += 1
            id = f"{name}_{number}"
        return id

    def set_fields(self, schema: Schema) -> None:
        change_rules(self.store, self.source, self.rules.with_schema(schema), "Changed the fields")
        follow_store_zone(self.store, self.source.id)

    def set_formats(self, answers: dict[str, object], for_runs: bool = False) -> SourceSettings:
        """Answer questions about the site's formats, and return the source as it then is.

        With `for_runs` the rules that run take the answers too, and no draft is left to save.
        """
        rules, note = with_formats(self.rules, answers), "Set the formats"
        if for_runs and self.source.approved and rules != self.rules:
            with self.store.transaction():
                self.store.sources.check_current(self.source.id, self.source.version)
                gated(self.store, self.source, rules, note)
                revise(self.store, self.source.id, partial(with_formats, answers=answers), note)
        else:
            change_rules(self.store, self.source, rules, note)
        if "time_zone" in answers:
            self.store.sources.set_has_store_zone(self.source.id, False)
            follow_store_zone(self.store, self.source.id)
        return SourceSettings(self.store, self.store.sources.get(self.source.id))

    def set_route(self, route: Route, fetches: bool) -> None:
        set_route(self.store, self.source.id, route, fetches)

    def raise_accepted_again(self) -> None:
        self.store.runs.forget_accepted(self.source.id)

    def delete(self) -> None:
        with self.store.transaction():
            urls: set[str] = set()
            for version in self.store.sources.versions(self.source.id):
                urls.update(version.rules.route.urls)
            targets = self.store.targets.of(Subject(self.source.id))
            keep_secrets(self.store, self.source.id, ())
            self.store.sources.delete(self.source.id)
            self.store.pages.sweep()
            forget_session(self.store, self.source.id)
            forget_given(self.store, self.source.id)
        for target in targets:
            forget_passwords(target)
        for file in step_screenshots(urls):
            file.unlink(missing_ok=True)


def tags_of(store: Store, source_id: int) -> list[str]:
    return store.sources.tags().get(source_id, [])


def all_tags(store: Store) -> list[str]:
    used: set[str] = set()
    for tags in store.sources.tags().values():
        used.update(tags)
    return sorted(used, key=str.casefold)


def split_tags(text: str) -> list[str]:
    """Return the tags in a text that has commas between them."""
    return [" ".join(part.split()) for part in text.split(",") if part.strip()]


def set_tags(store: Store, source_id: int, text: str) -> None:
    """Set a source's tags. One that is in use keeps its spelling, so that "Berlin" and "berlin" are one."""
    spellings = {tag.casefold(): tag for tag in all_tags(store)}
    tags = []
    for tag in split_tags(text):
        if len(tag) > _LONGEST_TAG or not tag.isprintable():
            raise WorkbenchError(f"A tag has at most {_LONGEST_TAG} printable characters. Put commas between tags.")
        tags.append(spellings.setdefault(tag.casefold(), tag))
    store.sources.set_tags(source_id, tags)
