"""The commands' CPU time and memory on a long listing: python -m tests.benchmarks.large [--beside PYTHON] [ROWS...]

PYTHON is the interpreter of another checkout, which is measured in the same run. It needs a POSIX system.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

WORDS = ["tide", "kiln", "moss", "reed", "slate", "ferry", "amber", "lark", "weir", "barge", "heron", "quay"]
FIELDS = [
    {"name": "ticker", "type": "text", "key": True},
    {"name": "name", "type": "text"},
    {"name": "weight", "type": "percent"},
    {"name": "market_value", "type": "money"},
]
COMMANDS = {
    "add": ["add", "fund", "monday.html", "--schema", "schema.json"],
    "correct": ["correct", "fund", "answers.jsonl"],
    "approve": ["approve", "fund"],
    "run": ["run", "fund", "tuesday.html", "-o", "records.csv"],
    "heal": ["run", "fund", "redesigned.html", "-o", "records.csv"],
}


def holdings(count, day):
    """The same holdings every day, with values that move by up to one percent."""
    rng = random.Random(1)
    moves = random.Random(day)
    values = sorted((rng.randrange(10**5, 10**8) for _ in range(count)), reverse=True)
    values = [round(value * moves.uniform(0.99, 1.01)) for value in values]
    total = sum(values)
    rows = []
    for number, value in enumerate(values):
        ticker = "".join(chr(ord("A") + number // 26**place % 26) for place in range(4))
        name = f"{' '.join(rng.sample(WORDS, 2)).title()} {number} Inc"
        rows.append((ticker, name, f"{100 * value / total:.4f}%", f"${value:,}"))
    return rows


def page(rows):
    lines = ["<tr><td>" + "</td><td>".join(row) + "</td></tr>" for row in rows]
    head = "<thead><tr><th>Ticker<th>Name<th>Weight<th>Market value</thead>"
    return f"<!doctype html><title>Fund</title><h1>Weir Fund</h1><table>{head}{''.join(lines)}</table></body></html>"


def redesigned(rows):
    card = '<li><h3>{1}</h3><i class="code">{0}</i> <b class="worth">{3}</b> <span class="share">{2}</span></li>'
    cards = "".join(card.format(*row) for row in rows)
    return f"<!doctype html><title>Fund</title><h1>Weir Fund</h1><ul>{cards}</ul></body></html>"


def write_inputs(folder, count):
    """Two rows are given, with a part of each name cut off, so that one rule must be learned."""
    rows = holdings(count, day=1)
    given = []
    for ticker, name, weight, value in rows[:2]:
        given.append({"ticker": ticker, "name": name.removesuffix(" Inc"), "weight": weight, "market_value": value})
    (folder / "monday.html").write_text(page(rows))
    (folder / "redesigned.html").write_text(redesigned(rows))
    (folder / "tuesday.html").write_text(page(holdings(count, day=2)))
    (folder / "schema.json").write_text(json.dumps({"layout": "listing", "fields": FIELDS}))
    (folder / "answers.jsonl").write_text(json.dumps({"page": "monday.html", "values": given}) + "\n")


def measured(python, job, folder, bytecode):
    """An installed program has its bytecode, so compiling is no part of the cost."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
    if job == "run":
        shutil.copy(Path(folder, "store.db"), Path(folder, "approved.db"))
    store = "approved.db" if job == "heal" else "store.db"
    with tempfile.TemporaryFile("w+") as output:
        command = [python, "-m", "workbench", *COMMANDS[job], "--store", store]
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(f"{job} failed under {python}: {output.read()[-1000:]}")
    megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return f"{job} {usage.ru_utime + usage.ru_stime:.2f} s, {megabytes} MB"


def figures(python, count, bytecode):
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder), count)
        return [measured(python, job, folder, bytecode) for job in COMMANDS]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[5000, 50_000])
    parser.add_argument("--beside", type=os.path.abspath, metavar="PYTHON")
    arguments = parser.parse_args()
    checkouts = {"this": sys.executable}
    if arguments.beside:
        checkouts["other"] = arguments.beside
    with tempfile.TemporaryDirectory() as bytecode:
        for python in checkouts.values():
            figures(python, 30, bytecode)
        for count in arguments.rows:
            for name, python in checkouts.items():
                print(f"{count:>7,} rows, {name:5}", " | ".join(figures(python, count, bytecode)), flush=True)


if __name__ == "__main__":
    main()
