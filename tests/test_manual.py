"""The manual's examples run, and it leaves out no command."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

import workbench as wb
from workbench.cli.main import parser

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def examples(language):
    blocks = ((path, re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)) for path, text in PAGES.items())
    return [pytest.param(block, id=path.name) for path, found in blocks for block in found]


@pytest.fixture
def _demo_pages(tmp_path):
    shutil.copytree(ROOT / "resources/demo", tmp_path / "resources/demo")


@pytest.mark.usefixtures("_demo_pages")
@pytest.mark.skipif(os.name != "posix", reason="the examples are written for bash")
@pytest.mark.parametrize("block", examples("sh"))
def test_commands_run(block):
    environment = os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    for line in block.splitlines():
        done = subprocess.run(["bash", "-c", line], env=environment, capture_output=True, text=True)
        assert (done.returncode, "Traceback" in done.stderr) == ("# exits 1" in line, False), (line, done.stderr)


@pytest.mark.usefixtures("_demo_pages")
@pytest.mark.parametrize("block", examples("python"))
def test_python_runs_with_its_own_assertions(block):
    assert "\nassert " in block
    exec(block, {})


@pytest.mark.parametrize("block", examples("json"))
def test_rules_example_is_valid(block):
    assert wb.Ruleset.model_validate_json(block).variants


def test_published_schema_fits_an_export(events, cli, tmp_path):
    published = json.loads((ROOT / "docs/rules.schema.json").read_text(encoding="utf-8"))
    cli("export", "shows", "--to", "rules", "-o", "r.json")
    jsonschema.validate(json.loads((tmp_path / "r.json").read_text(encoding="utf-8")), published)


def test_every_command_and_option_is_documented():
    manual = PAGES[ROOT / "docs/commands.md"]
    for name, command in parser()._subparsers._group_actions[0].choices.items():
        assert f"`workbench {name}" in manual
        assert {option for option in re.findall(r"--[a-z-]+", command.format_help()) if option not in manual} == {
            "--help"
        }


def test_links_lead_somewhere():
    links = [(path, link) for path, text in PAGES.items() for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    assert [link for path, link in links if not (path.parent / link).exists()] == []
