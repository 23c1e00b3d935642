from tests.gui.analyst import texts
from tests.learning.guesses.pages import page, programme, table


def test_a_dropped_page_opens_on_its_rows_and_another_list_is_one_press_away(analyst, tmp_path):
    past = table(("Date", "Event"), [("3 May 2026", "Old Salt"), ("9 May 2026", "Rope Walk"), ("1 June 2026", "Tar")])
    (tmp_path / "p.html").write_text(page(programme() + past).html, encoding="utf-8")
    analyst.drop(tmp_path / "p.html")
    analyst.type(analyst.dialog.name, "Pier")
    analyst.press("Create")
    rows = analyst.space.fields.rows
    assert texts(rows.table, 0)[:3] == ["Moss Trio", "5 March 2027", "20:00"]
    analyst.press("Try another list")
    assert texts(rows.table, 0)[:2] == ["Old Salt", "3 May 2026"]
