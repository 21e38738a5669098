"""A real llama.cpp server with SmolLM2-135M. Tests reach it through the `llama_url` fixture."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from platformdirs import user_cache_path

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT = 2048


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def weights():
    path = user_cache_path("crisisbrief-tests") / "smollm2-135m-q8.gguf"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:
            full, small = Path(folder, "full.gguf"), Path(folder, "small.gguf")
            subprocess.run([sys.executable, Path(__file__).parents[1] / ".ci/make_gguf.py", MODEL, full], check=True)
            subprocess.run(["llama-quantize", full, small, "Q8_0"], check=True, capture_output=True)
            small.replace(path)
    return path


def is_ready(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    with suppress(OSError):
        connection.request("GET", "/health")
        with connection.getresponse() as response:
            return response.status == 200
    return False


@pytest.fixture(scope="session")
def llama_url(tmp_path_factory):
    """The server's address. Any model name will do, and the context is `CONTEXT` tokens."""
    if shutil.which("llama-server") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("llama-server (from llama.cpp) is not on PATH")
    port, log = free_port(), tmp_path_factory.mktemp("llama") / "server.log"
    command = ["llama-server", "-m", weights(), "--host", "127.0.0.1", "--port", port, "-c", CONTEXT, "-np", 1, "-t", 1]
    with log.open("w") as output, subprocess.Popen(map(str, command), stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 120
            while not is_ready(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    pytest.fail(f"llama-server did not start:\n{log.read_text(errors='replace')[-2000:]}")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()
