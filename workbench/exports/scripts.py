"""Rules as a Python script or a Scrapy spider. Each is one file that carries the code of `workbench extract`."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Collection
from importlib.resources import files
from pathlib import Path
from string import Template

from workbench.exports.carrying import carried_sources, package_name, readers_left_out, requirements, sources_literal
from workbench.exports.first_page import first_page
from workbench.runtime.documents.addresses import without_password
from workbench.runtime.documents.readers import Reader
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset

_FOR_SPIDERS = ("certifi", "scrapy>=2.19")
_IMPORTED = (
    "babel",
    "backports",
    "brotli",
    "bs4",
    "certifi",
    "dateutil",
    "feedparser",
    "icalendar",
    "lxml",
    "pydantic",
    "pypdfium2",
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


def python_script(rules: Ruleset, readers: Collection[Reader] = ()) -> str:
    route = rules.route.without_addresses().sending(rules.route.requests)
    route = route.model_copy(update={"render": rules.route.render})
    return _filled("script", rules.model_copy(update={"route": route}), readers)


def scrapy_spider(rules: Ruleset, readers: Collection[Reader] = ()) -> str:
    route = rules.route.starting_at([without_password(url) for url in rules.route.urls])
    return _filled("spider", rules.model_copy(update={"route": route}), readers, _FOR_SPIDERS)


def _filled(kind: str, rules: Ruleset, readers: Collection[Reader], also_needs: tuple[str, ...] = ()) -> str:
    sources = carried_sources(f"scraping.{kind}", readers)
    package = package_name(sources)
    carried = _template("carried").substitute(
        package=package, sources=sources_literal(sources, package), left_out=repr(readers_left_out(readers))
    )
    return _template(kind).substitute(
        dependencies="\n".join(f"#     {json.dumps(need)}," for need in (*requirements(readers), *also_needs)),
        first_page=_template("first_page").substitute(first_page(kind, rules)).rstrip(),
        name=re.sub(r"[^a-z0-9]+", "_", rules.name.lower()).strip("_") or "workbench",
        carried=carried.rstrip(),
        package=package,
    )


def _template(name: str) -> Template:
    return Template(files("workbench.resources").joinpath("exports", f"{name}.py.txt").read_text(encoding="utf-8"))
