"""The files, folders and URLs that a command is given."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.runtime.documents.addresses import as_web
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset

if TYPE_CHECKING:
    from workbench.runtime.routes.walk import Trail, Walk

_COMMAND = re.compile(r"\s*curl(?:\.exe)?\s.*://", re.DOTALL)  # it may hold secrets, which no message may repeat
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")


def sort_inputs(inputs: Sequence[str], errors: list[str]) -> tuple[list[Path], list[str]]:
    """The files and the URLs. A folder stands for the pages in it."""
    paths: list[Path] = []
    urls = []
    for given in inputs:
        try:
            if _COMMAND.match(given):
                raise WorkbenchError("A cURL command is no page. Give it to: workbench add")
            if _URL.match(given):
                from workbench.fetching.addresses import host_of  # slow to import, and files need no fetching
                from workbench.runtime.routes.dated import each_day

                host_of(as_web(given))
                urls += each_day(as_web(given))
            else:
                paths += _files(given)
        except WorkbenchError as error:
            errors.append(str(error))
    return list(dict.fromkeys(paths)), urls


def _files(given: str) -> list[Path]:
    if not os.path.isdir(given):  # noqa: PTH112 - it raises no error
        return [Path(given)]
    from workbench.runtime.documents.folders import page_files  # it loads the readers of data files

    try:
        found = list(page_files(Path(given)))
    except OSError as error:
        raise WorkbenchError(f"{given} cannot be read: {error.strerror}.") from None
    if not found:
        raise WorkbenchError(f"{given} holds no saved pages.")
    return found


def origin_of_file(path: Path) -> str:
    """Its path, as records and messages give it."""
    return os.fsencode(path).decode("utf-8", "replace")


def walk_from(rules: Ruleset, urls: Sequence[str], render: bool = False) -> Walk:
    """From addresses that were given with a command. Of any but the route's own, nothing is known from before."""
    from workbench.runtime.routes.walk import Walk

    route = rules.route.for_given(urls)
    earlier: Trail | None = None if rules.route.owns(urls) else {}
    route = route.model_copy(update={"render": render or route.render})
    return Walk(rules.model_copy(update={"route": route}), earlier)
