"""Every shortcut in reading a listing gives what the long way gives."""

import random
from dataclasses import replace
from itertools import product

import pytest

import workbench as wb
from tests.sites import FUND, holdings, schema, table
from workbench.runtime.documents.engines import fastest_engine, portable_engine
from workbench.runtime.documents.grid import Grids
from workbench.runtime.documents.selectors import is_plain
from workbench.runtime.rules import scopes
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.rows import ColumnRows, ElementRows, NoRecord, Rows
from workbench.runtime.rules.scopes import Listing
from workbench.runtime.values.context import Context
from workbench.runtime.values.formats import Formats
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Setting, ValueType

SCHEMA = schema("listing", ticker="text", name="text", weight="percent", market_value="money")
ODD_ROWS = [("ZZ", "No Weight", "", "$1,200"), ("Total", "x", "3%", "$7"), ("QQ", "Unread", "soon", "1,234")]


def random_table(rng):
    rows = []
    for number in range(8):
        tag = "th" if number < rng.randint(0, 2) else "td"
        spans = rng.choices(["", " colspan=2", " rowspan=2"], [8, 1, 1], k=rng.randint(2, 4))
        rows.append("<tr>" + "".join(f"<{tag}{span}><b>{rng.choice('ABC')}</b></{tag}>" for span in spans))
    return f"<table>{''.join(rows)}</table>"


@pytest.mark.parametrize("seed", range(30))
def test_rows_that_are_laid_out_alike_have_their_cells_under_the_same_headers(seed):
    rng = random.Random(seed)
    document = wb.Page(random_table(rng) + random_table(rng)).parse()
    listing = Listing.of(document, Rows("tr"))
    for css, number, path in product(["td", "b"], range(len(listing.rows)), [("A",), ("B",), ("A", "C")]):
        slow = [node for node in listing.inside(css, number) if Grids(document).is_under(node, path)]
        assert list(map(document.key, listing.under(css, number, path))) == list(map(document.key, slow))
        assert list(map(document.key, listing.under_each(css, path)[number])) == list(map(document.key, slow))


@pytest.mark.parametrize("engine", [fastest_engine(), portable_engine()])
@pytest.mark.parametrize(
    "rows", [Rows("tr"), Rows("td"), Rows("tr:nth-child(odd)", ElementRows(1)), Rows("table", ColumnRows())]
)
def test_a_row_that_is_searched_alone_has_what_is_dealt_out_to_it(engine, rows, monkeypatch):
    rng = random.Random(1)
    nested = random_table(rng).replace("<b>A</b>", random_table(rng), 1)
    document = wb.Page(f"<div class=x>{nested}</div>{random_table(rng)}").parse(engine)
    selectors = ["tr", "td", "td b", "div.x td", "table table b", "tr + tr > td:nth-of-type(2)", "td + td", "[colspan]"]

    def found(rows_a_search):
        monkeypatch.setattr(scopes, "_ROWS_A_SEARCH", rows_a_search)
        listing = Listing(document, rows.find(document))
        return [list(map(document.key, scope.select(css))) for css in selectors for scope in listing.scopes()]

    assert found(1) == found(1000)


def changed_at_random(rules, rng):
    variant = rules.variant(0)
    id = rng.choice(list(variant.fields))
    rule = variant.rule(id)
    new_rules = [
        replace(rule, expected=not rule.expected),
        replace(rule, filled=not rule.filled),
        replace(rule, scale=3 - rule.scale),
        replace(rule, reads=variant.rule(rng.choice(list(variant.fields))).reads),
    ]
    rows = replace(variant.rows, keep=tuple(rng.sample(list(NoRecord), rng.randint(0, 3))))
    return rng.choice(
        [
            rules.with_variant(0, variant.with_rules({id: rng.choice(new_rules)})),
            rules.with_variant(0, variant.model_copy(update={"rows": rows})),
            rules.model_copy(update={"formats": Formats(decimal_mark=rng.choice([None, ".", ","]))}),
        ]
    )


