"""Each kind of read, cut and row rule of format 1 gives the texts that it gave, on both engines."""

import json

import pytest
from pydantic import ValidationError

import workbench as wb
from workbench.exports.rules_file import rules_text
from workbench.runtime.documents.lexbor import LexborDocument
from workbench.runtime.documents.soup import SoupDocument

LD = '<script type="application/ld+json">{}</script>'
STEPS = '[{"name":"Sauce","itemListElement":[{"name":"x","text":"Stir"}]},{"text":"Serve"}]'
FILLER = "<span>x</span>" * 70
READS = [
    ("<h1><b>J</b>azz<script>x()</script><i hidden>no</i> <!--c-->Night</h1>", {"css": "h1"}, ["Jazz Night"]),
    ("<p>a<br>b\xa0c</p>", {"css": "p"}, ["a b\xa0c"]),
    ("<template><p>no</p></template><p>yes</p>", {"css": "p"}, ["yes"]),
    ('<main><iframe srcdoc="<b>Mill</b>"></iframe></main>', {"css": "main iframe", "attr": "srcdoc", "cut": {"after": "<b>", "before": "<"}}, ["Mill"]),
    ("<p hidden>K-11</p>", {"css": "p"}, ["K-11"]),
    ("<h1>Dune <small>1984</small></h1>", {"css": "h1", "take": "own_text"}, ["Dune"]),
    ("<p><b>A</b>x <i>y</i></p>", {"css": "p", "without": "b"}, ["x y"]),
    ("<p><i class=pin></i> Quay<br>later</p>", {"css": "i.pin", "take": "text_after"}, ["Quay"]),
    ("<script>sku = 'K-11';</script>", {"css": "script", "take": "source", "cut": {"after": "'", "before": "'"}}, ["K-11"]),
    ("<dl><dt>Ages<dd>All<dt>VENUES:<dd>Mill</dl>", {"css": "dd", "after_label": "Venue"}, ["Mill"]),
    (f"{FILLER}<p><b>Venue</b>: <span>Mill</span></p>", {"css": "span", "after_label": "Venue"}, ["Mill"]),
    ("<table><tr><td>Venue<td><tr><td>Ages<td>All</table>", {"css": "td", "after_label": "Venue"}, []),
    ("<table><tr><th colspan=2>A<th>B<tr><td rowspan=2>1<td>2<td>3<tr><td>5<td>6</table>", {"css": "td", "column": "B"}, ["3", "6"]),
    ("<table><tr><th>A<th colspan=2>B<tr><th>a<th>b<th>c<tr><td>1<td>2<td>3</table>", {"css": "td", "column": "c"}, ["3"]),
    (f"{FILLER}<span title=t>Buy now</span>", {"css": "span", "with_text": "buy", "attr": "title"}, ["t"]),
    ("<h3>Cast</h3><ul><li>A<li>B</ul><ul><li>C</ul>", {"css": "ul", "after_label": "Cast", "each": "li"}, ["A", "B"]),
    ("<p>a</p><p>b</p><p>a</p>", {"css": "p", "distinct": True, "join": " + "}, ["a + b"]),
    ("<p>a</p><p>b</p>", {"css": "p", "nth": -1}, ["b"]),
    ("<p hidden>a</p><p>b</p>", {"css": "p", "nth": 1}, ["b"]),
    ("<p>A, B and C</p>", {"css": "p", "split": [",", " and "]}, ["A", "B", "C"]),
    ("<b>a</b><i>b</i>", {"parts": [{"css": "i"}, {"css": "b"}], "join": " | "}, ["b | a"]),
    ("<b>a</b>", {"parts": [{"css": "i"}, {"css": "b"}], "join": " | "}, []),
    ('<img srcset="a,1.jpg 1x, b.jpg 2x">', {"css": "img", "take": "srcset_largest"}, ["b.jpg"]),
    ('<img data-set="a,1.jpg 1x, b.jpg 2x">', {"css": "img", "take": "srcset_first", "attr": "data-set"}, ["a,1.jpg"]),
    ("<p style=\"background:url('x y.png')\">", {"css": "p", "take": "background"}, ["x y.png"]),
    (LD.format("{oops") + LD.format('{"@type":"MusicEvent","offers":[{"price":9.50}]}'), {"json": "Event.offers.price"}, ["9.50"]),
    (LD.format('{"@graph":[{"@type":"Book","author":{"@id":"#a"}},{"@id":"#a","name":"Ann &amp; Bo"}]}'), {"json": "Book.author.name"}, ["Ann & Bo"]),
    (LD.format(f'{{"@type":"Recipe","steps":{STEPS}}}'), {"json": "Recipe.steps.name|text"}, ["Sauce", "Stir", "Serve"]),
    ('<script>var s = {"k":{"p1":{"a":["x","y"]}}};</script>', {"css": "script", "json": "k.*.a.1", "json_after": "s ="}, ["y"]),
    ('<div data-page=\'{"t":"A"}\'></div>', {"css": "div", "attr": "data-page", "json": "t"}, ["A"]),
]  # fmt: skip
CUTS = [
    ("Mill<br>4 Weir Lane<br>Ely", {"line": -2}, ["4 Weir Lane"]),
    ("a - b - c", {"before": " - ", "last": True}, ["a - b"]),
    ("a: b: c", {"after": ":", "last": True}, ["c"]),
    ("Hall 12: Mill (east)", {"after": "Hall 7:", "before": "("}, ["Mill"]),
    ("discuss", {"before": "points"}, []),
    ("Call (01) 22-33 now", {"like": "(9) 9-9"}, ["(01) 22-33"]),
    ("one two three", {"find": "word", "nth": -2}, ["two"]),
    ("See https://a.example/t today", {"find": "link"}, ["https://a.example/t"]),
    ("Doors 7 pm, show 8:15 pm.", {"after": "show", "find": "time"}, ["8:15 pm"]),
    ("19:00 - 22:30", {"find": "time", "nth": 1}, ["22:30"]),
    ("Row 3, seats 1,200", {"find": "number", "nth": 1}, ["1,200"]),
    ("Serves 4-6", {"find": "number", "nth": -1}, ["6"]),
    ("Price $12.50 each", {"find": "number"}, ["12.50"]),
    ("Up 8.4% in 2026", {"find": "number"}, ["8.4"]),
    ("Up 8.4% from 2 %", {"find": "percent", "nth": 1}, ["2 %"]),
    ("3 left at $10 - $25 or €9", {"find": "money"}, ["$10 - $25"]),
    ("3 left at $10 - $25 or €9", {"find": "money", "nth": 1}, ["€9"]),
    ("On 7 March 2027 at 8pm", {"find": "date"}, ["7 March 2027"]),
    ("2027-03-07 to 2027-03-09", {"find": "date", "nth": 1}, ["2027-03-09"]),
    ("2027-03-07T19:30:00", {"find": "date"}, ["2027-03-07"]),
    ("2027-03-07T19:30:00", {"find": "time"}, ["19:30"]),
    ("Beginn 18:00 Uhr", {"find": "time"}, ["18:00"]),
    ("On Sunday, 7 March 2027", {"find": "date"}, ["7 March 2027"]),
    ("Mar 7th, 2027", {"find": "date"}, ["Mar 7th, 2027"]),
    ("Freitag, 05.03.2027", {"find": "date"}, ["05.03.2027"]),
    ("Seen 4.5k times", {"find": "number"}, ["4.5"]),
]
ENGINES = pytest.mark.parametrize("engine", [LexborDocument, SoupDocument])


