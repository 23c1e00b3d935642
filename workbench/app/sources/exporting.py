"""Export a source's approved rules, after replaying them on the engine that the export will run on."""

from __future__ import annotations

from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.review.approval import approved_version
from workbench.app.sources.routes import without_route
from workbench.exports.files import check_target, write_text
from workbench.exports.rules_file import rules_text
from workbench.exports.scripts import portable_fault, python_script, scrapy_spider
from workbench.runtime.errors import WorkbenchError
from workbench.store.sources import Source
from workbench.store.store import Store

TARGETS = ("rules", "python", "scrapy")
_REPLAYED = 200


def export(store: Store, source: Source, target: str, path: Path, job: Job) -> None:
    approved = store.sources.rules(source.id, approved_version(source))
    rules = without_route(approved).model_copy(update={"name": source.name})
    check_target(path)
    if rules.schema.feed and target != "rules":
        raise WorkbenchError(
            f"{source.name} is a feed, and an exported scraper reads only web pages. Use workbench run."
        )
    pages = [store.pages.load(id) for id in list(store.answers.key(source.id))[:_REPLAYED]]
    for number, page in enumerate(pages):
        job.step("Replaying the answer key", number, len(pages))
        if fault := portable_fault(rules, page):
            raise WorkbenchError(
                f"Nothing was exported: on Beautiful Soup, which exports run on, {fault}. "
                "The page's markup is probably broken there. Pick the value in another place, or edit its rule."
            )
    if target == "rules":
        write_text(path, rules_text(rules))
    elif target == "python":
        write_text(path, python_script(rules))
    else:
        write_text(path, scrapy_spider(rules, approved.route))
