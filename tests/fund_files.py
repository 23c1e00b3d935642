"""One made-up fund, saved as issuers save theirs."""

import csv
import io
import json
from datetime import date
from decimal import Decimal
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter

XLS = Path(__file__).parent / "runtime/documents/fund.xls"  # as as_xlsx lays it out, with a hidden sheet
DAY = date(2027, 3, 5)
HOLDINGS = [
    ("ALDR", "Alder Robotics, Inc.", "Industrials", "21.405", "2140500.25", 12400),
    ("005930", "Søndergård & Søn", "Technology", "17.25", "1725000.5", 1200),
    ("CNDL", "Candlewick", "Utilities", "14.1", "1410000", 90310),
    ("DUNE.B", 'Dune "Fast" Freight', "Industrials", "12.5", "1250000.75", 7777),
    ("ELMS", "Elmstead", "Financials", "10.08", "1008000", 310),
    ("NA", "Northern Assurance", "Financials", "8.4", "840000.1", 15050),
    ("GRSE", "Gorse Mining", "Materials", "7.125", "712500", 64000),
    ("HTHR", "Heather Foods", "Staples", "5.6", "560000.33", 2150),
    ("IVYL", "Ivy Labs", "Health Care", "2.9", "290000", 880),
    ("--", "Cash", "Cash", "0.64", "64000.9", None),
]
HEADERS = {"ticker": "Ticker", "name": "Name", "sector": "Sector", "weight": "Weight (%)"}
HEADERS |= {"value": "Market Value", "shares": "Shares"}
KEYS = {"ticker": "ticker", "name": "name", "sector": "sector", "weight": "weightPct"}
KEYS |= {"value": "marketValue", "shares": "shares"}
NOTES = ["Holdings are subject to change, and are no advice.", "© 2027 Weir Funds"]


def rows(drift=0):
    """`drift` moves prices as a day does. The weights still add up."""
    found = []
    for number, (ticker, name, sector, weight, value, shares) in enumerate(HOLDINGS):
        step = Decimal(drift * (-1) ** number) / 100
        row = {"ticker": ticker, "name": name, "sector": sector, "weight": Decimal(weight) + step, "shares": shares}
        row["value"] = Decimal(value) + int(step * 100_000)
        row["price"] = round(row["value"] / (shares or 64000), 2)
        row["weight"] = row["weight"].normalize()
        found.append(row)
    return found


def as_csv(holdings, headers=HEADERS, day=DAY, separator=",", mark="."):
    def text(value):
        return str(value).replace(".", mark) if isinstance(value, Decimal) else value

    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator)
    writer.writerows([["Weir Growth Fund"], ["Holdings as of", f"{day:%b %d, %Y}"], [], headers.values()])
    writer.writerows([text(row[key]) for key in headers] for row in holdings)
    writer.writerows([[], *([note] for note in NOTES)])
    return out.getvalue().encode("utf-8-sig")


def workbook(fill):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        fill(book)
    return out.getvalue()


def as_xlsx(holdings, headers=HEADERS, day=DAY, before=lambda book: None, name="Holdings"):
    def fill(book):
        before(book)
        sheet = book.add_worksheet(name)
        codes = {"weight": "0.0%", "value": "#,##0", "shares": "#,##0", "ticker": "000000"}
        formats = {key: book.add_format({"num_format": code}) for key, code in codes.items()}
        sheet.merge_range(0, 0, 0, 3, "Weir Growth Fund")
        sheet.write(1, 0, "Holdings as of")
        sheet.write_datetime(1, 1, day, book.add_format({"num_format": 14}))
        sheet.write_row(3, 0, headers.values())
        for number, row in enumerate(holdings, 4):
            cells = row | {"weight": row["weight"] / 100}
            if row["ticker"].isdigit():
                cells["ticker"] = int(row["ticker"])
            for column, key in enumerate(headers):
                sheet.write(number, column, cells[key], formats.get(key))
        sheet.write_column(len(holdings) + 5, 0, NOTES)

    return workbook(fill)


def as_json(holdings, headers=KEYS, day=DAY, name="holdings"):
    items = [{label: row[key] for key, label in headers.items()} for row in holdings]
    data = {"fund": {"name": "Weir Growth Fund", "asOfDate": day.isoformat(), name: items}}
    return json.dumps(data, default=lambda number: int(number) if number % 1 == 0 else float(number)).encode()


WRITERS = {"csv": as_csv, "xlsx": as_xlsx, "json": as_json}


def as_xml_workbook(holdings):
    """As a server puts it together: two byte order marks, and an ampersand that is not escaped."""

    def row(*cells):
        return "<ss:Row>" + "".join(cells) + "</ss:Row>"

    def cell(value, kind="String", more=""):
        return f'<ss:Cell {more}><ss:Data ss:Type="{kind}">{value}</ss:Data></ss:Cell>'

    lines = [row(cell("Holdings as of"), cell(f"{DAY}T00:00:00.000", "DateTime")), row()]
    lines.append(row(*map(cell, HEADERS.values())))
    for one in holdings:
        weight = cell(one["weight"] / 100, "Number", 'ss:Index="4" ss:StyleID="p"')
        amounts = cell(one["value"], "Number") + cell(one["shares"] or "--", "Number")
        lines.append(row(cell(one["ticker"]), cell(one["name"]), weight, amounts))
    return (
        '\ufeff\ufeff<?xml version="1.0"?><ss:Workbook xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">'
        '<ss:Styles><ss:Style ss:ID="p"><ss:NumberFormat ss:Format="Percent"/></ss:Style></ss:Styles>'
        f'<ss:Worksheet ss:Name="Holdings"><ss:Table>{"".join(lines)}</ss:Table></ss:Worksheet></ss:Workbook>'
    ).encode()


def zipped(parts):
    out = io.BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def unzipped(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
