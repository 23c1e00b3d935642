import json

import pytest

import workbench as wb
from tests.servers import completion, proposal
from tests.sites import EVENTS, classic, feed, modern, write_events
from workbench.llm.judge import KNOWN_PAIRS
from workbench.llm.pruning import pruned

# The code stands in a style attribute, where the learner does not look for text.
RIGHT = proposal("code", "p.ref", attribute="style", cut_after="code:")
ANSWERS = {"a.html": {"title": "Tides", "code": "77"}, "b.html": {"title": "Kilns"}}


@pytest.fixture
def hard(cli, tmp_path):
    (tmp_path / "s.json").write_text('{"fields": [{"name": "title"}, {"name": "code"}]}')
    (tmp_path / "a.html").write_text('<h1>Tides</h1><p class="ref" style="--code:77">About the sea and its moods.</p>')
    (tmp_path / "b.html").write_text(
        '<h1>Kilns</h1><p class="ref" style="--code:41">About clay and how it is fired.</p>'
    )
    assert cli("add", "s", "a.html", "b.html", "--schema", "s.json").code == 0


def codes(cli):
    return [page["texts"][0]["code"] for page in cli("show", "s", "--json").lines[0]["pages"]]


def test_model_is_not_asked_while_the_learner_suffices(hard, chat, answer):
    assert (answer("s", {"a.html": {"title": "Tides"}}).code, chat.asked) == (0, [])


def test_model_gets_further_on_a_hard_page(hard, chat, answer, cli, store):
    chat.script = [proposal("code", "h1"), RIGHT]
    assert answer("s", ANSWERS).code == 0
    assert codes(cli) == ["77", "41"]
    first, second = (request["messages"][1]["content"] for request in chat.asked)
    assert ("Kilns" in first, "Kilns" in second, "Diagnosis" in second) == (True, False, True)
    assert (store.sources.versions(1)[0].proposer, store.sources.tokens(1)) == ("the learner and the model", 84)


@pytest.mark.parametrize(
    "reply",
    [
        proposal("code", "h1"),
        proposal("title", "p"),
        proposal("code", "p["),
        "{",
        completion(None, refusal="No"),
        (500, {"Retry-After-Ms": 1}, ""),
        {"reason": "", "equivalent": True},
    ],
    ids=["wrong", "breaks a right field", "bad css", "malformed", "refusing", "failing", "agreeable"],
)
def test_no_reply_commits_a_rule_that_fails_the_answer_key(hard, chat, answer, cli, reply):
    chat.script = [reply]
    before = cli("show", "s", "--json").lines[0]
    assert answer("s", ANSWERS, "--accept-equivalent").code == 1
    assert cli("show", "s", "--json").lines[0] == before | {"state": "failed"}


def test_first_rules_fill_only_empty_fields_and_stay_unconfirmed(hard, chat, cli):
    chat.script = [{"rows_css": None, "reads": RIGHT["reads"] + proposal("title", "p")["reads"]}]
    cli("add", "t", "a.html", "b.html", "--schema", "s.json")
    shown = cli("show", "t", "--json").lines[0]
    assert (shown["state"], shown["pages"][0]["confirmed"]) == ("in review", False)
    assert shown["pages"][0]["texts"] == [{"title": "Tides", "code": "77"}]


def test_refused_key_is_told_when_a_source_is_made(hard, chat, cli):
    chat.script = [(401, {}, '{"error": {"message": "Unknown key"}}')]
    ran = cli("add", "t", "a.html", "b.html", "--schema", "s.json")
    assert (ran.code, "Unknown key" in ran.err) == (0, True)


def judge(verdict):
    def reply(text):
        if not text.startswith("{"):
            return {"rows_css": None, "reads": []}
        known = {(typed, page): equal for _, typed, page, equal in KNOWN_PAIRS}
        pair = json.loads(text)
        return {"reason": "", "equivalent": verdict(known.get((pair["analyst"], pair["page"])))}

    return reply


