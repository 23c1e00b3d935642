"""The window's speed and memory: python -m tests.benchmarks.window [STORE]. With a store, only its start is timed."""

import gc
import json
import os
import statistics
import sys
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from workbench.app.application import App
from workbench.gui.start import application
from workbench.store.store import Store


def wait(condition):
    from PySide6.QtCore import QEventLoop, QTimer

    loop, timer = QEventLoop(), QTimer(interval=1)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def drawn(view):
    """Wait until the page has handled all that was sent to it, and has drawn a frame."""
    from workbench.gui.viewer.page_view import WORLD

    frames = []
    view.page().runJavaScript("window.drawn = false; requestAnimationFrame(() => window.drawn = true)", WORLD)
    wait(lambda: view.page().runJavaScript("window.drawn", WORLD, frames.append) or any(frames))


def opened(store):
    from workbench.gui.shell.window import Window

    window = Window(App(store.path))
    window.show()
    gc.freeze()
    if window.context.paged:
        wait(lambda: window.workspace.page.view.is_ready)
        drawn(window.workspace.page.view)
    return window


def in_use(window):
    from PySide6.QtTest import QTest

    from tests.benchmarks.made_up import event

    context, space, keys = window.context, window.workspace, []
    view, editor = space.page.view, space.fields.form.rows[2].editor
    pause = time.perf_counter() + 1
    wait(lambda: context.saved.readings and time.perf_counter() > pause)
    for text in (event(0)[0] + " typo", event(0)[2]):
        editor.selectAll()
        for character in text:
            start = time.perf_counter()
            QTest.keyClicks(editor, character)
            drawn(view)
            keys.append(time.perf_counter() - start)
    context.change(lambda review: review.set_value(0, review.rules.schema.fields[1], event(0)[1]))
    ticks = [time.perf_counter()]
    space.correcting.apply()
    wait(lambda: ticks.append(time.perf_counter()) or not context.busy)
    assert space.correcting.pending
    for _ in range(100):
        context.turn(1)
        wait(lambda: view.is_ready)
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return {
        "key_to_highlight_ms": {"median": round(1000 * statistics.median(keys)), "max": round(1000 * max(keys))},
        "longest_stall_ms": round(1000 * max(b - a for a, b in pairwise(ticks))),
        "after_100_switches_mb": sum(process.memory_full_info().pss for process in processes) >> 20,
    }


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    if sys.argv[1:]:
        window = opened(Store(Path(sys.argv[1])))
        ticks_since_boot = int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19])
        figures = {"start_to_paint_s": round(time.clock_gettime(time.CLOCK_BOOTTIME) - ticks_since_boot / 100, 2)}
    else:
        from tests.benchmarks.made_up import page
        from tests.sites import EVENT_SCHEMA
        from workbench import Page, Ruleset

        folder = TemporaryDirectory()
        store = Store(Path(folder.name, "store.db"))
        source = store.sources.create("shows", Ruleset(schema=EVENT_SCHEMA), "the benchmark", "")
        for number in range(20):
            store.pages.save(source.id, Page(page(number, 500), name=f"{number}.html"))
        figures = in_use(window := opened(store))
    print(json.dumps(figures))
    window.dispose()


if __name__ == "__main__":
    main()
