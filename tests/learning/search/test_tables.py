"""A table is read as the grid that a person sees."""

import workbench as wb
from tests.learning.pages import (
    assert_reads,
    assert_right_or_doubted,
    cells,
    each,
    from_two_rows,
    page,
    rows_of,
    taught,
)

FUNDS = [("Heron Growth", "4.1", "3.9"), ("Osprey Income", "2.6", "2.8"), ("Tern Global", "7.3", "6.5"), ("Avocet Bond", "1.2", "1.4")]  # fmt: skip
STOCKS = [("Quill Paper", "4200"), ("Marram Foods", "3100"), ("Eider Marine", "1850"), ("Sedge Power", "640"), ("Lapwing Air", "210")]  # fmt: skip
HOLDING = {"name": "text", "value": "number"}


def returns(years):
    top = "".join(f'<th colspan="2" scope="colgroup">{name}</th>' for name in years)
    body = ""
    for name, one, five in FUNDS:
        figures = {"1 year": (f"{one}5", one), "5 years": (f"{five}5", five), "3 years": ("9.9", "8.8")}
        body += f'<tr><th scope="row"><a href="/f">{name}</a></th>' + each(
            "<td>{}%</td><td>{}%</td>", map(figures.get, years)
        )
    return page(f'<table><thead><tr><th rowspan="2">Fund</th>{top}</tr><tr>{"<th>Index</th><th>NAV</th>" * len(years)}</tr></thead><tbody>{body}</tbody></table>')  # fmt: skip


def test_column_is_named_by_its_whole_header_path():
    rules = from_two_rows({"fund": "text", "one": "percent", "five": "percent"}, returns(["1 year", "5 years"]), FUNDS)
    assert_reads(rules, returns(["1 year", "3 years", "5 years"]), FUNDS)


def test_currency_cells_and_spacers_that_only_some_rows_have_shift_nothing():
    html = """<table><tr><td></td><td>&nbsp;</td><td colspan="2"><b>Cost</b></td><td>&nbsp;</td><td colspan="2"><b>Fair value</b></td></tr>
    <tr><td>Quill Paper</td><td></td><td>$</td><td>3,900</td><td></td><td>$</td><td>4,200</td></tr>
    <tr><td>Marram Foods</td><td></td><td colspan="2">2,750</td><td></td><td colspan="2">3,100</td></tr>
    <tr><td colspan="7" style="height:4px"></td></tr>
    <tr><td>Eider Marine</td><td></td><td></td><td>1,700</td><td></td><td></td><td>1,850</td></tr>
    <tr><td>Sedge Power</td><td></td><td>$</td><td>700</td><td></td><td colspan="2">640</td></tr></table>"""
    from_two_rows(HOLDING, page(html, language="en-US"), STOCKS[:4])


def test_records_are_columns():
    def compared(funds):
        names, ones, fives = zip(*funds, strict=True)
        head = "<tr><td></td>" + each("<th>{}</th>", zip(names)) + "</tr>"
        lines = {"Manager": ["In house"] * len(funds), "Yield %": ones, "Growth %": fives}
        body = "".join(f"<tr><th>{label}</th>{each('<td>{}</td>', zip(line))}</tr>" for label, line in lines.items())
        return page(f'<table class="compare"><thead>{head}</thead><tbody>{body}</tbody></table>')

    rules = from_two_rows({"fund": "text", "yield": "number", "growth": "number"}, compared(FUNDS[:3]), FUNDS[:3])
    assert_reads(rules, compared(FUNDS[::-1]), FUNDS[::-1])


def test_records_stand_two_to_a_row():
    pairs = [(*STOCKS[0], *STOCKS[1]), (*STOCKS[2], *STOCKS[3]), (*STOCKS[4], "", "")]
    html = f'<table class="top"><tr>{"<th>Holding</th><th>Value</th>" * 2}</tr>{cells(pairs)}</table>'
    from_two_rows(HOLDING, page(html), STOCKS)


def test_blank_cell_means_as_above():
    shown = [("2 April 2027", "Low Tide"), ("&nbsp;", "Fen Choir"), ("3 April 2027", "Copper Owl"), ("", "Ivo Marsh"), ("", "Wren Sisters")]  # fmt: skip
    days = ["2027-04-02"] * 2 + ["2027-04-03"] * 3
    rows = [(day, act) for day, (_, act) in zip(days, shown, strict=True)]
    html = f"<table><tr><th>Date</th><th>Act</th></tr>{cells(shown)}</table>"
    from_two_rows({"day": "date", "act": "text"}, page(html), rows)


