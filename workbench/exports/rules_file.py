"""The rules file: a ruleset as JSON. A file that is read may come from anyone."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from workbench.runtime.documents.loading import read_bytes
from workbench.runtime.errors import WorkbenchError, causes
from workbench.runtime.rules.ruleset import FORMAT_VERSION, Ruleset
from workbench.runtime.rules.schema import Schema

_LARGEST = 5 * 1024 * 1024


def rules_data(rules: Ruleset) -> dict[str, Any]:
    return {"format": FORMAT_VERSION} | rules.model_dump(mode="json", exclude_defaults=True)


def rules_text(rules: Ruleset) -> str:
    return json.dumps(rules_data(rules), indent=2, ensure_ascii=False) + "\n"


def json_schema() -> dict[str, Any]:
    schema = Ruleset.model_json_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "required": ["format", "schema"]}


def _read_json(path: Path, kind: str) -> dict[str, Any]:
    content = read_bytes(path)
    if len(content) > _LARGEST:
        raise WorkbenchError(f"{path} is over {_LARGEST >> 20} MB, the limit for a {kind} file.")
    try:
        data = json.loads(content)
        json.dumps(data, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise WorkbenchError(f"{path} is not a {kind} file: a text in it has half a character.") from None
    except (ValueError, RecursionError) as error:
        raise WorkbenchError(f"{path} is not a {kind} file: it is not valid JSON ({error}).") from None
    if not isinstance(data, dict):
        raise WorkbenchError(f"{path} is not a {kind} file: it holds no JSON object.")
    return data


def read_rules(path: Path) -> Ruleset:
    data = _read_json(path, "rules")
    version = data.get("format")
    if not isinstance(version, int):
        raise WorkbenchError(f"{path} is not a rules file: it has no format version.")
    if version > FORMAT_VERSION:
        raise WorkbenchError(f"{path} has format {version}, from a newer Correction Workbench. Upgrade to read it.")
    try:
        return Ruleset.model_validate(data)
    except ValidationError as error:
        raise WorkbenchError(f"{path} is not a valid rules file: {causes(error)}.") from None


def read_schema(path: Path) -> Schema:
    try:
        return Schema.model_validate(_read_json(path, "schema"))
    except ValidationError as error:
        raise WorkbenchError(f"{path} is not a valid schema: {causes(error)}.") from None


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
