"""The model that a store is set to use, if any."""

from __future__ import annotations

from threading import Event

from workbench.llm.client import Model, Reply
from workbench.llm.judge import ModelJudge
from workbench.llm.proposer import ModelProposer
from workbench.llm.settings import Choice, Endpoint, chosen_endpoint
from workbench.runtime.errors import WorkbenchError
from workbench.store.store import Store


class Echo(Reply):
    word: str


def model_choice(store: Store) -> Choice:
    return Choice.model_validate_json(store.setting("model") or "{}")


def choose_model(store: Store, choice: Choice) -> None:
    store.set_setting("model", choice.model_dump_json())


def chosen_model(store: Store, cancel: Event) -> Model | None:
    endpoint = chosen_endpoint(model_choice(store))
    if endpoint is None:
        return None
    return Model(endpoint, cancel)


def chosen_advisers(store: Store, cancel: Event) -> tuple[ModelProposer | None, ModelJudge | None]:
    model = chosen_model(store, cancel)
    if model is None:
        return None, None
    return ModelProposer(model), ModelJudge(model)


def try_endpoint(endpoint: Endpoint, cancel: Event) -> str:
    """One small request that holds no page content."""
    answer = Model(endpoint, cancel, deadline=60).ask("test", "lantern", Echo)
    if answer.value is None:
        raise WorkbenchError(answer.error)
    return f"{endpoint.model} answered in {sum(call.seconds for call in answer.calls):.1f} s."
