import pytest

import workbench as wb
from tests.sites import FUND, cards, holdings, read, schema, table, teach
from workbench.app.sources.templates import template

GOODS = schema("listing", name="text", price="money")
HOLDINGS = schema("listing", ticker="text", name="text", weight="percent", market_value="money")


def from_two_rows(fields, html, records):
    result = read(teach(fields, (html, records[:2]), complete=False), html)
    assert (result.texts, result.problems) == (records, [])


def goods(*pairs):
    return [{"name": name, "price": price} for name, price in pairs]


def test_missing_cell_shifts_nothing_and_equal_cells_stay():
    records = goods(("Lamp", "$5"), ("Desk", "$90"), ("Rug", None), ("Mug", "$5"))
    items = "".join(f"<li><b>{r['name']}</b><i>{r['price']}</i></li>" for r in records).replace("<i>None</i>", "")
    from_two_rows(GOODS, f'<nav><ul><li><b>Home</b></li></ul></nav><ul class="goods">{items}</ul>', records)


def test_headers_and_totals_are_not_records_but_a_company_called_total_is():
    rows = [*FUND[:3], ("TTE", "Total Energies", "1.0%", "$9")]
    html = table(
        [*rows[:2], ("Ticker", "Name", "Weight", "Market value"), *rows[2:], ("Total", "", "76.5%", "$7,550,009")]
    )
    from_two_rows(
        schema("listing", ticker="text", name="text", weight="percent", market_value="money"), html, holdings(rows)
    )


def test_columns_follow_their_headers():
    rules = teach(HOLDINGS, (table(), holdings()[:2]), complete=False)
    swapped = table([(t, n, v, w) for t, n, w, v in FUND]).replace(
        "Weight</th><th>Market value", "Market value</th><th>Weight"
    )
    assert read(rules, swapped).texts == holdings()


def test_record_may_span_siblings():
    records = goods(("Lamp", "$5"), ("Desk", "$90"), ("Rug", None), ("Mug", "$7"))
    terms = "".join(f"<dt>{r['name']}</dt>" + (f"<dd>{r['price']}</dd>" if r["price"] else "") for r in records)
    from_two_rows(GOODS, f"<dl>{terms}</dl>", records)


def test_fields_from_the_page_and_from_the_heading_above():
    days = {"1 May 2027": ["Tides", "Kilns"], "2 May 2027": ["Moss"], "3 May 2027": ["Reeds", "Slate"]}
    html = "<h1>Mill Hall</h1>" + "".join(
        f'<h2 class="day">{day}</h2><ul>' + "".join(f'<li class="show"><a>{n}</a></li>' for n in names) + "</ul>"
        for day, names in days.items()
    )
    records = [{"hall": "Mill Hall", "day": day, "title": name} for day, names in days.items() for name in names]
    from_two_rows(schema("listing", hall="text", day="date", title="text"), html, records)


def test_rejected_row_leaves_the_listing():
    row = '<li class="{}"><b>{}</b><i>{}</i></li>'
    rows = [("item", "Lamp", "$5"), ("item", "Desk", "$90"), ("item promoted", "Win", "$1"), ("item", "Mug", "$7")]
    page = wb.Page("<ul>" + "".join(row.format(*cells) for cells in rows) + "</ul>")
    document = page.parse()
    rejected = [wb.Anchor.at(document, document.select(".promoted")[0])]
    rules = teach(GOODS, (page, goods(("Lamp", "$5"))), complete=False, rejected=rejected)
    assert [texts["name"] for texts in read(rules, page).texts] == ["Lamp", "Desk", "Mug"]


def test_two_layouts_get_a_variant_each():
    rules = teach(HOLDINGS, (table(), holdings()), (cards(), holdings()))
    assert read(rules, table(FUND[::-1])).texts == read(rules, cards(FUND[::-1])).texts == holdings(FUND[::-1])


def test_holdings_are_suggested_from_what_the_columns_look_like():
    texts = read(wb.suggest(template("holdings"), [wb.Page(cards())]), cards()).texts
    assert texts == [row | {"shares": None, "as_of": None} for row in holdings()]


