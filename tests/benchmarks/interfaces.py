"""CPU time of each job through the commands, the API and the exported script, on real pages and files of the exam.

python -m tests.benchmarks.interfaces EXAM/data [CASE...]

A case is a folder there, such as funds/spdr-spy. Only files are read. It needs a POSIX system.
"""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.app.sources.templates import template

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
    "status": "-m workbench status",
    "check": "-m workbench check",
    "export source": "-m workbench export s --to source -o s.source",
    "import source": "-m workbench import s.source --name copy",
}


def programme(folder):
    """Return a case's files by name, its schema, and the answers for its first pages."""
    case = json.loads((folder / "case.json").read_bytes())
    fields = {name: kind for name, kind in case["fields"].items() if kind != "url"}  # a file has no address to join
    html = gzip.decompress((folder / "page.html.gz").read_bytes())
    rows = [{name: row[name] for name in fields} for row in case["rows"][:2]]
    return {"page.html": html}, _schema("listing", fields), [rows]


def site(folder):
    fields = json.loads((folder / "site.json").read_bytes())["fields"]
    lines = list(map(json.loads, (folder / "truth.jsonl").read_bytes().splitlines()))
    pages = {
        f"{n:03}.html": gzip.decompress((folder / "pages" / line["page"]).read_bytes()) for n, line in enumerate(lines)
    }
    answers = [{name: next(iter(texts), None) for name, texts in line["values"].items()} for line in lines[:2]]
    return pages, _schema("detail", fields), answers


def fund(folder):
    day = json.loads((folder / "case.json").read_bytes())["days"][0]
    rows = [{"name": row["name"], "market_value": row["market_value"]} for row in (day["first"], day["last"])]
    files = {"holdings" + Path(day["path"]).suffix: gzip.decompress((folder / "00.gz").read_bytes())}
    return files, template("holdings").model_dump(mode="json", exclude_defaults=True), [rows]


def _schema(layout, fields):
    return {"layout": layout, "fields": [{"name": name, "type": kind} for name, kind in fields.items()]}


KINDS = {"programmes": programme, "sites": site, "funds": fund}
CASES = [
    "programmes/venue-duncker",
    "programmes/cinema-prince-charles",
    "sites/book-christianbook",
    "funds/spdr-spy",
    "funds/ishares-agg",
]


def write(folder, files, schema, answers):
    (folder / "pages").mkdir()
    for name, content in files.items():
        (folder / "pages" / name).write_bytes(content)
    (folder / "schema.json").write_text(json.dumps(schema))
    lines = [json.dumps({"page": name, "values": given}) for name, given in zip(files, answers, strict=False)]
    (folder / "answers.jsonl").write_text("\n".join(lines))
    (folder / "api.py").write_text(API)
    (folder / "work").mkdir()


def measured(line, folder):
    pages = " ".join(f"../pages/{path.name}" for path in sorted((folder / "pages").iterdir()))
    command = [sys.executable, *line.replace("PAGES", pages).split()]
    process = subprocess.Popen(command, cwd=folder / "work", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    figures = (
        f"{usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss >> (20 if sys.platform == 'darwin' else 10)} MB"
    )
    return f"{figures}, exit {os.waitstatus_to_exitcode(status)}" if status else figures


def figures(data, case):
    with TemporaryDirectory() as name:
        write(Path(name), *KINDS[Path(case).parent.name](Path(data, case)))
        return {job: measured(line, Path(name)) for job, line in JOBS.items()}


def main(data, *cases):
    with TemporaryDirectory() as compiled:
        os.environ |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": compiled, "WORKBENCH_STORE": "store.db"}
        figures(data, CASES[0])  # an installed program is compiled
        for case in cases or CASES:
            print(case, json.dumps(figures(data, case)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
