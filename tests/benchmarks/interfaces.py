"""CPU time of each job through the commands, the API and the exported script, beside another checkout.

python -m tests.benchmarks.interfaces OTHER_PYTHON [CASE...]
"""

import json
import os
import random
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import made_up
from tests.sites import EVENT_SCHEMA, values

API = """
import json, pathlib, workbench as wb
pages = [wb.load(path) for path in sorted(pathlib.Path("../pages").iterdir())]
schema = wb.Schema.model_validate_json(pathlib.Path("../schema.json").read_text())
examples = []
for page, line in zip(pages, pathlib.Path("../answers.jsonl").read_text().splitlines()):
    given = json.loads(line)["values"]
    is_listing = schema.layout == "listing"
    examples.append(wb.Example(page, given, complete=False) if is_listing else wb.Example(page, [given]))
rules = wb.correct(schema, examples, pages=pages[len(examples):10]).rules
assert all(wb.extract(rules, page).records for page in pages)
"""
CARD = """<article class="gig"><h3><a href="/gigs">{title}</a></h3>
<p><span class="day">{date}</span> <span class="at">{time}</span></p><b>{price}</b></article>"""
JOBS = {
    "add": "-m workbench add s ../pages --schema ../schema.json",
    "correct": "-m workbench correct s ../answers.jsonl",
    "approve": "-m workbench approve s",
    "run": "-m workbench run s ../pages -o records.xlsx",
    "show": "-m workbench show s",
    "export rules": "-m workbench export s --to rules -o rules.json",
    "extract": "-m workbench extract rules.json ../pages",
    "export script": "-m workbench export s --to python -o scraper.py",
    "the script": "scraper.py PAGES",
    "the API": "../api.py",
    "records": "-m workbench records s -o records.csv",
    "export source": "-m workbench export s --to source -o s.source",
    "import source": "-m workbench import s.source",
}


def programme(rows):
    rng = random.Random(rows)
    records = []
    for number in range(rows):
        day = date(2027, 1, 4) + timedelta(days=number // 4)
        title = f"{' '.join(rng.sample(made_up.WORDS, 3)).title()} No. {number}"
        records.append(
            {
                "title": title,
                "date": f"{day:%a} {day.day} {day:%B %Y}",
                "time": f"{rng.randint(17, 22)}:30",
                "price": f"£{rng.randint(5, 60)}",
            }
        )
    cards = "".join(CARD.format(**record) for record in records)
    html = f'<!doctype html><meta charset="utf-8"><h1>Programme</h1><main>{cards}</main></html>'
    fields = [
        {"name": "title"},
        {"name": "date", "type": "date"},
        {"name": "time", "type": "time"},
        {"name": "price", "type": "money"},
    ]
    return [html], {"layout": "listing", "fields": fields}, [records[:2]]


def events(count):
    answers = [values(made_up.event(number)) for number in (0, 1)]
    return map(made_up.page, range(count)), EVENT_SCHEMA.model_dump(mode="json", exclude_defaults=True), answers


CASES = {"30-rows": (programme, 30), "3000-rows": (programme, 3000), "3-pages": (events, 3), "200-pages": (events, 200)}


def write(folder, pages, schema, answers):
    (folder / "pages").mkdir()
    for number, html in enumerate(pages):
        (folder / f"pages/{number:03}.html").write_text(html, encoding="utf-8")
    (folder / "schema.json").write_text(json.dumps(schema))
    (folder / "answers.jsonl").write_text(
        "\n".join(json.dumps({"page": f"{n:03}.html", "values": given}) for n, given in enumerate(answers))
    )
    (folder / "api.py").write_text(API)


def seconds(python, line, folder):
    """None if it failed, as a command does that the other checkout lacks."""
    pages = " ".join(f"../pages/{path.name}" for path in sorted((folder.parent / "pages").iterdir()))
    process = subprocess.Popen(
        [python, *line.replace("PAGES", pages).split()],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    return None if status else round(usage.ru_utime + usage.ru_stime, 2)


def figures(case, pythons):
    make, size = CASES[case]
    with TemporaryDirectory() as name:
        write(Path(name), *make(size))
        folders = [Path(name, side) for side in ("this", "other")]
        for folder in folders:
            folder.mkdir()
        return {
            job: [seconds(python, line, folder) for python, folder in zip(pythons, folders, strict=True)]
            for job, line in JOBS.items()
        }


def main(other, *cases):
    pythons = [sys.executable, os.path.abspath(other)]  # noqa: PTH100
    with TemporaryDirectory() as compiled:
        os.environ |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": compiled, "WORKBENCH_STORE": "store.db"}
        figures("30-rows", pythons)  # an installed program is compiled
        for case in cases or CASES:
            print(case, json.dumps(figures(case, pythons)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