def test_menu_is_not_suggested_as_a_listing():
    menu = wb.Page(
        "<ul>" + "".join(f'<li><a href="/{word}">{word}</a></li>' for word in ("Home", "Shop", "Help")) + "</ul>"
    )
    assert wb.suggest(schema("listing", title="text", link="url"), [menu]).variants == ()


def shop(*rows):
    return (
        "<main>"
        + "".join(f'<div class="{kind}"><b>{name}</b><i>{price}</i></div>' for kind, name, price in rows)
        + "</main>"
    )


SHOP = [("card", "Lamp", "$5"), ("card", "Desk", "$90"), ("card", "Mug", "$7")]


def test_name_with_the_word_total_is_a_record_and_an_unnamed_sum_is_doubted():
    rules = teach(GOODS, (shop(*SHOP), goods(("Lamp", "$5"), ("Desk", "$90"))), complete=False)
    result = read(rules, shop(("card", "Total Recall", ""), ("card", "Summer Party", ""), *SHOP))
    assert (len(result.texts), result.problems) == (5, [])
    assert [(p.row, p.kind) for p in read(rules, shop(*SHOP, ("card", "", "$102"))).problems] == [(3, "maybe_total")]


def test_row_that_the_selector_misses_is_a_problem():
    rules = teach(GOODS, (shop(*SHOP), goods(("Lamp", "$5"), ("Desk", "$90"))), complete=False)
    assert [p.kind for p in read(rules, shop(*SHOP, ("featured", "Rug", "$3"))).problems] == ["rows"]


def test_second_table_and_a_gap_in_a_long_full_column_are_problems():
    rows = [(f"T{chr(65 + n)}", f"Name {chr(65 + n)}", f"{n}.5%", f"${n}00") for n in range(1, 13)]
    fields = schema("listing", ticker="text", name="text", weight="percent", market_value="money")
    rules = teach(fields, (table(rows), holdings(rows)[:2]), complete=False)
    assert [p.kind for p in read(rules, table(rows) + table(FUND)).problems] == ["tables"]
    assert [(p.field, p.row) for p in read(rules, table([("X", "", "1%", "$1"), *rows])).problems] == [("name", 0)]


def test_no_confirmed_row_is_doubted_however_long_the_listing():
    rows = [("card", f"Lamp {chr(97 + n % 26)}{chr(97 + n // 26)}", f"${n + 1}") for n in range(200)]
    rows[101] = ("card", "Shelf | oak | with a very long name that goes on and on, unlike any other in the shop", "$3")
    rules = teach(GOODS, (shop(*rows), goods(*(row[1:] for row in rows))))
    assert read(rules, shop(*rows)).problems == []


STOCK = goods(("Lamp", "$5"), ("Desk", "$90"), ("Rug", "$12"), ("Mug", "$5"))
KINDS = [record | {"kind": "Home" if n < 2 else "Yard"} for n, record in enumerate(STOCK)]


def each(markup, before=("", "", "", "")):
    return "".join(start + markup.format(**record) for start, record in zip(before, STOCK, strict=True))


@pytest.mark.parametrize(
    ("html", "records"),
    [
        (
            f'<div class="list">{each("<p><b>{name}</b><i>{price}</i></p>")}</div><div class="also"><p><b>Ad</b><i>$1</i></p></div>',
            STOCK,
        ),
        (f"<div><p><b>Name</b><i>Price</i></p>{each('<p><b>{name}</b><i>{price}</i></p>')}</div>", STOCK),
        (f"<p>{each('<b>{name}</b> {price}<br>')}</p>", STOCK),
        (
            "<table>"
            + each("<td>{name}<td>{price}", ["<tr><td rowspan=2>Home", "<tr>", "<tr><td rowspan=2>Yard", "<tr>"]),
            KINDS,
        ),
    ],
    ids=["another list", "header made like a row", "loose lines", "cell that spans rows"],
)
def test_shapes_of_listing(html, records):
    from_two_rows(
        schema("listing", **{name: "money" if name == "price" else "text" for name in records[0]}), html, records
    )


def test_group_headings_that_span_the_table():
    headings = ["<tr class=g><td colspan=2>Home", "", "<tr class=g><td colspan=2>Yard", ""]
    html = "<table>" + each("<tr><td>{name}<td>{price}", headings)
    from_two_rows(schema("listing", name="text", price="money", kind="text"), html, KINDS)