def test_equivalent_text_needs_acceptance_and_then_becomes_the_answer(hard, chat, answer, store):
    chat.script = [judge(lambda known: known is not False)]
    given = {"a.html": {"code": "About the sea and all its moods."}}
    ran = answer("s", given)
    assert (ran.code, "--accept-equivalent" in ran.err) == (1, True)
    assert answer("s", given, "--accept-equivalent").code == 0
    assert store.answers.of(1).records[0].values == {"code": "About the sea and its moods."}


def test_judge_that_agrees_to_everything_is_dropped(hard, chat, answer):
    chat.script = [judge(lambda known: True)]
    assert answer("s", {"a.html": {"code": "About the sea and all its moods."}}, "--accept-equivalent").code == 1


def test_price_that_holds_every_listed_amount_is_settled_in_code(cli, answer, tmp_path):
    (tmp_path / "p.html").write_text("<h1>Tides</h1><p>From $10 to $25 at the door</p>")
    cli("add", "p", "p.html")
    assert answer("p", {"p.html": {"price": "$10 members or $26 at the door"}}, "--accept-equivalent").code == 1
    assert answer("p", {"p.html": {"price": "$10 members or $25 at the door"}}, "--accept-equivalent").code == 0


@pytest.mark.parametrize(("css", "proposer"), [("b.fee", "the model"), ("li.hall", "the learner")])
def test_healing_asks_the_model_before_the_same_gate(events, chat, cli, store, tmp_path, css, proposer):
    reads = [
        read for pair in (("title", "h2"), ("venue", "li.hall"), ("price", css)) for read in proposal(*pair)["reads"]
    ]
    chat.script = [{"rows_css": None, "reads": reads}]
    ran = cli("run", "shows", write_events(tmp_path / "new", modern), "--texts")
    assert [record["price"] for record in ran.lines] == [event[1] for event in EVENTS]
    assert store.sources.versions(1)[0].proposer == proposer


def test_feed_repair_keeps_only_what_the_raw_entry_supports(chat, cli, tmp_path):
    entries = [
        "<title>Ferry</title><description>See https://port.example/7</description>",
        "<title>Fog</title><description>No address here</description>",
        "<title>Dues</title><link>https://port.example/9</link><pubDate>soon</pubDate>",
    ]
    (tmp_path / "news.xml").write_text(feed(*entries))
    cli("add", "news", "news.xml", "--template", "feed")
    reply = {"title": "Invented", "summary": None, "link": "https://port.example/7", "published": "2027-03-02T08:00"}
    chat.script = [{"entries": [reply | {"number": number} for number in (1, 2, 3)]}]
    [record] = cli("run", "news", "--repair").lines
    assert (record["title"], record["link"], record["published"], record["_repaired"]) == (
        "Ferry",
        "https://port.example/7",
        None,
        True,
    )
    assert [(item["field"], "Invented" in item["reply"]) for item in cli("queue", "--json").lines[0]] == [
        ("link", True),
        ("published", True),
    ]


def test_key_is_never_stored(hard, chat, answer, monkeypatch, tmp_path):
    monkeypatch.setenv("WORKBENCH_API_KEY", "sk-very-secret")
    chat.script = [(401, {}, "sk-very-secret is wrong")]
    assert "sk-very-secret" not in answer("s", ANSWERS).err
    assert chat.requests[0].headers["Authorization"] == "Bearer sk-very-secret"
    assert not any(b"sk-very-secret" in path.read_bytes() for path in tmp_path.glob("store.db*"))


def test_pruning_keeps_to_its_budget_and_keeps_the_anchor_with_its_label():
    filler = "".join(f"<p>Paragraph {n} about nothing much.</p>" for n in range(3000))
    document = wb.Page(f"<h1>Top</h1>{filler}{classic(*EVENTS[0]).replace('h1', 'h3')}{filler}").parse()
    text = pruned(document, 3000, document.select("td")[1:])
    assert len(text) <= 3000
    assert '<table class="info"><tr><th>Ages</th><td>All</td></tr><tr><th>Venue</th><td>Old Mill</td>' in text
