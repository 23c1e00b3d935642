"""Rules as a Python script or a Scrapy spider. Each is one file that carries the code of `workbench extract`."""

from __future__ import annotations

import json
import re
import sys
from importlib.resources import files
from pathlib import Path
from pprint import pformat
from string import Template

from workbench.exports.carrying import carried_sources, package_name, requirements, sources_literal
from workbench.exports.rules_file import rules_data
from workbench.runtime.documents.addresses import without_password
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset

_FOR_SPIDERS = ("certifi", "scrapy>=2.19")
_IMPORTED = (
    "babel",
    "backports",
    "brotli",
    "bs4",
    "certifi",
    "feedparser",
    "lxml",
    "pydantic",
    "regex",
    "scrapy",
    "twisted",
    "xlrd",
)


def check_name(path: Path) -> None:
    """Python looks for a module beside the script first."""
    if path.suffix == ".py" and (path.stem in sys.stdlib_module_names or path.stem in _IMPORTED):
        raise WorkbenchError(
            f"Python would take {path.name} for a library that the scraper needs. Choose another name."
        )


def python_script(rules: Ruleset) -> str:
    route = rules.route.without_addresses().model_copy(update={"render": rules.route.render})
    return _filled("script", rules.model_copy(update={"route": route}), requirements())


def scrapy_spider(rules: Ruleset) -> str:
    route = rules.route.starting_at([without_password(url) for url in rules.route.urls])
    return _filled("spider", rules.model_copy(update={"route": route}), [*requirements(), *_FOR_SPIDERS])


def _filled(kind: str, rules: Ruleset, needs: list[str]) -> str:
    sources = carried_sources(f"scraping.{kind}")
    package = package_name(sources)
    carried = _template("carried").substitute(package=package, sources=sources_literal(sources, package))
    return _template(kind).substitute(
        dependencies="\n".join(f"#     {json.dumps(need)}," for need in needs),
        rules=pformat(rules_data(rules), width=120, sort_dicts=False),
        name=re.sub(r"[^a-z0-9]+", "_", rules.name.lower()).strip("_") or "workbench",
        carried=carried.rstrip(),
        package=package,
    )


def _template(name: str) -> Template:
    return Template(files("workbench.resources").joinpath("exports", f"{name}.py.txt").read_text(encoding="utf-8"))
