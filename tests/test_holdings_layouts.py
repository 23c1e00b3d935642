"""Made-up funds, laid out and headed as issuers around the world do it. Each is read with nothing typed."""

import json
from decimal import Decimal

import pytest
from stdnum import cusip, isin

import workbench as wb
from workbench.app.sources.templates import template

NAMES = ["Alder Robotics Inc", "Birch Foods Ltd", "Cedar Bank AG", "Dune Freight SA", "Elm Tools Corp", "Fir Press plc"]
TICKERS = ["ALDR", "BRCH", "CEDR", "DUNE", "ELMT", "FIRP"]
CODES = ["2330", "2317", "0050", "3008", "6505", "1301"]
WEIGHTS = ["31.27", "22.41", "17.93", "13.08", "9.56", "5.75"]
VALUES = ["3127412.55", "2241296.10", "1793237.48", "1308173.02", "956126.31", "575076.84"]
SHARES = ["12400", "90310", "777", "310200", "15050", "64000"]
CUSIPS = [f"0{number}7833A1" + cusip.calc_check_digit(f"0{number}7833A1") for number in range(6)]
ISINS = [isin.from_natid("US", code) for code in CUSIPS]
DAY = "2027-03-05"
COLUMNS = {"ticker": TICKERS, "name": NAMES, "weight": WEIGHTS, "market_value": VALUES, "shares": SHARES}


def csv(headers, *columns, above="", separator=","):
    return above + "".join(
        separator.join(row) + "\n" for row in [*filter(None, [headers]), *zip(*columns, strict=True)]
    )


def read(tmp_path, text, name="fund.csv", rules=None):
    (tmp_path / name).write_text(text, encoding="utf-8")
    page = wb.load(tmp_path / name)
    rules = rules or wb.suggest(template("holdings"), [page])
    return rules, wb.extract(rules, page)


def column(result, name):
    values = [getattr(record[name], "amount", record[name]) for record in result.records]
    return [None if value is None else str(value) for value in values]


def assert_reads(result, **columns):
    assert [str(problem) for problem in result.problems] == []
    assert {name: column(result, name) for name in columns} == columns


@pytest.mark.parametrize(
    ("headers", "above"),
    [
        ("Symbol,Security Description,% of Net Assets,Base Market Value,Shares/Par", "Holdings as of,2027-03-05"),
        ("Code,Company,Weighting,Value (AUD),Units Held", "Inception Date,2011-05-02\nDate,2027-03-05"),
        ("Mnémo,Libellé,Poids (%),Valorisation,Quantité", "Composition au 5 mars 2027"),
        ("股票代號,股票名稱,持股權重(%),市值(元),持有股數", "資料日期：2027/03/05"),
        ("股票代號,股票名稱,比例,金額,股數", "資料日期: 116/03/05"),
        ("证券代码,证券简称,占基金资产净值比例（%）,公允价值（元）,数量（股）", "截止日期,2027-03-05"),
        ("銘柄コード,銘柄名,純資産比率,評価額(円),株数", "2027年3月5日現在"),
        ("종목코드,종목명,비중(%),평가금액(원),수량(주)", "기준일 : 2027.03.05"),
        ("A,B,C,D,E", "As of 5 March 2027"),
        ("", "As of 5 March 2027"),
    ],
)
def test_headers_or_else_figures_decide(tmp_path, headers, above):
    tickers = TICKERS if headers[:2].isascii() and headers != "A,B,C,D,E" else CODES
    text = csv(headers and headers.split(","), tickers, NAMES, WEIGHTS, VALUES, SHARES, above=above + "\n\n")
    assert_reads(read(tmp_path, text)[1], **COLUMNS | {"ticker": tickers, "as_of": [DAY] * 6})


def test_a_column_of_amounts_under_an_unknown_header_is_a_question(tmp_path):
    _, result = read(tmp_path, csv(["Name", "Weight", "Kappalemäärä"], NAMES, WEIGHTS, SHARES))
    assert column(result, "shares") == SHARES
    assert {(problem.field, problem.kind) for problem in result.problems} == {("shares", "unsure")}


