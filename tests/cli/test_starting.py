import subprocess
import sys

import pytest

LOADED = "import sys; from workbench.__main__ import main; code = main(); print(*sys.modules, file=sys.stderr); sys.exit(code)"


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("status", {"workbench.runtime.rules", "workbench.learning", "workbench.fetching"}),
        ("extract r.json fund.html", {"workbench.store", "workbench.learning", "httpx2", "urllib.request", "asyncio"}),
    ],
)
def test_short_command_imports_only_what_it_needs(fund, cli, line, unwanted):
    cli("run", "fund")
    cli("export", "fund", "--to", "rules", "-o", "r.json")
    done = subprocess.run([sys.executable, "-c", LOADED, *line.split()], capture_output=True, text=True, check=True)
    assert unwanted & set(done.stderr.split()) == set()
