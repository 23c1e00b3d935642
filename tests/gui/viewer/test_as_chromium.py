"""What a document calls hidden or struck out is what Chromium computes, on both engines and with linked sheets too."""

import json
import random

import pytest
from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineProfile

import workbench as wb
from workbench.runtime.documents import hiding
from workbench.runtime.documents.engines import fastest_engine, portable_engine
from workbench.runtime.documents.page import Resource
from workbench.runtime.documents.saved_parts import with_saved_parts

# Each case has a frame of a laptop's size. For each element with a title: whether its own text is seen, and is struck.
COMPUTE = """
JSON.stringify(%s.map(html => {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.style = "width:1366px;height:768px;border:0";
  frame.contentDocument.write(html);
  frame.contentDocument.close();
  const style = node => frame.contentWindow.getComputedStyle(node);
  const around = node => node ? [node, ...around(node.parentElement)] : [];
  const answers = [...frame.contentDocument.querySelectorAll("[title]")].map(node => [
    style(node).visibility == "visible" && around(node).every(outer => style(outer).display != "none"),
    around(node).some(outer => style(outer).textDecorationLine.includes("line-through")),
  ]);
  frame.remove();
  return answers;
}))
"""
BODY = (
    '<div class="a" title>[0]<span class="b md:x" data-v-1 title>[1]<b class="c" lang="de" title>[2]</b></span>'
    '<span class="b" id="d" hidden title>[3]</span><span style="display:inline;backface-visibility:hidden" title>[4]</span>'
    '<i class="c" data-k="On off" style="Visibility : Hidden" title>[5]<b class="b" title>[6]</b></i></div>'
)
SHEETS = [
    ".b[data-v-1]{display:none}",
    "[data-k~=on i]{text-decoration:line-through} [data-k^='x']{display:none}",
    ".md\\:x{DISPLAY:NONE}",
    ".b{d\\69splay:/* ; */none}",
    ".a::before{content:'}';display:none} .c{display:none}",
    ".b{display:none} .b{display:nonsense} .c{display:none\\9}",
    ".b,.c:nonsense{display:none}",
    ".b,.c::after{display:none}",
    ".b,.c::-moz-thing{display:none}",
    ":is(.c,:nonsense){display:none}",
    ":where(.a) span{display:none} span{display:inline}",
    ":is(#d,.b){display:none} .a .b.b{display:inline}",
    "span{display:none!important}",
    "span{display:none}",
    ".b{display:block}",
    ".b{display:revert}",
    ".b{display:none} .a .b{all:unset}",
    ".a>*{display:none}",
    ":not(span,i,body,html) b{display:none}",
    ":has(>#d) b{text-decoration:line-through} :where(.a):first-child .c{display:none}",
    ".a:hover .b{display:none} .a:not(:hover) .c{display:none}",
    ":root .b:has(>.c){display:none} .b:has(+span){text-decoration:line-through}",
    ":nth-child(2 of span){text-decoration:line-through} span:nth-last-child(-n + 4){visibility:collapse}",
    "b:lang(de){display:none} span:lang(fr){display:none}",
    ".b:not(:defined){display:none}",
    ".a{visibility:hidden} .c{visibility:visible}",
    ".a{visibility:hidden} .b{visibility:inherit}",
    "b{visibility:initial}",
    ".c{visibility:visible!important}",
    ".a{text-decoration:underline line-through red} .b{text-decoration:none}",
    ".b{text-decoration-line:line-through} .a .b{text-decoration:underline}",
    "@layer x,y;@layer y{.b{display:none}}@layer x{.a .b{display:inline}}",
    "@layer x{.b{display:none!important}}@layer y{.b{display:inline!important}}.b{display:inline!important}",
    "@layer x{.b{display:none}@layer y{.a .b{display:inline}}}",
    "@layer{.a .b{display:inline}}@layer{.b{display:none}}",
    "@layer x.y{.b{display:none}}@layer z{b{display:none}}@layer x{.c{display:inline}}",
    ".a{color:red;.b{display:none}}",
    ".a{>.c{display:none} & b{text-decoration:line-through}}",
    ".b{&.md\\:x{display:none}}",
    ".c{.b &{display:none}}",
    ".b{span&{display:none} b:not(.x){color:red} display:inline}",
    ".b{@media (min-width:600px){display:none}}",
    "@media (width>1365px) and (max-height:48em){.b{display:none}}",
    "@media (400px<=width<=700px) or (orientation:portrait){.b{display:none}}",
    "@media not print{.b{display:none}} @media not screen and (min-width:1px){.c{display:none}}",
    "@media (not (min-aspect-ratio:2/1)){.b{display:none}}",
    "@media (prefers-color-scheme:dark),(-ms-high-contrast:none),(nonsense:1){.b{display:none}}",
    "@supports (display:grid) and (not (display:nonsense)){.b{display:none}}",
    "@supports not (display:grid){.b{display:none}} @supports (-moz-appearance:none){.c{display:none}}",
    "@supports selector(:has(a)){.b{display:none}}",
    "@keyframes k{from{display:none}} @font-face{font-display:swap} @page{display:none}",
    "<!-- .b{display:none} --> .c{display:none",
    "} .b{display:none} .c{display:none}",
    "; .b{display:none} .c{display:none}",
]
SELECTORS = [".a", ".b", ".c", "span", "b", "#d", ".a .b", ".b > .c", "[data-v-1]", ":where(.b)", ":is(.c, #d)", "span:not(.b)", ".b + span", ".a :last-child"]  # fmt: skip
VALUES = ["display:none", "display:block", "visibility:hidden", "visibility:visible", "text-decoration:line-through", "text-decoration:none"]  # fmt: skip
BLOCKS = ["%s", "%s", "@layer x{%s}", "@layer y{%s}", "@layer x.z{%s}", "@layer{%s}", "@media print{%s}", "@media (min-width:9em){%s}", ".a{%s}"]  # fmt: skip


