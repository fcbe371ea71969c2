"""Every server here is one that the test starts on this computer."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import tieout
from assistant.benchmarks.finchain_replay import ZERO_SHOT
from assistant.moves import MOVES
from assistant.systems.prompted import INSTRUCTIONS
from assistant.systems.replies import SIGNS
from index.base_model import model_folder

HELLO = [{"role": "user", "content": "Hello"}]
SILENCE = object()


def completion(text, finish="stop"):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish}]}


class Scripted(BaseHTTPRequestHandler):
    """Gives `server.replies` in order, then repeats the last: text, a status and body, or a function of the prompt."""

    def do_POST(self):
        request, replies = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server.replies
        self.server.requests.append(request | {"headers": dict(self.headers), "path": self.path})
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if reply is SILENCE:
            self.rfile.read()  # until the client hangs up
            return
        reply = reply(request["messages"][-1]["content"]) if callable(reply) else reply
        status, body = completion(reply) if isinstance(reply, str) else reply
        self.send_response(status)
        for header in {"Content-Type": "application/json", "Retry-After-Ms": "1", "Location": "/moved"}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.requests, server.replies = [], ["Hello"]
        server.address = f"http://127.0.0.1:{server.server_port}/v1"
        server.options = ("--model", server.address, "--model-name", "large")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def files(home, convfinqa_record):
    others = [
        convfinqa_record | {"id": f"other-{n}", "table": [*convfinqa_record["table"], [f"r{n}"]]} for n in range(4)
    ]
    Path("dev.json").write_text(json.dumps([convfinqa_record]))
    Path("train.json").write_text(json.dumps([convfinqa_record, *others]))
    Path("problems.jsonl").write_text(json.dumps({"question": "What is {half} of 8?", "solution": "Step 1: 8 / 2 = 4"}))


def replay(cli, server, *options):
    return cli("replay", "convfinqa", "dev.json", *server.options, "--json", *options)


@pytest.mark.parametrize(
    ("style", "label", "change", "program_accuracy"),
    [
        ("answer", "Answer", "80", None),
        ("dsl", "Program", "subtract(480, 400)", 100),
        ("infix", "Program", "480 - 400", 100),
        ("cot", "Step 1: .*\nProgram", "480 - 400", 100),
    ],
)
def test_each_style_shows_its_exemplars_and_reads_its_replies(cli, server, style, label, change, program_accuracy):
    server.replies = [f"{label}: {text}" for text in ("480", "400", change)]
    options = ("--style", style, "--exemplars-from", "train.json", "--exemplars", 4, "--sets", 1)
    (scores,) = replay(cli, server, *options).records
    assert (scores["execution_accuracy"], scores["program_accuracy"]) == (100, program_accuracy)
    shown = [message["content"] for message in server.requests[0]["messages"] if message["role"] == "assistant"]
    assert len(shown) == 4
    assert all(re.fullmatch(f"{label}: (480|400|{re.escape(change)})", reply) for reply in shown)


def test_three_exemplar_sets_give_a_mean_and_a_deviation(cli, server):
    server.replies = [
        "480",
        "400",
        "480 - 400",
        "480",
        "400",
        "9",
        "480",
        "I like turtles.",
        (200, completion(None)[1]),
    ]
    (scores,) = replay(cli, server, "--exemplars-from", "train.json", "--exemplars", 3).records
    assert [run["execution_accuracy"] for run in scores["sets"]] == [100, 66.67, 33.33]
    assert (scores["execution_accuracy"], scores["sets"][2]["unanswered"]) == (66.67, 2)
    assert scores["execution_accuracy_deviation"] == pytest.approx(33.33, abs=0.02)
    assert len({str(request["messages"]) for request in server.requests[::3]}) == 3


def test_history_is_the_models_own_and_a_replayed_page_is_never_an_exemplar(cli, server):
    server.replies = ["Program: 295"]
    replay(cli, server)
    assert server.requests[2]["messages"][-1]["content"].count("Program: 295") == 2
    assert "There are 4 conversations" in replay(cli, server, "--exemplars-from", "train.json", "--exemplars", 5).err


def test_a_rate_limit_is_waited_out_and_a_failed_run_goes_on_where_it_stopped(cli, server):
    server.replies = [(429, {}), "480", "400", (429, {})]
    failed = replay(cli, server)
    assert (failed.status, len(server.requests)) == (1, 7)
    assert re.search("rate limit.*run it again", failed.err)
    server.replies = ["480 - 400"]
    assert (replay(cli, server).records[0]["execution_accuracy"], len(server.requests)) == (100, 8)
    assert replay(cli, server).records[0]["execution_accuracy"] == 33.33


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (SILENCE, "did not reply within 1 seconds"),
        ((200, "<html>"), "sent no chat completion"),
        ((200, {"choices": []}), "sent no chat completion"),
        ((401, {}), "did not accept the key"),
        ((307, {}), "redirects elsewhere"),
        ((404, {"error": {"message": "No such\nmodel for made-up-key"}}), "status 404.*No such.*model for …"),
    ],
)
def test_a_failing_endpoint_is_explained(server, reply, reason):
    server.replies = [reply]
    with pytest.raises(tieout.TieoutError, match=reason):
        tieout.Endpoint(server.address, "large", "made-up-key", 1 if reply is SILENCE else 60, retries=0).reply(HELLO)
    assert [request["path"] for request in server.requests] == ["/v1/chat/completions"]


def test_a_server_that_has_stopped_is_explained(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(tieout.TieoutError, match="cannot be reached"):
        tieout.Endpoint(server.address, "large", retries=0).reply(HELLO)


def test_a_refused_setting_is_dropped_and_a_line_that_was_cut_off_is_not_read(server):
    refusal = 400, {"error": {"message": "Unsupported", "param": "temperature"}}
    server.replies = [refusal, completion("<think>Hm.</think>So:\nProgram: f1", finish="length")]
    assert tieout.Endpoint(server.address, "large").reply(HELLO) == "So:"
    assert ["temperature" in request for request in server.requests] == [True, False]


@pytest.mark.parametrize("address", ["", " ", "large", "http://", "ftp://127.0.0.1", "http://a:b@127.0.0.1/v1"])
def test_there_is_no_endpoint_without_a_whole_address(address):
    with pytest.raises(tieout.TieoutError, match="address"):
        tieout.Endpoint(address, "large")


def test_only_the_key_that_was_named_is_sent(cli, server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "not-for-this-server")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: not-for-this-server\nAuthorization: not-for-this-server")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.address}/not-for-this-server")
    monkeypatch.setenv("OWN_KEY", "made-up-key")
    replay(cli, server)
    replay(cli, server, "--key-variable", "OWN_KEY")
    assert [each["headers"].get("Authorization") for each in server.requests[::3]] == [None, "Bearer made-up-key"]
    assert "not-for-this-server" not in str(server.requests)


def test_finchain_is_put_to_an_endpoint_with_its_zero_shot_prompt(cli, server):
    server.replies = ["Step 1: 8 / 2 = 4"]
    (scores,) = cli("replay", "finchain", "problems.jsonl", *server.options, "--no-bertscore", "--json").records
    assert server.requests[0]["messages"] == [{"role": "user", "content": ZERO_SHOT.format(q="What is {half} of 8?")}]
    assert scores["chaineval"] == 100


def pointing(formula):
    """Fills in the names under which the prompt lists the sample report's sales."""

    def reply(prompt):
        new, old = (re.search(rf"(f\d+): .* = {value} USD", prompt)[1] for value in (4820000000, 4342000000))
        return f"Program: {formula.format(new=new, old=old)}"

    return reply


