"""Times a collection of 150 sources and 15,000 listings, and one ten times as large, in CPU seconds.

    python -m tests.benchmarks.collection [SOURCES...]

Four in five sources are venues with 100 events each. The rest list 100 of those again, under other spellings.
The stores are made by real runs, each under rules of its own, which takes longer than what is timed.
"""

import random
import resource
import sys
import time
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.guards.lists import words
from workbench.app.collections.changes import mornings_changes
from workbench.app.collections.choosing import collect
from workbench.app.collections.merged import newest_merged
from workbench.app.collections.saving import save_merged
from workbench.app.jobs import Job
from workbench.app.review.approval import approve
from workbench.app.runs.running import run_source
from workbench.app.sources.catalog import new_source
from workbench.app.sources.templates import template
from workbench.app.store_settings import change_settings
from workbench.store.store import Store

EVENTS = 100
FIELDS = template("programme")
COLUMNS = ("title", "date", "time", "venue", "price")
SPELLINGS = ("{}", "{} (live)", "{} + support", "The {}", "{}: Album Launch")


def programmes(count, rng):
    """Returns each source's rows."""
    names = [word.title() for word in words(3000, 1)]
    lists = []
    for number in range(count * 4 // 5):
        rows = []
        for _ in range(EVENTS):
            day = date(2097, 3, 1) + timedelta(days=rng.randrange(120))
            title = " ".join(rng.sample(names, rng.randint(2, 3)))
            rows.append((title, day, f"{rng.randint(17, 21)}:{rng.choice(['00', '30'])}", f"{names[number]} Hall", f"£{rng.randint(5, 30)}"))  # fmt: skip
        lists.append(rows)
    listed = [row for rows in lists for row in rows]
    while len(lists) < count:
        lists.append([(rng.choice(SPELLINGS).format(title), *rest) for title, *rest in rng.sample(listed, EVENTS)])
    return [sorted(rows, key=lambda row: row[1:3]) for rows in lists]


def run_all(store, lists, page):
    rules = None
    for number, rows in enumerate(lists):
        body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
        header = "".join(f"<th>{name}</th>" for name in COLUMNS)
        page.write_text(f'<html lang="en"><meta charset="utf-8"><table><tr>{header}</tr>{body}</table></html>', encoding="utf-8")  # fmt: skip
        name = f"source {number}"
        if store.sources.find(name) is None and rules is None:
            source = new_source(store, name, FIELDS, [str(page)], Job()).source
            approve(store, source, Job())
            rules = store.sources.rules(source.id, store.sources.get(source.id).approved)
        elif store.sources.find(name) is None:
            store.sources.approve(
                store.sources.create(name, rules.model_copy(update={"name": name}), "a copy", "").id, 1
            )
        run_source(store, store.sources.named(name), Job(), [str(page)])


def timed(work):
    start = time.process_time()
    result = work()
    return result, time.process_time() - start


def measure(count, folder):
    store = Store(folder / f"{count}.db")
    change_settings(store, {"time_zone": "Europe/London"})
    lists = programmes(count, random.Random(0))
    run_all(store, lists, folder / "page.html")
    guide = collect(store, "guide", [f"source {number}" for number in range(count)])
    merged, merging = min((timed(lambda: newest_merged(store, guide, Job())) for _ in range(2)), key=lambda one: one[1])
    listings = sum(len(event.entries) for event in merged.events)
    print(f"{count:,} sources: {listings:,} listings make {len(merged.events):,} events and {len(merged.unsure):,} questions in {merging:.2f} s")  # fmt: skip
    print(f"  Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    if count <= 150:
        for name in ("guide.csv", "guide.ics"):
            print(f"  Writing {name}: {timed(lambda name=name: save_merged(merged, folder / name))[1]:.2f} s")
        run_all(store, [[*rows[1:-1], (*rows[-1][:4], "£31")] for rows in lists], folder / "page.html")
        merged, again = timed(lambda: newest_merged(store, guide, Job()))
        morning, comparing = timed(lambda: mornings_changes(merged, Job()))
        print(f"  The next day's first merge: {again:.2f} s. Its changes ({morning.counts}): {comparing:.2f} s more")
    store.close()
    return merging


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        times = [measure(int(count), Path(temporary)) for count in sys.argv[1:] or (150, 1500)]
    if times[1:]:
        print(f"The largest costs {times[-1] / times[0]:.1f} times as much as the smallest.")
