"""The window's speed and memory.

python -m tests.benchmarks.window pages | many-pages | many-rows | programmes FOLDER | start STORE

Each time is given on the clock, and as the CPU time of the window's process, which a busy machine changes less.
"""

import gc
import gzip
import json
import multiprocessing
import os
import statistics
import sys
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from workbench.app.application import App
from workbench.gui.start import application
from workbench.store.store import Store

TICKS = []


def now():
    return time.perf_counter(), time.process_time()


def wait(condition):
    from PySide6.QtCore import QEventLoop, QTimer

    loop, timer = QEventLoop(), QTimer(interval=1)
    timer.timeout.connect(lambda: TICKS.append(now()) or (condition() and loop.quit()))
    timer.start()
    loop.exec()
    timer.stop()


def drawn(view):
    """Wait until the page has handled all that was sent to it, and has drawn a frame."""
    from workbench.gui.viewer.page_view import WORLD

    frames = []
    view.page().runJavaScript("window.drawn = false; requestAnimationFrame(() => window.drawn = true)", WORLD)
    wait(lambda: view.page().runJavaScript("window.drawn", WORLD, frames.append) or any(frames))


def opened(store):
    from workbench.gui.shell.window import Window

    window = Window(App(store.path))
    window.resize(1366, 768)
    window.show()
    gc.freeze()
    return window


def settle(window):
    wait(lambda: not window.context.working and (window.workspace.page.view.is_ready or not window.context.paged))


def rest(seconds):
    end = time.perf_counter() + seconds
    wait(lambda: time.perf_counter() > end)


@contextmanager
def stalls(figures, name, window):
    TICKS[:] = [now()]
    yield
    settle(window)
    rest(1)  # what is left over is freed after the work
    gaps = [(after[0] - before[0], after[1] - before[1]) for before, after in pairwise(TICKS)]
    figures[name] = {"stall_ms": round(1000 * max(g[0] for g in gaps)), "cpu_ms": round(1000 * max(g[1] for g in gaps))}
    print(name, figures[name], file=sys.stderr, flush=True)  # a large source takes minutes


