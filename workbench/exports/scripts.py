"""Rules as a Python script or a Scrapy spider. Both carry the workbench's own reading code, copied from its source."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from pprint import pformat
from typing import Any

from pydantic import TypeAdapter

from workbench.runtime.documents.document import Tree
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.soup import SoupTree
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.portable import read_tree
from workbench.runtime.rules.reading import run_read
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.values import Setting, as_list, same_cell
from workbench.runtime.rules.weighing import same_texts

# In the order of their imports. They use nothing but the standard library, Beautiful Soup and each other.
PORTABLE_MODULES = (
    *(
        "runtime/documents/text",
        "runtime/documents/document",
        "runtime/documents/soup",
        "runtime/rules/reads",
        "runtime/rules/cuts",
        "runtime/documents/embedded",
        "runtime/documents/grid",
    ),
    *(
        "runtime/rules/scopes",
        "runtime/rules/reading",
        "runtime/checks/shapes",
        "runtime/checks/surroundings",
        "runtime/rules/weighing",
        "runtime/rules/frames",
        "runtime/rules/records",
        "runtime/rules/portable",
    ),
)


@dataclass(frozen=True)
class Crawl:
    urls: Sequence[str]
    items: Read | None
    next_page: Read | None
    limit: int


def portable_rules(rules: Ruleset, pages: Sequence[Page]) -> dict[str, Any]:
    """The ruleset as plain data. A script compares texts, so a witness that spells its value otherwise is left out."""
    typed = [f for f in rules.schema.fields if f.type != "text" and not f.is_link]
    traces = [trace(rules, page, page.parse()) for page in pages] if typed else []
    variants = []
    for index, variant in enumerate(rules.variants):
        cells = [
            pair for t in traces if t.result.variant == index for pair in zip(t.scopes[:20], t.cells, strict=False)
        ]
        for f in (f for f in typed if f.id in variant.fields):
            rule = variant.fields[f.id]
            alike = tuple(
                witness
                for witness in rule.witnesses
                if cells
                and all(
                    same_texts([h.text for h in hits], found[f.id].texts)
                    for scope, found in cells
                    if (hits := run_read(witness, scope))
                )
            )
            variant = variant.with_rules({f.id: replace(rule, witnesses=alike)})
        variants.append(variant.model_dump(mode="json", exclude_defaults=True))
    fields = [
        {
            "name": f.name,
            "id": f.id,
            "many": f.many,
            "link": f.is_link,
            "required": f.required or f.key,
            "digits": f in typed,
        }
        for f in rules.schema.fields
    ]
    return {"name": rules.name, "listing": rules.schema.is_listing, "fields": fields, "variants": variants}


def portable_fault(rules: Ruleset, data: dict[str, Any], page: Page) -> str | None:
    """Where the portable engine reads a page otherwise than the workbench does."""
    ours = trace(rules, page, page.parse()).result.texts
    tree: Tree = SoupTree(page.text(), page.url)
    theirs, _ = read_tree(data, tree)
    if len(ours) != len(theirs):
        return f"it finds {len(theirs)} rows on {page.title}, not {len(ours)}"
    setting = Setting(rules.formats, tree.base_url, page.captured_at)
    for record, other in zip(ours, theirs, strict=True):
        for f in rules.schema.fields:
            if not same_cell(f, other[f.name], record[f.name], setting):
                found, wanted = (", ".join(as_list(texts[f.name]))[:80] for texts in (other, record))
                return f"{f.name} reads “{found}” on {page.title}, not “{wanted}”"
    return None


def python_script(data: dict[str, Any]) -> str:
    return _assembled("script", {"RULES": data})


def scrapy_spider(data: dict[str, Any], crawl: Crawl) -> str:
    items, next_page = (
        read and TypeAdapter(Read).dump_python(read, mode="json", exclude_defaults=True)
        for read in (crawl.items, crawl.next_page)
    )
    plan = {"urls": list(crawl.urls), "items": items, "next_page": next_page, "limit": crawl.limit}
    return _assembled("spider", {"RULES": data, "CRAWL": plan})


def _assembled(template: str, constants: dict[str, Any]) -> str:
    """The template's docstring, all imports, the data, the reading code, and the template's code."""
    own = files("workbench.resources").joinpath("exports", f"{template}.py.txt").read_text(encoding="utf-8")
    sources = [files("workbench").joinpath(f"{name}.py").read_text(encoding="utf-8") for name in PORTABLE_MODULES]
    modules: set[str] = set()
    names: dict[str, set[str]] = {}
    bodies = []
    for source in (*sources, own):
        tree = ast.parse(source)
        imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        for node in imports:
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif node.module and not node.module.startswith(("workbench", "__future__")):
                names.setdefault(node.module, set()).update(alias.name for alias in node.names)
        about = "".join(f"# {line}".rstrip() + "\n" for line in (ast.get_docstring(tree) or "").splitlines())
        code = "\n".join(source.splitlines()[imports[-1].end_lineno :]).strip()
        bodies.append(f"# {'-' * 100}\n{about if source is not own else ''}\n{code}\n")
    header = [f'"""{ast.get_docstring(ast.parse(own))}\n"""\n', "from __future__ import annotations\n"]
    header += [f"import {module}" for module in sorted(modules)]
    header += [f"from {module} import {', '.join(sorted(used))}" for module, used in sorted(names.items())]
    data = [f"{name} = {pformat(value, width=120, sort_dicts=False)}\n" for name, value in constants.items()]
    return "\n".join([*header, "", *data, "", "\n\n".join(bodies)])
