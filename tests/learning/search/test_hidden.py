"""What a page hides is not there, unless it is only folded away."""

import pytest

import workbench as wb
from tests.learning.pages import assert_reads, each, from_details, from_two_rows, markup, page, rows_of, taught

ROWS = [("Low Tide", "12"), ("Fen Choir", "18"), ("Copper Owl", "9"), ("Ivo Marsh", "14"), ("Sea Holly", "11")]
FIELDS = {"act": "text", "price": "money"}
CARD = '<li class="gig"><h3>{}</h3><span class="cost">£{}</span></li>'
SHEET = "<style>@media print{.cost{display:none}} .gig .was,.u-off{display:none!important} .cost{color:#222}</style>"


@pytest.mark.parametrize("hiding", ['class="cost" hidden', 'class="cost" style="DISPLAY: none"', 'class="cost was"'])
def test_hidden_price_before_the_shown_one_is_passed_over(hiding):
    rules = taught(FIELDS, (page(f"<ul>{each(CARD, ROWS)}</ul>", SHEET), ROWS[:2]))
    stale = CARD.replace("<span", f"<span {hiding}>£99</span><span")
    assert_reads(rules, page(f"<ul>{each(stale, ROWS)}</ul>", SHEET), ROWS)


def test_badge_that_a_saved_sheet_hides_is_no_status(tmp_path):
    rows = [("Low Tide", "Sold out"), ("Fen Choir", None), ("Copper Owl", None), ("Ivo Marsh", "Sold out")]
    card = '<li class="gig {1}"><h3>{0}</h3><span class="badge">Sold out</span></li>'
    items = each(card, [(act, "full" if status else "") for act, status in rows])
    (tmp_path / "on_files").mkdir()
    (tmp_path / "on_files/site.css").write_text(".badge{display:none}.gig.full .badge{display:inline-block}")
    (tmp_path / "on.html").write_text(markup(f"<ul>{items}</ul>", '<link rel="stylesheet" href="./on_files/site.css">'), "utf-8")  # fmt: skip
    from_two_rows({"act": "text", "status": "text"}, wb.load(tmp_path / "on.html"), rows)


def test_rows_folded_behind_show_more_are_records():
    folded = CARD.replace('"gig"', '"gig" style="display:none"')
    html = f'<ul>{each(CARD, ROWS[:3])}{each(folded, ROWS[3:])}</ul><button class="more">Show more</button>'
    from_two_rows(FIELDS, page(html), ROWS)


@pytest.mark.parametrize("blank", [("", ""), ("{{ title }}", "{{ price }}")])
def test_hidden_template_is_no_record(blank):
    template = CARD.replace('"gig"', '"gig u-off"').format(*blank)
    from_two_rows(FIELDS, page(f"<ul>{template}{each(CARD, ROWS)}</ul>", SHEET), ROWS)


def test_copy_for_small_screens_doubles_no_record():
    html = f'<ul class="gigs">{each(CARD, ROWS)}</ul><div class="u-off"><ul class="gigs">{each(CARD, ROWS)}</ul></div>'
    from_two_rows(FIELDS, page(html, SHEET), ROWS)


def test_hidden_row_with_nothing_to_explain_it_is_a_problem():
    rules = taught(FIELDS, (page(f"<ul>{each(CARD, ROWS)}</ul>"), ROWS[:2]))
    hidden = CARD.replace('"gig"', '"gig" hidden')
    result = wb.extract(rules, page(f"<ul>{each(CARD, ROWS[:2])}{each(hidden, ROWS[2:3])}{each(CARD, ROWS[3:])}</ul>"))
    assert [problem.kind for problem in result.problems] == ["hidden_rows"]


def test_rows_in_a_collapsed_block_are_records():
    html = (
        f'<ul class="gigs">{each(CARD, ROWS[:3])}</ul><a href="#rest" aria-expanded="false" aria-controls="rest">All dates</a>'
        f'<div id="rest" class="u-off"><ul class="gigs">{each(CARD, ROWS[3:])}</ul></div>'
    )
    from_two_rows(FIELDS, page(html, SHEET), ROWS)


def test_hidden_twin_is_a_witness():
    def show(shown, twin):
        return page(
            f'<h1>Gala</h1><p class="buy"><b class="cost">£{shown}</b><span itemprop="price" hidden>{twin}</span></p>'
        )

    cases = [(show(price, f"{price}.00"), (price,)) for price in ("12", "18", "9")]
    result = wb.extract(from_details({"price": "money"}, *cases), show("14", "41.00"))
    assert (rows_of(result), [problem.kind for problem in result.problems]) == ([("14",)], ["witness"])
