"""The server, as clients that are slow, foreign or broken find it."""

import contextlib
import gc
import http.client
import io
import itertools
import math
import os
import select
import socket
import struct
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit
from urllib.request import urlopen

import numpy as np
import pytest

import transom
from pictures import noise, python
from serving import (
    END,
    FIRST_PIECE,
    GREETED,
    KEY_PRESS,
    LAST_PIECE,
    MOVE,
    PRESS,
    SCROLL,
    SHOWN,
    SIZE,
    eventually,
    needs,
    report,
    served,
)

JPEG, PNG = b"\xff\xd8\xff\xe0", b"\x89PNG"

CLOCK = """#include <transom/view.glsl>
    layout(location = 0) out vec4 color;
    void main() { color = vec4(fract(transom.time * 997)); }"""


def steering(number):
    """A resize, a drag whose button stays down, and a turn of the wheel."""
    return (
        report(SIZE, 100, 64 + number % 8, 48),
        report(MOVE, 0, 0.9, 0.9),
        report(PRESS),
        report(MOVE, 0, 0.8, number % 8 / 8),
        report(SCROLL, 0, 0, (-1) ** number),
    )


@pytest.fixture
def connect():
    websocket, clients = needs("websocket"), []

    def client_of(viewer, buffer=1 << 20, **how):
        address = urlsplit(viewer.url)
        plain = socket.socket()
        plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, buffer)
        plain.settimeout(60)
        plain.connect((address.hostname, address.port))
        client = websocket.create_connection("ws" + viewer.url[4:], 60, socket=plain, **how)
        clients.append(client)
        assert client.recv() == b"Transom"
        return client

    client_of.Refused = websocket.WebSocketBadStatusException
    yield client_of
    for client in clients:
        client.shutdown()


def next_picture(client):
    """It gives no times, so the link counts as fast, and files come whole."""
    picture = client.recv()
    client.send_binary(report(SHOWN, 1))
    return picture


def wait_until_dropped(client):
    """A connection that stays open times out."""
    with contextlib.suppress(ConnectionError):
        while client.sock.recv(1 << 16):
            pass


def status_of(viewer, target=None, method="GET", **headers):
    address = urlsplit(viewer.url)
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=60)
    connection.request(method, target or f"/?{address.query}", headers=headers)
    return connection.getresponse().status


def test_it_checks_the_token_the_host_and_the_origin(connect, caplog):
    viewer = served()
    address = urlsplit(viewer.url)
    printed = caplog.text
    assert viewer.url in printed
    assert f"ssh -L {address.port}:127.0.0.1:{address.port} " in printed
    assert (address.hostname, len(address.query)) == ("127.0.0.1", len("token=") + 32)

    assert status_of(viewer) == status_of(viewer, Host="localhost:9") == 200
    for target in (f"/a/b/?x=1&{address.query}&y", f"/?token=other&transom_{address.query}"):
        assert status_of(viewer, target) == 200
    for target in (
        "/",
        "/?token=",
        f"/?{address.query}0",
        f"/{address.query}",
        f"/?x{address.query}",
    ):
        assert status_of(viewer, target) == 403
    for host in ("site.example", "localhost.site.example:80", "192.0.2.1", ""):
        assert status_of(viewer, Host=host) == 403
    assert status_of(viewer, method="POST") == 403
    for origin in ("http://site.example", "null", "http://127.0.0.1:9"):
        with pytest.raises(connect.Refused, match="403"):
            connect(viewer, origin=origin)
    connect(viewer)


