"""Every shortcut gives what a plain walk of the tree gives, on both engines and on pages made at random."""

import random
import re
from contextlib import suppress
from functools import partial
from urllib.parse import urljoin

import pytest

import workbench as wb
from workbench.runtime.documents import hiding
from workbench.runtime.documents.addresses import joined_url
from workbench.runtime.documents.labels import MANY, Labels, starting_with, text_before
from workbench.runtime.documents.lexbor import LexborDocument
from workbench.runtime.documents.limits import check_depth
from workbench.runtime.documents.soup import SoupDocument
from workbench.runtime.documents.text import label_key, one_line, trim, with_label_key

ENGINES = [LexborDocument, SoupDocument]
TEXTS = [
    "Venue", "VENUES:", " venue ", "Venue(s)", "Ven<!-- -->ue", "Ve\xadnue", "Ｖｅｎｕｅ", "Ven ue", "Tickets", "<b>T</b>ickets",
    "Tic\u200bkets now", "<i hidden>No </i>Tickets", "Straße", "STRASSE", "Größe:", "Box office", "Box\xa0Office", "会場", "Oﬃce", "Office",
    ":", " ", "Mill", "12", "<!-- Venue -->", "<br>", "<script>Venue</script>", "<img>", "<svg><text>Venue</text></svg>",
]  # fmt: skip
LABELS = ["Venue", "Tickets", "Straße", "Größe", "Box office", "会場", "Office"]
TAGS = ["div", "span", "b", "section", "x-card", "noscript"]
MARKS = ["", "", "", "", " hidden", ' style="display:none"', ' class="a"', ' class="b"', ' class="a b"', ' id="c"']
SELECTORS = [
    ".a",
    ".b",
    ".a.b",
    "div.a",
    "#c",
    ".a .b",
    ".b > span",
    "#c .a",
    "section b",
    "span:first-child",
    ".a:not(.b)",
]
SPECIFICITY = [(0, 1, 0), (0, 1, 0), (0, 2, 0), (0, 1, 1), (1, 0, 0), (0, 2, 0), (0, 1, 1), (1, 1, 0), (0, 0, 2), (0, 1, 1), (0, 2, 0)]  # fmt: skip


def random_markup(rng, depth=0):
    if depth == 4 or (depth and rng.random() < 0.4):
        return rng.choice(TEXTS)
    tag = rng.choice(TAGS)
    inner = "".join(random_markup(rng, depth + 1) for _ in range(rng.randint(0, 4)))
    return f"<{tag}{rng.choice(MARKS)}>{inner}</{tag}>"


@pytest.fixture(params=range(20))
def rng(request):
    return random.Random(request.param)


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def sheet(rng):
    """Each rule as its specificity, its place in the sheet, its selector and its display."""
    chosen = rng.sample(range(len(SELECTORS)), 5)
    return [(SPECIFICITY[n], place, SELECTORS[n], rng.choice(["none", "block"])) for place, n in enumerate(chosen)]


@pytest.fixture
def document(rng, engine, sheet):
    css = "".join(f"{selector}{{display:{display}}}" for _, _, selector, display in sheet)
    return engine(f"<!doctype html><style>{css}</style><body>{''.join(random_markup(rng) for _ in range(25))}")


def walk(document, node):
    found = [node]
    for item in document.contents(node):
        if not isinstance(item, str):
            found += walk(document, item)
    return found


def keys(document, nodes):
    return [document.key(node) for node in nodes]


def test_selecting_and_walking(document):
    nodes = walk(document, document.root)
    for tag in ("html", "div", "b", "text", "x-card"):
        assert keys(document, document.select(tag)) == keys(document, [n for n in nodes if document.tag(n) == tag])
    classed = [node for node in nodes if "class" in document.attributes(node)]
    assert keys(document, document.select(".b, .a")) == keys(document, classed)
    for node in nodes:
        within = keys(document, walk(document, node))
        assert document.subtree_keys(node) == within
        assert keys(document, document.inside(node, "*")) == keys(document, document.descendants(node)) == within[1:]
        assert keys(document, document.children(node)) == keys(document, [i for i in document.contents(node) if not isinstance(i, str)])  # fmt: skip


def test_holding(document):
    for word in ("venue", "ickets", "ue"):
        slow = set()
        for node in walk(document, document.root):
            if document.tag(node) in ("script", "style"):
                continue
            if any(isinstance(item, str) and word in item.lower() for item in document.contents(node)):
                slow.add(document.key(node))
        assert sorted(keys(document, document.holding(word))) == sorted(slow)


def test_labels_among_many_elements_are_those_of_each_alone(document):
    nodes = walk(document, document.root)
    assert len(nodes) >= MANY
    for label in LABELS:
        slow = [node for node in nodes if Labels(document).after(label, [node])]
        assert keys(document, Labels(document).after(label, nodes)) == keys(document, slow), label
        assert all(label_key(text_before(document, node)) == label_key(label) for node in slow)


def test_elements_that_start_with_a_text(document):
    nodes = walk(document, document.root)
    for text in LABELS:
        slow = [node for node in nodes if label_key(document.text(node)).startswith(label_key(text))]
        assert keys(document, starting_with(document, text, nodes)) == keys(document, slow), text