def test_every_column_is_kept_and_the_best_code_is_the_key(tmp_path):
    headers = ["Industry", "Security Description", "Identifier", "Code", "Weight", "Ccy", "Mod. Duration", "Note"]
    industries = ["Machinery", "Food Products", "Banks", "Air Freight", "Building Products", "Media"]
    notes = ["1", "2", "n.m.x", "", "7", "8"]
    above = "Weir Growth ETF\nFund Ticker,WEIR\n\n"
    text = csv(headers, industries, NAMES, CUSIPS, ISINS, WEIGHTS, ["USD"] * 6, WEIGHTS[::-1], notes, above=above)
    rules, result = read(tmp_path, text)
    assert_reads(result, name=NAMES, cusip=CUSIPS, isin=ISINS, sector=industries, currency=["USD"] * 6)
    assert_reads(result, fund_id=["WEIR"] * 6, fund_name=["Weir Growth ETF"] * 6, note=[n or None for n in notes])
    assert result.records[0]["mod_duration"] == Decimal("5.75")
    assert [field.name for field in rules.schema.key_fields] == ["isin"]


def test_bonds_with_no_code_go_by_name_coupon_and_maturity_and_their_own_dates_are_not_the_funds(tmp_path):
    days = [f"203{number}-02-15" for number in range(6)]
    headers = ["Name", "Coupon (%)", "Maturity", "Effective Date", "Weight (%)"]
    issued = ["2024-02-15"] * 3 + ["2025-08-15"] * 3
    rules, result = read(tmp_path, csv(headers, ["TREASURY NOTE"] * 6, ["4.125"] * 6, days, issued, WEIGHTS))
    assert_reads(result, maturity=days, as_of=[None] * 6, effective_date=issued)
    assert [field.name for field in rules.schema.key_fields] == ["name", "coupon", "maturity"]


@pytest.mark.parametrize("is_first_file", [True, False])
def test_a_bad_check_digit_is_a_doubt(tmp_path, is_first_file):
    good = csv(["Name", "ISIN", "Weight"], NAMES, ISINS, WEIGHTS)
    bad = good.replace(ISINS[2], ISINS[2][:-1] + str((int(ISINS[2][-1]) + 1) % 10))
    rules, _ = read(tmp_path, bad if is_first_file else good)
    assert [(one.field, one.row, one.kind) for one in read(tmp_path, bad, rules=rules)[1].problems] == [
        ("isin", 2, "check_digit")
    ]
    assert read(tmp_path, bad.replace("Cedar Bank AG", "Index Future"), rules=rules)[1].problems == []


PLAIN = csv(["Ticker", "Name", "Weight (%)", "Market Value", "Shares"], *COLUMNS.values())


@pytest.mark.parametrize("is_first_file", [True, False])
@pytest.mark.parametrize(
    "row",
    [
        "USD,,0.00,12.50,12",
        "ESH7,Index Mini Mar 27,,,14",
        "ESH7,Index Mini Mar 27,N/A,0.00,14",
        "ALDR,Alder Robotics Inc,0.00,252.21,1",
        "GRSE,Gorse Mining,-0.01,-1000.13,-90",
    ],
)
def test_an_odd_position_is_a_record(tmp_path, row, is_first_file):
    rules = None if is_first_file else read(tmp_path, PLAIN)[0]
    assert_reads(read(tmp_path, f"{PLAIN}{row}\n", rules=rules)[1], shares=[*SHARES, row.split(",")[-1]])


def test_a_missing_weight_that_leaves_a_hole_is_a_problem(tmp_path):
    _, result = read(tmp_path, PLAIN.replace(",5.75,", ",,"), rules=read(tmp_path, PLAIN)[0])
    assert ("weight", 5, "required") in [(one.field, one.row, one.kind) for one in result.problems]


