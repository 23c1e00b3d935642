"""The longest stall of each thing that one does with many sources: python -m tests.benchmarks.shell [STORE]

Without a store, one of 200 sources is made. A stall is timed on the clock and, since other programs lengthen that, in
the CPU time of this one and of the window's thread.
"""

import gc
import json
import os
import shutil
import sys
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.many_sources import fill
from workbench.app.application import App
from workbench.gui.start import application


def longest_stall(window, action):
    """From the action until all that it started has been shown."""
    from PySide6.QtCore import QEventLoop, QTimer

    ticks = []
    loop, timer = QEventLoop(), QTimer(interval=1)

    def tick():
        ticks.append((time.perf_counter(), time.process_time(), time.thread_time()))
        if len(ticks) == 1:
            action()
        elif not window.context.working and ticks[-1][0] - ticks[0][0] > 0.6:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    gaps = [[end - start for start, end in zip(then, now, strict=True)] for then, now in pairwise(ticks)]
    return [round(1000 * max(gap[clock] for gap in gaps)) for clock in range(3)]


def actions(window):
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    side, lines = window.side_bar, window.board.lines
    stopped = next(line.id for line in lines if line.condition == "quarantined")
    healthy = [line.id for line in lines if line.condition == "healthy"]
    return {
        "overview": lambda: window.go_to(None),
        "scroll": lambda: QTest.keyClick(window.overview.list, Qt.Key.Key_End),
        "search": lambda: QTest.keyClicks(side.search, "f"),
        "clear the search": side.clear_filter,
        "refresh": window.context.reload,
        "inbox": window.show_inbox,
        "a source": lambda: window.go_to(healthy[0]),
        "another source": lambda: window.go_to(healthy[1]),
        "its runs": window.workspace.show_runs,
        "a quarantine": lambda: window.go_to(stopped),
        "new source": window.new_source,
        "overview again": lambda: window.go_to(None),
        "run all": window.running.run_all,
    }


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with TemporaryDirectory() as folder:
        path = Path(folder, "store.db")
        if sys.argv[1:]:
            shutil.copy(sys.argv[1], path)
        else:
            fill(App(path).store, 200)
        application()
        from workbench.gui.shell.window import Window

        window = Window(App(path))
        window.resize(1366, 768)
        window.show()
        gc.freeze()
        longest_stall(window, lambda: time.sleep(1))
        for name, action in actions(window).items():
            print(
                json.dumps({name: dict(zip(("ms", "cpu_ms", "thread_ms"), longest_stall(window, action), strict=True))})
            )
        window.dispose()


if __name__ == "__main__":
    main()