def test_only_named_hosts_come_in_and_only_named_sites_frame_it(connect):
    def policy_of(viewer):
        with urlopen(viewer.url) as response:
            return response.headers["Content-Security-Policy"].partition("frame-ancestors ")[2]

    assert policy_of(served()) == "'none'"
    viewer = served(
        serve_hosts="Hub.example, [::2]:8", serve_frame_origins="self,https://a.example"
    )
    assert policy_of(viewer) == "'self' https://a.example"
    assert status_of(viewer, Host="hub.example:8443") == status_of(viewer, Host="[::2]") == 200
    assert status_of(viewer, "/", Host="hub.example") == 403
    assert status_of(viewer, Host="a.example") == status_of(viewer, Host="x.hub.example") == 403
    connect(viewer, origin="https://hub.example")
    with pytest.raises(connect.Refused, match="TRANSOM_SERVE_HOSTS"):
        connect(viewer, origin="https://a.example")
    for wrong in ("https://hub.example", "*", "a\r\nb"):
        with pytest.raises(transom.Error, match=r"serve_hosts has(?s:.*)host names"):
            served(serve_hosts=wrong).is_headless()
    for wrong in ("a.example", "https://a.example/lab", "https://a;b"):
        with pytest.raises(transom.Error, match=r"serve_frame_origins has.*origins such as"):
            served(serve_frame_origins=wrong).is_headless()


@pytest.mark.parametrize(
    ("variables", "origin", "status"),
    [
        ({}, "", 403),
        ({"TRANSOM_SERVE_HOSTS": "https://hub.example"}, "", 403),
        ({"TRANSOM_SERVE_HOSTS": "hub.example"}, "https://hub.example", 200),
        ({"JUPYTERHUB_PUBLIC_URL": "http://hub.example:8/user/me/"}, "http://hub.example:8", 200),
    ],
)
def test_under_a_hub_the_printed_address_is_the_proxys(
    monkeypatch, caplog, variables, origin, status
):
    for name, value in ({"JUPYTERHUB_SERVICE_PREFIX": "/user/me/"} | variables).items():
        monkeypatch.setenv(name, value)
    viewer = served()
    address = urlsplit(viewer.url)
    assert f"at {origin}/user/me/proxy/{address.port}/?transom_{address.query}" in caplog.text
    assert status_of(viewer, Host="hub.example") == status


def test_a_slow_client_gets_small_pictures_and_then_a_png_that_can_be_overtaken(connect):
    viewer = served(ui=False, width=320, height=240)
    client = connect(viewer)
    client.send_binary(report(GREETED))

    def take(bytes_a_second=150_000):
        message = client.recv()
        time.sleep(len(message) / bytes_a_second)
        client.send_binary(report(SHOWN))
        return message

    def jpeg_of(seed):
        viewer.image("picture", noise(240, 320, 3, seed=seed))
        while not (message := take()).startswith(JPEG):
            pass
        return message

    # At the best quality one takes 52 kB. The first to come may be the blank picture.
    jpeg_of(0)
    assert any(len(jpeg_of(seed)) < 20_000 for seed in range(1, 30))
    while take()[0] != FIRST_PIECE:
        pass
    viewer.image("picture", last := noise(240, 320, 3, seed=99))
    while not (message := take(30_000)).startswith(JPEG):
        assert message[0] != LAST_PIECE
    pieces = []
    while not pieces or pieces[-1][0] != LAST_PIECE:
        message = take()
        pieces = [message] if message[0] == FIRST_PIECE else [*pieces, message]
    file = io.BytesIO(b"".join(piece[1:] for piece in pieces))
    np.testing.assert_array_equal(np.asarray(needs("PIL.Image").open(file))[..., :3], last)


def test_with_no_client_nothing_is_drawn_and_lockstep_does_not_wait(connect):
    for pacing in ("latest", "lockstep"):
        viewer = served(pacing=pacing, max_fps=0.5, ui=False)
        for level in range(200):
            viewer.image("level", np.uint8([[level]]))
        time.sleep(0.2)
        assert viewer.stats().frames_shown == 0

        def is_wanted_at_once(viewer=viewer):
            viewer.image("level", np.uint8([[0]]))
            return viewer.wants_frame()

        eventually(lambda ask=is_wanted_at_once, pacing=pacing: ask() == (pacing == "lockstep"))
        last = viewer.stats().frames_published
        next_picture(connect(viewer))
        eventually(lambda viewer=viewer, last=last: viewer.stats().last_frame_shown == last)


