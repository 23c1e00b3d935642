"""The words that sites use, which the templates bring with them."""

from __future__ import annotations

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def vocabulary() -> dict[str, Any]:
    return tomllib.loads(
        files("workbench.resources").joinpath("templates", "vocabulary.toml").read_text(encoding="utf-8")
    )
