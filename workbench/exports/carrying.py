"""The workbench's own source files as a part of one Python file: the runtime unchanged, and what a scraper imports."""

from __future__ import annotations

import hashlib
import re
from importlib.metadata import requires
from importlib.resources import files
from importlib.resources.abc import Traversable

# What those files import, on the portable engine. tzdata serves zoneinfo where the system has no zones.
_FOR_PAGES = ("babel", "beautifulsoup4", "lxml", "pydantic", "regex", "soupsieve", "tinycss2", "tzdata", "w3lib")
_FOR_FILES = ("feedparser", "python-calamine", "xlrd")
_FOR_URLS = ("httpcore2", "httpx2", "protego", "socksio")
_OWN_IMPORT = re.compile(r"^( *from )workbench(\.[\w.]+)?( import )(\w+)?", re.MULTILINE)
_LEFT_BEHIND = "fetching/renderer.py"  # it needs Qt


def carried_sources(module: str) -> dict[str, str]:
    """By their paths within the package, for a scraper that starts in this module."""
    root = files("workbench")
    sources = {"__init__.py": "", **_sources_in(root.joinpath("runtime"), "runtime/")}
    wanted = _paths_of(module)
    for path in wanted:  # the list grows as it is walked
        file = root.joinpath(*path.split("/"))
        if path in sources or path == _LEFT_BEHIND or not file.is_file():
            continue
        sources[path] = file.read_text(encoding="utf-8")
        for _, inner, _, name in _OWN_IMPORT.findall(sources[path]):
            wanted += _paths_of(f"{inner}.{name}")
    return sources


def _paths_of(module: str) -> list[str]:
    """The files that importing this name might run."""
    parts = module.strip(".").split(".")
    paths = []
    for length in range(1, len(parts) + 1):
        stem = "/".join(parts[:length])
        paths += [f"{stem}/__init__.py", f"{stem}.py"]
    return paths


def _sources_in(folder: Traversable, prefix: str) -> dict[str, str]:
    sources: dict[str, str] = {}
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            sources |= _sources_in(entry, f"{prefix}{entry.name}/")
        elif entry.name.endswith(".py"):
            sources[prefix + entry.name] = entry.read_text(encoding="utf-8")
    return sources


def package_name(sources: dict[str, str]) -> str:
    """Spiders that two versions exported may share a process, and each must get its own code."""
    return "carried_" + hashlib.sha256(repr(sources).encode()).hexdigest()[:8]


def sources_literal(sources: dict[str, str], package: str) -> str:
    """The runtime's imports are relative. Those of the other files get the package's name."""
    entries = []
    for path, source in sources.items():
        renamed = _OWN_IMPORT.sub(rf"\1{package}\2\3\4", source)
        entries.append(f"{path!r}: {_literal(renamed)},\n")
    return "{\n" + "".join(entries) + "}"


def _literal(source: str) -> str:
    """Line for line, wherever a raw string can hold it."""
    if "'''" in source or not source.endswith("\n"):
        return repr(source)
    return f"r'''{source}'''"


def requirements() -> list[str]:
    """In the versions that the workbench itself asks for."""
    names = (*_FOR_PAGES, *_FOR_FILES, *_FOR_URLS)
    return [line for line in requires("correction-workbench") or () if re.split(r"[^\w-]", line)[0] in names]