def test_moving_pictures_are_jpegs_and_one_at_rest_comes_once_as_a_png(connect):
    viewer = served(ui=False)
    viewer.image("picture", noise(48, 64, 3))
    client = connect(viewer)
    assert next_picture(client)[:4] == JPEG
    while next_picture(client)[:4] != PNG:
        pass
    viewer.image("picture", noise(48, 64, 3))
    client.settimeout(0.5)
    with pytest.raises(needs("websocket").WebSocketTimeoutException):
        client.recv()
    client.settimeout(60)
    viewer.image("picture", noise(48, 64, 3, seed=2))
    assert [next_picture(client)[:4] for _ in range(2)] == [JPEG, PNG]


@pytest.mark.parametrize("pacing", ["latest", "lockstep"])
def test_a_stalled_client_loses_frames_and_holds_up_nobody(connect, pacing):
    viewer = served(ui=False, max_fps=0, pacing=pacing, width=640, height=480)
    stalled = connect(viewer, buffer=2048)
    lively = connect(viewer)
    for seed in range(12):
        viewer.image("picture", noise(480, 640, 3, seed=seed))
        next_picture(lively)
    # Only the last picture is so plain.
    viewer.image("picture", np.uint8([[7]]))
    while not (last := next_picture(lively)).startswith(PNG) or len(last) > 100_000:
        pass
    # Two were on their way, and then comes the newest.
    assert [next_picture(stalled) for _ in range(3)][2] == last


def test_nothing_is_drawn_for_a_client_that_has_stalled(connect):
    viewer = served(ui=False)
    viewer.image("picture", noise(4, 4, seed=1000))
    client = connect(viewer)

    def is_idle():
        shown = viewer.stats().frames_shown
        viewer.image("picture", noise(4, 4, seed=viewer.stats().frames_published))
        time.sleep(0.1)
        return shown >= 1 and shown == viewer.stats().frames_shown and not viewer.wants_frame()

    eventually(is_idle)
    # Two are on their way, one was being encoded, and one waited for that.
    assert viewer.stats().frames_shown <= 4
    while viewer.stats().last_frame_shown < viewer.stats().frames_published:
        next_picture(client)


def test_the_title_comes_first_while_pictures_flow(connect):
    viewer = served(ui=False, max_fps=0, width=8, height=8)
    viewer.shader("clock", CLOCK)
    steady = connect(viewer)
    for _ in range(200):
        next_picture(steady)
        connect(viewer).close()


def test_the_client_that_was_last_resized_keeps_the_size_when_another_leaves(connect):
    viewer = served(ui=False)
    clients = [connect(viewer) for _ in range(3)]
    for which, width in ((2, 30), (0, 10), (1, 20)):
        clients[which].send_binary(report(SIZE, 100, width, 8))
        eventually(lambda width=width: viewer.camera().width == width)
    clients[1].close()
    eventually(lambda: viewer.camera().width == 10)


@pytest.mark.parametrize("pacing", ["latest", "lockstep"])
def test_clients_that_steer_and_vanish_leave_no_key_or_button_held(connect, pacing):
    viewer = served(max_fps=0, pacing=pacing)
    viewer.image("picture", noise(48, 64, 3))

    def visit(key, number):
        client = connect(viewer)
        for message in steering(number):
            client.send_binary(message)
        client.send_binary(report(KEY_PRESS, "abc".index(key)))
        eventually(lambda: viewer.key_down(key))
        if number % 2:
            # Closing now resets the connection.
            client.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        client.shutdown()
        eventually(lambda: not viewer.key_down(key))

    with ThreadPoolExecutor() as pool:
        visits = [pool.submit(lambda key=key: [visit(key, n) for n in range(6)]) for key in "abc"]
        while not all(each.done() for each in visits):
            viewer.image("picture", noise(48, 64, 3, seed=viewer.stats().frames_published))
            viewer.mouse()
            time.sleep(0.005)
        for each in visits:
            each.result()
    eventually(lambda: not viewer.mouse().left)
    assert next_picture(connect(viewer))[:4] in (JPEG, PNG)


