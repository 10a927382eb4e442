"""How the page's stream does on a slow link. bench/slow-link runs it.

It starts the `wave` sample, and is its client through a proxy on loopback that delays and
throttles both ways. The baseline is a client that gives no times, and so gets full-size pictures
at the best quality, two at a time.
"""

import argparse
import contextlib
import io
import os
import queue
import socket
import statistics
import struct
import subprocess
import threading
import time
from collections.abc import Iterator
from urllib.parse import urlsplit

import numpy as np
import websocket
from PIL import Image

MOVE, PRESS, RELEASE, SIZE, SHOWN, GREETED = 0, 2, 3, 7, 8, 11
MIDDLE_BUTTON = 2
WIDTH, HEIGHT = 1280, 720
LEAST_PICTURES, MOST_MILLISECONDS = 20, 200


def throttle(source: socket.socket, target: socket.socket, bits: float, delay: float) -> None:
    """Packets queue for the link without limit, and then take `delay` to cross it."""
    packets: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

    def take() -> None:
        free_at = 0.0
        with contextlib.suppress(OSError):
            while data := source.recv(4096):
                free_at = max(free_at, time.monotonic()) + 8 * len(data) / bits
                packets.put((free_at + delay, data))
        packets.put((0, b""))

    def give() -> None:
        with contextlib.suppress(OSError):
            for due, data in iter(packets.get, (0, b"")):
                time.sleep(max(due - time.monotonic(), 0))
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    for job in (take, give):
        threading.Thread(target=job, daemon=True).start()


class Client:
    def __init__(self, url: str, flags: argparse.Namespace, gives_times: bool) -> None:
        own, near = socket.socketpair()
        far = socket.create_connection(("127.0.0.1", urlsplit(url).port))
        far.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for ends in ((near, far), (far, near)):
            throttle(*ends, 1e6 * flags.mbits, flags.round_trip / 2000)
        self.gives_times = gives_times
        self.socket = websocket.create_connection("ws" + url[4:], 30, socket=own)
        self.socket.recv()
        if gives_times:
            self.send(GREETED)
        self.send(SIZE, 100, WIDTH, HEIGHT)

    def send(self, kind: int, code: int = 0, x: float = 0, y: float = 0) -> None:
        self.socket.send_binary(struct.pack("<IIdd", kind, code, x, y))

    def pictures(self, seconds: float) -> Iterator[bytes]:
        """The JPEGs that arrive in that time."""
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            message = self.socket.recv()
            assert isinstance(message, bytes)
            self.send(SHOWN, not self.gives_times)
            if message.startswith(b"\xff"):
                yield message


def height_of_wave(jpeg: bytes) -> float:
    """The middle of what has colour, right of the control panel, as a share of the picture."""
    picture = Image.open(io.BytesIO(jpeg))
    picture.draft("RGB", (WIDTH // 8, HEIGHT // 8))
    pixels = np.asarray(picture, int)
    rows, _ = np.nonzero(
        np.ptp(pixels[:, pixels.shape[1] // 4 : -pixels.shape[1] // 6], axis=-1) > 40
    )
    return float(rows.mean() / len(pixels))


def time_drag(client: Client, step: float) -> float:
    """Pans the moving wave, and waits until a picture has it elsewhere. In milliseconds."""
    list(client.pictures(0.4))
    height = height_of_wave(next(client.pictures(10)))
    start = time.monotonic()
    client.send(MOVE, 0, 0.6, 0.5)
    client.send(PRESS, MIDDLE_BUTTON)
    client.send(MOVE, 0, 0.6, 0.5 + step)
    client.send(RELEASE, MIDDLE_BUTTON)
    client.send(MOVE, 0, 0.6, 0.02)
    next(each for each in client.pictures(10) if (height_of_wave(each) - height) / step > 0.5)
    return 1e3 * (time.monotonic() - start)


def measure(
    url: str, flags: argparse.Namespace, gives_times: bool
) -> tuple[float, float, list[float]]:
    client = Client(url, flags, gives_times)
    # The first hovering builds a pipeline.
    client.send(MOVE, 0, 0.6, 0.02)
    list(client.pictures(2))
    start = time.monotonic()
    sizes = [len(each) for each in client.pictures(3)]
    rate = len(sizes) / (time.monotonic() - start)
    drags = [time_drag(client, step) for step in (0.15, -0.15) * 2]
    client.socket.close()
    return rate, statistics.mean(sizes) / 1000, drags


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--mbits", type=float, default=10, help="each way, in a second")
    parser.add_argument("--round-trip", type=float, default=50, help="in milliseconds")
    flags = parser.parse_args()
    # Otherwise the sample takes thousands of steps a second, on the cores that a CPU driver needs.
    command = [flags.program, "--serve", "0", "--pacing", "lockstep"]
    environment = {"OMP_WAIT_POLICY": "passive"} | os.environ
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as wave:
        try:
            assert wave.stderr
            url = next(line.split()[-1] for line in wave.stderr if "serving at http" in line)
            rounds = [[measure(url, flags, each) for each in (True, False)] for _ in range(3)]
        finally:
            wave.terminate()
    for name, own in zip(("adaptive", "baseline"), zip(*rounds, strict=True), strict=True):
        rates, sizes, all_drags = zip(*own, strict=True)
        drags = [each for some in all_drags for each in some]
        rate, drag = statistics.median(rates), statistics.median(drags)
        verdict = "met" if rate >= LEAST_PICTURES and drag <= MOST_MILLISECONDS else "MISSED"
        print(
            f"{name}: {rate:.1f} pictures a second ({min(rates):.1f} to {max(rates):.1f}) of "
            f"{statistics.median(sizes):.0f} kB; a drag takes {drag:.0f} ms ({min(drags):.0f} to "
            f"{max(drags):.0f}); targets of {LEAST_PICTURES} and {MOST_MILLISECONDS}: {verdict}"
        )


if __name__ == "__main__":
    main()
