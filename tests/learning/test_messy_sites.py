"""The learner among menus, banners, related items, adverts and generated names."""

import pytest

import workbench as wb
from tests.learning.pages import (
    assert_reads,
    assert_right_or_doubted,
    each,
    from_details,
    from_two_rows,
    page,
    rows_of,
    taught,
)
from tests.sites import schema

SHOWS = [
    ("Low Tide", "2027-03-05", "12", "Corn Hall"),
    ("The Fen Choir", "2027-03-12", "18", "Net Loft"),
    ("Copper Owl", "2027-04-02", "9", "The Maltings"),
    ("Ivo Marsh: Songs of the Estuary", "2027-04-09", "14", "Corn Hall"),
]
FIELDS = {"title": "text", "date": "date", "price": "money", "venue": "text"}
CARD = '<div class="card"><a href="/e/{2}"><h3 class="title">{0}</h3></a><time class="date">{1}</time><span class="price">£{2}</span><span class="place">{3}</span></div>'


def detail(show, build="a8Xk2", notice="", facts="", price=None):
    title, day, amount, venue = show
    related = each(CARD, [other for other in SHOWS if other != show])
    if price is None:
        price = f'<span class="price">£{amount}</span>'
    return page(
        f'{notice}<ol class="crumbs"><li><a href="/">Home</a></li><li><a href="/on">Music</a></li></ol>'
        f'<div class="trending"><h2>Selling fast</h2>{CARD.format("Winter Gala", "2027-12-01", 40, "Dome")}</div>'
        f'<article id="post-{amount}71" class="Event_root__{build} post-{amount}71"><div class="css-{build.lower()}9"><h1 class="title Event_title__{build}">{title}</h1></div>'
        f'<dl class="Event_facts__{build}">{facts}<dt>Date</dt><dd><time class="date">{day}</time></dd><dt>Venue</dt><dd>{venue}</dd></dl>'
        f'<div class="booking">{price}<small>plus £1.50 fee</small></div></article><section class="related"><h2>You may also like</h2>{related}</section>'
    )


@pytest.fixture(scope="module")
def rules():
    return taught(FIELDS, *((detail(show), [show]) for show in SHOWS[:2]), layout="detail", pages=[detail(SHOWS[2])])


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"build": "Zq71m"},
        {
            "notice": '<div class="alert"><h2 class="title">Lift out of order</h2><time class="date">2027-01-09</time></div>'
        },
        {"facts": "<dt>Ages</dt><dd>14+</dd><dt>Promoter</dt><dd>Reed Live</dd>"},
    ],
    ids=["as taught", "another build", "notice above", "more facts"],
)
def test_detail_page_is_read_from_its_own_record(rules, change):
    assert_reads(rules, detail(SHOWS[3], **change), [SHOWS[3]])


def test_missing_price_is_not_taken_from_a_related_card_or_the_fee(rules):
    result = wb.extract(rules, detail(SHOWS[3], price="<b>Sold out</b>"))
    assert (result.records[0]["price"], [problem.field for problem in result.problems]) == (None, ["price"])


def test_cards_among_a_carousel_and_a_newsletter_box():
    box = '<div class="card card--signup"><h3 class="title">Get our newsletter</h3><form><input name="email"></form></div>'
    html = (
        f'<section class="carousel"><h2>Highlights</h2>{each(CARD, SHOWS[2:])}</section>'
        f'<section class="results"><h2>All events</h2>{each(CARD, SHOWS[:3])}{box}{each(CARD, SHOWS[3:])}</section>'
    )
    from_two_rows(FIELDS, page(html), SHOWS)


def test_cards_in_the_rows_of_a_layout_grid_with_utility_classes():
    card = '<div class="w-1/2 px-4 md:flex"><div class="rounded p-2"><p class="text-lg font-bold">{}</p><p class="text-sm">{}</p><p class="text-sm">{3}</p><p class="mt-2 text-sm">£{2}</p></div></div>'
    card = card.replace("{}", "{0}", 1).replace("{}", "{1}", 1)
    html = each('<div class="flex -mx-4">{}</div>', [(each(card, SHOWS[:2]),), (each(card, SHOWS[2:]),)])
    from_two_rows(FIELDS, page(html), SHOWS)


def test_classes_that_only_the_typed_rows_share_select_no_rows():
    kinds = ["cat-folk month-03 is-soon", "cat-folk month-03 is-soon", "cat-jazz month-04", "cat-talk month-04"]
    cards = [CARD.format(*show).replace('"card"', f'"card {kind}"') for show, kind in zip(SHOWS, kinds, strict=True)]
    from_two_rows(FIELDS, page(f"<div>{''.join(cards)}</div>"), SHOWS)


def test_reduced_price_in_a_later_row_is_never_the_struck_one():
    rules = from_two_rows(FIELDS, page(each(CARD, SHOWS)), SHOWS)
    reduced = each(CARD, SHOWS).replace("£9<", "<del>£20</del> <ins>£9</ins><")
    assert_right_or_doubted(rules, page(reduced), SHOWS)


def test_label_that_stands_twice_is_told_apart_by_its_section():
    def fund(*sections):
        block = '<div class="panel"><h3>{}</h3><table><tr><th>Currency</th><td>GBP</td></tr><tr><th>Ongoing charge</th><td>{}%</td></tr></table></div>'
        return page(each(block, sections))

    from_details(
        {"charge": "percent"},
        (fund(("Retail class", "1.45"), ("Institutional class", "0.65")), ("0.65",)),
        (fund(("Retail class", "1.2"), ("Institutional class", "0.4")), ("0.4",)),
        (fund(("Institutional class", "0.55"), ("Staff class", "0.1"), ("Retail class", "1.3")), ("0.55",)),
    )


@pytest.mark.parametrize(
    "facts",
    ["<dl><dt>{}</dt><dd>{}</dd></dl>", '<table class="facts"><tr><th>{}</th><td>{}</td></tr></table>', '<p class="fact"><b>{}:</b> <span>{}</span></p>'],
)  # fmt: skip
def test_witnesses_on_one_node_do_not_vouch_for_a_value_under_another_label(facts):
    lessons = [(page(facts.format("Venue", venue)), [(venue,)]) for venue in ("Corn Hall", "Net Loft")]
    result = wb.extract(
        taught({"venue": "text"}, *lessons, layout="detail"), page(facts.format("Promoter", "Acme Live"))
    )
    assert rows_of(result) == [(None,)] or result.problems


@pytest.mark.parametrize(("kind", "text"), [("date", "September"), ("money", "Ask at the door"), ("time", "Evening")])
def test_answer_that_is_not_of_type_fails_the_correction(kind, text):
    outcome = wb.correct(schema(value=kind), [wb.Example(page(f'<h2 class="v">{text}</h2>'), [{"value": text}])])
    assert (outcome.rules, [mismatch.diagnosis for mismatch in outcome.mismatches]) == (None, ["not_of_type"])