@pytest.mark.parametrize("seed", range(8))
def test_kept_columns_give_what_a_fresh_reading_gives(seed):
    rng = random.Random(seed)
    rules = wb.correct(SCHEMA, [wb.Example(wb.Page(table()), holdings())]).rules
    page = wb.Page(table([*FUND, *ODD_ROWS]))
    document = page.parse()
    earlier = []
    for _ in range(20):
        rules = changed_at_random(rules, rng)
        traced = trace(rules, page, document)
        assert traced.result == wb.extract(rules, page)
        earlier.append((traced, problems_in(traced)))
    for traced, problems in earlier:
        assert problems_in(traced) == problems


def problems_in(traced):
    return [list(cell.problems) for entry in traced.entries for cell in entry.cells.values()]


def test_only_the_column_whose_rule_changed_is_read_again():
    page = wb.Page(table())
    rules = wb.correct(SCHEMA, [wb.Example(page, holdings())]).rules
    variant = rules.variant(0)
    scaled = rules.with_variant(0, variant.with_rules({"weight": replace(variant.rule("weight"), scale=3)}))
    document = page.parse()
    before, after = (trace(one, page, document).entries[0].cells for one in (rules, scaled))
    assert [id for id in before if before[id] is not after[id]] == ["weight"]


class Beside(Context):
    def __init__(self, before, after):
        self.texts = before, after

    def beside(self):
        return self.texts


@pytest.mark.parametrize("name", ["number", "percent", "money"])
def test_a_plain_amount_fits_as_parsing_it_says(name):
    kind = TYPES[name]
    texts = ["12", "-12.5", "$1,234", "1.2.3", "€1.234,5", "4.5%", "$4%", "1,23,4", "9" * 70]
    sides = product(["", "(", "£", "5 - ", "3% to "], ["", ")", "m", " bn", "%", "p", " - 20k", " EUR"])
    for text, (before, after), mark in product(texts, sides, [None, ".", ","]):
        setting = Setting(Formats(decimal_mark=mark))
        context = Beside(before, after)
        assert kind.fits(text, setting, context) == ValueType.fits(kind, text, setting, context)


def test_a_selector_that_passes_for_plain_runs_on_both_engines():
    rng = random.Random(1)
    pieces = ["div", "x-1", "A", ".a", "#b_", ".1", "[c]", '[c="d e"]', '[c^=""]', ":nth-child(2)", ":nth-of-type(0)"]
    pieces += [" ", " > ", " + ", ">", ",", "-", "*", ":x"]
    made = {"".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(3000)}
    plain = list(filter(is_plain, made))
    assert len(plain) > 100
    for css, engine in product(plain, [portable_engine(), fastest_engine()]):
        assert engine.selector_fault(css) is None, css


@pytest.mark.parametrize("engine", [fastest_engine, portable_engine])
@pytest.mark.parametrize("seed", range(12))
def test_cells_that_are_taken_by_place_are_those_under_the_header(engine, seed):
    rng = random.Random(seed)
    cells = ["<td>1 <b>a</b></td>"] * 12 + ["<th>A</th>", "<td hidden>2</td>", "<td rowspan=2>3</td>", "<td colspan=2>"]
    cells += ["<td><table><tr><th>A<tr><td>4</table></td>"] * (seed % 4 == 0)
    rows = [f"<tr>{''.join(rng.choices(cells, k=rng.randint(2, 4)))}</tr> " for _ in range(25)]
    document = wb.Page(f"Top <table><tr><th>A<th>B<th colspan=2>A{''.join(rows)}</table>{random_table(rng)}").parse(
        engine()
    )
    listing = Listing(document, Rows("tr").find(document))
    for path in [("A",), ("B",)]:
        for cells, quick in zip(listing.inside_each("td"), listing.under_each("td", path), strict=True):
            slow = [cell for cell in cells if document.aid(Grids).is_under(cell, path)]
            assert list(map(document.key, quick)) == list(map(document.key, slow))
