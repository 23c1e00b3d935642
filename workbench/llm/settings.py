"""Which model to use, and where its key is kept."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import BaseModel, ConfigDict

from workbench.logins import safe_to_show
from workbench.runtime.errors import WorkbenchError

_KEYRING = "correction-workbench"


@dataclass(frozen=True)
class Preset:
    base_url: str
    key_variable: str | None = None


PRESETS = {
    "OpenAI": Preset("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "Gemini": Preset("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    "Ollama": Preset("http://localhost:11434/v1"),
    "llama.cpp": Preset("http://localhost:8080/v1"),
}


class Choice(BaseModel):
    """What the store keeps. It has no place for a key."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    enabled: bool = False
    base_url: str = PRESETS["OpenAI"].base_url
    model: str = ""


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    key: str | None = field(default=None, repr=False)

    @property
    def shown(self) -> str:
        """Its address without the parts that may hold a secret."""
        return safe_to_show(self.base_url.partition("?")[0])


def chosen_endpoint(choice: Choice) -> Endpoint | None:
    """WORKBENCH_MODEL outranks the window's choice. A key alone turns nothing on."""
    if model := os.environ.get("WORKBENCH_MODEL"):
        choice = Choice(enabled=True, base_url=_environment_url(), model=model)
    if not (choice.enabled and choice.model):
        return None
    return Endpoint(choice.base_url, choice.model, key_for(choice.base_url))


def _environment_url() -> str:
    return (os.environ.get("WORKBENCH_BASE_URL") or PRESETS["OpenAI"].base_url).rstrip("/")


def key_for(base_url: str) -> str | None:
    """Only a key that was given for this very endpoint."""
    import keyring  # slow to import

    base_url = base_url.rstrip("/")
    named = os.environ.get("WORKBENCH_BASE_URL") or os.environ.get("WORKBENCH_MODEL")
    if named and base_url == _environment_url() and (key := os.environ.get("WORKBENCH_API_KEY")):
        return key
    with suppress(keyring.errors.KeyringError):  # a machine without a desktop has no keyring
        if key := keyring.get_password(_KEYRING, base_url):
            return key
    variables = [preset.key_variable for preset in PRESETS.values() if preset.base_url == base_url]
    return next((os.environ.get(name) for name in variables if name), None)


def save_key(base_url: str, key: str) -> None:
    import keyring

    try:
        keyring.set_password(_KEYRING, base_url.rstrip("/"), key)
    except keyring.errors.KeyringError:
        raise WorkbenchError(
            "This system has no keyring to keep the key in. Set WORKBENCH_BASE_URL and WORKBENCH_API_KEY instead."
        ) from None
