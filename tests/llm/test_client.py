import json
import threading

import pytest

import workbench as wb
from tests.network import Proxy, resolve_only
from tests.servers import completion, slow
from workbench.app.language_model import Echo
from workbench.llm.client import Model
from workbench.llm.entries import RepairedEntries
from workbench.llm.judge import Ruling
from workbench.llm.proposals import ProposedRules
from workbench.llm.settings import PRESETS, Choice, Endpoint, chosen_endpoint

GOOD = {"word": "lantern"}


def ask(chat, *script, key=None, **options):
    chat.script = list(script)
    return Model(Endpoint(f"{chat.url}/v1", "m", key), **options).ask("test", "lantern", Echo)


def test_invalid_reply_goes_back_with_its_error_and_a_code_fence_is_accepted(chat):
    answer = ask(chat, {"wort": "x"}, 'Sure:\n```json\n{"word": "lantern"}\n```')
    assert answer.value == Echo(**GOOD)
    assert "word: Field required" in chat.asked[1]["messages"][-1]["content"]
    assert [call.tokens for call in answer.calls] == [42, 42]
    assert set(chat.asked[0]) == {"model", "messages", "response_format"}


@pytest.mark.parametrize(
    ("reply", "tries", "error", "raw"),
    [
        ("no json", 3, "not valid", "no json"),
        (completion('{"word": "la', finish="length"), 3, "cut off", '{"word": "la'),
        ((200, {}, "<html>"), 3, "not a chat completion", "<html>"),
        ((200, {}, '{"choices": []}'), 3, "no reply", ""),
        (completion(None, refusal="I will not"), 1, "refused to answer", "I will not"),
        ((429, {"Retry-After-Ms": 1}, "slow down"), 1, "limiting requests", "slow down"),
        ((401, {}, "bad key sk-secret"), 1, "refused the key", "bad key [key]"),
    ],
)
def test_failure_is_clean_and_keeps_the_raw_reply(chat, reply, tries, error, raw):
    answer = ask(chat, reply, key="sk-secret")
    assert (answer.value, len(answer.calls), answer.calls[-1].reply) == (None, tries, raw)
    assert error in answer.error


def test_rate_limit_that_passes_is_waited_out(chat):
    assert ask(chat, (429, {"Retry-After-Ms": 1}, ""), GOOD).value == Echo(**GOOD)


def test_deadline(chat):
    assert "did not answer within" in ask(chat, slow, deadline=0.3).error


def test_cancel_ends_a_request_in_flight(chat):
    cancel = threading.Event()
    with pytest.raises(wb.Cancelled):
        ask(chat, lambda text: cancel.set() or slow(text), cancel=cancel)


