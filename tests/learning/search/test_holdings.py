"""A fund's file as issuers lay it out: facts above the table, and columns that are not the wanted ones."""

from datetime import date

import workbench as wb
from tests.learning.guesses.pages import FUND
from workbench.app.sources.templates import template


def guessed(tmp_path, text):
    (tmp_path / "fund.csv").write_text(text, encoding="utf-8")
    page = wb.load(tmp_path / "fund.csv")
    return wb.extract(wb.suggest(template("holdings"), [page]), page)


def lines(more=""):
    return "".join(f"{ticker},{name},{weight}{more}\n" for ticker, name, weight, *_ in FUND)


def test_the_date_above_the_table_is_each_holdings_date(tmp_path):
    facts = 'Alder Fund\nFund Holdings as of,"Dec 30, 2026"\nInception Date,"May 15, 2000"\n\n'
    result = guessed(tmp_path, f"{facts}Ticker,Name,Weight (%)\n{lines()}")
    assert {record["as_of"] for record in result.records} == {date(2026, 12, 30)}


def test_a_rate_or_a_code_is_not_taken_for_a_market_value_that_the_file_lacks(tmp_path):
    result = guessed(tmp_path, f"Ticker,Name,Weight (%),Rate,Currency,Lot\n{lines(',1.0000,USD,2046251')}")
    assert [(record["market_value"], record["shares"]) for record in result.records] == [(None, None)] * len(FUND)


def test_an_amount_under_an_unknown_header_is_in_doubt(tmp_path):
    result = guessed(tmp_path, f"Ticker,Name,Zuwachs\n{lines('%')}")
    assert {(problem.field, problem.kind) for problem in result.problems} == {("weight", "unsure")}


def test_a_date_in_every_row_is_read_though_a_dash_stands_before_it(tmp_path):
    result = guessed(tmp_path, f"symbol,name,weight_pct,fx_rate,accrual_date,date\n{lines(',1.0,-,2026-05-28')}")
    assert {record["as_of"] for record in result.records} == {date(2026, 5, 28)}
