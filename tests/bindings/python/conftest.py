"""Loads the drivers of the chosen machine, as the C++ tests' main does."""

import ctypes
import gc
import os
import shutil
from pathlib import Path

import pytest

import transom
from browsing import Tab
from pictures import headless
from serving import needs


def pytest_addoption(parser):
    parser.addoption("--machine", default="real-host")
    parser.addoption("--drivers", type=Path, help="the build's test-drivers folder")


def pytest_configure(config):
    config.addinivalue_line("markers", "machines(*names): where it runs; by default real-host")
    machine, drivers = config.getoption("machine"), config.getoption("drivers")
    for name in ("TRANSPORT", "SERVE", "VIEW", "ATTACH"):
        os.environ.pop(f"TRANSOM_{name}", None)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(name, None)
    layers = ["VK_LAYER_KHRONOS_validation"]
    folders = ["/usr/share/vulkan/explicit_layer.d"]
    if drivers:
        folders += [str(drivers / "validation"), str(drivers / "layer")]
    if not machine.startswith("real-"):
        layers.append("VK_LAYER_TRANSOM_rig")
        os.environ["NODEVICE_SELECT"] = "1"
        name = "libcuda.so.1" if machine == "cuda" else f"libamdhip64.so.{machine[3:]}"
        config.driver = ctypes.CDLL(str(drivers / machine / name))
        # For the interpreters that tests start.
        libraries = (str(drivers / machine), os.environ.get("LD_LIBRARY_PATH"))
        os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, libraries))
    os.environ["VK_LAYER_PATH"] = ":".join(folders)
    os.environ["VK_INSTANCE_LAYERS"] = ":".join(layers)
    if machine in ("real-cuda", "real-hip"):
        try:
            transom.Viewer(headless=True, device=machine[5:]).close()
        except transom.Error as error:
            pytest.exit(f"Skipped, as there is no such GPU here: {error}", 77)


def pytest_collection_modifyitems(config, items):
    def runs_here(item):
        marker = item.get_closest_marker("machines")
        return config.getoption("machine") in (marker.args if marker else ["real-host"])

    config.hook.pytest_deselected(items=[item for item in items if not runs_here(item)])
    items[:] = filter(runs_here, items)


@pytest.fixture(autouse=True)
def no_validation_messages(capfd):
    yield
    gc.collect(0)
    assert "Validation" not in "".join(capfd.readouterr())


@pytest.fixture(scope="module")
def viewer(request):
    """One of the module's WIDTH and HEIGHT, so that its tests share their pipelines."""
    with headless(request.module.WIDTH, request.module.HEIGHT) as viewer:
        yield viewer


@pytest.fixture
def on_gpu(request):
    return request.config.getoption("machine") != "real-host"


@pytest.fixture
def torch(on_gpu):
    torch = pytest.importorskip("torch")
    if on_gpu and not torch.cuda.is_available():
        pytest.skip("this PyTorch has no GPU")
    return torch


@pytest.fixture
def draw(viewer):
    """Draws one layer from an `Eye`, and gives its picture. `draw.stats` then has the layer's."""

    def draw(eye, kind, *arrays, **options):
        layer = getattr(viewer, kind)(kind, *arrays, **options)
        try:
            eye.place(viewer)
            picture = viewer.capture()
            assert not layer.error
            draw.stats = layer.stats()
            return picture
        finally:
            layer.remove()

    return draw


@pytest.fixture(scope="module")
def chromium():
    path = shutil.which("chromium")
    if not path and not os.environ.get("CI"):
        pytest.skip("there is no chromium")
    environment = {key: value for key, value in os.environ.items() if not key.startswith("VK_")}
    # Names such as hub.test lead to this machine, and no others anywhere.
    rule = "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with needs("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, env=environment, args=[rule])


@pytest.fixture
def visit(chromium):
    tabs = []

    def open_tab(url, width=480, height=320, scale=1):
        tabs.append(Tab(chromium, url, width, height, scale))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
        assert tab.errors == []