def test_a_fund_of_two_holdings_and_a_filing_with_no_weights(tmp_path):
    two = "Ticker,Name,Weight (%),Quantity\nBTC,Bitcoin,100.00,8227.64\nUSD,Cash,0.00,3343.33\n"
    assert_reads(read(tmp_path, two)[1], name=["Bitcoin", "Cash"])
    filing = csv(["Name of Issuer", "CUSIP", "Value", "Shares"], NAMES, CUSIPS, VALUES, SHARES)
    assert_reads(read(tmp_path, filing)[1], weight=[None] * 6, market_value=VALUES, shares=SHARES, cusip=CUSIPS)
    assert wb.propose_schema([wb.load(tmp_path / "fund.csv")], {"holdings": template("holdings")}).positions


def test_a_table_of_funds_and_their_fees_is_no_fund(tmp_path):
    fees = ["0.15%", "0.52%", "0.19%", "0.56%", "0.23%", "0.60%"]
    _, result = read(
        tmp_path, csv(["Ticker", "Fund name", "Expense ratio", "Net assets"], TICKERS, NAMES, fees, VALUES)
    )
    assert result.problems
    assert not any(column(result, "weight"))


IN_LAKHS = """Weir Balanced Fund
Portfolio as on 5 March 2027

Name of the Instrument,ISIN,Industry / Rating,Quantity,Market/Fair Value (Rs. in Lakhs),% to Net Assets
{}
Notes:
(1) Less than 0.01% of net assets
"""
LAKHS = ["3127.41", "2241.30", "1793.24", "1308.17", "956.13", "575.08"]
LINES = [",".join(row) for row in zip(NAMES, ISINS, ["Banks"] * 6, SHARES, LAKHS, WEIGHTS, strict=True)]
LINES[5] = "Net Receivables / (Payables),,,,575.08,5.75"
TOTALS_BELOW = [
    *("Equity & Equity related", "(a) Listed / awaiting listing", *LINES[:3], "Sub Total,,,,7161.95,71.61"),
    *("(b) Unlisted,,,,NIL,NIL", "Sub Total,,,,NIL,NIL", "Total,,,,7161.95,71.61", "", "Debt Instruments", LINES[3]),
    *("Sub Total,,,,1308.17,13.08", "Government Securities", LINES[4], "Sub Total,,,,956.13,9.56"),
    *("Total for debt,,,,2264.30,22.64", LINES[5], "GRAND TOTAL,,,,10001.33,100.00"),
]
SUMS_ABOVE = [
    *("Equity,,,,7161.95,71.61", "Listed,,,,7161.95,71.61", *LINES[:3], "", "Unlisted,,,,Nil,Nil", ""),
    *("Debt Instruments,,,,2264.30,22.64", "Bonds,,,,1308.17,13.08", LINES[3], "Treasury Bills,,,,956.13,9.56"),
    *(LINES[4], "", LINES[5], "Total Net Assets,,,,10001.33,100.00"),
]


@pytest.mark.parametrize("lines", [TOTALS_BELOW, SUMS_ABOVE])
def test_sections_with_subtotals_in_lakhs(tmp_path, lines):
    _, result = read(tmp_path, IN_LAKHS.format("\n".join(lines)))
    assert_reads(result, weight=WEIGHTS, shares=[*SHARES[:5], None], isin=[*ISINS[:5], None], as_of=[DAY] * 6)
    assert [record["market_value"].amount for record in result.records] == [Decimal(one) * 100_000 for one in LAKHS]


def test_several_tables_in_one_file(tmp_path):
    summary = csv(["Sector", "Weight"], ["Banks", "Media", "Energy"], ["50.1", "30.2", "19.7"])
    stocks, bonds = (csv(["Ticker", "Name", "Weight", "Shares"], *([c[part] for c in (TICKERS, NAMES, WEIGHTS, SHARES)]))
                     for part in (slice(4), slice(4, 6)))  # fmt: skip
    _, result = read(tmp_path, f"{summary}\nStocks\n{stocks}\nOther holdings\n{bonds}\n* Fair valued\n")
    assert_reads(result, name=NAMES, weight=WEIGHTS)