def test_blank_cell_is_not_filled_from_above_unless_an_answer_shows_it():
    rows = [("Low Tide", "Ivo Marsh"), ("Fen Choir", "Copper Owl"), ("Wren Sisters", None), ("Sea Holly", "Tom Reed")]
    html = f"<table><tr><th>Act</th><th>Support</th></tr>{cells((act, other or '') for act, other in rows)}</table>"
    from_two_rows({"act": "text", "support": "text"}, page(html), rows)


def schedule(group="<tr><td><b>{}</b></td><td></td></tr>"):
    header = "<tr><td><b>Security</b></td><td><b>Value</b></td></tr>"
    return page(
        f"<table>{header}{group.format('Consumer')}{cells(STOCKS[:2])}{cells([('Total Consumer', '7300')])}"
        f"{header}{group.format('Industrials')}{cells(STOCKS[2:])}{cells([('Total Industrials', '2700'), ('Total investments', '10000')])}</table>"
    )


def test_section_labels_repeated_headers_and_totals_are_no_records():
    rules = from_two_rows(HOLDING, schedule(), STOCKS)
    assert "Total investments 10000" in [row.text for row in wb.extract(rules, schedule()).left_out]


def test_paid_row_is_no_record():
    paid = '<tr class="row row--sponsored"><td>Gold Direct <span class="tag">Sponsored</span></td><td>9999</td></tr>'
    row = '<tr class="row"><td>{}</td><td>{}</td></tr>'
    html = f"<table><tr><th>Name</th><th>Value</th></tr>{each(row, STOCKS[:3])}{paid}{each(row, STOCKS[3:])}</table>"
    from_two_rows(HOLDING, page(html), STOCKS)


def bill(rows):
    return page(f'<table class="bill"><tr><th>Act</th><th>Price</th></tr>{cells(rows)}</table>')


ACTS = [("Low Tide", "12"), ("Fen Choir", "18"), ("Copper Owl", "9")]


def test_last_row_named_like_a_total_is_a_record():
    rules = from_two_rows({"act": "text", "price": "number"}, bill(ACTS), ACTS)
    for name in ("Sum 41", "Total Eclipse", "Average White Band"):
        assert_reads(rules, bill([*ACTS, (name, "45")]), [*ACTS, (name, "45")])


def test_row_that_adds_up_is_left_out_and_named():
    rules = from_two_rows({"act": "text", "price": "number"}, bill(ACTS), ACTS)
    result = wb.extract(rules, bill([*ACTS, ("Total", "39")]))
    assert (rows_of(result), [row.text for row in result.left_out]) == (ACTS, ["Total 39"])


def test_column_that_loses_its_header_is_not_read_from_its_neighbour():
    rules = taught({"fund": "text", "one": "percent", "five": "percent"}, (returns(["1 year", "5 years"]), FUNDS[:2]))
    assert_right_or_doubted(rules, returns(["1 year", "3 years"]), [(name, one, None) for name, one, _ in FUNDS])


def test_group_heading_is_a_field_of_the_rows_under_it():
    sectors = ["Consumer"] * 2 + ["Industrials"] * 3
    rows = [(sector, *stock) for sector, stock in zip(sectors, STOCKS, strict=True)]
    from_two_rows({"sector": "text"} | HOLDING, schedule(), rows)


def test_cells_that_span_rows_in_two_columns():
    html = """<table class="plan"><tr><th>Day</th><th>Time</th><th>Stage</th><th>Act</th></tr>
    <tr><td rowspan="3">4 June 2027</td><td>17:00</td><td rowspan="2">Barn</td><td>Wren Sisters</td></tr>
    <tr><td>18:30</td><td>Low Tide</td></tr><tr><td>21:00</td><td>Orchard</td><td>Copper Owl</td></tr>
    <tr><td rowspan="2">5 June 2027</td><td>16:00</td><td rowspan="2">Yard</td><td>Fen Choir</td></tr><tr><td>19:15</td><td>Ivo Marsh</td></tr></table>"""
    rows = [
        ("2027-06-04", "17:00", "Barn", "Wren Sisters"),
        ("2027-06-04", "18:30", "Barn", "Low Tide"),
        ("2027-06-04", "21:00", "Orchard", "Copper Owl"),
        ("2027-06-05", "16:00", "Yard", "Fen Choir"),
        ("2027-06-05", "19:15", "Yard", "Ivo Marsh"),
    ]
    from_two_rows({"day": "date", "time": "time", "stage": "text", "act": "text"}, page(html), rows)


