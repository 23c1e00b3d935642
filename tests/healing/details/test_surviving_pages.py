import pytest

import workbench as wb
from tests.sites import schema

FUNDS = [("Quay Fund", 54.10), ("Mill Fund", 12.75), ("Dock Fund", 130.20), ("Kiln Fund", 8.42), ("Pier Fund", 77.0)]
SCHEMA = schema(name="text", price="money", as_of="date")


def old_page(number):
    name, price = FUNDS[number]
    body = f'<h1>{name}</h1><p class="p">Price <b>${price:.2f}</b></p><p class="d">As of <i>Dec 14, 2026</i></p>'
    return wb.Page(body, f"https://funds.example/{number}")


def new_page(number, factor=1.02, day=15, more="", name=None):
    price = FUNDS[number][1]
    facts = f"<dt>Price</dt><dd>${price * factor:.2f}</dd><dt>As of</dt><dd>Dec {day}, 2026</dd>"
    body = f"<header><h2>{name or FUNDS[number][0]}</h2></header><dl>{more.format(price)}{facts}</dl>"
    return wb.Page(body, f"https://funds.example/{number}")


def record(number, factor=1.0, day=14):
    name, price = FUNDS[number]
    return {"name": name, "price": f"${price * factor:.2f}", "as_of": f"Dec {day}, 2026"}


KNOWN = [wb.Example(old_page(number), [record(number)]) for number in range(5)]


@pytest.fixture(scope="module")
def rules():
    return wb.correct(SCHEMA, KNOWN).rules


@pytest.mark.parametrize("more", ["", "<dt>Previous close</dt><dd>${:.2f}</dd>"])
def test_amounts_that_follow_on_several_pages_prove_a_repair(rules, more):
    pages = [new_page(number, more=more) for number in range(5)]
    verdict = wb.heal(rules, KNOWN, pages)
    assert verdict.status == "healed", verdict.reasons
    assert [wb.extract(verdict.rules, page).texts for page in pages] == [[record(n, 1.02, 15)] for n in range(5)]


def test_one_page_cannot_prove_a_new_amount(rules):
    verdict = wb.heal(rules, KNOWN, new_page(0, day=14))
    assert (verdict.status, list(verdict.unproved)) == ("quarantined", ["price"])


def test_amounts_that_jump_prove_nothing(rules):
    verdict = wb.heal(rules, KNOWN, [new_page(number, factor=2.0 + number) for number in range(5)])
    assert (verdict.status, list(verdict.unproved)) == ("quarantined", ["price"])


def test_one_renamed_page_does_not_stop_the_rest(rules):
    pages = [new_page(0, name="Harbour Growth"), *map(new_page, range(1, 5))]
    assert wb.extract(wb.heal(rules, KNOWN, pages).rules, pages[0]).texts[0]["name"] == "Harbour Growth"


def test_repair_does_not_move_to_a_date_that_stood_still(rules):
    page = new_page(0, factor=1, more="<dt>Launched</dt><dd>Dec 14, 2026</dd>")
    assert list(wb.heal(rules, KNOWN, page).unproved) == ["as_of"]


RECIPE = schema(title="text", author="text")
SOUP = {"title": "Leek Soup", "author": "Pot Luck"}


def recipe(body):
    return wb.Page(body, "https://pot-luck.example/leek-soup")


@pytest.mark.parametrize(
    ("heading", "status"),
    [
        ('<a href="/">Good things to eat</a>', "healed"),
        ("PotLuck", "healed"),
        ("Simple food", "healed"),
        ("Onion Tart", "quarantined"),
    ],
)
def test_main_heading_may_pass_to_the_sites_name_and_a_value_from_one_margin_to_another(heading, status):
    top = '<header><p>Simple food</p><a href="/tart">Onion Tart</a></header>'
    old = wb.Example(recipe(f'{top}<h1 class="t">Leek Soup</h1><footer><b class="by">Pot Luck</b></footer>'), [SOUP])
    new = recipe(f"<h1>{heading}</h1><section><h2>Leek Soup</h2></section><footer><nav><i>Pot Luck</i></nav></footer>")
    assert wb.heal(wb.correct(RECIPE, [old]).rules, [old], new).status == status