def random_sheet(rng):
    rules = []
    for _ in range(rng.randint(3, 9)):
        rule = f"{rng.choice(SELECTORS)}{{{rng.choice(VALUES)}{rng.choice(['', '', '!important'])}}}"
        rules.append(rng.choice(BLOCKS) % (rng.choice(BLOCKS) % rule))
    return "".join(rules)


CASES = [(css, "") for css in SHEETS] + [
    (random_sheet(rng), random_sheet(rng)) for rng in map(random.Random, range(80))
]


def html_of(first, second):
    return f'<!doctype html><html lang="en"><head>{first}{second}</head><body>{BODY}</body></html>'


def forms_of(first, second):
    """The page with both sheets in it, and with each of them linked."""
    link = '<link rel="stylesheet" href="s.css">'
    yield wb.Page(html_of(f"<style>{first}</style>", f"<style>{second}</style>"))
    for html, linked in (
        (html_of(link, f"<style>{second}</style>"), first),
        (html_of(f"<style>{first}</style>", link), second),
    ):
        yield with_saved_parts(wb.Page(html, resources={"s.css": Resource("text/css", linked.encode())}))


def computed_by_chromium(qtbot, pages):
    profile = QWebEngineProfile()
    page = QWebEnginePage(profile)
    with qtbot.waitSignal(page.loadFinished, timeout=60_000):
        page.setHtml("<!doctype html><body>")
    with qtbot.waitCallback(timeout=60_000) as answer:
        page.runJavaScript(COMPUTE % json.dumps(pages), 0, answer)
    with qtbot.waitSignal(page.destroyed):  # before its profile
        page.deleteLater()
    return json.loads(answer.args[0])


def computed_by_us(document):
    text = document.text(document.root)
    nodes = document.select("[title]")
    answers = [[f"[{number}]" in text, document.is_struck(node)] for number, node in enumerate(nodes)]
    for node, (is_seen, _) in zip(nodes, answers, strict=True):
        assert document.children(node) or (document.hider(node) is None) is is_seen
    return answers


@pytest.mark.parametrize("many", [hiding._MANY, 0], ids=["one by one", "all at once"])
def test_hidden_and_struck_out_text_is_what_chromium_computes(qtbot, monkeypatch, many):
    monkeypatch.setattr(hiding, "_MANY", many)
    wanted = computed_by_chromium(qtbot, [next(forms_of(*case)).html for case in CASES])
    assert len(set(map(str, wanted))) > 30
    differing = []
    for case, answers in zip(CASES, wanted, strict=True):
        for form, page in enumerate(forms_of(*case)):
            for engine in (fastest_engine(), portable_engine()):
                if (ours := computed_by_us(page.parse(engine))) != answers:
                    differing.append(f"{case} {form} {engine.__name__}: {ours}, not {answers}")
    assert not differing, "\n".join(differing)
