"""Rules as a Python script or a Scrapy spider. Each is one file that carries the runtime."""

from __future__ import annotations

import json
from importlib.resources import files
from pprint import pformat
from string import Template

from workbench.exports.carrying import package_name, requirements, runtime_sources, sources_literal
from workbench.exports.rules_file import rules_data
from workbench.runtime.documents.addresses import without_password
from workbench.runtime.documents.engines import portable_engine
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import extract, setting_of
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.texts import as_list, same_cell

_SCRAPY = "scrapy>=2.13"
_SHOWN = 80  # characters of a value


def python_script(rules: Ruleset) -> str:
    return _filled("script", rules, Route(), requirements())


def scrapy_spider(rules: Ruleset, route: Route) -> str:
    route = route.model_copy(update={"urls": tuple(map(without_password, route.urls))})
    return _filled("spider", rules, route, [*requirements(), _SCRAPY])


def _filled(name: str, rules: Ruleset, route: Route, needs: list[str]) -> str:
    sources = runtime_sources()
    package = package_name(sources)
    data = rules_data(rules.model_copy(update={"route": route}))
    return _template(name).substitute(
        dependencies="\n".join(f"#     {json.dumps(need)}," for need in needs),
        rules=pformat(data, width=120, sort_dicts=False),
        runtime=_template("runtime").substitute(package=package, sources=sources_literal(sources)).rstrip(),
        package=package,
    )


def _template(name: str) -> Template:
    return Template(files("workbench.resources").joinpath("exports", f"{name}.py.txt").read_text(encoding="utf-8"))
