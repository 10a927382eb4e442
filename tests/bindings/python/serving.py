"""What the tests of the page share."""

import contextlib
import importlib
import os
import select
import socket
import socketserver
import ssl
import struct
import subprocess
import threading
import time

import pytest

import transom

MOVE, PRESS, RELEASE, SCROLL, KEY_PRESS, KEY_RELEASE, SIZE, SHOWN, END = 0, 2, 3, 4, 5, 6, 7, 8, 10
GREETED, FIRST_PIECE, LAST_PIECE = 11, 1, 3
SPACE = 48


def report(kind, code=0, x=0, y=0):
    """What a page sends."""
    return struct.pack("<IIdd", kind, code, x, y)


def needs(name):
    """CI installs it, so there its absence is a failure."""
    return importlib.import_module(name) if os.environ.get("CI") else pytest.importorskip(name)


def served(**options):
    return transom.Viewer(**{"serve": 0, "width": 64, "height": 48} | options)


def eventually(holds, pause=time.sleep, limit=60):
    """The limit only turns a hang into a failure."""
    deadline = time.monotonic() + limit
    while not holds():
        assert time.monotonic() < deadline
        pause(0.02)


@contextlib.contextmanager
def https_proxy(port, folder):
    """Gives the port of a proxy on loopback that only takes the encryption off."""
    key = folder / "key.pem"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=hub.test"]
    subprocess.run([*command, "-keyout", key, "-out", key], check=True, capture_output=True)
    secure = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    secure.load_cert_chain(key)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                contextlib.suppress(OSError),
                secure.wrap_socket(self.request, server_side=True) as outer,
                socket.create_connection(("127.0.0.1", port)) as inner,
            ):
                while True:
                    source = select.select([outer, inner], [], [])[0][0]
                    if not (data := source.recv(1 << 16)):
                        return
                    (inner if source is outer else outer).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
