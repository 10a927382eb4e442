"""Tabs of a real browser."""

import base64

import numpy as np

from serving import eventually

PIXELS = """(canvas) => {
    const {width, height} = canvas;
    const bytes = canvas.getContext("2d").getImageData(0, 0, width, height).data;
    return [height, width, btoa(Array.from(bytes, (b) => String.fromCharCode(b)).join(""))];
}"""


def pixels_of(canvas):
    height, width, text = canvas.evaluate(PIXELS)
    return np.frombuffer(base64.b64decode(bytes(text, "ascii")), "u1").reshape(height, width, 4)


class Tab:
    def __init__(self, browser, url, width, height, scale):
        size = {"width": width, "height": height}
        self.page = browser.new_page(
            viewport=size, device_scale_factor=scale, ignore_https_errors=True
        )
        self.mouse, self.keyboard = self.page.mouse, self.page.keyboard
        self.requests, self.errors = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.response = self.page.goto(url)

    def until(self, holds):
        eventually(holds, lambda seconds: self.page.wait_for_timeout(1000 * seconds))

    def pixels(self):
        return pixels_of(self.page.locator("canvas"))

    def until_it_shows(self, viewer):
        self.until(lambda: not self.page.inner_text("#status"))
        self.until(lambda: np.array_equal(self.pixels(), viewer.capture()))

    def drag(self, start, end):
        self.mouse.move(*start)
        self.mouse.down()
        self.mouse.move(*end, steps=3)
        self.mouse.up()
