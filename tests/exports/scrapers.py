"""Run exported scrapers as on a machine with neither the workbench nor lexbor."""

import json
import subprocess
import sys

# Python takes a module that is None in sys.modules for one that is not installed.
ELSEWHERE = "import runpy, sys; sys.modules.update(workbench=None, selectolax=None, PySide6=None); del sys.argv[0]; "
AS_SCRIPT = ELSEWHERE + "runpy.run_path(sys.argv[0], run_name='__main__')"
AS_MODULE = ELSEWHERE + "runpy.run_module(sys.argv[0], run_name='__main__')"


def elsewhere(start, *words):
    return subprocess.run(
        [sys.executable, "-c", start, *words], capture_output=True, encoding="utf-8", check=False, timeout=120
    )


def lines(text):
    return [json.loads(line) for line in text.splitlines()]
