"""Stand-ins with the protocols of Taichi 1.7, Dr.Jit 1.5, Warp 1.20 and JAX 0.10."""

import ctypes
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import transom
from pictures import drawn_share, headless, noise

CLOUD = np.random.default_rng(7).uniform(-1, 1, (9, 3)).astype("f4")
ORANGE = (1, 0.5, 0)


class TaichiField:
    """Its shape leaves out a vector's components, and NumPy takes it for one object."""

    def __init__(self, values, shape):
        self.values, self.shape = values, shape

    def to_numpy(self):
        return self.values


class TaichiVector:
    ndim = 1

    def __len__(self):
        return 3

    def __getitem__(self, index):
        return np.float32(ORANGE[index])


class WarpVector(ctypes.Array):
    """Its buffer has the bits of halves, and indexing gives their values."""

    _type_, _length_ = ctypes.c_uint16, 3

    def __getitem__(self, index):
        return ORANGE[index]


class Dlpack:
    def __init__(self, values, shape=None):
        self.values = np.array(values)
        self.shape = shape or self.values.shape

    def __dlpack_device__(self):
        return 1, 0

    def __dlpack__(self):
        if self.values.dtype.names:
            raise RuntimeError("Cannot convert structured Warp arrays to DLPack.")
        return self.values.__dlpack__()


class DrJitArray(Dlpack):
    pass


class JaxArray(Dlpack):
    def is_deleted(self):
        return True


class JaxTracer:
    shape, ndim, __dlpack__ = (), 0, None

    def __float__(self):
        raise TypeError("Abstract tracer value encountered where concrete value is expected")


@pytest.fixture(autouse=True)
def frameworks(monkeypatch):
    drjit = SimpleNamespace(ArrayBase=DrJitArray, size_v=lambda array: array.shape[0])
    jax = SimpleNamespace(Array=JaxArray, core=SimpleNamespace(Tracer=JaxTracer))
    monkeypatch.setitem(sys.modules, "drjit", drjit)
    monkeypatch.setitem(sys.modules, "jax", jax)


def dots(positions, color=None):
    viewer = headless(32, 32)
    viewer.points("dots", positions, color, pixels=4)
    picture = viewer.capture()
    assert drawn_share(picture) > 0
    return picture


@pytest.mark.parametrize("count", [3, 9])
@pytest.mark.parametrize(
    "color",
    [TaichiVector(), WarpVector(), DrJitArray(ORANGE), DrJitArray(np.array(ORANGE)[:, None])],
    ids=["taichi", "warp", "drjit_scalar", "drjit_llvm"],
)
def test_a_vector_is_one_colour(color, count):
    np.testing.assert_array_equal(dots(CLOUD[:count], color), dots(CLOUD[:count], ORANGE))


@pytest.mark.parametrize("count", [2, 3, 9])
def test_arrays_of_vectors(count):
    positions, colors = CLOUD[:count], abs(CLOUD[:count])
    expected = dots(positions, colors)
    for wrap in (
        lambda values: TaichiField(values, (count,)),
        lambda values: Dlpack(values, (count,)),
        lambda values: DrJitArray(values.T),
    ):
        np.testing.assert_array_equal(dots(wrap(positions), wrap(colors)), expected)


def test_a_taichi_field_is_an_image():
    viewer, pixels = headless(), noise(12, 16, 3)
    viewer.image("picture", TaichiField(pixels, (12, 16)))
    np.testing.assert_array_equal(viewer.capture()[..., :3], pixels)


def test_complex_numbers_through_dlpack():
    numbers = Dlpack(CLOUD[:, 0] + 1j * CLOUD[:, 1])
    np.testing.assert_array_equal(dots(numbers), dots(CLOUD[:, :2]))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"positions": JaxTracer()}, "`positions`: it is a JAX tracer.*jax.debug.callback"),
        ({"radius": JaxTracer()}, "`radius`: it is a JAX tracer"),
        ({"color": (JaxTracer(), 0, 0)}, "JAX tracer"),
        ({"range": (0, JaxTracer())}, "an end of the range is a JAX tracer"),
        ({"positions": JaxArray(CLOUD)}, "before you donate it"),
        ({"positions": TaichiField({"place": CLOUD}, (9,))}, r"as in field\.place"),
        ({"positions": Dlpack(np.zeros(9, [("a", "f4")]))}, "structured Warp.*copy it to NumPy"),
        ({"positions": {"x": CLOUD}}, r"a dict with the keys \['x'\].*values\['x'\]"),
        ({"color": dict(enumerate(ORANGE))}, "`color`: it is a dict"),
    ],
)
def test_a_refusal_has_the_remedy_for_its_type(options, words):
    with pytest.raises(TypeError, match=words):
        headless().points("dots", **{"positions": CLOUD} | options)


def test_a_tracer_in_a_camera_gets_the_tracers_remedy():
    tracer, viewer = JaxTracer(), headless()
    from_intrinsics = transom.Camera.from_intrinsics
    for name, call in {
        "position": lambda: viewer.set_camera(position=tracer),
        "target": lambda: viewer.set_camera(target=(0, tracer, 0)),
        "world_to_camera": lambda: from_intrinsics(np.eye(3), 9, 9, world_to_camera=tracer),
        "width": lambda: from_intrinsics(np.eye(3), tracer, 9, world_to_camera=np.eye(4)),
    }.items():
        with pytest.raises(TypeError, match=rf"{name} is a JAX tracer.*jax\.debug\.callback"):
            call()


def test_warps_transforms_get_a_remedy_that_warp_can_follow():
    warp_array = type("array", (Dlpack,), {"__module__": "warp._src.types"})
    with pytest.raises(transom.Error, match=r"take the part from array\.numpy\(\)"):
        headless().points("dots", warp_array(np.zeros((9, 7)), (9,)))
