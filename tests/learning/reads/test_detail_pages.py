"""Each case teaches from all but its last record, and must read the last with no problem."""

from datetime import date
from decimal import Decimal

import pytest

import workbench as wb
from tests.sites import EVENT_SCHEMA, EVENTS, classic, modern, read, schema, teach, values

MANY = {"many": True}
LD = '<script type="application/ld+json">{{"@type":"Event","location":{{"name":"{}"}}}}</script><h1>x</h1>'
CASES = {
    "label that moves": ("text", [
        ("<dl><dt>Ages<dd>All<dt>Hall<dd>Mill</dl>", "Mill"), ("<dl><dt>Hall<dd>Quay<dt>Ages<dd>18</dl>", "Quay")]),
    "label in the same text": ("text", [
        ("<li>Size: 4<li>Maker: Ash Ltd", "Ash Ltd"), ("<li>Maker: Elm & Co<li>Size: 9", "Elm & Co")]),
    "label with no space after it": ("text", [
        ("<li><b>Day</b>Friday 3</li>", "Friday 3"), ("<li><b>Day</b>Sunday 14</li>", "Sunday 14")]),
    "json-ld": ("text", [(LD.format("Mill"), "Mill"), (LD.format("Quay"), "Quay")]),
    "application state": ("text", [
        ('<script>app = {"item":{"sku":"K-11"}}</script>', "K-11"), ('<script>app = {"item":{"sku":"Z-70"}}</script>', "Z-70")]),
    "microdata": ("text", [
        ('<meta itemprop="sku" content="K-11">', "K-11"), ('<meta itemprop="x" content="y"><meta itemprop="sku" content="Z-70">', "Z-70")]),
    "part of a sentence": ("money", [
        ("<p>Was 3 left. From $30.50 plus fees</p>", "$30.50"), ("<p>Was 12 left. From $1,200 plus fees</p>", "$1,200")]),
    "after a number": ("text", [("<p>© 2024 Ash Press, all rights</p>", "Ash Press"), ("<p>© 2026 Elm, all rights</p>", "Elm")]),
    "joined parts": ("text", [
        ('<p class="n">Mill</p><p>Ramp</p><p class="street">4 Weir Lane</p>', "Mill | 4 Weir Lane"),
        ('<p class="n">Quay</p><p>Steps</p><p class="street">9 Dock Road</p>', "Quay | 9 Dock Road")]),
    "paragraphs": ("text", [
        ('<div class="about"><h2>About</h2><p>One tale.</p><p>Two tales.</p></div>', "One tale. Two tales."),
        ('<div class="about"><h2>About</h2><p>A ship.</p><p>A sea.</p><p>A storm.</p></div>', "A ship. A sea. A storm.")]),
    "generated names": ("text", [
        ('<div id="post-4821" class="css-1q2w3e"><h2 class="Card_t__9fK2a">Tides</h2></div>', "Tides"),
        ('<div id="post-77" class="css-9z8y7x"><h2 class="Card_t__Lm01p">Kilns</h2></div>', "Kilns")]),
    "lazy image": ("image", [
        ('<img src="/0.gif" data-src="/a.jpg">', "/a.jpg"), ('<img src="/0.gif" data-src="/b.jpg">', "https://site.example/b.jpg")]),
    "srcset": ("image", [
        ('<img srcset="/a.jpg 90w, /a2.jpg 900w">', "/a2.jpg"), ('<img srcset="/b2.jpg 800w, /b.jpg 80w">', "https://site.example/b2.jpg")]),
    "background": ("image", [
        ('<p style="background:url(/a.jpg)">', "/a.jpg"), ('<p style="background:url(/b.jpg)">', "https://site.example/b.jpg")]),
    "link text": ("url", [
        ('<a href="/m">Map</a><a href="/t1">Tickets</a>', "/t1"), ('<a href="/t2">Tickets</a><a href="/m">Map</a>', "https://site.example/t2")]),
    "list": (MANY, [
        ("<h3>Cast</h3><ul><li>Ann<li>Bo</ul><h3>Crew</h3><ul><li>Cy</ul>", ["Ann", "Bo"]),
        ("<h3>Crew</h3><ul><li>Di</ul><h3>Cast</h3><ul><li>Ed<li>Flo<li>Gus</ul>", ["Ed", "Flo", "Gus"])]),
    "list in a sentence": (MANY, [
        ("<p>With: Ann Lee, Bo Fox</p>", ["Ann Lee", "Bo Fox"]), ("<p>With: Cy Day, Di Ash and Ed Oak</p>", ["Cy Day", "Di Ash", "Ed Oak"])]),
    "list with its sub-headings": (MANY, [
        ('<div class="steps"><h4>Dough</h4><ol><li>Mix</ol><h4>Top</h4><ol><li>Slice</ol></div>', ["Dough", "Mix", "Top", "Slice"]),
        ('<div class="steps"><h4>Soup</h4><ol><li>Boil<li>Blend</ol></div>', ["Soup", "Boil", "Blend"])]),
    "lines without their sub-headings": (MANY, [
        ('<div class="needs"><h4>Base</h4>2 eggs<br>1 cup milk</div>', ["2 eggs", "1 cup milk"]),
        ('<div class="needs">3 pears<h4>Top</h4>salt<br>oil</div>', ["3 pears", "salt", "oil"])]),
    "absent value": ("money", [
        ('<main><b class="p">$25</b></main><div><b class="p">$9</b></div>', "$25"),
        ('<main>Sold out</main><div><b class="p">$9</b></div>', None),
        ('<main>Soon</main><div><b class="p">$4</b></div>', None)]),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_rule_holds_on_an_unseen_page(name):
    kind, (*lessons, (unseen, expected)) = CASES[name]
    result = read(teach(schema(f=kind), *((html, {"f": value}) for html, value in lessons)), unseen)
    assert (result.texts, result.problems) == ([{"f": expected}], [])


def test_two_templates_in_one_source():
    rules = teach(EVENT_SCHEMA, (classic(*EVENTS[0]), values(EVENTS[0])), (modern(*EVENTS[1]), values(EVENTS[1])))
    for layout in (classic, modern):
        assert read(rules, layout(*EVENTS[3])).texts == [values(EVENTS[3])]


def test_clicked_anchor_outranks_a_found_one():
    html = '<h1>{}</h1><div><p class="act">{}</p></div>'
    page = wb.Page(html.format("Tides", "Tides"))
    document = page.parse()
    rules = teach(
        schema(f="text"), (page, {"f": "Tides"}), anchors={(0, "f"): wb.Anchor.at(document, document.select("p")[0])}
    )
    assert read(rules, html.format("Gala", "Kilns")).texts == [{"f": "Kilns"}]


def test_click_on_a_later_twin_can_always_be_learned():
    page = wb.Page("<ul>" + '<li><div class="more"><a>Agenda</a></div></li>' * 30 + "</ul>")
    document = page.parse()
    anchors = {(0, "f"): wb.Anchor.at(document, document.select("a")[20])}
    rules = teach(schema(f="text"), (page, {"f": "Agenda"}), anchors=anchors)
    assert read(rules, page.html.replace("Agenda", "Other", 20)).texts == [{"f": "Agenda"}]


def test_output_keeps_the_pages_own_characters():
    html = "<p>$10\xa0–\xa0$25</p>"
    assert read(teach(schema(f="text"), (html, {"f": "$10-$25"})), html).texts == [{"f": "$10\xa0–\xa0$25"}]


def test_day_month_order_is_learned_from_an_answer():
    rules = teach(schema(f="date"), ("<time>07/03/2027</time>", {"f": "2027-03-07"}))
    assert read(rules, "<time>01/02/2027</time>").records == [{"f": date(2027, 2, 1)}]


def test_number_format_is_learned_from_other_pages():
    rules = teach(schema(f="number"), ("<h1>1.234</h1>", {"f": "1.234"}), pages=["<h1>12,5</h1>"])
    assert read(rules, "<h1>2.500</h1>").records == [{"f": Decimal(2500)}]


def test_page_where_the_reads_disagree_is_asked_about():
    html = '<meta property="og:title" content="{}"><h1>{}</h1>'
    others = [
        wb.Page(html.format(*pair)) for pair in (("Kilns", "Kilns"), ("Moss", "Moss: sold out"), ("Reeds", "Reeds"))
    ]
    outcome = wb.correct(
        schema(f="text"), [wb.Example(wb.Page(html.format("Tides", "Tides")), [{"f": "Tides"}])], others
    )
    assert outcome.ask_next is others[1]


def test_a_price_is_not_learned_from_a_day_with_its_number():
    def page(day, price):
        return wb.Page(f'<ul><li><i class="calendar"></i> {day}. März 2027<li><b>Saal</b><li>{price},00 €</ul>')

    rules = wb.correct(schema(price="money"), [wb.Example(page(12, 12), [{"price": "12"}])]).rules
    assert wb.extract(rules, page(21, 15)).records[0]["price"].amount == 15
