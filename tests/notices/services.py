"""Push services and Discord, played by one server on loopback, and a browser's side of a push."""

import base64
import json
import os
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex
from threading import Event, Thread
from typing import NamedTuple

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.urls import reverse

TOKEN = "s3cret-T0ken_"
WEBHOOK = f"https://discord.com/api/webhooks/123/{TOKEN}"
HANG = "hang"


class Request(NamedTuple):
    url: str  # As it was meant.
    headers: dict
    body: bytes
    method: str


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.requests.append(Request(self.headers["Meant-For"], self.headers, body, self.command))
        answer = server.answers.popleft() if server.answers else (200, {})
        if answer == HANG:
            server.released.wait()
            return
        self.send_response(answer[0])
        for name, value in answer[1].items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):  # Only some senders wait for it.
            self.wfile.write(json.dumps({"id": str(len(server.requests))}).encode())

    do_PATCH = do_DELETE = do_POST  # noqa: N815

    def log_message(self, *args):
        pass


class Services(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.answers, self.released = [], deque(), Event()

    def divert(self, request):
        request.headers["Meant-For"] = str(request.url)
        request.url = type(request.url)(self.url)

    def will_answer(self, status, **headers):
        self.answers.append((status, {k.replace("_", "-"): v for k, v in headers.items()}))

    def send(self):
        """One pass of the outbox. Gives the requests that it made."""
        from notices import outbox

        before = len(self.requests)
        for service in outbox.SERVICES:
            for destination in service.due():
                outbox.deliver(service, destination.pk)
        return self.requests[before:]

    def posts(self):
        return [json.loads(request.body)["content"] for request in self.send()]


@pytest.fixture
def services(monkeypatch):
    """Whatever the site sends comes here, wherever it was addressed."""
    from notices import http_client

    def diverted(real=http_client._client):
        client = real()
        client.event_hooks["request"].append(server.divert)
        return client

    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(http_client, "_client", diverted)
    with Services() as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.released.set()
        server.shutdown()


def encoded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def decoded(text):
    return base64.urlsafe_b64decode(text + "==")


class Browser:
    def __init__(self, host="fcm.googleapis.com"):
        self.endpoint = f"https://{host}/send/{token_hex()}"
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self.point = self.key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.keys = {"p256dh": encoded(self.point), "auth": encoded(self.auth)}

    def offer(self, person, **changed):
        fields = {"endpoint": self.endpoint, **self.keys, **changed}
        return person.client.post(reverse("device-add"), fields)

    def subscribe(self, person):
        assert self.offer(person).status_code == 204
        return person.member.user.devices.get(address=self.endpoint)

    def reads(self, requests):
        return [self.decrypt(each.body) for each in requests if each.url == self.endpoint]

    def decrypt(self, body):
        """By RFC 8291, and not by the library that sealed it."""
        salt, theirs, sealed = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        sender = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), theirs)
        info = b"WebPush: info\0" + self.point + theirs
        shared = HKDF(SHA256(), 32, self.auth, info).derive(self.key.exchange(ec.ECDH(), sender))
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(shared)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(shared)
        plain = AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")
        assert plain.endswith(b"\2")
        return json.loads(plain[:-1])
