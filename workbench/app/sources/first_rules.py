"""A source's first rules: guessed, and completed by the model if one is set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.app.jobs import Job
from workbench.app.language_model import chosen_model
from workbench.app.members.layouts import with_other_layouts
from workbench.app.sources.templates import TEMPLATES, feed_rules, template
from workbench.correction.advisers import Brief, Call
from workbench.learning.examples import Study
from workbench.learning.guesses.advice import has_open_rows, open_fields, with_offered
from workbench.learning.guesses.schemas import propose_schema
from workbench.learning.guesses.suggestions import suggest
from workbench.learning.layouts import spread
from workbench.learning.search.options import Search
from workbench.learning.surroundings import with_other_pages
from workbench.llm.proposer import ModelProposer
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.store.store import Store

_SHOWN_TO_MODEL = 2


@dataclass(frozen=True)
class FirstRules:
    rules: Ruleset
    proposer: str
    calls: Sequence[Call] = ()
    error: str | None = None  # why the model gave nothing

    @property
    def warnings(self) -> list[str]:
        return [f"The model was no help. {self.error}"] if self.error else []


def proposed_schema(pages: list[Page], job: Job) -> Schema:
    if not pages:
        return template(TEMPLATES[0])
    job.step("Looking for fields")
    return propose_schema(pages, {name: template(name) for name in TEMPLATES}, Search(job.check))


def guessed_rules(schema: Schema, pages: list[Page], job: Job) -> Ruleset:
    if schema.feed:
        return feed_rules(schema)
    if not pages:
        return Ruleset(schema=schema)
    job.step("Looking for first values")

    def guess(own: list[Page]) -> Ruleset:
        return with_other_pages(suggest(schema, own, Search(job.check)), own)

    return with_other_layouts(guess(pages), pages, guess)


def completed(store: Store, rules: Ruleset, pages: list[Page], job: Job) -> FirstRules:
    """The model is asked for the rows and the fields that the guess left out, or left open."""
    if rules.schema.feed:
        return FirstRules(rules, "built in")
    model = chosen_model(store, job.cancel) if pages else None
    if not model or not (open_fields(rules) or has_open_rows(rules, pages[0])):
        return FirstRules(rules, "suggestions")
    job.step("Asking the model for first values")
    studies = [Study.of(page) for page in spread(pages, _SHOWN_TO_MODEL)]
    proposal = ModelProposer(model).propose(Brief(rules, studies, []))
    filled = with_offered(rules, pages, Search(job.check, offered=proposal.reads, offered_rows=proposal.rows))
    if filled == rules:
        return FirstRules(rules, "suggestions", proposal.calls, proposal.error)
    return FirstRules(filled, "suggestions and the model", proposal.calls)


def with_guess(rules: Ruleset, guessed: Ruleset) -> Ruleset:
    """Return the guessed rules with what the source has settled: its route, its formats and its linked pages' rules."""
    formats = guessed.formats.model_copy(update=rules.formats.model_dump(exclude_none=True))
    return guessed.model_copy(update={"route": rules.route, "formats": formats, "linked": rules.linked})
