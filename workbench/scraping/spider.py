"""What an exported spider does: it walks the route as `workbench extract` would, with hosts side by side."""

from __future__ import annotations

import asyncio
import atexit
import csv
import io
import logging
import os
import sys
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from threading import Event
from typing import IO, Any, ClassVar

import scrapy
from scrapy.exporters import BaseItemExporter
from scrapy.settings import BaseSettings

from workbench.exports.tables import Row, Table, lowest_prices, text_lines
from workbench.fetching.addresses import host_of
from workbench.fetching.client import AGENT, Manners
from workbench.runtime.documents.limits import MAX_BYTES
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.routes.walk import Walk
from workbench.runtime.shipping.exit_codes import DONE
from workbench.runtime.shipping.lines import inert, write_utf8
from workbench.runtime.shipping.rows import as_shipped
from workbench.runtime.shipping.verdict import Verdict
from workbench.scraping.downloads import SLOT, ScrapyClient, name_authorities
from workbench.scraping.first_page import Choices
from workbench.scraping.inputs import walk_from
from workbench.scraping.log_keys import keep_keys_out_of_the_log
from workbench.scraping.scraper import Readings, Scraper
from workbench.scraping.side_by_side import side_by_side

_SETTINGS = {
    "USER_AGENT": AGENT,
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_TIMEOUT": Manners.deadline,
    "DOWNLOAD_MAXSIZE": MAX_BYTES,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_SLOTS": {SLOT: {"delay": 0, "concurrency": 10_000}},
    "AUTOTHROTTLE_ENABLED": False,
    "FEED_EXPORT_ENCODING": "utf-8",
    "FEED_STORE_EMPTY": False,  # with nothing to ship, an earlier file stays
    "TELNETCONSOLE_ENABLED": False,
    "LOG_LEVEL": "INFO",
}


class RouteSpider(scrapy.Spider):
    choices: ClassVar[Choices]

    def __init__(self, urls: str = "", texts: str = "", **options: Any) -> None:
        super().__init__(**options)
        self.ruleset = self.choices.rules
        self._urls = urls.split() or self.choices.addresses
        self._cancel = Event()
        self._has_ended = False
        self.verdict = Verdict(self.ruleset, typed=texts.lower() in ("", "0", "false", "no"), given=self._urls)

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        chosen = cls.choices.settings
        own = {"DOWNLOAD_DELAY": chosen.delay, "CONCURRENT_REQUESTS": chosen.hosts_at_a_time}
        settings.setdict(_SETTINGS | own, priority="spider")
        # This outranks Scrapy's own default, and gives way to a project's setting.
        settings.set("DEFAULT_REQUEST_HEADERS", {"Accept-Language": None}, priority="command")
        settings.set("FEED_EXPORTERS", {"csv": CsvExporter} | settings.getdict("FEED_EXPORTERS"), priority="spider")
        super().update_settings(settings)

    async def start(self) -> AsyncIterator[Row]:
        write_utf8()
        keep_keys_out_of_the_log()
        rows = self.verdict.rows(self._readings(asyncio.get_running_loop()))
        while row := await asyncio.to_thread(next, rows, None):
            yield row
        self._has_ended = True

    def _readings(self, loop: asyncio.AbstractEventLoop) -> Readings:
        try:
            name_authorities()
        except WorkbenchError as error:
            self.verdict.errors.append(str(error))
            return
        manners = Manners(delay=self.settings.getfloat("DOWNLOAD_DELAY"))
        hosts = []
        for walk in self._walks():
            client = ScrapyClient(self.crawler, loop, self._cancel, manners)
            hosts.append(Scraper(self.ruleset, self.verdict.errors, members=self.verdict.members).route(walk, client))
        numbered = side_by_side(hosts, self.settings.getint("CONCURRENT_REQUESTS") or len(hosts), self._cancel)
        if self.verdict.spans_pages:
            numbered = iter(sorted(numbered, key=lambda pair: pair[0]))
        for _, reading in numbered:
            yield reading

    def _walks(self) -> Iterator[Walk]:
        """One for each host."""
        rules = self.ruleset
        if not self._urls:
            self.verdict.errors.append('This source has no addresses. Give some with -a urls="URL URL ..."')
        by_host: dict[str, list[str]] = {}
        for url in self._urls:
            try:
                by_host.setdefault(host_of(url), []).append(url)
            except WorkbenchError as error:
                self.verdict.errors.append(str(error))
        for urls in by_host.values():
            if rules.route.items:
                yield Walk(rules.model_copy(update={"route": rules.route.starting_at(urls)}))
            else:
                yield walk_from(rules, urls)

    def closed(self, reason: str) -> None:
        self._cancel.set()
        verdict = self.verdict
        if not self._has_ended:
            verdict.errors.append(f"The crawl was stopped before its end: {reason}.")
        for message in verdict.messages():
            self.logger.log(logging.getLevelNamesMapping()[message.level.upper()], "%s", inert(message.text))
        stats = self.crawler.stats
        assert stats
        stats.set_value("workbench/held_pages", len({origin for origin, _ in verdict.held}))
        stats.set_value("workbench/failed_pages", len(verdict.errors))
        stats.set_value("workbench/exit_code", verdict.exit_code)
        if verdict.exit_code != DONE and "scrapy.cmdline" in sys.modules:
            atexit.register(_exit_with, verdict.exit_code)


def _exit_with(code: int) -> None:
    """Scrapy's commands exit with 0 whatever a spider finds, and offer no way to say otherwise."""
    logging.shutdown()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


class CsvExporter(BaseItemExporter):
    """The workbench's own CSV. Scrapy's would let page text become a formula."""

    def __init__(self, file: IO[bytes], spider: RouteSpider, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._file = file
        self._spider = spider
        self._items: list[Row] = []

    @classmethod
    def from_crawler(cls, crawler: Any, file: IO[bytes], **options: Any) -> CsvExporter:
        return cls(file, crawler.spider, **options)

    def export_item(self, item: Row) -> None:
        self._items.append(item)  # the last of them may need another column

    def finish_exporting(self) -> None:
        if not self._items:
            return
        verdict = self._spider.verdict
        extras = ("_page", "_member") if verdict.members else ("_page",)
        table = Table(as_shipped(verdict.rules.schema), self._items, extras, verdict.typed)
        text = io.StringIO()
        csv.writer(text).writerows(text_lines(replace(table, lowest=lowest_prices(table, self._items))))
        self._file.write(text.getvalue().encode("utf-8-sig", "replace"))