def test_a_quoted_file_with_bars_in_its_values(tmp_path):
    names = [f'"{name} | Class A | Ord"' for name in NAMES]
    _, result = read(tmp_path, csv(["Ticker", "Name", "Weight"], TICKERS, names, WEIGHTS))
    assert_reads(result, name=[name.strip('"') for name in names])


@pytest.mark.parametrize(
    ("wrapped", "name"),
    [
        ("CEDR,Cedar Bank,17.93,1793237.48,777\n,AG", "Cedar Bank AG"),
        ("CEDR,Cedar Savings,17.93,1793237.48,777\n,Bank Holdings Inc", "Cedar Savings Bank Holdings Inc"),
        (",Cedar Bank of\nCEDR,Lower Saxony,17.93,1793237.48,777", "Cedar Bank of Lower Saxony"),
        ("CEDR,Cedar Bank AG,17.93,1793237.48,777\n,* Not producing income", "Cedar Bank AG"),
        ("CEDR,Cedar Bank AG,17.93,1793237.48,777\n(a),Fair valued by the board", "Cedar Bank AG"),
    ],
)
def test_a_name_that_wraps_is_whole_and_a_footnote_is_no_part_of_it(tmp_path, wrapped, name):
    _, result = read(tmp_path, PLAIN.replace("CEDR,Cedar Bank AG,17.93,1793237.48,777", wrapped))
    assert_reads(result, name=[*NAMES[:2], name, *NAMES[3:]])


def test_a_lone_text_that_may_be_the_start_of_a_name_is_a_question(tmp_path):
    _, result = read(tmp_path, PLAIN.replace("CEDR,Cedar", ",Northern Lakeside Cooperative\nCEDR,Cedar"))
    assert "maybe_wrapped" in [problem.kind for problem in result.problems]


ITEMS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]


def test_json_inside_a_string_or_an_attribute(tmp_path):
    assert_reads(read(tmp_path, json.dumps({"d": json.dumps(ITEMS)}), "fund.json")[1], **COLUMNS)
    page = f"<!doctype html><h1>Weir Growth</h1><div data-content='{json.dumps(ITEMS)}'></div></body></html>"
    assert_reads(read(tmp_path, page, "fund.html")[1], **COLUMNS)


def test_one_list_with_records_of_several_kinds_under_the_same_keys(tmp_path):
    stocks = [{"kind": "1", "A": a, "B": b, "C": c} for a, b, c in zip(CODES, NAMES, WEIGHTS, strict=True)]
    summary = [{"kind": "5", "A": "Stocks", "B": "97.1%", "C": "1"}, {"kind": "5", "A": "Other", "B": "2.9%", "C": "2"}]
    assert_reads(read(tmp_path, json.dumps([*stocks, *summary]), "fund.json")[1], ticker=CODES, weight=WEIGHTS)


def test_a_servers_midnights_are_its_own_days(tmp_path):
    def midnight(days):
        return f"/Date({1804176000000 + days * 86_400_000})/"  # 5 March 2027 in Taipei

    data = {
        "launchDate": midnight(-700),
        "postDate": midnight(3),
        "rows": [one | {"asOf": midnight(0)} for one in ITEMS],
    }
    assert_reads(read(tmp_path, json.dumps(data), "fund.json")[1], as_of=[DAY] * 6)


def test_a_filings_headers_are_numbered_and_wrap(tmp_path):
    rows = [
        [f"COLUMN {number}" for number in range(1, 5)],
        ["", "", "VALUE", "SHRS OR"],
        ["NAME OF ISSUER", "CUSIP", "(to the nearest dollar)", "PRN AMT"],
        *zip(NAMES, CUSIPS, VALUES, SHARES, strict=True),
    ]
    body = "".join("<tr>" + "".join(f"<td class=data>{text}</td>" for text in row) + "</tr>" for row in rows)
    head = "<table><tr><td>FORM 13F<td><table><tr><td>Hours per response:<td>23.8</table></table>"
    _, result = read(tmp_path, f"<!doctype html><body>{head}<table>{body}</table></body></html>", "filing.html")
    assert_reads(result, name=NAMES, market_value=VALUES, shares=SHARES, as_of=[None] * 6)


