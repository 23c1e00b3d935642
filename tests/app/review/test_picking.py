import pytest

from tests.sites import schema, table
from workbench.app.review.edits import change_rules
from workbench.app.review.offers import new_field_for, offer_for
from workbench.app.review.picking import Picker, Refused, can_reject_rows
from workbench.app.review.sides import Sides
from workbench.app.sources import catalog

BILL = "".join(
    f'<h2>{day} March 2027</h2><div class="gig"><h3><a href="/e/{day}">{act}</a></h3><img src="/{day}.png">'
    f'<p class="when">Doors 19:00, show 20:30</p><p class="cost">£{day}</p><p class="room">Hall {act[0]}</p>'
    f"<p>Age: <i>1{day}</i></p></div>"
    for day, act in ((5, "Moss Trio"), (6, "Reed Choir"), (7, "Low Tide"))
)


@pytest.fixture
def bill(store, job, tmp_path):
    (tmp_path / "p.html").write_text(f'<html lang="en"><meta charset="utf-8">{BILL}<p id="end">Bye</p>', "utf-8")
    fields = schema("listing", title="text", date="date", time="time", price="money", venue="text", image="image")
    return Sides(store, catalog.new_source(store, "bill", fields, ["p.html"], job).source.id).own


@pytest.mark.parametrize(
    ("css", "name"),
    [("h3 a", "title"), ("h2", "date"), (".when", "time"), (".cost", "price"), (".room", "venue"), ("img", "image")],
)
def test_likeliest_field_is_offered_first_even_with_no_rules(bill, css, name):
    change_rules(bill.store, bill.source, bill.rules.model_copy(update={"variants": ()}), "No rules")
    bill = Sides(bill.store, bill.source.id).own
    assert offer_for(bill, bill.document.select(css)[1]).likely[0].field.name == name


def test_offer_names_its_row_and_each_time_in_the_text(bill):
    offer = offer_for(bill, bill.document.select(".when")[1])
    assert (offer.line, {use.text for use in offer.likely if use.field.name == "time"}) == (1, {"19:00", "20:30"})
    for word in ("19:00,", "20:30"):
        assert offer_for(bill, bill.document.select(".when")[1], word=word).likely[0].text == word[:5]
    assert offer_for(bill, bill.document.select("h2")[2]).line == 2
    assert offer_for(bill, bill.document.select("#end")[0]).line is None


@pytest.mark.parametrize(("css", "proposed"), [("i", ("age", "number")), (".cost", ("cost", "money"))])
def test_new_field_is_named_and_typed_from_the_page(bill, css, proposed):
    assert new_field_for(bill, bill.document.select(css)[0], "") == proposed


def test_click_is_widened_narrowed_and_added_to(events, store):
    review = Sides(store, 1).own
    [price] = review.document.select("main .price")
    field = review.rules.schema.fields[2]
    picker = Picker()
    texts = []
    for step in (
        lambda: picker.use(review, 0, field, price),
        lambda: picker.widen(review),
        lambda: picker.narrow(review),
        lambda: picker.use(review, 0, field, review.document.select("h1")[0], add=True),
    ):
        step()
        texts.append(review.cell(0, field).text)
    assert texts == ["$25", "From $25", "$25", "$25 | Jazz Night"]
    review.focus(0, 0)
    picker.follow(review)
    assert picker.trail == []


def test_click_with_no_value_is_refused_and_changes_nothing(bill):
    with pytest.raises(Refused, match="no text there"):
        Picker().use(bill, 0, bill.field, bill.document.select("img")[0])
    assert bill.editing.edit.is_empty


def test_row_is_rejected_and_brought_back(fund, store):
    review = Sides(store, 1).own
    review.reject_row(1)
    assert [line.row for line in review.lines] == [0, 2, 3, 4]
    review.add_row(review.document.select("td")[4])
    assert [line.row for line in review.lines] == [0, 1, 2, 3, 4]


def test_a_row_that_is_a_line_cannot_be_rejected(cli, answer, store, tmp_path):
    (tmp_path / "p.html").write_text("<p>Low Tide: £12<br>Fen Choir: £18<br>Copper Owl: £9</p>", encoding="utf-8")
    fields = '[{"name": "act", "type": "text"}, {"name": "price", "type": "money"}]'
    (tmp_path / "s.json").write_text(f'{{"layout": "listing", "fields": {fields}}}')
    cli("add", "bill", "p.html", "--schema", "s.json")
    answer("bill", {"p.html": [{"act": "Low Tide", "price": "£12"}, {"act": "Fen Choir", "price": "£18"}]})
    assert not can_reject_rows(Sides(store, 1).own)


def test_column_that_no_field_reads_is_offered_under_its_header(store, job, tmp_path):
    (tmp_path / "p.html").write_text(table())
    review = Sides(
        store, catalog.new_source(store, "fund", schema("listing", name="text"), ["p.html"], job).source.id
    ).own
    ticker, name = review.document.select("td")[:2]
    assert [offer_for(review, cell).new_column for cell in (ticker, name)] == ["Ticker", ""]
    assert new_field_for(review, ticker, "") == ("ticker", "text")
