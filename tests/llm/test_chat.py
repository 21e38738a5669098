"""The client against a loopback server that behaves as OpenAI, vLLM, Ollama and llama.cpp are known to."""

import json
import logging
import pickle
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from crisisbrief.cli import main
from crisisbrief.errors import CrisisbriefError
from crisisbrief.models.chat import ChatModel
from crisisbrief.models.endpoint import key_for
from crisisbrief.models.llm import Prompt, Reply

SECRET = "sk-fictional-0123456789"


def completion(content, finish="stop", read=11, **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": 7}}


def error(status, message="", **fields):
    return status, {"error": {"message": message, **fields}}


def echo(body):
    return completion(body["messages"][-1]["content"].upper())


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((body, self.headers))
        if (answer := self.server.answer(body)) is None:
            return  # the connection drops
        status, content = answer
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", len(data))
        self.send_header("Retry-After-Ms", 1)
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.delenv("CRISISBRIEF_LLM_KEY", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.seen, running.answer, running.url = [], echo, f"http://127.0.0.1:{running.server_port}/v1"
        running.model = lambda **settings: ChatModel(running.url, "tiny", cache=tmp_path / "cache.sqlite", **settings)
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


def prompts(texts):
    return [Prompt("Be brief.", text) for text in texts]


def test_replies_keep_their_order_and_a_repeat_costs_nothing(server):
    first, second = server.model(), server.model()
    assert first.complete(prompts("abca")) == second.complete(prompts("abca")) == [Reply(text) for text in "ABCA"]
    assert len(server.seen) == 3
    assert (first.usage(), second.usage()) == ((3, 0, 0, 33, 21), (0, 3, 0, 0, 0))
    server.model(reply=50).complete(prompts("a"))
    assert [server.seen[-1][0][name] for name in ("max_tokens", "temperature")] == [50, 0]


def test_calls_overlap_up_to_the_limit(server):
    together, inside, counts = threading.Barrier(3, timeout=20), [], []

    def answer(body):
        inside.append(body)
        together.wait()
        counts.append(len(inside))
        inside.remove(body)
        return echo(body)

    server.answer = answer
    server.model(concurrency=3).complete(prompts("abcdefghi"))
    assert max(counts) == 3


@pytest.mark.parametrize("cap", [{"call_cap": 2}, {"token_cap": 95}])
def test_a_cap_stops_the_run_and_the_next_resumes(server, cap):
    with pytest.raises(CrisisbriefError, match="cap of"):
        server.model(reply=50, concurrency=1, **cap).complete(prompts("abcde"))
    assert len(server.seen) == 2
    assert server.model(reply=50).complete(prompts("abcde")) == [Reply(text) for text in "ABCDE"]
    assert len(server.seen) == 5


def test_pickled_copies_spend_under_one_cap_and_carry_no_key(server, monkeypatch):
    monkeypatch.setenv("CRISISBRIEF_LLM_KEY", SECRET)
    model = server.model(call_cap=2)
    model.complete(prompts("a"))
    sent = pickle.dumps(model)
    pickle.loads(sent).complete(prompts("b"))
    with pytest.raises(CrisisbriefError, match="cap of 2 calls"):
        pickle.loads(sent).complete(prompts("c"))
    assert model.usage().calls == 2
    assert SECRET.encode() not in sent


def test_a_dry_run_counts_what_is_not_cached_and_sends_nothing(server):
    server.model(reply=40).complete(prompts("a"))
    dry = server.model(reply=40, dry_run=True)
    dry.complete(prompts("abc"))
    assert dry.usage() == (2, 1, 0, 2 * prompts("b")[0].tokens(), 80)
    assert len(server.seen) == 1
    assert server.model(reply=40).complete(prompts("b")) == [Reply("B")]  # no stand-in was cached


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (completion(""), "empty"),
        (completion(None, "length"), "--llm-reply"),
        (completion("<think>Let me see", "length"), "--llm-reply"),
        (completion(None, refusal="No."), "refused"),
        (completion("Partly", "content_filter"), "refused"),
        (completion("Fine.", read=600), "read only 600"),
        (error(400, "the request exceeds the available context size", type="exceed_context_size_error"), "context"),
        (error(429), "rate limit"),
        (error(429, type="insufficient_quota"), "quota"),
        (error(500, "out of memory"), "out of memory"),
        (error(307), "path"),
        ((200, b"<html>Welcome</html>"), "not a chat completion"),
        ((200, {"choices": []}), "not a chat completion"),
    ],
)
def test_a_failure_names_its_cause_and_is_tried_again_next_time(server, answer, cause):
    model, long = server.model(), prompts(["word " * 1000])
    model.complete(prompts("a"))
    server.answer = lambda _: answer
    (reply,) = model.complete(long)
    assert reply.text == ""
    assert cause in reply.failure
    server.answer = echo
    assert model.complete(long)[0].failure is None


def test_a_cut_reply_stays_marked_in_the_cache(server):
    server.answer = lambda _: completion("<think>Hm.</think>One. Tw", "length")
    assert (
        server.model().complete(prompts("a")) == server.model().complete(prompts("a")) == [Reply("One. Tw", cut=True)]
    )


