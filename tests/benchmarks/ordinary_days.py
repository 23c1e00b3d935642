"""Ordinary days through a store, and what judging them costs: python -m tests.benchmarks.ordinary_days FOLDER."""

import json
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path
from statistics import median
from unittest.mock import patch

import workbench as wb
from tests.days import FUND, PROGRAMME, Fund, Programme, fund_page, fund_texts, programme_page, programme_texts
from workbench.app.jobs import Job
from workbench.app.review.approval import approve
from workbench.app.runs import examining, running
from workbench.exports.records import write_file
from workbench.store.store import Store

DAYS = 200
SITES = {
    "fund": (FUND, Fund, fund_page, fund_texts),
    "fund with unlisted cash": (FUND, lambda seed: Fund(seed, cash=0.02), fund_page, fund_texts),
    "programme": (PROGRAMME, Programme, programme_page, programme_texts),
}


class Source:
    """Taught on two rows of its first day, in a store of its own."""

    def __init__(self, path, schema, site, page_of, texts_of):
        self.store, self.file, self.site, self.page_of = Store(path), path.with_suffix(".html"), site, page_of
        records = site.records()
        page = wb.Page(page_of(records), name=self.file.name)
        example = wb.Example(page, [texts_of(record) for record in records[:2]], complete=False)
        source = self.store.sources.create("s", wb.correct(schema, [example]).rules, "", "")
        self.store.pages.save(source.id, page)
        approve(self.store, source, all_pages=True)

    def run_next_day(self):
        return self.run_on(self.site.next_day())

    def run_on(self, records):
        """The run, and the processor time that it took with its records written out."""
        self.file.write_text(self.page_of(records), encoding="utf-8")
        start = time.process_time()
        report = running.run_source(self.store, self.store.sources.named("s"), Job(), [str(self.file)])
        if report.summary.succeeded:
            write_file(report.table(Job()), self.file.with_suffix(".jsonl"))
        return report, time.process_time() - start


def stops(source):
    """The analyst says "This is right" to each."""
    reasons = []
    for _ in range(DAYS):
        report, _ = source.run_next_day()
        if report.summary.status != "healthy":
            reasons.append(report.summary.reasons[0])
            if report.can_be_released:
                report.confirm(Job())
    return reasons


@contextmanager
def unchecked():
    with patch.object(examining, "judge", lambda *_, **__: examining.Judgement()):
        yield


def cost_of_checks(source):
    """Runs with and without the checks of a snapshot take turns."""
    seconds = {nullcontext: [], unchecked: []}
    for _ in range(21):
        for manner, taken in seconds.items():
            with manner():
                taken.append(source.run_next_day()[1])
    checked, bare = map(median, seconds.values())
    return {"run_ms": round(1000 * checked, 1), "added_percent": round(100 * (checked / bare - 1))}


def main(folder):
    folder.mkdir(parents=True)
    for name, (schema, site, *writers) in SITES.items():
        reasons = [stops(Source(folder / f"{name} {seed}.db", schema, site(seed), *writers)) for seed in range(3)]
        print(json.dumps({"site": name, "days": DAYS, "stops_by_seed": reasons}), flush=True)
    check_costs(folder)
    history_costs(folder)


def check_costs(folder):
    for size in (30, 500):
        source = Source(folder / f"{size}.db", FUND, Fund(size=size), fund_page, fund_texts)
        print(json.dumps({"rows": size, **cost_of_checks(source)}), flush=True)


def history_costs(folder):
    """On a short list, where the store's part of a run shows most."""
    sources = {
        runs: Source(folder / f"{runs} runs.db", FUND, Fund(size=8), fund_page, fund_texts) for runs in (10, 1000)
    }
    for runs, source in sources.items():
        for _ in range(runs):
            source.run_on(source.site.move().records())
    turns = [[source.run_on(source.site.move().records())[1] for source in sources.values()] for _ in range(31)]
    for runs, seconds in zip(sources, zip(*turns, strict=True), strict=True):
        print(json.dumps({"earlier_runs": runs, "run_ms": round(1000 * median(seconds), 1)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