@pytest.mark.parametrize("ending", ["close", "drop", "page"])
def test_the_viewer_ends_under_clients_that_are_busy_stalled_or_half_way_in(connect, ending):
    viewer = served(max_fps=0)
    viewer.shader("clock", CLOCK)
    address = ("127.0.0.1", urlsplit(viewer.url).port)
    stalled, busy = connect(viewer, buffer=2048), connect(viewer)
    is_flowing = threading.Event()

    def steer():
        with contextlib.suppress(ConnectionError, needs("websocket").WebSocketException):
            for number in itertools.count():
                for message in steering(number):
                    busy.send_binary(message)
                next_picture(busy)
                if number == 3:
                    is_flowing.set()

    with socket.create_connection(address, 60) as stranger, ThreadPoolExecutor() as pool:
        stranger.sendall(b"GET /?tok")
        # Connections are accepted in order, so the stranger's has been too.
        closer = connect(viewer)
        steerer = pool.submit(steer)
        assert is_flowing.wait(60)
        assert not steerer.done()
        if ending == "close":
            viewer.close()
        elif ending == "page":
            closer.send_binary(report(END))
            eventually(lambda viewer=viewer: not viewer.is_open())
        else:
            del viewer
            gc.collect()
        try:
            for client in (stalled, closer):
                wait_until_dropped(client)
            steerer.result(60)
        finally:
            busy.shutdown()
        with contextlib.suppress(ConnectionError):
            assert stranger.recv(1) == b""
    assert urlsplit(served(serve=address[1]).url).port == address[1]


def test_a_malformed_message_closes_only_its_own_connection(connect):
    viewer = served(ui=False)
    good = connect(viewer)
    for message in (
        b"",
        b"short",
        bytes(1 << 16),
        report(99),
        report(KEY_PRESS, 999),
        report(MOVE, 0, math.nan),
        report(SIZE, 100, -4, 4),
        report(SIZE, 100, 1e300, 4),
    ):
        bad = connect(viewer)
        bad.send_binary(message)
        wait_until_dropped(bad)
    bad = connect(viewer)
    bad.send("x" * 24)
    wait_until_dropped(bad)
    # Only the head of a message of 1000 bytes, which is answered by closing with "too big".
    bad = connect(viewer)
    bad.sock.sendall(b"\x82\xfe\x03\xe8\0\0\0\0")
    while (frame := bad.recv_frame()).opcode != 8:
        pass
    assert frame.data[:2] == struct.pack(">H", 1009)
    with socket.create_connection(("127.0.0.1", urlsplit(viewer.url).port), 60) as stranger:
        stranger.sendall(b"\0\xff no request\r\n\r\n")
        assert stranger.recv(99) == b""
    good.send_binary(report(KEY_PRESS, 0))
    eventually(lambda: viewer.key_down("a"))


def test_clients_strangers_and_pictures_are_capped(connect):
    viewer = served(ui=False)
    clients = [connect(viewer) for _ in range(8)]
    with pytest.raises(connect.Refused, match="503"):
        connect(viewer)
    silent = [
        socket.create_connection(("127.0.0.1", urlsplit(viewer.url).port), 60) for _ in range(40)
    ]
    assert status_of(viewer) == 200
    # Its ten seconds are not up.
    assert select.select([silent[0]], [], [], 0)[0]
    assert silent[0].recv(1) == b""
    for stranger in silent:
        stranger.close()
    clients[0].send_binary(report(SIZE, 100, 1_000_000, 1000))
    eventually(lambda: viewer.capture().shape == (4, 4096, 4))
    clients[0].send_binary(report(SIZE, 100, 4000, 4000))
    eventually(lambda: viewer.camera().height in (2879, 2880))


