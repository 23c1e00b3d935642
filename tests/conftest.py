import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.servers import Chat, Site
from tests.sites import EVENT_SCHEMA, EVENTS, table, values, write_events
from workbench.app.jobs import Job
from workbench.cli.main import execute, parse
from workbench.fetching import browser, live_page, renderer, stepping
from workbench.fetching.client import Manners
from workbench.store.store import Store

os.environ["QT_QPA_PLATFORM"] = "offscreen"
ANALYST = Path(__file__).parent / "gui" / "live_analyst.py"


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test sees the user's store, keyring, model or proxy."""
    for name in list(os.environ):
        if name.upper().startswith(("WORKBENCH_", "OPENAI_", "GEMINI_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("WORKBENCH_STORE", str(tmp_path / "store.db"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *names, **options: tmp_path / "user-data")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def store():
    opened = Store()
    yield opened
    opened.close()


@pytest.fixture
def job():
    return Job(manners=Manners(delay=0))


@pytest.fixture
def site():
    server = Site()
    yield server
    server.stop()


@pytest.fixture
def chat(monkeypatch):
    server = Chat()
    monkeypatch.setenv("WORKBENCH_MODEL", "scripted")
    monkeypatch.setenv("WORKBENCH_BASE_URL", f"{server.url}/v1")
    yield server
    server.stop()


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def records(self):
        """Its lines without their run and their member."""
        of_the_run = ("_run_at", "_run", "_member")
        return [{name: value for name, value in line.items() if name not in of_the_run} for line in self.lines]


@pytest.fixture
def cli(capsys):
    def run(*words):
        code = execute(parse([str(word) for word in words]))
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture
def answer(cli, tmp_path):
    def correct(name, answers, *options):
        lines = (json.dumps({"page": page, "values": given}) for page, given in answers.items())
        (tmp_path / "answers.jsonl").write_text("\n".join(lines), encoding="utf-8")
        return cli("correct", name, "answers.jsonl", *options)

    return correct


@pytest.fixture
def events(cli, answer, tmp_path):
    """An approved source called shows, on five pages in the folder old."""
    (tmp_path / "schema.json").write_text(EVENT_SCHEMA.model_dump_json())
    assert cli("add", "shows", write_events(tmp_path / "old"), "--schema", "schema.json").code == 0
    assert answer("shows", {"e0.html": values(EVENTS[0]), "e1.html": values(EVENTS[1])}).code == 0
    assert cli("approve", "shows").code == 0


@pytest.fixture
def fund(cli, tmp_path):
    """An approved listing called fund, on the page fund.html."""
    (tmp_path / "fund.html").write_text(table())
    assert cli("add", "fund", "fund.html", "--template", "holdings").code == 0
    assert cli("approve", "fund").code == 0


@pytest.fixture(scope="module")
def unseen():
    started = browser.Browser()
    yield started
    started.close()


@pytest.fixture
def in_the_browser(monkeypatch, unseen):
    """Says what the analyst will do in the next live window. All fetches share one browser."""
    monkeypatch.setattr(stepping, "LATE", 0.1)
    monkeypatch.setattr(live_page, "_QUIET", 0.05)
    monkeypatch.setattr(renderer.Renderer, "_started", lambda self: unseen)
    return lambda *actions: monkeypatch.setattr(
        browser, "_program", lambda: [sys.executable, ANALYST, json.dumps(actions)]
    )