def add_source(store, name, schema, pages):
    """In a process of its own, so that the window's memory and caches are those of a window that opens it."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_add_source, (store.path, name, schema, pages))


def _add_source(path, name, schema, pages):
    from workbench.app.jobs import Job
    from workbench.app.sources.catalog import guessed_rules

    store = Store(path)
    with store.transaction():
        source = store.sources.create(name, guessed_rules(schema, pages[:10], Job()), "suggestions", "")
        for page in pages:
            store.pages.save(source.id, page)
    return source.id


def events(store, count, kilobytes):
    from tests.benchmarks.made_up import page
    from tests.sites import EVENT_SCHEMA
    from workbench import Page

    pages = [Page(page(number, kilobytes), name=f"{number}.html") for number in range(count)]
    return add_source(store, "shows", EVENT_SCHEMA, pages)


def pages(store, window):
    """Twenty pages of 500 KB: typing, and memory after a hundred turns."""
    from PySide6.QtTest import QTest

    from tests.benchmarks.made_up import event

    window.go_to(events(store, 20, 500))
    settle(window)
    space, keys = window.workspace, []
    space.record.edit(2)
    for character in event(0)[0] + " typo":
        start = time.perf_counter()
        QTest.keyClicks(space.record.rows[2].editor, character)
        drawn(space.page.view)
        keys.append(1000 * (time.perf_counter() - start))
    space.record.rows[2].editor.clear()
    figures = {"key_to_highlight_ms": {"median": round(statistics.median(keys)), "max": round(max(keys))}}
    with stalls(figures, "100 turns", window):
        for _ in range(100):
            window.context.turn(1)
            settle(window)
    rest(0.5)
    processes = [psutil.Process(), *(p for p in psutil.Process().children(recursive=True) if "Qt" in p.name())]
    return figures | {
        "memory_mb": _memory(processes) >> 20,
        "pss_mb": sum(p.memory_full_info().pss for p in processes) >> 20,
    }


def _memory(processes):
    """As if they ran alone: what each has to itself, and each mapped file once. PSS falls when others use Qt too."""
    own, files = 0, {}
    for process in processes:
        for part in process.memory_maps():
            own += part.pss if part.anonymous == part.rss else part.anonymous
            files[part.path] = max(files.get(part.path, 0), part.rss - part.anonymous)
    return own + sum(files.values())


def in_use(window, source):
    context, space, figures = window.context, window.workspace, {}
    records = space.records
    with stalls(figures, "open", window):
        window.go_to(source)
    with stalls(figures, "scroll", window):
        for step in range(1, 21):
            records.table.verticalScrollBar().setValue(step * records.table.rowCount() // 20)
            wait(lambda: True)
    with stalls(figures, "sort", window):
        records.sort_by(records.table.fields[1])
    with stalls(figures, "search", window):
        records.search.setText("a 1")
    with stalls(figures, "group", window):
        records.by_form.click()
    with stalls(figures, "go to a row", window):
        records.table.setCurrentCell(records.table.rowCount() // 2, 1)
    with stalls(figures, "edit", window):
        context.change(lambda review: review.confirm(review.line, review.field))
    assert context.editing.passed
    with stalls(figures, "save", window):
        space.correcting.save()
    return figures | {"rows": len(context.records.rows)}


def many_pages(store, window):
    return in_use(window, events(store, 3000, 4))


def many_rows(store, window, per_page="50000"):
    from tests.sites import table
    from workbench import Page
    from workbench.app.sources.templates import template

    rows = [(f"T{n}", f"Firm a{n}", f"0.00{n % 3 + 1}%", f"${(n % 3 + 1) * 1000:,}") for n in range(50_000)]
    size = int(per_page)
    listed = [Page(table(rows[at : at + size]), name=f"{at}.html") for at in range(0, len(rows), size)]
    return in_use(window, add_source(store, "fund", template("holdings"), listed))


def programmes(store, window, folder):
    """On each, one typed value: the first that the guess has wrong, or else the second row's date."""
    from workbench import Page, Schema

    times = []
    for path in sorted(Path(folder).glob("*/case.json")):
        case = json.loads(path.read_bytes())
        saved = datetime.fromisoformat(case["saved_at"]).replace(tzinfo=UTC)
        page = Page(gzip.decompress(path.with_name("page.html.gz").read_bytes()), case["url"], saved)
        schema = Schema(
            layout="listing", fields=[{"name": name, "type": kind} for name, kind in case["fields"].items()]
        )
        window.go_to(_add_source(store.path, case["name"], schema, [page]))
        settle(window)
        line, field, text = _edit(window.context, case["rows"])
        table = window.workspace.records.table
        before, start = table.arranged.records, now()
        window.context.change(lambda review: review.set_value(line, field, text))  # noqa: B023
        wait(lambda: table.arranged.records is not before)  # noqa: B023
        times.append([after - earlier for earlier, after in zip(start, now(), strict=True)])
        settle(window)
    wall, cpu = zip(*times, strict=True)
    return {
        "programmes": len(times),
        "edit_to_preview_s": {"median": round(statistics.median(wall), 2), "max": round(max(wall), 2)},
        "cpu_s": {"median": round(statistics.median(cpu), 2), "max": round(max(cpu), 2)},
    }


def _edit(context, truth):
    schema, rows = context.review.rules.schema, context.records.rows
    for line, (row, true) in enumerate(zip(rows, truth, strict=False)):
        for field in schema.fields:
            text = true.get(field.name)
            if isinstance(text, str) and text not in row.shown(field):
                return line, field, text
    line = min(1, max(0, len(rows) - 1))
    return line, schema.field("date"), truth[line]["date"]


def start(path):
    window = opened(Store(Path(path)))
    if window.context.review:
        wait(lambda: window.workspace.page.view.is_ready)
        drawn(window.workspace.page.view)
    ticks_since_boot = int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19])
    return window, {"start_to_paint_s": round(time.clock_gettime(time.CLOCK_BOOTTIME) - ticks_since_boot / 100, 2)}


def main(name, *arguments):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    with TemporaryDirectory() as folder:
        if name == "start":
            window, figures = start(*arguments)
        else:
            store = Store(Path(folder, "store.db"))
            window = opened(store)
            measure = {"pages": pages, "many-pages": many_pages, "many-rows": many_rows, "programmes": programmes}
            figures = measure[name](store, window, *arguments)
        print(json.dumps(figures))
        window.dispose()


if __name__ == "__main__":
    main(*sys.argv[1:])