def test_a_port_in_use_is_a_clear_error_and_closing_frees_it():
    first = served()
    port = urlsplit(first.url).port
    with pytest.raises(transom.Error, match=f"port {port} .*in use.*this process.*0 for any"):
        served(serve=port).is_headless()
    first.close()
    assert urlsplit(served(serve=port).url).port == port
    assert served(serve_address="127.0.0.2").url.startswith("http://127.0.0.2:")


def test_the_environment_serves_a_program_that_does_not_ask():
    script = """
        import os, transom
        from urllib.parse import urlsplit
        first = transom.Viewer(headless=True)
        os.environ["TRANSOM_SERVE"] = f"localhost:{urlsplit(first.url).port}"
        second = transom.Viewer()
        print(first.url, second.url, first.is_headless(), second.is_headless())
    """
    printed = python(script, env=os.environ | {"TRANSOM_SERVE": "0"})
    first, second, *rest = printed.split()
    assert urlsplit(second).hostname == "localhost"
    assert urlsplit(first).port != urlsplit(second).port
    assert rest == ["True", "False"]


def test_the_environment_keeps_its_address_if_only_the_port_is_taken():
    script = """
        import os, socket, transom
        with socket.create_server(("127.0.0.2", 0)) as other:
            os.environ["TRANSOM_SERVE"] = f"127.0.0.2:{other.getsockname()[1]}"
            print(transom.Viewer(headless=True).url)
    """
    assert urlsplit(python(script).strip()).hostname == "127.0.0.2"


def test_the_environment_never_ends_a_program():
    script = """
        import os, socket, transom
        os.dup2(1, 2)
        with socket.create_server(("127.0.0.1", 0)) as other:
            taken = other.getsockname()[1]
            for value in (str(taken), "203.0.113.1:0", "no such name:0", "yes", "65536", ":1"):
                os.environ["TRANSOM_SERVE"] = value
                url = transom.Viewer(headless=True).url
                print("=", url.partition("/?")[0], end="|", flush=True)
            try:
                transom.Viewer(serve=taken).url
            except transom.Error as error:
                print(taken, error)
    """
    *tries, last = python(script).split("|")
    taken, _, refusal = last.partition(" ")
    assert "stop what has that port" in refusal
    assert len(tries) == 6
    for printed in tries[:3]:
        address = urlsplit(printed.rpartition("= ")[2])
        assert address.hostname == "127.0.0.1"
        assert address.port != int(taken)
        assert f"taking the free port {address.port} of 127.0.0.1" in printed
    for printed in tries[3:]:
        assert "so no page is served" in printed
        assert printed.endswith("= ")


def test_a_forked_child_has_none_of_the_servers_sockets():
    """The parent does the looking. AddressSanitizer does not guard its allocator's locks across a
    fork, so the child can be stuck for good in its first malloc, after the fork handlers."""
    script = """
        import contextlib, os, signal, socket, time, transom
        from urllib.parse import urlsplit

        def sockets(process="self"):
            # The server's thread can close one at any moment.
            names = set()
            for number in os.listdir(f"/proc/{process}/fd"):
                with contextlib.suppress(FileNotFoundError):
                    names.add(os.readlink(f"/proc/{process}/fd/{number}"))
            return {name for name in names if name.startswith("socket:")}

        silent, asking = socket.socket(), socket.socket()
        own = sockets()
        viewer = transom.Viewer(serve=0)
        for client in (silent, asking):
            client.connect(("127.0.0.1", urlsplit(viewer.url).port))
        # They are accepted in order.
        asking.sendall(b"GET / HTTP/1.1\\r\\n\\r\\n")
        while asking.recv(4096):
            pass
        assert len(sockets() - own) >= 2
        child = os.fork()
        while child == 0:
            signal.pause()
        try:
            deadline = time.monotonic() + 60
            while sockets(child) != own:
                assert time.monotonic() < deadline, sockets(child) - own
                time.sleep(0.01)
        finally:
            os.kill(child, signal.SIGKILL)
    """
    python(script)
