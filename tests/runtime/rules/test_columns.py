"""Reading by column gives what reading cell by cell gives, on lists that are damaged at random."""

import random
from dataclasses import replace
from datetime import datetime
from itertools import product

import pytest

import workbench as wb
from workbench.runtime.checks import check, meanings, places, row_suspects, texts
from workbench.runtime.checks.problems import Kind
from workbench.runtime.documents import hiding, outline
from workbench.runtime.documents.engines import fastest_engine, portable_engine
from workbench.runtime.rules import column_contexts, columns
from workbench.runtime.values.context import BareCell, Context
from workbench.runtime.values.formats import Formats
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Setting

ODD_TEXTS = [
    "", "-", "TBA", "7", "1917", "Total", "<b>Su</b>m", "Ge\xadsamt", "Jazz | Blues", "Note:", "x" * 300, "Fri 6 March", "31 Feb",
    "(1,200)", "-0.00", "12,5", "$", "%", "CafÃ©", "Weight", "<i>Sponsored</i> Act", "<s>£9</s>", "8 pm<br>9 pm", "<h4>May 2031</h4>",
]  # fmt: skip
ODD_ATTRIBUTES = [
    " hidden", ' class="old"', ' class="gone"', ' class="down"', ' style="text-decoration:line-through"', " colspan=2",
    " rowspan=2", ' data-day="2029-03-07"', ' class="ad"', ' style="visibility:hidden"',
]  # fmt: skip


def read(css, take=None, steps=(), **place):
    return {"place": {"kind": "elements", "css": css, **place}, "take": take or {"kind": "text"}, "steps": list(steps)}


def rules_of(rows, paths, **fields):
    usual = [{"kind": "surroundings", "paths": paths}, {"kind": "in_record"}]
    by_type = {
        "text": [{"kind": "length", "shortest": 6, "longest": 9}, {"kind": "separators"}],
        "percent": [{"kind": "unit"}, {"kind": "words"}, {"kind": "scale"}],
    }
    by_type["text"].append({"kind": "characters", "letters": True, "no_moments": True})
    rules = {}
    for name, (kind, rule) in fields.items():
        rules[name] = {"filled": True, "usual": [*by_type.get(kind, [{"kind": "words"}]), *usual], **rule}
    schema = {"layout": "listing", "fields": [{"name": name, "type": kind} for name, (kind, _) in fields.items()]}
    variant = {"rows": {"css": rows}, "fields": rules}
    return wb.Ruleset(schema=schema, variants=[variant], formats={"decimal_mark": "."})


TITLE = {"kind": "attribute", "name": "title"}
PROGRAMME = rules_of(
    "li",
    ["body ul li a", "body ul li p", "body ul li time"],
    title=("text", {"reads": [read("a")], "witnesses": [read("a", TITLE)], "rivals": [read("b")]}),
    date=("date", {"reads": [read("time")], "backups": [read("time", TITLE)]}),
    time=("time", {"reads": [read("p", steps=[{"kind": "find", "type": "time"}]), read("i")], "repeats": True}),
    link=("url", {"reads": [read("a", {"kind": "attribute", "name": "href"})]}),
)
FUND = rules_of(
    "tr",
    ["body table tr td"],
    name=("text", {"reads": [read("td", column=["Name"])], "backups": [read("td", nth=0)]}),
    weight=("percent", {"reads": [read("td", column=["Weight"])], "backups": [read("td", nth=1)]}),
    value=("money", {"reads": [read("td", column=["Value"])]}),
)


def element(rng, tag, inside, attributes=""):
    if rng.random() < 0.05 and tag not in ("li", "tr"):
        inside = rng.choice(ODD_TEXTS)
    markup = f"<{tag}{rng.choice(ODD_ATTRIBUTES) if rng.random() < 0.05 else ''}{attributes}>{inside}</{tag}>"
    return rng.choices([markup, markup * 2, "", f"<aside>{markup}</aside>"], [90, 2, 2, tag not in ("td", "tr")])[0]


def programme(rng):
    rows = []
    for number in range(20):
        name, day = f"The Act {'ABC'[number % 3]}", f"{number // 2 + 1} March"
        cells = element(rng, "a", name, f' href="/act/{number}" title="{name}"')
        cells += element(rng, "time", day, f' title="{day} 2027"')
        rows.append(
            element(rng, "li", cells + element(rng, "p", f"Doors open in the hall and the bar at {7 + number % 2} pm"))
        )
    return f"<ul>{''.join(rows)}</ul>"


