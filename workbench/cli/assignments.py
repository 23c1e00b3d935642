"""Arguments of the form NAME=VALUE."""

from __future__ import annotations

from collections.abc import Iterable

from workbench.runtime.errors import WorkbenchError


def assignment(word: str, example: str) -> tuple[str, str]:
    """Return the name and the value. `example` shows the form if the word lacks it."""
    name, sign, value = word.partition("=")
    if not sign or not name.strip():
        raise WorkbenchError(f"{word!r} needs a name, an equals sign and a value, as in {example}.")
    return name.strip(), value


def assignments(words: Iterable[str], example: str) -> dict[str, str]:
    """Return the values by their names."""
    return dict(assignment(word, example) for word in words)
