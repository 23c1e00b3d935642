"""Teaching, in CPU time, at the usual size and at ten times it: python -m tests.benchmarks.scaling"""

import json
import time
import tracemalloc

import workbench as wb
from tests.benchmarks.made_up import event, page
from tests.sites import EVENT_SCHEMA, holdings, schema, table, values

FUND = schema("listing", ticker="text", name="text", weight="percent", market_value="money")


def detail(count, kilobytes, saved=0):
    examples = [wb.Example(wb.Page(page(n, kilobytes)), [values(event(n))]) for n in range(count)]
    return EVENT_SCHEMA, examples, [wb.Page(page(100 + n)) for n in range(saved)]


def listing(count, given):
    rows = [(f"T{n}", f"{event(n)[0]} {n}", f"{n % 97}.5%", f"${n * 37 + 11:,}") for n in range(count)]
    return FUND, [wb.Example(wb.Page(table(rows)), holdings(rows)[:given], complete=given is None)], []


CASES = {
    "2 pages of 200 KB": lambda: detail(2, 200),
    "2 pages of 2 MB": lambda: detail(2, 2000),
    "5 taught pages": lambda: detail(5, 200),
    "50 taught pages": lambda: detail(50, 200),
    "100 saved pages": lambda: detail(2, 200, 100),
    "1,000 saved pages": lambda: detail(2, 200, 1000),
    "500 rows, 2 given": lambda: listing(500, 2),
    "5,000 rows, 2 given": lambda: listing(5000, 2),
    "500 rows, all given": lambda: listing(500, None),
    "5,000 rows, all given": lambda: listing(5000, None),
}

if __name__ == "__main__":
    for name, make in CASES.items():
        figures, arguments = {"case": name}, make()
        start = time.process_time()
        wb.correct(*arguments)
        figures["teach_s"] = round(time.process_time() - start, 2)
        arguments = make()
        tracemalloc.start()
        wb.correct(*arguments)
        figures["teach_peak_mb"] = tracemalloc.get_traced_memory()[1] >> 20
        tracemalloc.stop()
        print(json.dumps(figures), flush=True)
