"""What an exported script does, as a command and as a module."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from workbench.runtime.address_keys import without_keys
from workbench.runtime.documents.loading import readable
from workbench.runtime.documents.origin import with_origin
from workbench.runtime.documents.page import Page
from workbench.runtime.shipping.exit_codes import BAD_INPUT
from workbench.runtime.shipping.lines import inert, json_line, write_utf8
from workbench.runtime.shipping.verdict import Verdict
from workbench.scraping.first_page import Choices
from workbench.scraping.inputs import sort_inputs, walk_from
from workbench.scraping.scraper import Readings, Scraper

Scraped = tuple[list[dict[str, Any]], list[str]]  # the records that pass, and a sentence for each problem

_NEEDS_A_BROWSER = "{url} was not fetched: this source needs a browser, and a script has none. Give it a saved page."


def extract(choices: Choices, html: str | bytes, url: str | None, captured_at: datetime | None, texts: bool) -> Scraped:
    rules = choices.rules
    page = readable(Page(html, url, captured_at), url or "The page")
    verdict = Verdict(rules, typed=not texts)
    records = list(verdict.rows(Scraper(rules, verdict.errors).page(with_origin(page, page.text()))))
    for record in records:
        del record["_page"]
    problems = [*verdict.errors, *(problem.sentence for _, problem in verdict.held)]
    return records, list(map(without_keys, problems))


def scrape(choices: Choices, pages: Sequence[str | os.PathLike[str]], texts: bool) -> Scraped:
    inputs = [os.fspath(page) for page in pages] or choices.addresses
    verdict = Verdict(choices.rules, typed=not texts, given=inputs)
    records = list(verdict.rows(_readings(choices, inputs, verdict.errors)))
    problems = [*verdict.errors, *(f"{origin}: {problem.sentence}" for origin, problem in verdict.held)]
    return records, list(map(without_keys, problems))


def _readings(choices: Choices, inputs: Sequence[str], errors: list[str]) -> Readings:
    rules = choices.rules
    paths, urls = sort_inputs(inputs, errors)
    scraper = Scraper(rules, errors)
    yield from scraper.files(paths)
    if not urls:
        return
    walk = walk_from(rules, urls)
    if rules.route.render:
        errors += [_NEEDS_A_BROWSER.format(url=ask.url) for ask in walk.starts()]
    else:
        from workbench.fetching.client import Client, Manners  # slow to import, and files need no fetching

        yield from scraper.route(walk, Client(manners=Manners(delay=choices.settings.delay)))


def main(choices: Choices, about: str | None) -> int:
    write_utf8()
    parser = argparse.ArgumentParser(description=about, formatter_class=argparse.RawDescriptionHelpFormatter)
    count = "*" if choices.addresses else "+"
    parser.add_argument("pages", nargs=count, metavar="PAGE", help="a file, a folder or a URL")
    parser.add_argument("--texts", action="store_true", help="values as they stand on the page, not typed")
    arguments = parser.parse_intermixed_args()
    pages = arguments.pages or choices.addresses
    verdict = Verdict(choices.rules, typed=not arguments.texts, given=pages)
    try:
        _print(verdict.rows(_readings(choices, pages, verdict.errors)))
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        if isinstance(error, BrokenPipeError):
            return 141
        print(f"Standard output cannot be written: {error.strerror}.", file=sys.stderr)
        return BAD_INPUT
    for message in verdict.messages():
        print(inert(message.text), file=sys.stderr)
    return verdict.exit_code


def _print(rows: Iterable[dict[str, Any]]) -> None:
    sys.stdout.writelines(json_line(row) + "\n" for row in rows)
    sys.stdout.flush()
