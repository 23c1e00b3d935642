import pytest

from workbench.runtime.documents.lexbor import LexborTree
from workbench.runtime.documents.soup import SoupTree
from workbench.runtime.rules.reading import run_read
from workbench.runtime.rules.reads import Cut, Read
from workbench.runtime.rules.scopes import Scope

LD = '<script type="application/ld+json">{}</script>'
STEPS = '[{"name":"Sauce","itemListElement":[{"name":"x","text":"Stir"}]},{"text":"Serve"}]'
FILLER = "<span>x</span>" * 40
CASES = [
    ("<h1><b>J</b>azz<script>x()</script><i hidden>no</i> <!--c-->Night</h1>", Read(css="h1"), ["Jazz Night"]),
    ("<p>a<br>b\xa0c</p>", Read(css="p"), ["a b\xa0c"]),
    ("<template><p>no</p></template><p>yes</p>", Read(css="p"), ["yes"]),
    ("<h1>Dune <small>1984</small></h1>", Read(css="h1", take="own_text"), ["Dune"]),
    ("<p><b>A</b>x <i>y</i></p>", Read(css="p", without="b"), ["x y"]),
    ("<p><i class=pin></i> Quay<br>later</p>", Read(css="i.pin", take="text_after"), ["Quay"]),
    ("<dl><dt>Ages<dd>All<dt>VENUES:<dd>Mill</dl>", Read(css="dd", after_label="Venue"), ["Mill"]),
    (f"{FILLER}<p><b>Venue</b>: <span>Mill</span></p>", Read(css="span", after_label="Venue"), ["Mill"]),
    ("<table><tr><td>Venue<td><tr><td>Ages<td>All</table>", Read(css="td", after_label="Venue"), []),
    (
        "<table><tr><th colspan=2>A<th>B<tr><td rowspan=2>1<td>2<td>3<tr><td>5<td>6</table>",
        Read(css="td", column="B"),
        ["3", "6"],
    ),
    (f"{FILLER}<span title=t>Buy now</span>", Read(css="span", with_text="buy", attr="title"), ["t"]),
    ("<h3>Cast</h3><ul><li>A<li>B</ul><ul><li>C</ul>", Read(css="ul", after_label="Cast", each="li"), ["A", "B"]),
    ("<p>a</p><p>b</p><p>a</p>", Read(css="p", distinct=True, join=" + "), ["a + b"]),
    ("<p>a</p><p>b</p>", Read(css="p", nth=-1), ["b"]),
    ("<p>A, B and C</p>", Read(css="p", split=(",", " and ")), ["A", "B", "C"]),
    ("<b>a</b><i>b</i>", Read(parts=(Read(css="i"), Read(css="b")), join=" | "), ["b | a"]),
    ("<b>a</b>", Read(parts=(Read(css="i"), Read(css="b")), join=" | "), []),
    ("<p>Doors 7 pm, show 8:15 pm.</p>", Read(css="p", cut=Cut(after="show", find="time")), ["8:15 pm"]),
    ("<p>a - b - c</p>", Read(css="p", cut=Cut(before=" - ", last=True)), ["a - b"]),
    ("<p>Call (01) 22-33 now</p>", Read(css="p", cut=Cut(like="(9) 9-9")), ["(01) 22-33"]),
    ("<p>discuss</p>", Read(css="p", cut=Cut(before="points")), []),
    ('<img srcset="a,1.jpg 1x, b.jpg 2x">', Read(css="img", take="srcset_largest"), ["b.jpg"]),
    ('<img srcset="a,1.jpg 1x, b.jpg 2x">', Read(css="img", take="srcset_first"), ["a,1.jpg"]),
    ("<p style=\"background:url('x y.png')\">", Read(css="p", take="background"), ["x y.png"]),
    (
        LD.format("{oops") + LD.format('{"@type":"MusicEvent","offers":[{"price":9.50}]}'),
        Read(json="Event.offers.price"),
        ["9.50"],
    ),
    (
        LD.format('{"@graph":[{"@type":"Book","author":{"@id":"#a"}},{"@id":"#a","name":"Ann &amp; Bo"}]}'),
        Read(json="Book.author.name"),
        ["Ann & Bo"],
    ),
    (
        LD.format(f'{{"@type":"Recipe","steps":{STEPS}}}'),
        Read(json="Recipe.steps.name|text"),
        ["Sauce", "Stir", "Serve"],
    ),
    (
        '<script>var s = {"k":{"p1":{"a":["x","y"]}}};</script>',
        Read(css="script", json="k.*.a.1", json_after="s ="),
        ["y"],
    ),
    ('<div data-page=\'{"t":"A"}\'></div>', Read(css="div", attr="data-page", json="t"), ["A"]),
]


@pytest.mark.parametrize("engine", [LexborTree, SoupTree])
@pytest.mark.parametrize(("html", "read", "texts"), CASES)
def test_read_means_the_same_on_both_engines(engine, html, read, texts):
    assert [hit.text for hit in run_read(read, Scope(engine(html)))] == texts


@pytest.mark.parametrize("engine", [LexborTree, SoupTree])
def test_links_are_absolute_and_placeholders_are_no_links(engine):
    tree = engine(
        '<base href="/b/"><a href="#"></a><a href="javascript:x"></a><a href="t?a=1&amp;b"></a>', "https://s.example/p"
    )
    assert [hit.text for hit in run_read(Read(css="a", attr="href"), Scope(tree), link=True)] == [
        "https://s.example/b/t?a=1&b"
    ]
