import pytest

import workbench as wb
from tests.sites import EVENT_SCHEMA, EVENTS, FUND, cards, classic, holdings, modern, read, schema, table, teach, values
from workbench.app.sources.templates import template
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Rule, Variant


def at(number, html):
    return wb.Page(html, f"https://site.example/{number}")


KNOWN = [wb.Example(at(n, classic(*event)), [values(event)]) for n, event in enumerate(EVENTS[:3])]
KNOWN_FUND = [wb.Example(at(0, table()), holdings())]
MOVED = [(*row[:2], other[2], row[3]) for row, other in zip(FUND, FUND[1:] + FUND[:1], strict=True)]


@pytest.fixture(scope="module")
def rules():
    return wb.correct(EVENT_SCHEMA, KNOWN).rules


@pytest.fixture(scope="module")
def fund_rules():
    return wb.correct(template("holdings"), KNOWN_FUND).rules


def test_same_layout_with_new_values_is_healthy(rules):
    verdict = wb.heal(rules, KNOWN, at(0, classic(*EVENTS[4])))
    assert (verdict.status, verdict.rules) == ("healthy", rules)


def test_new_layout_with_the_same_values_heals_and_old_pages_still_read(rules):
    verdict = wb.heal(rules, KNOWN, at(0, modern(*EVENTS[0])))
    assert verdict.status == "healed"
    for layout in (classic, modern):
        result = read(verdict.rules, layout(*EVENTS[4]))
        assert (result.texts, result.problems) == ([values(EVENTS[4])], [])


def test_when_both_changed_the_best_proposal_is_ready(rules):
    verdict = wb.heal(rules, KNOWN, at(0, modern("Jazz Night", "$30", "Old Mill")))
    assert (verdict.status, verdict.rules, verdict.reproduced) == ("quarantined", None, ["title", "venue"])
    assert read(verdict.proposal, modern(*EVENTS[1])).texts[0]["venue"] == "Dock Hall"


@pytest.mark.parametrize(
    "html",
    [
        modern(*EVENTS[3]) + "<aside><b>Jazz Night</b><i>$25</i><u>Old Mill</u></aside>",
        "<h1>Salsa Social</h1>" + modern(*EVENTS[0]),
        modern("Jazz Night", "<del>$25</del> <ins>$20</ins>", "Old Mill"),
        modern("Jazz Night", "$25", "<s>Old Mill</s> <ins>Dock Hall</ins>"),
        modern("Jazz Night", "$25", "<strike>Old Mill</strike> <ins>Dock Hall</ins>"),
        modern("Late Jazz Night Special", "$25", "Old Mill"),
        modern("Jazz Night", "$30", "Old Mill").replace("</ul>", "</ul><p>Free delivery over <b>$25</b></p>"),
        modern("Jazz Night", "Sold out", "Old Mill") + '<p><span class="old-price">$25</span></p>',
        modern("Jazz Night", "Sold out", "Old Mill") + '<p><span class="seats">25</span></p>',
        '<meta itemprop="price" content="25">' + modern("Jazz Night", "Sold out", "Old Mill"),
        modern(*EVENTS[3]) + '<a href="/7"><h4>Jazz Night</h4><b>$25</b><i>Old Mill</i></a>',
    ],
)
def test_old_values_that_merely_survive_are_no_repair(rules, html):
    assert wb.heal(rules, KNOWN, at(0, html)).status == "quarantined"


def test_page_with_no_snapshot_cannot_be_healed(rules):
    assert wb.heal(rules, KNOWN, at(9, modern(*EVENTS[0]))).status == "quarantined"


def test_repair_must_hold_on_a_page_that_it_was_not_taught(rules):
    pages = [at(0, modern(*EVENTS[0])), at(1, modern("Folk Club", "$18", "Tickets") + "<p>Dock Hall</p>")]
    assert [wb.heal(rules, KNOWN, page).status for page in pages] == ["healed", "healed"]
    assert wb.heal(rules, KNOWN, pages).status == "quarantined"


def test_field_with_no_confirmed_value_is_never_repaired_unattended(rules):
    partly = [wb.Example(KNOWN[0].page, [{"title": "Jazz Night", "price": "$25"}])]
    verdict = wb.heal(rules, partly, at(0, modern(*EVENTS[0])))
    assert verdict.status == "quarantined"
    assert "venue" in " ".join(verdict.reasons)


def test_new_layout_and_new_values_are_quarantined_even_if_the_rules_still_read():
    old = wb.Example(at(0, f'<meta property="og:title" content="Tides">{classic(*EVENTS[0])}'), [{"title": "Tides"}])
    rules = teach(schema(title="text"), (old.page, old.records[0]))
    assert (
        wb.heal(rules, [old], at(0, f'<meta property="og:title" content="Kilns">{modern(*EVENTS[0])}')).status
        == "quarantined"
    )


@pytest.mark.parametrize(
    ("rows", "status"),
    [
        (FUND, "healed"),
        (FUND[::-1], "healed"),
        (MOVED, "quarantined"),
        ([*FUND, ("F", "Fern", "1%", "$1")], "quarantined"),
    ],
    ids=["same", "reordered", "values moved a row", "extra record"],
)
def test_table_that_becomes_cards(fund_rules, rows, status):
    assert wb.heal(fund_rules, KNOWN_FUND, at(0, cards(rows))).status == status


def test_repair_cannot_learn_to_pass_over_an_extra_record(fund_rules):
    extra = cards([("F", "Fern", "1%", "$1")]).partition('grid">')[2].replace("card", "card new")
    assert wb.heal(fund_rules, KNOWN_FUND, at(0, cards().replace("</section>", extra))).status == "quarantined"


def test_market_value_read_from_the_weight_cell_passes_the_schema_and_fails_the_gate(fund_rules):
    page = at(0, cards().replace("%", ""))
    reads = {"ticker": "b", "name": "h3", "weight": "em", "market_value": "em"}
    wrong = Variant(
        landmarks=("div.card",),
        rows=Rows("div.card"),
        fields={id: Rule((Read(Elements(css)),)) for id, css in reads.items()},
    )
    assert wb.extract(fund_rules.with_variant(1, wrong), page).problems == []
    verdict = wb.heal(fund_rules, KNOWN_FUND, page, earlier=[wrong])
    assert (verdict.status, verdict.proposer) == ("healed", "the learner")
    assert wb.extract(verdict.rules, page).texts[0]["market_value"] == "$3,050,000"


def test_rules_accepted_earlier_are_asked_first(fund_rules):
    accepted = wb.heal(fund_rules, KNOWN_FUND, at(0, cards())).rules.variants[1]
    assert wb.heal(fund_rules, KNOWN_FUND, at(0, cards()), earlier=[accepted]).proposer == "earlier rules"
