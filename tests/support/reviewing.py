"""Runs `crnn review`, and asks it what its page would."""

import http.client
import json
import os
import subprocess
import tempfile
import time
from urllib.parse import urlsplit

from runs import BINARY


class Review:
    """A context that ends the server."""

    def __init__(self, model, data, *arguments, cwd=None):
        self.errors = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self.process = subprocess.Popen(
            [BINARY, "review", *map(str, [model, data, *arguments])],
            stdout=subprocess.PIPE,
            stderr=self.errors,
            text=True,
            cwd=cwd,
            env={"PATH": os.defpath, "CUDA_VISIBLE_DEVICES": ""},
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:"), self.log()
        self.port, self.prefix = urlsplit(self.address).port, urlsplit(self.address).path

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.errors.close()
        self.process.stdout.close()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def log(self):
        return os.pread(self.errors.fileno(), 1 << 20, 0).decode(errors="replace")

    def request(self, path, body=None, headers=None):
        """A path that starts with a slash goes without the token."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        whole = path if path.startswith("/") else self.prefix + path
        connection.request("GET" if body is None else "POST", whole, body, headers or {})
        with connection.getresponse() as response:
            return response.status, response.read(), response.headers

    def ask(self, path, body=None, status=200):
        got, answer, _ = self.request(path, None if body is None else json.dumps(body))
        assert got == status, answer
        return json.loads(answer)

    def decide(self, line, action, text="", status=200):
        body = {"action": action, "text": text, "version": line["version"]}
        return self.ask(f"line/{line['number']}", body, status)

    def lines(self):
        return [self.ask(f"line/{number}") for number in range(self.ask("state")["lines"])]

    def change(self, page, action, status=200, **details):
        return self.ask(f"page/{page}", {"action": action, **details}, status)

    def export(self, form):
        self.ask("export", {"format": form})
        return self.wait_for(lambda state: not state["export"]["running"])["export"]

    def wait_for(self, condition):
        while not condition(state := self.ask("state")):
            time.sleep(0.1)
        return state

    def wait_until_ranked(self):
        self.wait_for(lambda state: state["unread"] == 0)

    def train(self):
        self.ask("train", {})
        return self.wait_for(lambda state: not state["training"]["running"])["training"]