def test_hiding_follows_the_cascade(document, sheet, rng):
    display = {}
    for _, _, selector, value in sorted(sheet):
        display |= dict.fromkeys(keys(document, document.query(selector)), value)

    def hides(node):
        attributes = document.attributes(node)
        return "style" in attributes or display.get(document.key(node), "hidden" in attributes and "none") == "none"

    nodes = walk(document, document.root)
    rng.shuffle(nodes)  # an answer must not depend on what was asked before
    for node in nodes:
        hiders = [holder for holder in document.lineage(node) if hides(holder)]
        hider = document.hider(node)
        assert (hider is not None and document.key(hider)) == (bool(hiders) and document.key(hiders[0]))


def read_one(html, engine, place, attribute, kind):
    read = {"place": {"kind": "elements", **place}, "take": {"kind": "attribute", "name": attribute}}
    schema = {"fields": [{"name": "f", "type": kind}]}
    rules = wb.Ruleset(format=2, schema=schema, variants=[{"fields": {"f": {"reads": [read]}}}])
    return wb.extract(rules, wb.Page(html, "https://s.example/on/"), engine).texts[0]["f"]


def test_link_with_a_dressed_first_letter_among_many(engine):
    html = '<a href="/other">More</a>' * 70 + '<a href="/buy"><b>T</b>ickets</a>'
    assert read_one(html, engine, {"css": "a", "with_text": "Tickets"}, "href", "url") == "https://s.example/buy"


def test_meta_and_base_after_a_stray_image_in_the_head(engine):
    html = (
        '<head><img src="/pixel.gif"><base href="/media/"><meta property="og:image" content="a.jpg"></head><body><p>x'
    )
    found = read_one(html, engine, {"css": 'meta[property="og:image"]'}, "content", "image")
    assert found == "https://s.example/media/a.jpg"


def test_finding_all_that_is_hidden_gives_what_asking_for_each_gives(document, monkeypatch):
    nodes = walk(document, document.root)

    def hiders():
        found = map(partial(hiding.Hiding(document).hider, document), nodes)
        return [None if hider is None else document.key(hider) for hider in found]

    monkeypatch.setattr(hiding, "_MANY", len(nodes))
    one_by_one = hiders()
    monkeypatch.setattr(hiding, "_MANY", 5)
    assert hiders() == one_by_one
    assert any(one_by_one)


def test_selectors_that_share_a_walk_find_what_each_finds_alone(document, rng):
    selectors = [*SELECTORS, "div", "DIV > b", "span.a", "b[hidden]", 'span[class="a b"] section', "text", "x-card#c"]
    rng.shuffle(selectors)
    document.select_together(selectors)
    for css in selectors:
        assert keys(document, document.select(css)) == keys(document, document.query(css))


def test_the_nearest_element_on_either_side(document):
    for node in walk(document, document.root):
        for backwards in (True, False):
            elements = [item for item in document.siblings(node, backwards) if not isinstance(item, str)]
            found = document.sibling_element(node, backwards)
            assert keys(document, [] if found is None else [found]) == keys(document, elements[:1])


def test_a_glance_at_the_first_letter_rules_out_no_label():
    texts = [*TEXTS, *LABELS, "", "s", "S:", "(s)", "\tvenue", "\x1cVenue", "★Venue", "12 :", "-1"]
    for key in map(label_key, texts):
        assert with_label_key(texts, key) == {text for text in texts if label_key(text) == key}


def test_a_text_that_needs_no_collapsing_is_left_as_collapsing_would_leave_it():
    rng = random.Random(1)
    for _ in range(2000):
        text = "é".join("".join(rng.choices("ab  \n\t\xa0\u200b", k=3)) for _ in range(2))
        assert one_line(text) == trim(re.sub(r"[ \t\n]+", " ", text))


def test_a_plain_link_is_joined_as_the_standard_library_joins_it():
    rng = random.Random(1)
    pieces = ["/", "/", "/a", "/b.html", ".", "..", "?", "?q=1", "#", "#top", ";", "é", " ", ":80", "%20", "[", "@"]
    bases = ["https://s.example/on/now?x=1#y", "http://s.example", "HTTP://S.example:8/a", "file:///a/b.html", ""]
    for _ in range(3000):
        link = rng.choice(["", "", "https://t.example", "http://T.example"]) + "".join(rng.choices(pieces, k=3))
        base = rng.choice(bases)
        with suppress(ValueError):
            assert joined_url(base, link) == urljoin(base, link.strip()), (base, link)


@pytest.mark.parametrize(
    "start", [b"<meta charset=utf-8>", b"\xef\xbb\xbf", b"<!-- utf-8 -->", b"<meta charset=koi8-r>utf-8"]
)
@pytest.mark.parametrize("content_type", [None, "text/html; charset=UTF-8", "text/html; charset=iso-8859-1"])
def test_bytes_that_are_parsed_as_they_are_give_the_decoded_text(start, content_type, engine):
    for body in ("Größe 5 €".encode(), "Größe 5 € für alle".encode("cp1252")):
        page = wb.Page(start + b"<p>" + body, content_type=content_type)
        document = page.parse(engine)
        assert document.text(document.select("p")[0]) == page.text().partition("<p>")[2]


def test_a_long_page_is_refused_only_for_its_depth():
    rows = b"<tr><td><b>1</b></td><td class=a>2</td></tr>" * 12_000
    check_depth(b"<table>" + rows + b"</table>", "The page")
    with pytest.raises(wb.WorkbenchError, match="levels deep"):
        check_depth(b"<table>" + rows + b"<div>" * 6000 + b"x" + b"</div>" * 6000, "The page")
