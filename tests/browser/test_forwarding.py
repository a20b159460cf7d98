"""The web server passes /api/* on unchanged. Here a plain recording server stands behind it."""

import gzip
import hashlib
import json
import os
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from payloadbench import locations
from payloadbench_cli.services.addresses import free_address
from payloadbench_cli.setup import builds, npm
from tests.support.stack import eventually

TEXT = b'{"a": "' + b"text " * 5000 + b'"}'
GZIPPED = gzip.compress(TEXT)
waiting, abandoned = threading.Event(), threading.Event()


class Recorder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def reply(self, body, *headers):
        self.send_response(200)
        for header in (
            ("Content-Type", "application/json"),
            ("Content-Length", len(body)),
            *headers,
        ):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        if self.path == "/api/gzip":
            self.reply(GZIPPED, ("Content-Encoding", "gzip"))
        elif self.path == "/api/plain":
            self.reply(TEXT, ("Set-Cookie", "a=1"), ("Set-Cookie", "b=2"))
        elif self.path == "/api/wait":
            waiting.set()
            if self.connection.recv(1) == b"":
                abandoned.set()
        else:
            headers = {name.lower(): value for name, value in self.headers.items()}
            self.reply(json.dumps({"path": self.path, **headers}).encode())

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.reply(hashlib.sha256(body).hexdigest().encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def web():
    builds.provide(npm.WEB)
    address = free_address()
    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as recorder:
        threading.Thread(target=recorder.serve_forever, daemon=True).start()
        env = {
            **os.environ,
            "HOSTNAME": "127.0.0.1",
            "PORT": str(address.port),
            "PAYLOADBENCH_API_URL": f"http://127.0.0.1:{recorder.server_port}",
        }
        server = subprocess.Popen(["node", locations.built("web") / "web" / "server.js"], env=env)

        def listening():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", address.port)) == 0

        try:
            eventually(listening, "the web server")
            with httpx.Client(base_url=address.url, timeout=120, trust_env=False) as client:
                # Next listens before it has run instrumentation.ts, and answers only after.
                client.get("/icon.svg").raise_for_status()
                yield client
        finally:
            server.kill()
            server.wait()
            recorder.shutdown()


@pytest.mark.parametrize(
    ("path", "sent"), [("/api/plain", TEXT), ("/api/gzip", GZIPPED)], ids=["plain", "gzip"]
)
def test_a_reply_is_neither_compressed_nor_decompressed(web, path, sent):
    with web.stream("GET", path, headers={"Accept-Encoding": "gzip"}) as reply:
        assert b"".join(reply.iter_raw()) == sent
    assert reply.headers.get("content-encoding") == ("gzip" if sent is GZIPPED else None)
    assert reply.headers["content-length"] == str(len(sent))


def test_cookies_stay_apart(web):
    assert web.get("/api/plain").headers.get_list("set-cookie") == ["a=1", "b=2"]


def test_a_large_upload_arrives_whole(web):
    body = os.urandom(70_000_000)
    assert web.post("/api/upload", content=body).text == hashlib.sha256(body).hexdigest()


def test_the_api_learns_who_asked(web):
    sent = {"Host": "bench.test", "Origin": "http://other.test", "X-Forwarded-For": "192.0.2.1"}
    seen = web.get("/api/a%2Fb?run=1&run=2", headers=sent).json()
    assert seen["path"] == "/api/a%2Fb?run=1&run=2"
    assert (seen["host"], seen["origin"]) == ("bench.test", "http://other.test")
    assert seen["x-forwarded-for"] == "192.0.2.1, 127.0.0.1"


def test_a_client_that_leaves_ends_its_request_to_the_api(web):
    with socket.create_connection(("127.0.0.1", web.base_url.port)) as connection:
        connection.sendall(b"GET /api/wait HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert waiting.wait(120)
    assert abandoned.wait(120)
