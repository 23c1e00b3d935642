"""A run of 10,000 pages against bare extraction: python -m tests.benchmarks.runs FOLDER. It leaves FOLDER/store.db."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

import workbench as wb
from tests.benchmarks.made_up import event, page, timed
from tests.sites import EVENT_SCHEMA, classic, values

PAGES = 10_000


def command(*words):
    """Run it, and return the most memory that it and its workers held, in MB."""
    process, peak = psutil.Popen([sys.executable, "-m", "workbench", *words], stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
        time.sleep(0.25)
    assert process.returncode == 0
    return peak >> 20


def main(folder):
    (folder / "pages").mkdir(parents=True)
    os.chdir(folder)
    os.environ["WORKBENCH_STORE"] = "store.db"
    bodies = [page(n) for n in range(50)]
    for n in range(PAGES):
        Path(f"pages/{n}.html").write_text(bodies[n % 50].replace(classic(*event(n % 50)), classic(*event(n))))
    Path("schema.json").write_text(EVENT_SCHEMA.model_dump_json())
    Path("a.jsonl").write_text("\n".join(json.dumps({"page": f"{n}.html", "values": values(event(n))}) for n in (0, 1)))
    command("add", "s", "pages/0.html", "pages/1.html", "--schema", "schema.json")
    for words in (("correct", "s", "a.jsonl"), ("approve", "s"), ("export", "s", "--to", "rules", "-o", "r.json")):
        command(*words)
    for path in Path("pages").iterdir():  # so that no contestant pays for the disk
        path.read_bytes()
    os.sync()
    rules, figures = wb.Ruleset.model_validate_json(Path("r.json").read_bytes()), {"cores": os.cpu_count()}
    with timed(figures, "bare_extract_one_core_s"):
        for n in range(PAGES):
            wb.extract(rules, wb.Page(Path(f"pages/{n}.html").read_bytes()))
    for name in ("run", "unchanged_run"):
        with timed(figures, f"{name}_s"):
            figures[f"{name}_peak_mb"] = command("run", "s", "pages", "-o", "out.jsonl")
    with timed(figures, "extract_command_s"):
        command("extract", "r.json", "pages", "-o", "out.jsonl")
    figures["share_of_bare_rate"] = round(figures["bare_extract_one_core_s"] / figures["cores"] / figures["run_s"], 2)
    figures["share_of_extract_command_rate"] = round(figures["extract_command_s"] / figures["run_s"], 2)
    print(json.dumps(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