def test_nothing_meant_for_another_endpoint_is_sent(chat, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: theirs")
    ask(chat, GOOD, key=chosen_endpoint(Choice()).key)
    assert "theirs" not in str(chat.requests[0].headers)


def test_key_alone_turns_nothing_on_and_goes_only_where_it_was_meant_for(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "openai's")
    monkeypatch.setenv("WORKBENCH_API_KEY", "ours")
    monkeypatch.setenv("WORKBENCH_BASE_URL", "http://ours.example/v1/")
    assert chosen_endpoint(Choice(model="m")) is None
    urls = (PRESETS["OpenAI"].base_url, "http://ours.example/v1", PRESETS["Ollama"].base_url)
    assert [chosen_endpoint(Choice(enabled=True, model="m", base_url=url)).key for url in urls] == [
        "openai's",
        "ours",
        None,
    ]


@pytest.mark.parametrize("shape", [Echo, Ruling, ProposedRules, RepairedEntries])
def test_schemas_are_fit_for_strict_mode(shape):
    schema = shape.model_json_schema()
    for part in (schema, *schema.get("$defs", {}).values()):
        assert (part["type"], part["additionalProperties"], set(part["required"])) == (
            "object",
            False,
            set(part["properties"]),
        )
        assert not any({"default", "pattern"} & set(field) for field in part["properties"].values())


def failure(status, body):
    return status, {"Retry-After-Ms": 1}, json.dumps(body)


@pytest.mark.parametrize(
    ("reply", "requests", "told"),
    [
        (failure(400, [{"error": {"message": "API key not valid: sk-secret"}}]), 1, "refused the key (status 400). It says: API key not valid: [key]"),
        (failure(429, {"error": {"message": "Check your plan.", "code": "insufficient_quota"}}), 1, "quota is used up (status 429). It says: Check your plan."),
        (failure(429, {"error": {"message": "Quota exceeded per minute"}}), 3, "limiting requests (status 429). It says: Quota exceeded per minute"),
        (failure(404, {"error": "model 'm' not found"}), 1, "failed (status 404). It says: model 'm' not found"),
        (failure(400, {"detail": [{"msg": "Over the context length"}]}), 1, "It says: Over the context length"),
        (failure(400, {"message": "No such model"}), 3, "It says: No such model"),
        ((403, {}, "<h1>Blocked</h1>" + "." * 286 + "sk-secret"), 1, "refused the request (status 403). It says: Blocked ."),
    ],
)  # fmt: skip
def test_error_gives_the_servers_own_reason_without_the_key(chat, reply, requests, told):
    answer = ask(chat, reply, key="sk-secret")
    assert told in answer.error
    assert (len(chat.asked), "sk-" in str(answer)) == (requests, False)


@pytest.mark.parametrize("taken", ["json_object", None])
def test_endpoint_that_takes_no_schema_gets_a_plainer_request_from_then_on(chat, taken):
    def kind(request):
        return request.get("response_format", {}).get("type")

    refusal = failure(400, {"error": {"message": "This response_format type is unavailable"}})
    chat.script = [lambda text: 'Here it is: {"word": "lantern"}.' if kind(chat.asked[-1]) == taken else refusal]
    model = Model(Endpoint(f"{chat.url}/v1", "m"))
    assert [model.ask("test", "lantern", Echo).value for _ in range(2)] == [Echo(**GOOD)] * 2
    kinds = list(map(kind, chat.asked))
    assert kinds == [*dict.fromkeys(["json_schema", "json_object", taken]), taken]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ('<think>```json\n{"word": "draft"}\n```</think>\n{"word": "final"}', "final"),
        ('{"word": "draft"} perhaps?</think>```json\n{"word": "final"}\n```', "final"),
        ('{"word": "</think>"}', "</think>"),
        ('<think>```json\n{"word": "draft"}\n```', None),
        ('<think>{"word": "draft"}</think>', None),
    ],
)
def test_draft_in_the_models_thinking_is_never_taken(chat, text, word):
    assert ask(chat, text).value == (word and Echo(word=word))


def test_query_of_the_base_url_stays_a_query(chat):
    chat.script = [GOOD]
    chat.routes["/v1/chat/completions?api-version=2025-01-01"] = chat.routes.pop("/v1/chat/completions")
    assert Model(Endpoint(f"{chat.url}/v1/?api-version=2025-01-01", "m")).ask("test", "lantern", Echo).value


def test_key_with_a_line_break_is_neither_sent_nor_shown(chat):
    answer = ask(chat, GOOD, key="sk-secret\n")
    assert ("line break" in answer.error, "sk-" in str(answer), chat.requests) == (True, False, [])


@pytest.mark.parametrize(("host", "proxied"), [("127.0.0.1", False), ("own.test", False), ("far.test", True)])
@pytest.mark.parametrize("scheme", ["", "socks5://"])
def test_only_a_model_elsewhere_is_reached_through_the_proxy(chat, monkeypatch, host, proxied, scheme):
    resolve_only(monkeypatch, {"own.test": ["127.0.0.1"]})
    proxy = Proxy(chat)
    monkeypatch.setenv("ALL_PROXY", scheme + proxy.address)
    chat.script = [GOOD]
    answer = Model(Endpoint(f"http://{host}:{chat.server_port}/v1", "m")).ask("test", "lantern", Echo)
    proxy.stop()
    assert (answer.error, bool(proxy.heads)) == (None, proxied)
