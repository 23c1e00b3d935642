"""What each run adds to the store, and what it costs after many: python -m tests.benchmarks.store_growth [EXAM/data]"""

import gzip
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import workbench as wb
from tests.benchmarks.large import FIELDS, holdings, page
from workbench.app.jobs import Job
from workbench.app.review.approval import approve
from workbench.app.runs.retention import set_retention
from workbench.app.runs.running import run_source
from workbench.app.sources.templates import template
from workbench.store.store import Store

MADE_UP = wb.Schema(layout="listing", fields=FIELDS)
_SIZES = ("page_count", "freelist_count", "page_size")


def as_csv(rows):
    return "\n".join(["Ticker,Name,Weight,Market value", *('{},{},{},"{}"'.format(*row) for row in rows), ""])


def kilobytes(store):
    with closing(sqlite3.connect(store.path)) as db:
        pages, free, size = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in _SIZES)
        return (pages - free) * size / 1000


def report(title, schema, name, days):
    """Approve the guess for the first day, run the others, and then prune all that may be."""
    with TemporaryDirectory() as folder:
        store, file = Store(Path(folder, "store.db")), Path(folder, name)
        file.write_bytes(next(days))
        source = store.sources.create("fund", wb.suggest(schema, [wb.load(file)]), "", "")
        store.pages.save(source.id, wb.load(file))
        approve(store, source, all_pages=True)
        first, seconds, rows = kilobytes(store), [], 0
        for content in days:
            file.write_bytes(content)
            start = process_time()
            rows = max(rows, run_source(store, store.sources.named("fund"), Job(), [str(file)]).summary.records)
            seconds.append(process_time() - start)
        grown = kilobytes(store) - first
        set_retention(store, 0)
        pruned = 1 - (kilobytes(store) - first) / grown
        print(f"{title}: {len(seconds)} runs of {rows:,} rows add {grown / len(seconds):.0f} kB each.", end=" ")
        print(f"Retention prunes {pruned:.0%}. Runs 7 to 16 take {1000 * median(seconds[6:16]):.0f} ms,", end=" ")
        print(f"and the last ten {1000 * median(seconds[-10:]):.0f} ms.", flush=True)


def main(data=None):
    report("HTML", MADE_UP, "fund.html", (page(holdings(5000, day)).encode() for day in range(17)))
    report("CSV", MADE_UP, "fund.csv", (as_csv(holdings(5000, day)).encode() for day in range(17)))
    report("A year", MADE_UP, "fund.html", (page(holdings(200, day)).encode() for day in range(251)))
    if data:
        files = sorted(Path(data, "funds/ishares-ivv-days").glob("*.gz"))
        report("Real", template("holdings"), "fund.csv", (gzip.decompress(file.read_bytes()) for file in files))


if __name__ == "__main__":
    main(*sys.argv[1:])
