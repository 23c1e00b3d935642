"""What a repair must prove, through `heal` alone. Each redesign is refused for one reason, and heals without it."""

import pytest

import workbench as wb
from tests.guards.lists import SHOWS, cards, html, renamed, scaled, shows, stock, table
from tests.sites import EVENT_SCHEMA, EVENTS, classic, modern, schema, values

VALUED = schema("listing", code={"key": True}, name="text", value="money")
ROWS = [{name: row[name] for name in ("code", "name", "value")} for row in stock()]


def page(body):
    return wb.Page(html(body), "https://quay.example/list")


def healer(fields, rows, layout=table):
    """Teaches a listing, and returns a function that gives the verdict on a new body for its page."""
    known = [wb.Example(page(layout(rows)), rows)]
    rules = wb.correct(fields, known).rules
    return lambda body: wb.heal(rules, known, page(body))


def assert_heals(heal, rows):
    verdict = heal(cards(rows))
    assert verdict.status == "healed", verdict.reasons
    assert wb.extract(verdict.rules, page(cards(rows))).texts == rows


@pytest.fixture(scope="module")
def heal_stock():
    return healer(VALUED, ROWS)


@pytest.fixture(scope="module")
def heal_shows():
    return healer(SHOWS, shows())


def scattered(share):
    return scaled(scaled(ROWS, "value", 1 + share, only=range(0, 20, 2)), "value", 1 - share, only=range(1, 20, 2))


@pytest.mark.parametrize(
    ("field", "unproved", "proved"),
    [
        pytest.param("name", renamed(ROWS, 6), renamed(ROWS, 2), id="six names of twenty differ"),
        pytest.param("value", scattered(0.3), scattered(0.1), id="each amount is off by a third"),
        pytest.param("value", scaled(ROWS, "value", 1.7), scaled(ROWS, "value", 1.3), id="all amounts rise by 70%"),
    ],
)
def test_field_that_does_not_follow_the_survivors_is_unproved(heal_stock, field, unproved, proved):
    verdict = heal_stock(cards(unproved))
    assert (verdict.status, list(verdict.unproved)) == ("quarantined", [field])
    assert_heals(heal_stock, proved)


def test_few_survivors_do_not_prove_many_new_rows():
    heal = healer(SHOWS, shows(4))
    assert heal(cards(shows(4) + shows(24, seed=2, month="April"))).status == "quarantined"
    assert_heals(heal, shows(4) + shows(8, seed=2, month="April"))


def test_repair_may_not_lose_a_third_of_the_coming_events(heal_shows):
    assert heal_shows(cards(shows()[:5] + shows()[12:])).status == "quarantined"
    assert_heals(heal_shows, shows()[:5] + shows()[7:])


def test_rows_that_stand_apart_from_the_survivors_are_not_taken_for_records(heal_shows):
    others = shows(3, seed=2, month="April")
    body = f"{cards(shows())}<div><div>{cards(others)}</div></div>"
    assert heal_shows(body).status == "quarantined"
    assert_heals(heal_shows, shows() + others)


def test_field_that_every_record_had_may_not_be_empty_after_a_repair(heal_shows):
    new = shows(3, seed=2, month="April")
    verdict = heal_shows(cards(shows() + [row | {"price": None} for row in new]))
    assert (verdict.status, list(verdict.unproved)) == ("quarantined", ["price"])


def test_many_new_rows_that_look_unlike_the_records_refute_a_repair(heal_shows):
    odd = [row | {"title": f"{number}0{number}"} for number, row in enumerate(shows(6, seed=2, month="April"), 1)]
    assert heal_shows(cards(shows() + odd)).status == "quarantined"
    assert heal_shows(cards(shows() + odd[:1])).status == "healed"


def unlabelled(rows):
    return "".join("<div>" + "".join(f"<p>{text}</p>" for text in row.values()) + "</div>" for row in rows)


def assert_refused_or_still_read(verdict, old_page, old_texts):
    """Nothing in the markup tells the two layouts apart, so a repair is hard to find. It is not forbidden."""
    assert verdict.status != "healthy"
    assert verdict.rules is None or wb.extract(verdict.rules, old_page).texts == old_texts


def test_repair_of_a_listing_leaves_its_old_page_readable():
    turned = [{"value": row["value"], "code": row["code"], "name": row["name"]} for row in ROWS]
    verdict = healer(VALUED, ROWS, unlabelled)(unlabelled(turned))
    assert_refused_or_still_read(verdict, page(unlabelled(ROWS)), ROWS)


def event_pages(layout, events=EVENTS):
    return [wb.Page(layout(*event), f"https://quay.example/{event[0].replace(' ', '-')}") for event in events]


def known_events(layout, events=EVENTS):
    return [wb.Example(old, [values(event)]) for old, event in zip(event_pages(layout, events), events, strict=True)]


def test_repair_of_a_detail_source_leaves_its_old_pages_readable():
    known = known_events(lambda title, price, venue: html(f"<p>{title}</p><p>{price}</p><p>{venue}</p>"))
    turned = event_pages(lambda title, price, venue: html(f"<p>{price}</p><p>{venue}</p><p>{title}</p>"))
    verdict = wb.heal(wb.correct(EVENT_SCHEMA, known).rules, known, turned)
    assert_refused_or_still_read(verdict, known[0].page, known[0].records)


@pytest.mark.parametrize(("price", "status"), [("$20,270,305", "quarantined"), ("$95", "healed")])
def test_repair_is_refuted_by_an_amount_out_of_all_scale_on_a_new_page(price, status):
    known = known_events(classic)
    new = event_pages(modern, [*EVENTS, ("Drum Circle", price, "Dock Hall")])
    assert wb.heal(wb.correct(EVENT_SCHEMA, known).rules, known, new).status == status


def test_field_with_no_confirmed_value_does_not_go_empty_in_a_repair():
    places = {"title": "h1.name", "price": "main .price", "venue": "table.info tr:last-child td"}
    fields = {name: {"reads": [{"place": {"kind": "elements", "css": css}}]} for name, css in places.items()}
    fields["title"] |= {"filled": True, "expected": True}
    rules = wb.Ruleset.model_validate({"format": 2, "schema": EVENT_SCHEMA, "variants": [{"fields": fields}]})
    known = []
    for old, (title, price, _) in zip(event_pages(classic), EVENTS, strict=True):
        known.append(wb.Example(old, [{"title": title, "price": price}]))
    verdict = wb.heal(rules, known, event_pages(modern))
    assert (verdict.status, list(verdict.unproved)) == ("quarantined", ["venue"])