def fund(rng):
    rows = ["<tr><th>Name</th><th>Weight</th><th>Value</th></tr>"]
    for number in range(20):
        cells = (f"Firm {number}", f"{rng.uniform(-1, 12):.2f}%", f"${rng.randrange(10 ** rng.randint(1, 7)):,}")
        rows.append(element(rng, "tr", "".join(element(rng, "td", text) for text in cells)))
    return f"<table>{''.join(rows)}</table>"


def take_the_long_way(monkeypatch):
    monkeypatch.setattr(columns, "_is_whole_listing", lambda scopes: False)
    monkeypatch.setattr(columns, "figures_in_context", column_contexts.texts_in_context)
    monkeypatch.setattr(columns, "may_be_damaged", lambda lines: True)
    monkeypatch.setattr(columns, "may_have_other_mark", lambda lines, setting: True)
    monkeypatch.setattr(hiding, "_MANY", 10**9)
    monkeypatch.setattr(outline.Outline, "_has_more_than_a_heading", lambda *_: False)
    for kind in (places.InRecord, meanings.Scale, meanings.Words):
        monkeypatch.setattr(kind, "suspects", check.Check.suspects)
    every_row = property(lambda self: set(range(len(self._listing.rows))))
    for name in ("headers", "totals", "badged"):
        monkeypatch.setattr(row_suspects.RowSuspects, name, every_row)


@pytest.mark.parametrize(("rules", "markup"), [(PROGRAMME, programme), (FUND, fund)])
@pytest.mark.parametrize(("engine", "count"), [(fastest_engine(), 60), (portable_engine(), 4)])
def test_a_list_read_by_column_is_the_list_read_by_cell(rules, markup, engine, count, monkeypatch):
    start = "<!doctype html><html lang=en><style>.gone{display:none}</style><body>"
    bodies = [markup(random.Random(seed)) for seed in range(count)]
    pages = [wb.Page(f"{start}{body}</body></html>", "https://s.example/", datetime(2027, 2, 1)) for body in bodies]
    quick = [wb.extract(rules, page, engine) for page in pages]
    take_the_long_way(monkeypatch)
    for seed, page in enumerate(pages):
        assert quick[seed] == wb.extract(rules, page, engine), seed
    assert len({problem.kind for result in quick for problem in result.problems}) > 3


def test_a_witness_stands_in_for_a_text_that_turns_out_to_be_no_date():
    rows = [
        f'<li><time title="{day} March 2027">{"soon" if day == 3 else f"{day} March"}</time>' for day in range(1, 9)
    ]
    rules = PROGRAMME.with_schema(wb.Schema(layout="listing", fields=[PROGRAMME.schema.field("date")]))
    result = wb.extract(rules, wb.Page(f"<ul>{''.join(rows).replace('soon', 'the 3rd week')}</ul></body></html>"))
    assert result.texts[2]["date"] == "3 March 2027"
    assert [problem.kind for problem in result.problems_of(2)] == [Kind.WITNESS]


@pytest.mark.parametrize("name", ["number", "percent", "money"])
def test_figures_of_one_form_are_parsed_as_each_alone_would_be(name):
    rng = random.Random(name)
    figures = ["#", "##.#", "#,###", "#.###", "##,###.##", "#.###,##", "#,##,###", "#.#.#", "#,#", "0", "0.0#"]
    signs = ["{}", "{}", "-{}", "+{}", "({})", "${}", "$-{}", "-£{}", "{} €", "{}%", "({}%)", "({}", "{}o"]
    for mark, scale, _ in product([None, ".", ","], [0, 3], range(25)):
        forms = [rng.choice(signs).format(rng.choice(figures)) for _ in range(2)]
        column = [
            "".join(rng.choice("00159") if sign == "#" else sign for sign in rng.choice(forms)) for _ in range(12)
        ]
        setting = Setting(Formats(decimal_mark=mark), language=rng.choice([None, "en", "de"]), scale=scale)
        shared = BareCell(has_point=False, is_in_full=False)
        quick, slow = (
            TYPES[name].parse_column([(text, one) for text in column], setting) for one in (shared, Context())
        )
        assert repr(quick) == repr(slow), column


def test_a_glance_at_a_column_misses_no_odd_text():
    rng = random.Random(1)
    checks = [texts.Length(6, 9), texts.Separators(), texts.Unit(), texts.Characters(letters=True)]
    checks.append(replace(checks[-1], letters=None, no_moments=True))
    for one, odd in product(checks, ODD_TEXTS):
        column = rng.sample(["The Act", "The Band", odd], 3)
        assert one.odd_texts(column) == set(filter(one.oddity, column))