def upgraded(schema, variant):
    """Loaded from format 1, written in the present format, and loaded again."""
    rules = wb.Ruleset.model_validate({"format": 1, "schema": schema, "variants": [variant]})
    written = rules_text(rules)
    assert json.loads(written)["format"] == 3
    return wb.Ruleset.model_validate_json(written)


def texts(html, read, engine, kind="text"):
    rules = upgraded({"fields": [{"name": "f", "type": kind, "many": True}]}, {"fields": {"f": {"reads": [read]}}})
    return wb.extract(rules, wb.Page(html, "https://s.example/p"), engine).texts[0]["f"] or []


@ENGINES
@pytest.mark.parametrize(("html", "read", "expected"), READS)
def test_read(engine, html, read, expected):
    assert texts(html, read, engine) == expected


@pytest.mark.parametrize(("text", "cut", "expected"), CUTS)
def test_cut(text, cut, expected):
    assert texts(f"<p>{text}</p>", {"css": "p", "cut": cut}, LexborDocument) == expected


@ENGINES
def test_links_are_absolute_and_placeholders_are_no_links(engine):
    html = '<base href="/b/"><a href="#"></a><a href="javascript:x"></a><a href="t?a=1&amp;b"></a>'
    assert texts(html, {"css": "a", "attr": "href"}, engine, "url") == ["https://s.example/b/t?a=1&b"]


LISTED = "<h1>Mill</h1><h2>May</h2><dl><dt>Name<dd>Fee<dt>A<dd>1<dt>B<dd>2</dl><h2>June</h2><dl><dt>C<dd>3</dl>"


@ENGINES
@pytest.mark.parametrize(
    ("rows", "read", "expected"),
    [
        ({"siblings": 1}, {"css": "dd"}, ["1", "2", "3"]),
        ({"siblings": 1, "after_label": "June"}, {"css": "dd"}, ["3"]),
        ({}, {"css": "h2", "outside": "above"}, ["May", "May", "June"]),
        ({}, {"css": "h1", "outside": "page"}, ["Mill"] * 3),
        ({}, {"parts": [{"css": "h1"}, {"css": "h2"}], "outside": "page"}, ["Mill May"] * 3),
    ],
)
def test_rows(engine, rows, read, expected):
    schema = {"layout": "listing", "fields": [{"name": "name"}, {"name": "f"}]}
    fields = {"name": {"reads": [{"css": "dt"}]}, "f": {"reads": [read]}}
    rules = upgraded(schema, {"rows": {"css": "dt", "except_texts": ["Name"]} | rows, "fields": fields})
    assert [record["f"] for record in wb.extract(rules, wb.Page(LISTED), engine).texts] == expected


@pytest.mark.parametrize(
    ("usual", "html", "kind"),
    [
        ({"filled": True}, "<b>x</b>", "empty"),
        ({"digits": False}, "<p>Hall 2</p>", "unusual"),
        ({"longest": 5}, f"<p>{'A much longer name. ' * 10}</p>", "length"),
        ({"masks": ["9-9"]}, "<p>12/34</p>", "unusual"),
        ({"label": "Venue"}, "<b>Promoter</b><p>Acme</p>", "other_label"),
    ],
)
def test_what_was_usual_is_still_checked(usual, html, kind):
    rules = upgraded({"fields": [{"name": "f"}]}, {"fields": {"f": {"reads": [{"css": "p"}], "usual": usual}}})
    assert kind in [problem.kind for problem in wb.extract(rules, wb.Page(html)).problems]


@pytest.mark.parametrize("fields", [[], {"f": {"reads": 3}}, {"f": {"reads": [{"css": "p", "cut": "x"}]}}])
def test_damaged_rules_are_refused(fields):
    with pytest.raises(ValidationError):
        upgraded({"fields": [{"name": "f"}]}, {"fields": fields})
