"""A run of 50 pages with 1,000 linked pages on a loopback site, beside the time that fetching them alone takes.

python -m tests.benchmarks.routes
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.routes.venue import Show, Venue, details, fields, unless_known
from tests.servers import Site
from workbench.app.jobs import Job
from workbench.app.review.approval import approve
from workbench.app.runs.running import run_source
from workbench.app.sources import catalog
from workbench.fetching.client import Client, Manners
from workbench.store.store import Store

PAGES, ROWS = 50, 20


def large_venue(site):
    venue = Venue(site, per_page=ROWS)
    acts = [show.title for show in venue.shows]
    venue.shows = [
        Show(n, f"{acts[n % 12]} with {acts[n // 12 % 12]} {n // 144}", 1 + n // 36, 8 + n % 31)
        for n in range(PAGES * ROWS)
    ]
    for number in range(1, PAGES + 1):
        site.routes[venue.path(number)] = venue.listed(number)
    for show in venue.shows:
        site.routes[show.path] = lambda request, show=show: unless_known(request, details(show))
    return venue


def timed(what, action):
    """This thread's own time, which leaves out the server's."""
    start = time.thread_time()
    result = action()
    print(f"{what}: {time.thread_time() - start:.2f} s of CPU")
    return result


def fetch_all(site, job):
    with closing(Client(manners=job.manners)) as client:
        for path in site.routes:
            client.get(site.url + path, client.reach(site.url))


def main():
    site = Site()
    venue = large_venue(site)
    job = Job(manners=Manners(delay=0))
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder, "store.db"))) as store:
        timed("fetching alone", lambda: fetch_all(site, job))
        source = timed("add", lambda: catalog.new_source(store, "pier", fields(), [venue.url], job)).source
        approve(store, source, all_pages=True)
        for what in ("first run", "second run"):
            print(" ", timed(what, lambda: run_source(store, store.sources.get(source.id), job)).sentence)
    site.stop()


if __name__ == "__main__":
    main()
