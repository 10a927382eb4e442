"""The page, in a real browser."""

import threading
from urllib.parse import urlsplit

import numpy as np

from pictures import noise
from serving import https_proxy, served


def test_at_rest_it_shows_exactly_the_capture_at_its_own_size(visit):
    title = "</title><script>alert(1)</script> é & co"
    viewer = served(title=title, ui=False)
    picture = noise(320, 480, 3)
    viewer.image("<b>picture</b>", picture)
    tab = visit(viewer.url)
    tab.until(lambda: tab.pixels().shape == (320, 480, 4))
    tab.until_it_shows(viewer)
    np.testing.assert_array_equal(tab.pixels()[..., :3], picture)
    assert tab.page.title() == title
    assert tab.requests == [viewer.url]

    viewer.image("<b>picture</b>", ~picture)
    tab.page.set_viewport_size({"width": 300, "height": 200})
    tab.until(lambda: viewer.capture().shape == (200, 300, 4))
    tab.until_it_shows(viewer)


def test_a_drag_and_the_wheel_move_the_camera(visit):
    viewer = served(ui=False)
    viewer.surface("hills", noise(8, 8))
    viewer.set_camera(position=(0, 0, 5), target=(0, 0, 0))
    tab = visit(viewer.url)
    tab.until_it_shows(viewer)
    # The picture's height is half a turn.
    tab.drag((300, 100), (140, 100))
    tab.until(lambda: np.allclose(viewer.camera().position, (5, 0, 0), atol=1e-3))
    tab.mouse.wheel(0, -200)
    tab.until(lambda: np.allclose(viewer.camera().position, (5 * 0.9**2, 0, 0), atol=1e-3))
    tab.until_it_shows(viewer)


def test_the_panel_hovering_and_keys_reach_the_program_at_twice_the_density(visit):
    viewer = served()
    speed = viewer.slider("speed", 0.0, 0, 4)
    viewer.image("cells", np.arange(6, dtype="u1").reshape(2, 3))
    tab = visit(viewer.url, scale=2)
    tab.until(lambda: tab.pixels().shape == (640, 960, 4))
    tab.until_it_shows(viewer)

    tab.drag((40, 70), (400, 70))
    tab.until(lambda: speed.value == 4)
    tab.mouse.move(450, 200)
    tab.until(lambda: viewer.mouse().hovered and viewer.mouse().hovered.value == (5,))
    # The control panel takes 525 pixels, and the header for a tag 60.
    assert (viewer.mouse().x, viewer.mouse().y) == (900 - 525, 400 - 60)
    tab.keyboard.press("Space")
    tab.until(viewer.is_paused)
    tab.keyboard.down("ArrowLeft")
    tab.mouse.down(button="right")
    tab.until(lambda: viewer.key_down("left") and viewer.mouse().right)

    tab.page.goto("about:blank")
    tab.until(lambda: not viewer.key_down("left") and not viewer.mouse().right)
    assert viewer.is_open()


def test_a_wrong_token_gets_nothing(visit):
    viewer = served(title="secret")
    tab = visit(viewer.url[:-1] + "x")
    assert tab.response.status == 403
    assert tab.page.query_selector("canvas") is None
    opens = """(url) => new Promise((say) => Object.assign(
        new WebSocket(url), {onopen: () => say(true), onerror: () => say(false)}))"""
    assert tab.page.evaluate(opens, "ws" + viewer.url[4:])
    assert not tab.page.evaluate(opens, "ws" + viewer.url[4:-1] + "x")


def test_it_reconnects_and_its_button_ends_a_wait(visit):
    first = served(ui=False)
    tab = visit(first.url)
    tab.until_it_shows(first)
    first.close()
    tab.until(lambda: "reconnect" in tab.page.inner_text("#status"))
    second = served(ui=False, serve=urlsplit(first.url).port)
    second.image("picture", noise(4, 4, 3))
    tab.until_it_shows(second)

    waiter = threading.Thread(target=second.wait, daemon=True)
    waiter.start()
    waiter.join(0.2)
    assert waiter.is_alive()
    tab.page.on("dialog", lambda dialog: dialog.accept())
    tab.page.click("#end")
    tab.until(lambda: not waiter.is_alive())
    tab.until(lambda: "has closed" in tab.page.inner_text("#status"))
    assert not second.is_open()


def test_it_works_behind_https_under_a_path(visit, tmp_path):
    viewer = served(ui=False, serve_hosts="hub.test")
    viewer.image("picture", noise(320, 480, 3))
    address = urlsplit(viewer.url)
    with https_proxy(address.port, tmp_path) as port:
        tab = visit(f"https://hub.test:{port}/job/7/?a=b&{address.query}#c")
        tab.until(lambda: tab.pixels().shape == (320, 480, 4))
        tab.until_it_shows(viewer)


def test_typing_reaches_an_entry_and_no_shortcut(visit):
    viewer = served()
    name = viewer.entry("name", "")
    tab = visit(viewer.url)
    tab.until_it_shows(viewer)
    tab.mouse.click(60, 70)
    tab.keyboard.type("gone")
    tab.keyboard.press("Control+a")
    tab.keyboard.type("<b>% hx")
    tab.keyboard.press("Backspace")
    tab.keyboard.press("Enter")
    tab.until(lambda: name.value == "<b>% h")
    assert not viewer.is_paused()