def test_group_heading_in_italics_is_a_field_of_the_rows_under_it():
    sectors = ["Consumer"] * 2 + ["Industrials"] * 3
    rows = [(sector, *stock) for sector, stock in zip(sectors, STOCKS, strict=True)]
    from_two_rows(
        {"sector": "text"} | HOLDING, schedule('<tr><td style="font-style:italic">{}</td><td></td></tr>'), rows
    )


def test_group_heading_in_a_body_of_its_own():
    group = '<tbody><tr><th colspan="2" scope="rowgroup">{} <small>({} holdings)</small></th></tr>{}</tbody>'
    bodies = group.format("Norway", 2, cells(STOCKS[:2])) + group.format("New Zealand", 3, cells(STOCKS[2:]))
    rows = [(land, *stock) for land, stock in zip(["Norway"] * 2 + ["New Zealand"] * 3, STOCKS, strict=True)]
    html = f"<table><thead><tr><th>Name</th><th>Value</th></tr></thead>{bodies}</table>"
    from_two_rows({"country": "text"} | HOLDING, page(html), rows)


def test_row_called_sum_that_adds_up_is_left_out():
    rules = from_two_rows({"act": "text", "price": "number"}, bill(ACTS), ACTS)
    result = wb.extract(rules, bill([*ACTS, ("Sum", "39")]))
    assert (rows_of(result), [row.text for row in result.left_out]) == (ACTS, ["Sum 39"])


def test_section_labels_in_italics_are_no_records():
    from_two_rows(HOLDING, schedule('<tr><td style="font-style:italic">{}</td><td></td></tr>'), STOCKS)


def test_one_typed_cell_teaches_the_rows_of_a_table_and_not_its_cells():
    saved = page(f"<table><tr><th>Name</th><th>Value</th></tr>{cells(STOCKS)}</table>")
    rules = taught({"name": "text"}, (saved, [STOCKS[2][:1]]))
    assert_reads(rules, saved, [row[:1] for row in STOCKS])


def test_filling_a_gap_changes_no_other_row():
    def act(name, note=""):
        return f'<p class="title">{note}</p>' * bool(note) + f'<span class="band">"{name}"</span> (live)'

    acts = [act("Weir"), act("Kiln", "Free tonight"), '<p class="title">Flea market</p>', act("Lark")]
    saved = page(f"<table>{cells(zip(('Mon 4', 'Tue 5', 'Wed 6', 'Thu 7'), acts, strict=True))}</table>")
    first = taught({"day": "text", "title": "text"}, (saved, [("Mon 4", '"Weir"'), ("Thu 7", '"Lark"')]))
    answers = [{"day": "Mon 4", "title": "Weir"}, {"day": "Wed 6", "title": "Flea market"}]
    rules = wb.correct(first.schema, [wb.Example(saved, answers, complete=False)], rules=first).rules
    assert [row["title"] for row in wb.extract(rules, saved).texts] == ["Weir", "Kiln", "Flea market", "Lark"]


def test_late_rows_of_a_table_with_unmarked_headers_teach_its_header():
    def jobs(*order):
        rows = [("Area", "Jobs", "Sites"), ("North", "12", "3"), ("East", "94", "5"), ("South", "30", "2"), ("Isles", "7", "*"), ("Hills", "9", "*")]  # fmt: skip
        return page(
            "<table>" + "".join("<tr>" + "".join(f"<td>{row[at]}" for at in order) for row in rows) + "</table>"
        )

    schema = wb.Schema(layout="listing", fields=[{"name": "place"}, {"name": "lost", "type": "number"}])
    rules = wb.correct(
        schema,
        [wb.Example(jobs(0, 1, 2), [{"place": "Isles", "lost": "7"}, {"place": "Hills", "lost": "9"}], complete=False)],
    ).rules
    assert [row["place"] for row in wb.extract(rules, jobs(1, 0, 2)).texts] == [
        "North",
        "East",
        "South",
        "Isles",
        "Hills",
    ]
