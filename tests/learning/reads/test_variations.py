"""Pages that differ from the taught ones in their wording, their lists or their names."""

import json
from dataclasses import replace

import pytest

import workbench as wb
from tests.learning.pages import assert_reads, from_details, page, rows_of, taught
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Rule
from workbench.runtime.rules.steps import Between, Find

MANY = {"type": "text", "many": True}


def kinds(result):
    return {problem.kind for problem in result.problems}


def test_each_wording_of_an_element_gets_a_read_where_one_read_would_fit_by_chance():
    def record(title, line):
        return page(f'<h1>{title}</h1><a id="maker" href="/m">{line}</a>')

    from_details(
        {"label": "text"},
        (record("Heron sampler", "Label: Heron"), ("Heron",)),
        (record("Sluice at ten", "More from Sluice"), ("Sluice",)),
        (record("Night songs", "Label: Tidal Works"), ("Tidal Works",)),
    )


def links(cast, crew):
    cast, crew = (", ".join(f'<a href="/p">{name}</a>' for name in names) for names in (cast, crew))
    return page(f"<h1>Gala</h1><p><b>Cast:</b> {cast} <b>Crew:</b> {crew}</p>")


def terms(cast, crew):
    cast, crew = ("".join(f"<dd>{name}</dd>" for name in names) for names in (cast, crew))
    return page(f"<h1>Gala</h1><dl><dt>Cast</dt>{cast}<dt>DJ</dt>{crew}</dl>")


@pytest.mark.parametrize("credits", [links, terms])
@pytest.mark.parametrize("given", [["Ada Fenn"], ["Ada Fenn", "Bo Marsh"]])
def test_a_label_has_all_the_items_up_to_the_next_label(credits, given):
    later = ["Cy Weir", "Di Lark", "Ed Reed"]
    from_details({"cast": MANY}, (credits(given, ["Flo Kiln"]), (given,)), (credits(later, ["Gus Ferry"]), (later,)))


def test_a_list_is_learned_without_its_subheadings():
    def bill(*lines):
        return page('<h1>Gala</h1><ul class="bill">' + "".join(f"<li>{line}</li>" for line in lines) + "</ul>")

    from_details(
        {"acts": MANY},
        (bill("Hall:", "Fen Choir", "Low Tide", "Cellar:", "Weir"), (["Fen Choir", "Low Tide", "Weir"],)),
        (bill("Reed Beds", "Yard:", "KILN"), (["Reed Beds", "KILN"],)),
    )


def test_doubled_brackets_in_structured_data_are_read_as_the_page_shows_them():
    def show(name):
        data = json.dumps({"@type": "Event", "name": name})
        return page("<p>Tonight</p>", f'<script type="application/ld+json">{data}</script>')

    from_details({"title": "text"}, (show("Weir (live)"), ("Weir (live)",)), (show("Kiln ((solo))"), ("Kiln (solo)",)))


def test_a_labelled_value_is_preferred_to_one_in_the_summary():
    def show(summary, line):
        return page(f'<h1>Gala</h1><p class="when">{line}</p>', f'<meta name="description" content="{summary}">')

    lesson = (show("Gala at 21:00 tonight", "Doors: 20:00 / Start: 21:00"), [("21:00",)])
    doors_only = show("Gala at 19:00 tonight", "Doors: 19:00")
    saved = [doors_only, *(show(f"Gala at {at} tonight", f"Start: {at}") for at in ("18:00", "17:00"))]
    result = wb.extract(taught({"hour": "text"}, lesson, layout="detail", pages=saved), doors_only)
    assert rows_of(result) == [(None,)] or result.problems


def restyled(saved, *names):
    markup = saved.text()
    for name in names:
        markup = markup.replace(f'"{name}"', f'"x{len(name)}q"')
    return wb.Page(markup, saved.url, saved.captured_at)


def test_after_a_restyle_a_list_keeps_its_unlike_items():
    def venue(*parts):
        line = '<span>{}</span>, <span>{}</span> <a href="/z">{}</a>'.format(*parts)
        above = f"<span>Run by {parts[1]} Trust</span>"
        return page(f'<p>{above}<span class="place">{line}</span><a href="/z">Map of {parts[1]}</a></p>')

    given, later = ["Unit 4, Quay Lane", "Saltby", "SB1 4QL"], ["9 Mill Row", "Fenton", "FN2 9MR"]
    rules = taught({"address": MANY}, (venue(*given), [(given,)]), layout="detail")
    result = wb.extract(rules, restyled(venue(*later), "place"))
    assert rows_of(result) == [(later,)]


