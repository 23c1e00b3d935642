"""Kill commits, runs and the migration: python -m tests.benchmarks.kills FOLDER [KILLS]. It needs fork.

Each kill comes within 30 milliseconds of a random SQL statement, since most of a command's time writes nothing.
The store must then be sound, and wholly as before or wholly as after. After every tenth, the command is run again.
"""

import gzip
import json
import os
import random
import re
import shutil
import signal
import sqlite3
import sys
from collections import Counter
from contextlib import closing, redirect_stderr, redirect_stdout
from pathlib import Path

from tests.sites import EVENT_SCHEMA, EVENTS, modern, table, values, write_events
from workbench.cli.main import execute, parse
from workbench.store.store import Store
from workbench.store.verifying import faults

FORMAT_1 = Path(__file__).parent.parent / "store/format_1/store.db.gz"
STORE = Path("work/store.db")
# What a user can see. A killed run may leave the pages that it had read, which the next one uses.
SEEN = (
    "SELECT * FROM sources",
    "SELECT * FROM versions",
    "SELECT * FROM answers",
    "SELECT * FROM drafts",
    "SELECT * FROM accepted",
    "SELECT id, digest FROM pages WHERE saved",
    "SELECT source, summary, confirmed, usual_under FROM runs WHERE summary NOT NULL",
    "SELECT origin, version, held, withheld FROM run_pages JOIN runs ON id = run WHERE summary NOT NULL",
)
CLOCKS = re.compile(r'\d{4}-\d\d-\d\dT[\d:.]+(?:Z|\+00:00)|"seconds":[\d.]+|"P[\dDTHM.]+S"')


def command(line):
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        return execute(parse([*line.split(), "--store", str(STORE)]))


def state(whole):
    with closing(sqlite3.connect(STORE)) as db:
        if whole:
            return [db.execute("PRAGMA user_version").fetchone(), *db.iterdump()]
        return [CLOCKS.sub("", str(db.execute(sql).fetchall())) for sql in SEEN]


def restore(start):
    shutil.rmtree(STORE.parent, ignore_errors=True)
    STORE.parent.mkdir()
    STORE.write_bytes(start)


def traced(line, on_statement):
    connect = sqlite3.connect

    def connect_traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(on_statement)
        return connection

    sqlite3.connect = connect_traced
    try:
        return command(line)
    finally:
        sqlite3.connect = connect


def killed(line, statement, delay):
    """Nothing handles SIGALRM, so the kernel ends the process as it would for SIGKILL. False if it ended first."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGALRM), (line, status)
        return status != 0
    seen = []

    def count(sql):
        seen.append(sql)
        if len(seen) == statement:
            signal.setitimer(signal.ITIMER_REAL, delay)

    code = 70
    try:
        code = traced(line, count)
    finally:
        os._exit(code)


def trial(line, start, kills, chance, whole=False):
    restore(start)
    before = state(whole)
    statements = []
    assert traced(line, statements.append) == 0, line
    after = state(whole)
    assert before != after
    writes = [number for number, sql in enumerate(statements, 1) if not sql.lstrip().startswith(("SELECT", "PRAGMA"))]
    commits = [number for number in writes if statements[number - 1] == "COMMIT"]
    outcomes = Counter()
    while outcomes.total() < kills:
        restore(start)
        statement = chance.choice(chance.choice([writes, commits[-1:]]))
        if not killed(line, statement, 10 ** chance.uniform(-5, -1.5)):
            continue
        left = state(whole)
        assert left in (before, after), (line, statement)
        Store(STORE).close()
        assert list(faults(STORE, lambda text: None)) == [], (line, statement)
        if left == before and outcomes.total() % 10 == 0:
            assert (command(line), state(whole)) == (0, after), (line, statement)
        outcomes["old" if left == before else "new"] += 1
    print(json.dumps({"command": line, **outcomes}), flush=True)
    restore(start)
    command(line)
    return STORE.read_bytes()


def main(folder, kills):
    folder.mkdir(parents=True)
    os.chdir(folder)
    chance = random.Random(1)
    write_events(Path("old"))
    write_events(Path("new"), modern)
    Path("fund.html").write_text(table())
    Path("schema.json").write_text(EVENT_SCHEMA.model_dump_json())
    Path("a.jsonl").write_text(
        "\n".join(json.dumps({"page": f"e{n}.html", "values": values(EVENTS[n])}) for n in (0, 1))
    )
    for line in ("add shows old --schema schema.json", "add fund fund.html --template holdings", "approve fund"):
        assert command(line) == 0
    store = STORE.read_bytes()
    for line in ("correct shows a.jsonl", "approve shows", "run fund", "run shows new"):  # the last one heals
        store = trial(line, store, kills // 5, chance)
    trial("status", gzip.decompress(FORMAT_1.read_bytes()), kills // 5, chance, whole=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 1000)
