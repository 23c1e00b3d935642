import shutil
import sys

from workbench.runtime.values.texts import TextType
from workbench.store import engine


def test_fix_reaches_an_unchanged_page_and_leaves_past_runs_alone(events, cli, monkeypatch):
    before = cli("run", "shows", "old").records
    monkeypatch.setattr(TextType, "write", lambda self, value: "mended")
    assert cli("run", "shows", "old").records == before
    monkeypatch.setattr(engine, "version", lambda: "later")
    for pages in (["old"], []):
        assert {line["title"] for line in cli("run", "shows", *pages).lines} == {"mended"}
    assert cli("records", "shows", "--run", 1).records == before


def test_version_follows_the_code(tmp_path, monkeypatch):
    shutil.copytree(engine._PACKAGE, tmp_path / "workbench")
    monkeypatch.setattr(engine, "_PACKAGE", tmp_path / "workbench")
    first = engine.version.__wrapped__()
    (tmp_path / "workbench/cli/main.py").write_text("")
    assert engine.version.__wrapped__() == first
    (tmp_path / "workbench/runtime/errors.py").write_text("")
    assert engine.version.__wrapped__() != first


def test_version_follows_the_bundles_program(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "workbench"))
    versions = set()
    for build in ("one", "another"):
        (tmp_path / "workbench").write_text(build)
        versions.add(engine.version.__wrapped__())
    assert len(versions) == 2
