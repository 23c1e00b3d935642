"""Export a source's approved rules, or the whole source. A scraper's rules are first replayed on its engine."""

from __future__ import annotations

from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.review.approval import approved_version
from workbench.app.sources.handover import export_source
from workbench.app.sources.routes import without_route
from workbench.exports.files import check_target, write_text
from workbench.exports.portability import NotPortable, made_portable
from workbench.exports.rules_file import rules_text
from workbench.exports.scripts import python_script, scrapy_spider
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.sources import Source
from workbench.store.store import Store

TARGETS = ("rules", "python", "scrapy", "source")
_REPLAYED = 200


def export(store: Store, source: Source, target: str, path: Path, job: Job) -> list[str]:
    """Returns what to tell the user about it."""
    check_target(path)
    if target == "source":
        export_source(store, source, path, job)
        return []
    rules = store.sources.rules(source.id, approved_version(source)).model_copy(update={"name": source.name})
    if target == "rules":
        write_text(path, rules_text(without_route(rules)))
        return []
    rules = _portable(store, source, rules, job)
    if target == "python":
        write_text(path, python_script(without_route(rules)))
    else:
        write_text(path, scrapy_spider(rules, rules.route))
    return []


def _portable(store: Store, source: Source, rules: Ruleset, job: Job) -> Ruleset:
    job.step("Replaying the answer key")
    pages = [store.pages.load(id) for id in list(store.answers.key(source.id))[:_REPLAYED]]
    try:
        return made_portable(rules, pages)
    except NotPortable as fault:
        raise WorkbenchError(
            f"Nothing was exported: on Beautiful Soup, which scrapers run on, {fault}. Pick the value in another "
            "place, or export the rules and apply them with workbench extract."
        ) from None
