from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QRadioButton

from tests.gui.shell.driving import click_source, notice_commands, side_names
from tests.watching import Hall


def test_a_whole_source_is_handed_over_and_fetches_only_after_a_yes(cli, site, analyst):
    Hall(cli, site=site)
    notice_commands(analyst)
    click_source(analyst, "hall")
    analyst.menu("Export rules or source…")
    next(box for box in analyst.dialog.findChildren(QRadioButton) if box.text() == "The whole source").click()
    file = Path("hall.source").absolute()
    analyst.will_save_as(file)
    analyst.press("Export…", analyst.dialog)
    site.requests.clear()
    for answer, fetches in (("Not now", False), ("Agree", True)):
        analyst.context.app.named("hall").delete()
        analyst.context.reload()
        analyst.drop(file)
        assert analyst.dialog.findChild(QPlainTextEdit).toPlainText().startswith(f"{site.url}/hall")
        analyst.press(answer, analyst.dialog)
        assert analyst.context.review.source.fetches is fetches
    assert (side_names(analyst), site.requests) == (["hall"], [])
