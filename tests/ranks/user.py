"""Somebody in front of rank 0's viewer, who looks and acts as a page does."""

import io
import struct
import threading

import numpy as np
from PIL import Image

from transom import _core

MOVE, PRESS, RELEASE, SCROLL, KEY_PRESS, KEY_RELEASE, SHOWN, END = 0, 2, 3, 4, 5, 6, 8, 10
KEYS = {"n": 13, "x": 23, "space": 48}


class User:
    def __init__(self, viewer):
        self._channel = _core.open_channel(viewer._native)
        self.pictures = []
        self._thread = threading.Thread(target=self._look, daemon=True)
        self._thread.start()

    def _look(self):
        has_title = False
        while self._channel.is_open():
            if (message := self._channel.receive(0.05)) and has_title:
                # Only whole files count, and not the pieces of a large one.
                if message[0] > 3:
                    self.pictures.append(np.array(Image.open(io.BytesIO(message)).convert("RGB")))
                self.send(SHOWN, 1)
            has_title = has_title or bool(message)

    def send(self, kind, code=0, x=0, y=0):
        self._channel.send(struct.pack("<IIdd", kind, code, x, y))

    def move(self, x, y):
        height, width, _ = self.pictures[-1].shape
        self.send(MOVE, 0, x / width, y / height)

    def click(self, x, y):
        self.move(x, y)
        for kind in (PRESS, RELEASE):
            self.send(kind)

    def type(self, key):
        for kind in (KEY_PRESS, KEY_RELEASE):
            self.send(kind, KEYS[key])

    def leave(self):
        self._channel.close()
        self._thread.join()
