"""The wheel's packages are listed by hand, because `resources/` is installed inside `workbench`."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_has_every_package():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    present = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "workbench").rglob("*.py")}
    assert present <= set(settings["tool"]["setuptools"]["packages"])
