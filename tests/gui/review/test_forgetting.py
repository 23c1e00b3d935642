from workbench.gui.widgets import Table


def test_field_is_forgotten_from_the_menu(events, analyst):
    analyst.menu("Forget this field's answers…")
    analyst.press("Forget", analyst.dialog)
    assert [analyst.field(name).editor.text() for name in ("title", "price")] == ["", "$25"]
    assert "no rule for title" in analyst.window.statusBar().currentMessage()


def test_preview_lists_the_approved_values_that_yield(events, analyst):
    analyst.type(analyst.field("venue").editor, "Jazz Night")
    analyst.keys("Alt+Right")
    analyst.type(analyst.field("venue").editor, "Folk Club")
    analyst.press("Apply edits")
    [table] = [table for table in analyst.shown(Table) if "yield" in table.accessibleName()]
    assert [table.item(row, 2).text() for row in range(3)] == ["St Anne", "Pier Four", "Corn Exchange"]
    assert "3 approved values would yield" in analyst.space.correcting.bar.text.text()
