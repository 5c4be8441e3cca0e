"""Starts a program that serves an explorer, and talks to it."""

import http.client
import json
import re
import signal
import subprocess
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple


class Answer(NamedTuple):
    status: int
    body: Any
    headers: http.client.HTTPMessage

    @property
    def error(self) -> tuple[int, str]:
        return self.status, self.body["error"]["code"]

    @property
    def message(self) -> str:
        return self.body["error"]["message"]


class Served:
    """The program must print its address, and end well when its input closes or it is signalled."""

    def __init__(self, test: unittest.TestCase, *command: str | Path, by_signal: bool = False):
        self._by_signal = by_signal
        self._errors: str | None = None
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        test.addCleanup(self.stop)
        for line in self._process.stdout:
            if found := re.search(r'http://127\.0\.0\.1:(\d+)/[^\s"]*', line):
                self.url, self.port = found[0], int(found[1])
                self.page, _, self.token = self.url.partition("#token=")
                return
        raise AssertionError(f"{command} printed no address")

    @contextmanager
    def paused(self) -> Iterator[None]:
        """As a debugger would have it."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def interrupt(self) -> str:
        """Presses Ctrl-C, and returns the next line of standard error."""
        self._process.send_signal(signal.SIGINT)
        return self._process.stderr.readline()

    def kill(self) -> None:
        """For a program that an emulator keeps signals from."""
        self._process.kill()
        self._errors = self._process.communicate(timeout=60)[1]

    def stop(self, status: int = 0) -> str:
        """Returns what the program wrote to standard error."""
        if self._errors is None:
            if self._by_signal:
                self._process.send_signal(signal.SIGTERM)
            try:
                self._errors = self._process.communicate(timeout=60)[1]
            finally:
                self._process.kill()
            assert self._process.returncode == status, self._errors
        return self._errors

    def ask(self, method: str, path: str, body: Any = None, **headers: str) -> Answer:
        """A body that is not bytes is sent as JSON."""
        headers.setdefault("Authorization", f"Bearer {self.token}")
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            text = response.read().decode()
        finally:
            connection.close()
        is_json = text and response.headers["Content-Type"] == "application/json"
        return Answer(response.status, json.loads(text) if is_json else text, response.headers)

    def get(self, path: str) -> Any:
        answer = self.ask("GET", path)
        assert answer.status == 200, answer
        return answer.body

    def value(self, entity: str, component: str) -> Any:
        return self.get(f"/entities/{entity}/components/{component}")["value"]
