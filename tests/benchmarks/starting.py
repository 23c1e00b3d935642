"""CPU time of short commands beside another install: python -m tests.benchmarks.starting FOLDER OTHER_WORKBENCH."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

from tests.sites import EVENT_SCHEMA, EVENTS, table, values, write_events

ROUNDS = 9
SETUP = (
    "add fund ../fund.html --template holdings",
    "approve fund",
    "run fund",
    "export fund --to rules -o fund.json",
    "add shows ../shows --schema ../schema.json",
    "correct shows ../answers.jsonl",
    "approve shows",
    "export shows --to rules -o shows.json",
)
TIMED = ("status", "extract fund.json ../fund.html", "extract shows.json ../shows/e0.html")


def cpu_seconds(program, folder, line):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([program, *line.split()], cwd=folder, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(folder, other):
    folder.mkdir(parents=True)
    os.chdir(folder)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is compiled
    os.environ |= {"PYTHONPYCACHEPREFIX": str(folder / "compiled"), "WORKBENCH_STORE": "store.db"}
    write_events(Path("shows"))
    Path("fund.html").write_text(table())
    Path("schema.json").write_text(EVENT_SCHEMA.model_dump_json(exclude_defaults=True))
    answers = [json.dumps({"page": f"e{n}.html", "values": values(EVENTS[n])}) for n in (0, 1)]
    Path("answers.jsonl").write_text("\n".join(answers))
    programs = {"this": Path(sys.executable).with_name("workbench"), "other": other}
    for name, program in programs.items():
        Path(name).mkdir()
        for line in SETUP:
            cpu_seconds(program, name, line)
    for line in TIMED:
        rounds = [[cpu_seconds(program, name, line) for name, program in programs.items()] for _ in range(ROUNDS)]
        this, that = map(min, zip(*rounds, strict=True))
        print(
            json.dumps(
                {"command": line, "this_s": round(this, 3), "other_s": round(that, 3), "share": round(this / that, 2)}
            )
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).absolute())
