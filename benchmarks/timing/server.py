"""`crisisbrief serve` on loopback, driven over HTTP."""

import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import httpx2 as httpx

from timing.inputs import COMMAND, HAZARD

INCIDENT = {"title": "Wildfire", "hazard": HAZARD, "timezone": "UTC"}


class Server:
    def __init__(self, data: Path) -> None:
        command = [*COMMAND, "serve", "--port", "0", "--data", data]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        address = re.search(r"http://\S+", self.process.stdout.readline())[0]
        self.web = httpx.Client(base_url=address, timeout=600, trust_env=False)
        self.web.get("/").raise_for_status()
        self.incident = 1

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def create(self) -> None:
        """Start an incident, which later calls are about."""
        self.incident = self.web.post("/api/incidents", json=INCIDENT).raise_for_status().json()["id"]

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        return self.web.request(method, f"/api/incidents/{self.incident}{path}", **options).raise_for_status()

    def call(self, method: str, path: str, **options: Any) -> Any:
        return self.request(method, path, **options).json()

    def page(self, path: str = "", **query: Any) -> str:
        return self.web.get(f"/incidents/{self.incident}{path}", params=query or None).raise_for_status().text

    def add(self, content: bytes | IO[bytes]) -> None:
        """Upload a file, see how it is understood, and add its posts, as people do in a browser."""
        (file,) = self.call("POST", "/files", files={"files": ("posts", content)})
        self.call("PUT", f"/files/{file['id']}/columns", json={"day_first": True})
        self.call("GET", f"/files/{file['id']}/preview")
        self.call("POST", f"/files/{file['id']}/add")

    def wait(self, until: Callable[[dict[str, Any]], bool]) -> None:
        while not until(standing := self.call("GET", "")):
            if standing["progress"]["problem"]:
                sys.exit(standing["progress"]["problem"])
            time.sleep(0.05)
