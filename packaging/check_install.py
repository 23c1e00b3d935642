"""Check an installed workbench: open the demo in the window, correct its title, and export a script.

Run it with the Python of that installation, from outside the checkout.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.app.application import App
from workbench.app.jobs import Job
from workbench.app.sources.exporting import export
from workbench.gui.start import application


def main() -> int:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    from PySide6.QtTest import QTest

    from workbench.gui.shell.window import Window

    def wait(condition: Callable[[], object]) -> None:
        if not any(QTest.qWait(50) or condition() for _ in range(600)):
            raise TimeoutError("The window did not respond.")

    with TemporaryDirectory() as folder:
        app = App(Path(folder, "store.db"))
        window = Window(app)
        space = window.workspace
        window.show()
        window.source_actions.event_demo()
        wait(lambda: space.page.view.is_ready)
        editor = space.fields.form.rows[0].editor
        editor.selectAll()
        QTest.keyClicks(editor, "Jazz Night")
        space.fields.apply.click()
        wait(lambda: space.correcting.pending)
        space.correcting.commit(also_approve=True)
        window.context.turn(1)
        title = space.fields.form.rows[0].editor.text()
        export(app.store, window.source_actions.current.source, "python", Path(folder, "scraper.py"), Job())
        window.close()
        window.dispose()
    print(f"After the correction, the second page's title is {title!r}.")
    return 0 if title == "Folk Club" else 1


if __name__ == "__main__":
    sys.exit(main())