def test_a_rate_limit_is_waited_out(server):
    server.answer = lambda body: error(429) if len(server.seen) < 3 else echo(body)
    assert server.model().complete(prompts("a")) == [Reply("A")]


def test_a_server_that_dies_leaves_gaps_and_is_not_asked_for_the_rest(server):
    server.answer = lambda body: echo(body) if len(server.seen) == 1 else None
    replies = server.model(concurrency=1).complete(prompts("abcd"))
    assert replies == [Reply("A"), *[Reply("", "the server cannot be reached")] * 3]
    assert {body["messages"][-1]["content"] for body, _ in server.seen} == {"a", "b"}


def test_a_server_that_never_answers_is_an_error(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        model = ChatModel(f"http://127.0.0.1:{deaf.getsockname()[1]}/v1", "tiny", cache=tmp_path / "cache.sqlite")
        with pytest.raises(CrisisbriefError, match="cannot be reached"):
            model.complete(prompts("ab"))


def test_a_reasoning_model_gets_the_parameters_that_it_accepts(server):
    def answer(body):
        refused = next((name for name in ("max_tokens", "temperature") if name in body), None)
        return error(400, f"Unsupported parameter: '{refused}'", param=refused) if refused else echo(body)

    server.answer, schema = answer, {"type": "object"}
    model = server.model(concurrency=1, reply=100)
    assert model.complete([Prompt("", "a"), Prompt("", "b", schema=schema)]) == [Reply("A"), Reply("B")]
    last = server.seen[-1][0]
    assert (len(server.seen), model.usage().calls) == (4, 2)
    assert last["max_completion_tokens"] > 100
    assert last["response_format"]["json_schema"] == {"name": "reply", "schema": schema, "strict": True}


def test_openais_credentials_go_to_no_other_server(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", SECRET)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Token: {SECRET}\nauthorization: Bearer {SECRET}")
    assert server.model().complete(prompts("a")) == [Reply("A")]
    assert SECRET not in str(server.seen[0][1])
    assert key_for("https://api.openai.com/v1") == SECRET
    assert key_for("http://api.openai.com/v1") == key_for("https://api.openai.com.example/v1") == ""


def test_a_key_reaches_its_server_but_no_reply_log_or_cache(server, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("CRISISBRIEF_LLM_KEY", SECRET)
    caplog.set_level(logging.DEBUG)
    answers = {"a": completion(f"Your key is {SECRET}"), "b": error(400, f"Bad {SECRET}"), "c": error(401, SECRET)}
    server.answer = lambda body: answers[body["messages"][-1]["content"]]
    replies = server.model(concurrency=1).complete(prompts("abc"))
    assert server.seen[0][1]["Authorization"] == f"Bearer {SECRET}"
    assert SECRET not in f"{replies} {caplog.text} {(tmp_path / 'cache.sqlite').read_bytes()}"


@pytest.mark.parametrize(
    "url", ["localhost:8080", "http://", "http://localhost:port/", f"http://me:{SECRET}@localhost/"]
)
def test_a_bad_address_is_refused_without_being_repeated(url):
    with pytest.raises(CrisisbriefError, match="address") as refusal:
        ChatModel(url, "tiny")
    assert SECRET not in str(refusal.value)


def test_a_damaged_cache_is_named(server, tmp_path):
    (tmp_path / "cache.sqlite").write_text("not a database, whatever its name")
    with pytest.raises(CrisisbriefError, match=r"cache\.sqlite"):
        server.model().complete(prompts("a"))


def test_the_command_plans_then_runs_and_shows_a_failed_call_as_a_gap(server, tmp_path, capsys):
    source, queries, out = tmp_path / "posts.txt", tmp_path / "queries.txt", tmp_path / "report.json"
    source.write_text("Alder Bridge is closed by the flood.\nA shelter opened at Birch School.\nRain goes on.\n")
    queries.write_text("Which bridge is closed?\nWhere is a shelter?\n")
    server.answer = lambda body: (
        error(500) if "Where is" in body["messages"][-1]["content"] else completion("* Alder Bridge is closed. [1]")
    )
    command = ["report", str(source), "--queries", str(queries), "--method", "nuggets-concat:reranker=none"]
    command += ["--out", str(out), "--llm-cache", str(tmp_path / "cache.sqlite"), "--llm-url", server.url]
    assert main(command) == 1
    assert "--llm-model" in capsys.readouterr().err
    assert main([*command, "--llm-model", "tiny", "--dry-run"]) == 0
    assert "Dry run: 2 calls" in capsys.readouterr().out
    assert not server.seen
    assert not out.exists()
    assert main([*command, "--llm-model", "tiny"]) == 0
    assert "2 calls (1 failed)" in capsys.readouterr().err
    (period,) = json.loads(out.read_text())["periods"]
    assert [fact["text"] for fact in period["facts"]] == ["Alder Bridge is closed."]
    assert any(notice.startswith("Gap") and "Where is a shelter?" in notice for notice in period["notices"])