def test_what_follows_the_total_of_the_whole_is_left_out(tmp_path):
    lines = [*SUMS_ABOVE, "", "Swap with Bank A,,,,-300.00,-3.00", "Swap with Bank B,,,,-300.00,-3.00"]
    _, result = read(tmp_path, IN_LAKHS.format("\n".join(lines)).replace("Rs. in Lakhs", "Rs.Lakh"))
    assert_reads(result, weight=WEIGHTS)
    assert result.records[0]["market_value"].amount == 312_741_000
    assert str(result.left_out[-1].reason) == "below the total of the whole list"


def test_equal_rows_with_few_cells_are_no_headings(tmp_path):
    forwards = ",Forward with Bank A,0.01,1000.00,\n,Forward with Bank B,0.01,1000.00,\n"
    assert len(read(tmp_path, PLAIN + forwards)[1].records) == 8


def test_a_footnotes_mark_stands_for_a_tiny_weight(tmp_path):
    assert_reads(read(tmp_path, PLAIN + "GRSE,Gorse Mining,^,12.50,1\n")[1], weight=[*WEIGHTS, None])


def test_an_empty_table_between_two_others_gives_no_row(tmp_path):
    header, *lines = PLAIN.splitlines()
    parts = [
        ("Equity", header, lines[:4]),
        ("Fixed income", "Ticker,Name,Weight (%),Coupon,Maturity", []),
        ("Reserves", header, lines[4:]),
    ]
    text = "\n\n".join("\n".join([f"{title},as of {DAY}", "", head, *rows]) for title, head, rows in parts)
    assert_reads(read(tmp_path, text + "\n")[1], name=NAMES, as_of=[DAY] * 6)


def test_a_second_whole_is_a_question(tmp_path):
    above = f"Weir Fund of Funds\nHoldings as of,{DAY}\n\n"
    funds = (
        "Ticker,Name,Weight (%),Market Value,Shares\nWA,Weir A ETF,60.00,6000.10,11\nWB,Weir B ETF,40.00,4000.10,13\n"
    )
    _, result = read(tmp_path, f"{above}{funds}\n{above}{PLAIN}")
    assert result.problems


def test_a_currency_in_the_next_cell_makes_no_market_value(tmp_path):
    _, result = read(tmp_path, csv(["Code", "Name", "Currency", "Shares Amount"], CODES, NAMES, ["JPY"] * 6, SHARES))
    assert_reads(result, ticker=CODES, shares=SHARES, market_value=[None] * 6)


def test_sister_funds_may_have_columns_of_their_own(tmp_path):
    (tmp_path / "a.csv").write_text(csv(["Name", "Weight", "Exchange"], NAMES, WEIGHTS, ["London"] * 6))
    (tmp_path / "b.csv").write_text(csv(["Name", "Weight", "Rating"], NAMES, WEIGHTS, ["Baa"] * 6))
    stocks, bonds = wb.load(tmp_path / "a.csv"), wb.load(tmp_path / "b.csv")
    rules = wb.suggest(template("holdings"), [stocks, bonds])
    assert_reads(wb.extract(rules, stocks), exchange=["London"] * 6, rating=[None] * 6)
    assert_reads(wb.extract(rules, bonds), exchange=[None] * 6, rating=["Baa"] * 6)


def test_a_spreadsheets_error_is_no_figure(tmp_path):
    _, result = read(tmp_path, PLAIN.replace(",777", ",#DIV/0!"))
    assert (column(result, "shares")[2], [(one.field, one.row) for one in result.problems]) == (None, [("shares", 2)])


def test_the_funds_title_is_not_the_name_of_its_holdings(tmp_path):
    _, result = read(tmp_path, csv(["ISIN", "Weight", "Value"], ISINS, WEIGHTS, VALUES, above="Weir Growth Fund\n\n"))
    assert_reads(result, name=[None] * 6, isin=ISINS, fund_name=["Weir Growth Fund"] * 6)
