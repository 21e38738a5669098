"""A server that speaks OpenAI's protocol and answers at once, so that a method's time is all its own.

It shortens the sentences that it is shown, gives as many as the prompt asks for, and gets some of them wrong. So its
replies are parsed, compared with their sources and read by the entailment model, as a language model's are.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from threading import Thread
from typing import Any

from crisisbrief.models.messages import listed

SENTENCES = {"Facts:": 4, "at most five sentences": 5, "one to three sentences": 2}  # by what the prompt says
SUMMARY = 32  # sentences, where it says none of those
WORDS = range(6, 26)  # in a sentence that is worth rewording
WRONG = 5  # one sentence in so many gets a number that its source lacks


def _reworded(lines: list[str]) -> Iterator[str]:
    said = ((n, sentence.split()) for n, line in enumerate(lines, 1) for sentence in re.split(r"(?<=[.!?]) ", line))
    for number, (source, words) in enumerate(((n, words) for n, words in said if len(words) in WORDS), 1):
        sentence = " ".join(words[:-1]).rstrip(".!?…:,")
        yield f"* {sentence}{' for 987 people' * (number % WRONG == 0)}. [{source}]"


def answer(request: dict[str, Any]) -> str:
    prompt = request["messages"][-1]["content"]
    lines = listed(prompt)
    if wanted := request.get("response_format"):
        terms = wanted["json_schema"]["schema"]["required"]
        return json.dumps({term: [f"{name} {term}" for name in lines[n::40]] for n, term in enumerate(terms)})
    count = next((count for sign, count in SENTENCES.items() if sign in prompt), SUMMARY)
    return "\n".join(islice(_reworded(lines), count))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps({"choices": [{"message": {"content": answer(request)}, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serving() -> Iterator[str]:
    """The server's address, on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