def test_an_endpoint_only_proposes_and_its_answers_are_traced(cli, server, sample_pdf):
    formulas = {
        "({new} - {old}) / {old}": 478 / 4342,
        "subtract(4820000000, {old}), divide(#0, {old})": 478 / 4342,
        "({new} - 4343000000) / {old}": None,
        "({new} - {old}) / f99999": None,
        "0.11": None,
        "0": None,
        "Sales grew nicely.": None,
    }
    for formula, value in formulas.items():
        server.replies = [pointing(formula)]
        question = "How much did revenue grow in 2025 over 2024?"
        outcome = cli("ask", "--report", sample_pdf, "--json", *server.options, question)
        (turn,) = outcome.records
        assert f"from the reports, are sent to large at {server.address}" in outcome.err
        assert ("Refused" in outcome.err, turn["value"]) == (value is None, pytest.approx(value))
        assert value is None or [source["printed"].strip("$ ") for source in turn["sources"]] == ["4,820", "4,342"]


def test_an_endpoint_may_use_a_constant_and_is_not_asked_for_suggestions(server, sample_pdf):
    server.replies = [pointing("{new} / 12")]
    proposer = tieout.EndpointProposer(tieout.Endpoint(server.address, "large"))
    conversation = tieout.Workspace(proposer=proposer).start(sample_pdf)
    assert conversation.ask("What was monthly revenue in 2025?").value == 4820e6 / 12
    conversation.suggestions()
    assert len(server.requests) == 1


def test_an_endpoint_is_told_of_every_move_that_has_no_sign():
    assert {move for move in MOVES if f"{move}(" not in INSTRUCTIONS} == {*SIGNS, "less"}


def test_a_real_language_model_is_prompted_and_scored():
    model = str(model_folder("HuggingFaceTB/SmolLM2-135M-Instruct"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    serve = [Path(sys.executable).with_name("transformers"), "serve", model, "--host", "127.0.0.1", "--port", str(port)]
    with Path("log").open("w") as log:
        process = subprocess.Popen(serve, env=os.environ | {"HF_HUB_OFFLINE": "1"}, stdout=log, stderr=log)
    try:
        while not is_listening(port):
            with pytest.raises(subprocess.TimeoutExpired):
                print(process.wait(0.2), Path("log").read_text())
        endpoint = tieout.Endpoint(f"http://127.0.0.1:{port}/v1", model, timeout=600, max_tokens=24)
        (run,) = tieout.few_shot_convfinqa("dev.json", endpoint, exemplars_from="train.json", exemplars=2, sets=1)
    finally:
        process.terminate()
        process.wait()
    assert run.scores.turns == 3
    assert any(result.turn.program for result in run.results)  # so small a model picks up the form, if little else


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
