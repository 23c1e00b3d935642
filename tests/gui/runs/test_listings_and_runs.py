from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit

from tests.gui.analyst import texts
from tests.sites import EVENTS, classic, modern, schema
from workbench.app.language_model import model_choice
from workbench.app.sources import catalog
from workbench.llm.settings import Choice


def test_rows_are_found_from_clicks_then_rejected_added_and_edited(analyst, job, tmp_path):
    rows = [("item", "Lamp", "oak"), ("item", "Context", "ash"), ("item ad", "Win", "big"), ("item", "Mug", "clay")]
    items = "".join(f'<li class="{kind}" id="{name}1234"><b>{name}</b> <i>{made}</i></li>' for kind, name, made in rows)
    (tmp_path / "p.html").write_text(
        f'<ul>{items}</ul><div class="more"><p class="item"><b>Rug</b> <i>red wool</i></p></div>'
    )
    added = catalog.new_source(analyst.store, "shop", schema("listing", thing="text", made="text"), ["p.html"], job)
    analyst.window.go_to(added.source.id, None)
    analyst.settle()
    pane = analyst.space.fields.rows
    analyst.press("Pick")
    for css in ("#Lamp1234 b", "#Lamp1234 i"):
        analyst.click(css)
    analyst.press("Apply edits")
    assert (pane.count.text(), analyst.script("document.querySelectorAll('[data-wb-row]').length")) == ("4 rows", 4)
    analyst.press("Reject row")
    analyst.click(".ad b")
    assert pane.count.text() == "3 rows"
    analyst.press("Add row")
    analyst.click(".more b")
    assert [texts(pane.table, row)[0] for row in range(pane.table.rowCount())] == ["✎ Lamp", "Context", "Mug", "Rug"]
    analyst.press("Commit")
    analyst.click_cell(pane.table, 1, 1)
    QTest.keyClick(pane.table, Qt.Key.Key_F2)
    analyst.type(editor := pane.table.findChild(QLineEdit), "oak")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    analyst.settle()
    assert texts(pane.table, 1) == ["Context", "✎ oak"]


def test_holdings_demo_heals_then_is_quarantined_and_released_by_a_person(analyst):
    space = analyst.space
    analyst.menu("Add the holdings demo")
    analyst.press("Run the changed page")
    assert texts(space.runs.table, 0)[2:5] == ["↻ healed", "2", "7"]
    analyst.press("Run the changed page")
    assert texts(space.runs.table, 0)[2] == "▲ quarantined"
    analyst.press("Review the new page")
    assert space.guide.text.text().startswith("Check market_value: it does not follow")
    assert space.page.old_view.isVisible()
    assert texts(space.fields.rows.table, 0)[:4] == ["ALDR", "Alder Robotics", "22.0%", "$26,004,000"]
    analyst.press("Accept the repair")
    assert texts(space.runs.table, 0)[2:] == ["✓ healthy", "3", "7", "", "0 added, 7 changed, 0 gone"]
    analyst.press("This is right")
    assert texts(space.runs.table, 0)[2] == "✓ healthy, confirmed"
    analyst.press("Run")  # on the saved pages, of which the new one has replaced the old
    assert texts(space.runs.table, 0)[4] == "7"


def test_held_page_is_corrected_from_the_queue_and_its_group_runs_again(events, cli, analyst, tmp_path):
    for number, name in enumerate(("Late Show", "Early Show")):
        (tmp_path / f"old/x{number}.html").write_text(modern(name, "$4", "Boat Shed"))
    assert cli("run", "shows", "old").code == 1
    analyst.keys("Ctrl+9")
    assert texts(analyst.window.overview.groups, 0) == ["shows", "2", "No field was found"]
    analyst.press("Correct on the page")
    for name, text in {"title": "Late Show", "price": "$4", "venue": "Boat Shed"}.items():
        analyst.type(analyst.field(name).editor, text)
    for button in ("Apply edits", "Commit and approve", "Run its pages again"):
        analyst.press(button)
    assert texts(analyst.space.runs.table, 0)[4:6] == ["7", ""]


def test_pages_are_collected_by_clicking_one_link_of_a_list(events, analyst, site):
    site.routes = {f"/e/{n}": classic(*EVENTS[n]) for n in range(2)}
    site.routes["/"] = '<a href="/about">About</a><ul><li><a href="/e/0">One</a><li><a href="/e/1">Two</a></ul>'
    analyst.menu("Add pages by URL…")
    analyst.dialog.findChild(QPlainTextEdit).setPlainText(f"{site.url}/")
    analyst.dialog.findChildren(QCheckBox)[1].click()
    analyst.press("Fetch")
    analyst.click("li a", analyst.dialog.view)
    assert analyst.dialog.found.text() == "2 items"
    analyst.press("Collect")
    assert [entry.name for entry in analyst.context.review.entries[-2:]] == [f"{site.url}/e/0", f"{site.url}/e/1"]


def test_model_is_off_until_turned_on_and_can_be_tested(analyst, chat):
    chat.script = [{"word": "lantern"}]
    analyst.menu("Language model…")
    dialog = analyst.dialog
    assert not dialog.enabled.isChecked()
    analyst.type(dialog.base_url, f"{chat.url}/v1")
    analyst.type(dialog.model, "small")
    analyst.press("Test")
    assert dialog.verdict.text().startswith("✓ small answered")
    dialog.enabled.click()
    analyst.press("Save")
    assert model_choice(analyst.store) == Choice(enabled=True, base_url=f"{chat.url}/v1", model="small")
