"""Viewers in a real JupyterLab, and the page behind its proxy, under Chromium."""

import base64
import io
import json
import threading
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest

from browsing import pixels_of
from jupyter import Lab, Notebook
from pictures import headless, noise, python
from serving import eventually, needs, served

EXAMPLE = Path(__file__).parents[3] / "examples/python/training.ipynb"

MAKE = """import time, weakref, numpy as np, transom
made = globals().get("made", [])
port = globals().get("port") or int(transom.Viewer(serve=0).url.split(":")[2].split("/")[0])
viewer = transom.Viewer("<script>x</script>", width=480, height=240, serve=port, device="cpu")
made.append(weakref.ref(viewer))
speed = viewer.slider("speed", 0.0, 0, 4)
viewer.image("level", np.uint8([[[0, 9, 0]]]))
print("viewers:", [each() is not None for each in made])
viewer"""

LOOP = """from pathlib import Path
step = 0
while speed.value < 4 and not Path("stop").exists():
    step += 1
    viewer.image("level", np.uint8([[[255 * (step // 7 % 2), 99, 0]]]))
    time.sleep(0.05)
viewer.image("level", np.uint8([[[1, 2, 203]]]))
print("ended with", speed.value, viewer.key_pressed("x"))"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    for name in ("anywidget", "jupyterlab", "jupyter_server_proxy"):
        needs(name)
    server = Lab(tmp_path_factory.mktemp("lab"))
    yield server
    server.stop()


def colour_of(canvas):
    """Beside the control panel, and below any tooltip."""
    pixels = pixels_of(canvas)
    return tuple(pixels[len(pixels) * 9 // 10, -pixels.shape[1] // 5, :3].tolist())


def start_loop(notebook):
    """Returns once the picture has been seen to change while the loop runs."""
    notebook.run(0)
    canvas = notebook.output(0).locator("canvas")
    notebook.tab.until(lambda: canvas.is_visible() and colour_of(canvas) == (0, 9, 0))
    notebook.run(1)
    for is_red in (True, False, True, False):
        notebook.tab.until(lambda is_red=is_red: (colour_of(canvas)[0] > 128) == is_red)
    return canvas


def drag_slider(notebook, canvas, y=70):
    box = canvas.bounding_box()
    zoom = box["width"] / int(canvas.evaluate("(canvas) => parseInt(canvas.style.width)"))
    y = box["y"] + zoom * y
    notebook.tab.drag((box["x"] + 40 * zoom, y), (box["x"] + 400 * zoom, y))


def test_a_running_cell_is_steered_saved_and_run_again(lab, visit):
    notebook = Notebook(lab, visit, "steered", [MAKE, LOOP])
    canvas = start_loop(notebook)
    assert not notebook.output(0).locator("img").is_visible()
    canvas.click(position={"x": 400, "y": 100})
    # Elsewhere in a notebook, that key cuts the cell.
    notebook.tab.keyboard.press("x")
    # An idle kernel may be culled.
    kernels = notebook.page.evaluate("fetch('/user/me/api/kernels').then((each) => each.json())")
    assert [kernel["execution_state"] for kernel in kernels] == ["busy"]
    drag_slider(notebook, canvas)
    notebook.until_printed(1, "ended with 4.0 True")
    notebook.tab.until(lambda: colour_of(canvas) == (1, 2, 203))

    def has_saved_the_last():
        data = notebook.saved_outputs(0)[-1]["data"]
        if "image/png" not in data:
            return False
        still = needs("PIL.Image").open(io.BytesIO(base64.b64decode(data["image/png"])))
        return still.getpixel((still.width * 2 // 3, 220))[:3] == (1, 2, 203)

    notebook.tab.until(has_saved_the_last)
    for viewers in ("[False, True]", "[False, False, True]"):
        notebook.run(0)
        notebook.until_printed(0, viewers)
        notebook.tab.until(lambda: canvas.is_visible() and colour_of(canvas) == (0, 9, 0))
    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.session.kernel.restart()")
    notebook.until_printed(0, "no longer live")


def test_a_viewer_whose_views_are_silent_has_no_user_until_one_is_heard(monkeypatch):
    needs("anywidget")
    module = needs("transom._live_output")
    monkeypatch.setattr(module, "_LONGEST_SILENCE", 0.5)
    with headless(600, 300, ui=True) as viewer:
        output = module.LiveOutput(None, viewer._viewer_state, viewer._repr_png_())
        for _ in range(2):
            # A user's control panel takes a margin.
            hear = threading.Thread(target=output._hear, args=([{}],))
            hear.start()
            hear.join()
            eventually(lambda: viewer.camera().width < 600)
            eventually(lambda: viewer.camera().width == 600)
    eventually(output.has_ended)


def test_an_output_has_sent_its_last_before_the_exit_handlers_run():
    needs("anywidget")
    script = """
        import atexit, transom
        from transom import _live_output
        _live_output.display = _live_output.DisplayHandle.display = lambda *_, **__: None
        viewer = transom.show([[1, 2]], headless=True)
        output = _live_output.LiveOutput(None, viewer._viewer_state, viewer._repr_png_())
        atexit.register(lambda: print("ended:", output.has_ended()))
    """
    assert python(script).endswith("ended: True\n")


def test_where_input_must_wait_the_picture_goes_on_and_says_so(lab, visit):
    notebook = Notebook(lab, visit, "waiting", [MAKE, LOOP, "print('it is', speed.value)"])
    # Other front ends have no such settings.
    notebook.page.evaluate("document.getElementById('jupyter-config-data').remove()")
    canvas = start_loop(notebook)
    drag_slider(notebook, canvas)
    notebook.until_printed(0, "input waits")
    (lab.folder / "stop").touch()
    notebook.until_printed(1, "ended with 0.0")
    (lab.folder / "stop").unlink()
    notebook.tab.until(lambda: "input waits" not in notebook.output(0).inner_text())

    def has_arrived():
        notebook.run(2)
        notebook.until_printed(2, "it is")
        return "4.0" in notebook.output(2).inner_text()

    notebook.tab.until(has_arrived)


def test_the_example_trains_while_it_is_steered(lab, visit):
    needs("torch")
    cells = json.loads(EXAMPLE.read_text())["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    sources[-1] = sources[-1].replace("range(5000)", "range(10**9)")
    notebook = Notebook(lab, visit, "training", sources)
    for number in range(len(sources)):
        notebook.run(number)
    canvas = notebook.output(1).locator("canvas")

    def has_learnt():
        notebook.until_printed(2, "")
        pixels = pixels_of(canvas).astype(int) if canvas.is_visible() else np.zeros((1, 1, 4))
        height, width, _ = pixels.shape
        render = pixels[height // 5 : height // 2, width * 3 // 10 : width * 6 // 10, :3]
        return render.size and (np.ptp(render, axis=-1) > 150).mean() > 0.2

    notebook.tab.until(has_learnt)
    box = canvas.bounding_box()
    canvas.click(position={"x": box["width"] * 25 / 960, "y": box["width"] * 70 / 960})
    notebook.until_printed(2, "dB")


def test_the_page_works_through_jupyters_proxy_and_in_its_frame(lab, visit):
    viewer = served(ui=False, serve_hosts="hub.test", serve_frame_origins="self")
    viewer.image("picture", noise(320, 480, 3))
    address = urlsplit(viewer.url)
    hub = f"http://hub.test:{lab.port()}/user/me"
    tab = visit(f"{hub}/login?token={lab.token}&next=/user/me/api")
    proxied = f"{hub}/proxy/{address.port}/?x=1&transom_{address.query}"
    tab.page.goto(proxied)
    tab.until(lambda: tab.pixels().shape == (320, 480, 4))
    tab.until_it_shows(viewer)
    assert tab.page.goto(proxied[:-1] + "x").status == 403

    tab.page.goto(f"{hub}/static/no-such-page")
    tab.page.set_content(f'<iframe src="{proxied}" width=300 height=200></iframe>')
    canvas = tab.page.frame_locator("iframe").locator("canvas")
    tab.until(lambda: pixels_of(canvas).shape == (200, 300, 4))
    tab.until(lambda: np.array_equal(pixels_of(canvas), viewer.capture()))


def test_without_anywidget_a_viewer_is_a_still_picture():
    needs("ipykernel")
    script = """
        import sys, transom
        from IPython.core.interactiveshell import InteractiveShell
        sys.modules["anywidget"] = None
        shell = InteractiveShell.instance()
        shell.kernel, shell.get_parent = object(), dict
        shell.display_formatter.active_types = shell.display_formatter.format_types
        print(sorted(shell.display_formatter.format(transom.show([[1, 2]], headless=True))[0]))
    """
    assert python(script) == "['image/png', 'text/plain']\n"