def test_after_a_restyle_a_value_under_another_label_does_not_stand_in():
    def film(*facts):
        items = "".join(f"<li><b>{label}</b><span>{value}</span></li>" for label, value in facts)
        return page(f'<h1>Gala</h1><ul class="facts">{items}</ul>')

    rules = taught({"age": "text"}, (film(("Sound", "Mono"), ("Rating", "PG")), [("PG",)]), layout="detail")
    result = wb.extract(rules, restyled(film(("Sound", "Mono"), ("Print", "New")), "facts"))
    assert rows_of(result) == [(None,)]


def ticket(price):
    line = f'<div class="cost">{price}</div>' if price else ""
    return page(f'<h1>Gala</h1><section class="booking"><h2>Book</h2>{line}</section>')


def test_after_a_restyle_an_unusual_value_is_offered_with_its_doubt():
    rules = taught({"entry": "text"}, (ticket("29.90€"), [("29.90€",)]), layout="detail")
    result = wb.extract(rules, restyled(ticket("Free entry"), "cost", "booking"))
    assert (rows_of(result), kinds(result)) == ([("Free entry",)], {"only_witness", "unusual"})


def test_a_field_that_may_be_missing_is_doubted_when_its_part_of_the_page_is_gone():
    rules = taught({"entry": "text"}, (ticket("£12"), [("£12",)]), (ticket(""), [(None,)]), layout="detail")
    assert_reads(rules, ticket(""), [(None,)])
    assert kinds(wb.extract(rules, page("<h1>Gala</h1><table><tr><td>£9</td></tr></table>"))) == {"empty"}
    assert rows_of(wb.extract(rules, restyled(ticket("£9"), "cost", "booking"))) == [("£9",)]


def test_an_answer_drops_a_rival_that_is_only_a_part_of_it():
    days = [("Weir", "21", "Thu"), ("Kiln", "22", "Fri"), ("Lark", "23", "Sat")]
    gigs = [f'<li class="gig"><h3>{act}</h3><p>{name} <b>{day}.</b>01.2027</p></li>' for act, day, name in days]
    saved = page(f"<h2>January 2027</h2><ul>{''.join(gigs)}</ul>")
    rules = taught({"title": "text", "date": "date"}, (saved, [("Weir", "2027-01-21")]))
    guess = replace(rules.variant(0).rule("date"), rivals=(Read(Elements("b")),), guessed=True)
    rules = rules.with_variant(0, rules.variant(0).with_rules({"date": guess}))
    assert "rival" in kinds(wb.extract(rules, saved))
    example = wb.Example(saved, [{"title": "Weir", "date": "Thu 21.01.2027"}], complete=False)
    assert not wb.extract(wb.correct(rules.schema, [example], rules=rules).rules, saved).problems


@pytest.mark.parametrize("odd", ["<s>£9</s>", '<b class="Was">£9</b>', '<i style="text-decoration:line-through">£9</i>'])  # fmt: skip
def test_a_struck_price_is_doubted_in_a_long_list_too(odd):
    def shop(prices):
        return page(
            "<ul>" + "".join(f"<li><h3>Act {n}</h3><p>{one}</p></li>" for n, one in enumerate(prices)) + "</ul>"
        )

    rules = taught({"title": "text", "price": "money"}, (shop(["£7", "£8", "£6"]), [("Act 0", "£7"), ("Act 1", "£8")]))
    short, long = (wb.extract(rules, shop([odd] + ["£7"] * count)).problems for count in (3, 250))
    assert short == long
    assert [problem.kind for problem in long] == ["set_aside"]


def test_a_price_without_its_currency_is_not_passed_over():
    def gigs(*prices):
        lines = [f"<p>With guests from near and far. Presale {price} plus fees</p>" for price in prices]
        return page(f"<ul>{''.join(f'<li><h3>Act {n}</h3>{line}</li>' for n, line in enumerate(lines))}</ul>")

    rules = taught({"title": "text", "price": "money"}, (gigs("£7", "£8"), [("Act 0", "£7"), ("Act 1", "£8")]))
    read = Read(Elements("p"), steps=(Between("Presale"), Find("money")))
    rules = rules.with_variant(0, rules.variant(0).with_rules({"price": Rule((read,), guessed=True)}))
    problems = wb.extract(rules, gigs("£7", "9.30", "soon")).problems
    assert [(problem.row, problem.kind) for problem in problems] == [(1, "unread")]
