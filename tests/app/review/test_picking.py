from workbench.app.review.picking import Picker
from workbench.app.review.review import Review


def picker(mode):
    made = Picker()
    made.set_mode(mode)
    return made


def test_click_is_widened_narrowed_and_added_to(events, store):
    review = Review(store, 1)
    review.focus(0, 2)
    [price] = review.document.select("main .price")
    assert not picker("off").click(review, price).edited
    picking = picker("value")
    texts = []
    for step in (
        lambda: picking.click(review, price),
        lambda: picking.widen(review),
        lambda: picking.narrow(review),
        lambda: picking.click(review, review.document.select("h1")[0], add=True),
    ):
        assert step().edited
        texts.append(review.cell(0, review.field).text)
    assert texts == ["$25", "From $25", "$25", "$25 | Jazz Night"]
    picking.pick_for(review, 2)
    assert (picking.mode, picking.trail) == ("off", [])


def test_click_in_a_table_fills_its_own_row_and_moves_on(fund, store):
    review = Review(store, 1)
    assert picker("value").click(review, review.document.select("td")[8]).moved
    assert (review.line, review.column, review.edits_of(review.page_id, review.rules.schema.fields[0])) == (
        2,
        1,
        ["CNDL"],
    )


def test_rows_are_rejected_and_a_click_outside_them_is_refused(fund, store):
    review = Review(store, 1)
    cell = review.document.select("td")[4]
    assert picker("add row").click(review, cell).refusal == "That is already a row."
    assert picker("reject row").click(review, review.document.select("h1")[0]).refusal
    assert picker("reject row").click(review, cell).rows_changed
    assert [(line.row, review.cell(n, review.field).state) for n, line in enumerate(review.lines)] == [
        (row, "confirmed") for row in (0, 2, 3, 4)
    ]


def test_a_row_that_is_a_line_is_not_rejected_in_silence(cli, answer, store, tmp_path):
    (tmp_path / "p.html").write_text("<p>Low Tide: £12<br>Fen Choir: £18<br>Copper Owl: £9</p>")
    fields = '[{"name": "act", "type": "text"}, {"name": "price", "type": "money"}]'
    (tmp_path / "s.json").write_text(f'{{"layout": "listing", "fields": {fields}}}')
    cli("add", "bill", "p.html", "--schema", "s.json")
    answer("bill", {"p.html": [{"act": "Low Tide", "price": "£12"}, {"act": "Fen Choir", "price": "£18"}]})
    review = Review(store, 1)
    assert "lines of text" in picker("reject row").click(review, review.document.select("p")[0]).refusal
