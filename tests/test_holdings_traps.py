"""Made-up funds whose files invite a wrong reading: of a column, of a unit, or of where the list ends."""

import json
from decimal import Decimal

import pytest

from tests.test_holdings_layouts import COLUMNS, NAMES, SHARES, TICKERS, VALUES, WEIGHTS, assert_reads, csv, read

HEADERS = ["Name", "Shares", "Market Value", "Weight"]
LIKE_CODES = ["12400", "90310", "77700", "31020", "15050", "64000"]
PRICES = [f"{float(value) / int(count):.2f}" for value, count in zip(VALUES, LIKE_CODES, strict=True)]


def rows(headers, part, *more, above=""):
    return csv(headers, *(texts[part] for texts in (NAMES, SHARES, VALUES, WEIGHTS, *more)), above=above)


@pytest.mark.parametrize(
    ("headers", "columns", "tickers"),
    [
        (["Holding", "Units", "Value", "Weight"], [NAMES, LIKE_CODES], [None] * 6),
        ([], [NAMES, LIKE_CODES, PRICES], [None] * 6),
        ([], [TICKERS, NAMES, LIKE_CODES], TICKERS),
    ],
)
def test_quantities_of_one_length_are_no_tickers(tmp_path, headers, columns, tickers):
    _, result = read(tmp_path, csv(headers, *columns, VALUES, WEIGHTS))
    assert_reads(result, ticker=tickers, shares=LIKE_CODES)


def test_a_table_with_other_columns_goes_on_the_list_if_the_weights_need_it(tmp_path):
    headers = ["Name", "Face", "Market Value", "Weight", "Coupon"]
    bonds = rows(headers, slice(4, 6), ["4.5"] * 6, above="\nBonds,as of 5 March 2027\n")
    shares = rows([*HEADERS, "Ticker"], slice(4), TICKERS)
    assert_reads(read(tmp_path, shares + bonds)[1], name=NAMES, weight=WEIGHTS)


def test_a_table_under_other_headers_that_completes_the_weights_is_a_question(tmp_path):
    headers = ["Contract", "Lots", "Exposure", "Weight", "Month"]
    futures = rows(headers, slice(4, 6), ["202703"] * 6, above="\nFutures\n")
    _, result = read(tmp_path, rows(HEADERS, slice(4)) + futures)
    assert ["Elm Tools Corp" in str(problem) for problem in result.problems] == [True]


def test_headings_with_weights_and_the_subtotal_of_one_row_are_left_out(tmp_path):
    text = "Name,Shares,Value ($000),Weight\nIndustry - 71.61%\n" + rows([], slice(3)) + ",,7161946.13,71.61\n"
    text += "Freight - 13.08%\n" + rows([], slice(3, 4)) + ",,1308173.02,13.08\n"
    text += "Trade (15.31%)\n" + rows([], slice(4, 6)) + ",,1531203.15,15.31\n"
    _, result = read(tmp_path, text)
    assert_reads(result, name=NAMES)
    assert result.records[0]["market_value"].amount == 1000 * Decimal(VALUES[0])


@pytest.mark.parametrize(
    ("field", "at", "header", "power"), [("shares", 1, "持股数（万股）", 4), ("weight", 3, "Weight (bps)", -2)]
)
def test_figures_follow_the_unit_in_their_header(tmp_path, field, at, header, power):
    columns, headers = [NAMES, SHARES, VALUES, WEIGHTS], HEADERS.copy()
    columns[at], headers[at] = [f"{Decimal(text).scaleb(-power):f}" for text in columns[at]], header
    _, result = read(tmp_path, csv(headers, *columns))
    assert [record[field] for record in result.records] == list(map(Decimal, COLUMNS[field]))


def test_the_day_before_is_no_question(tmp_path):
    before = [str(int(count) - 5) for count in SHARES]
    text = csv(["Name", "Prior Shares", "Current Shares", "Weight"], NAMES, before, SHARES, WEIGHTS)
    assert_reads(read(tmp_path, text)[1], shares=SHARES)


def test_an_amount_that_is_also_shown_rounded_is_no_question(tmp_path):
    amounts = [{"raw": float(value), "display": f"${float(value) / 1e6:.1f}M"} for value in VALUES]
    holdings = [{"name": n, "weight": w, "marketValue": v} for n, w, v in zip(NAMES, WEIGHTS, amounts, strict=True)]
    _, result = read(tmp_path, json.dumps(holdings), "fund.json")
    assert_reads(result, market_value=[str(float(value)) for value in VALUES])


def test_a_fund_of_one_holding_is_guessed(tmp_path):
    _, result = read(tmp_path, csv(HEADERS, NAMES[:1], SHARES[:1], VALUES[:1], ["100.00"]))
    assert_reads(result, name=NAMES[:1], shares=SHARES[:1], market_value=VALUES[:1], weight=["100.00"])
