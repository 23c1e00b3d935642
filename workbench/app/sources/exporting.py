"""Export a source's approved rules, or the whole source. A scraper's rules are first replayed on its engine."""

from __future__ import annotations

from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.protected import Protected
from workbench.app.review.approval import approved_version
from workbench.app.sources.handover import export_source
from workbench.app.sources.routes import with_route, without_route
from workbench.app.sources.secrets import Secrets
from workbench.app.sources.sessions import session_file
from workbench.exports.files import check_target, write_text
from workbench.exports.portability import NotPortable, made_portable
from workbench.exports.rules_file import rules_text
from workbench.exports.scripts import check_name, python_script, scrapy_spider
from workbench.runtime.address_keys import LEFT_OUT
from workbench.runtime.documents.addresses import is_web
from workbench.runtime.documents.readers import Reader, readers_of
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.route import address_digest
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.sources import Source
from workbench.store.store import Store

TARGETS = ("rules", "python", "scrapy", "source")
_REPLAYED = 200
_LOOKED_AT = 30  # pages, for the kinds of file that a source has


def export(store: Store, source: Source, target: str, path: Path, job: Job) -> list[str]:
    """Write the export to a file, and return what to tell the user about it."""
    Protected(store).check(path)
    check_target(path)
    if target == "source":
        export_source(store, source, path, job)
        return []
    rules = store.sources.rules(source.id, approved_version(source)).model_copy(update={"name": source.name})
    secrets = Secrets.of(store, source)
    if target == "rules":
        write_text(path, rules_text(secrets.out_of_rules(without_route(rules))))
        return []
    check_name(path)
    needs_a_browser = bool(rules.route.render or rules.route.steps or session_file(store, source.id))
    if needs_a_browser and target == "scrapy":
        raise WorkbenchError(
            f"Nothing was exported: {source.name} is rendered, has browser steps or is signed in to, and a spider has "
            "no browser. Use workbench run, or export a Python script and give it saved pages."
        )
    job.step("Replaying the answer key")
    readers: set[Reader] = set()
    for side in store.sides(rules):
        readers |= _readers(side, source)
        rules = side.with_part(rules, _portable(side, source, side.part_of(rules)))
    rules = secrets.out_of_rules(_with_names(store, source, rules))
    variables = sorted({request.variable(name) for request in rules.route.requests for name in request.secret_names})
    notes = [f"It holds no secrets. Give it those in the variables {', '.join(variables)}."] if variables else []
    if target == "scrapy":
        write_text(path, scrapy_spider(rules, readers))
        if any(LEFT_OUT in url for url in rules.route.urls):
            notes.append(
                f"The spider has {LEFT_OUT} for the key in its address. Give it the whole address in -a urls=."
            )
        return notes
    rules = with_route(rules, rules.route.model_copy(update={"render": needs_a_browser}))
    write_text(path, python_script(rules, readers))
    if needs_a_browser:
        return [f"The script reads saved pages only: it cannot render {source.name} or take its browser steps."]
    return notes


def _with_names(store: Store, source: Source, rules: Ruleset) -> Ruleset:
    """Return the rules with each address's member and what it last called itself. A scraper has no run to ask."""
    names = {}
    for own in map(store.of, store.members.of(source.id)):
        for run in own.runs.baseline(source.id, 1):
            for page in own.runs.pages(run.id, merged=False):
                if page.reading.names and is_web(page.origin):
                    names[address_digest(page.origin)] = page.reading.names
    members: dict[str, str] = {}
    for member in store.members.of(source.id):
        members |= {
            address_digest(place): member.name for place in member.signs.places if member.name and is_web(place)
        }
    return with_route(rules, rules.route.model_copy(update={"names": names, "member_names": members}))


def _readers(store: Store, source: Source) -> set[Reader]:
    """Return the readers that the source's confirmed pages and its newest ones were read with."""
    confirmed, saved = store.pages.confirmed(source.id), store.pages.saved(source.id)
    ids = {entry.id for entry in (*confirmed[:_LOOKED_AT], *saved[-_LOOKED_AT:])}
    return {reader for id in ids for reader in readers_of(store.pages.load(id))}


def _portable(store: Store, source: Source, rules: Ruleset) -> Ruleset:
    pages = [store.pages.load(id) for id in list(store.answers.key(source.id))[:_REPLAYED]]
    try:
        return made_portable(rules, pages)
    except NotPortable as fault:
        raise WorkbenchError(
            f"Nothing was exported: on Beautiful Soup, which scrapers run on, {fault}. Pick the value in another "
            "place, or export the rules and apply them with workbench extract."
        ) from None
