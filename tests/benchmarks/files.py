"""A large fund as CSV, xlsx and JSON beside the same table as HTML, in CPU time: python -m tests.benchmarks.files"""

import sys
import tempfile
import time
from decimal import Decimal
from pathlib import Path

import workbench as wb
from tests.fund_files import HEADERS, WRITERS
from workbench.app.sources.templates import template


def holdings(count):
    total = sum(range(1000, count + 1000))
    for number in range(count):
        size = count + 999 - number
        row = {"ticker": f"T{number}", "name": f"Company {number:x} Ltd", "sector": "Industrials", "shares": size * 3}
        yield row | {"weight": round(Decimal(100 * size) / total, 6), "value": Decimal(size * 1000) + Decimal("0.25")}


def as_html(rows):
    lines = ["<tr><th>" + "</th><th>".join(HEADERS.values()) + "</th></tr>"]
    lines += ["<tr>" + "".join(f"<td>{row[key]}</td>" for key in HEADERS) + "</tr>" for row in rows]
    return f"<html><h1>Fund</h1><p>Holdings as of 5 March 2027</p><table>{''.join(lines)}</table></html>".encode()


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def main(count):
    rows = list(holdings(count))
    with tempfile.TemporaryDirectory() as folder:
        for kind, write in ({"html": as_html} | WRITERS).items():
            path = Path(folder, f"fund.{kind}")
            path.write_bytes(write(rows))
            page, loading = timed(wb.load, path)
            rules, guessing = timed(wb.suggest, template("holdings"), [page])
            result, reading = timed(wb.extract, rules, page)
            print(f"{kind:5} load {loading:.2f} s, guess {guessing:.2f} s, extract {reading:.2f} s", end=": ")
            print(f"{len(result.records):,} records, {len(result.problems)} problems")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
