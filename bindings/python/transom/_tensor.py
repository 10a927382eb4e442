"""Finds where any framework's array lies, without copying it or waiting for it."""

import contextlib
import math
import sys
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _devices
from ._devices import CPU, CUDA, HIP, HOST, Device
from ._dtypes import ElementType, type_from_dlpack, type_of


def packed_strides(shape: tuple[int, ...], size: int) -> tuple[int, ...]:
    return tuple(size * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


@dataclass(slots=True)
class Tensor:
    #: Of the element at index zero.
    address: int
    shape: tuple[int, ...]
    #: In bytes.
    strides: tuple[int, ...]
    type: ElementType
    device: Device
    #: Keeps the memory alive.
    owner: Any
    #: The stream on which it is ready. None: on any.
    stream: int | None = None
    #: "torch" or "cupy", if the owner is an array of theirs.
    framework: str | None = None

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def is_packed(self) -> bool:
        expected = self.type.size
        for extent, stride in zip(reversed(self.shape), reversed(self.strides), strict=True):
            if extent > 1 and stride != expected:
                return False
            expected *= extent
        return True

    @property
    def is_sparse(self) -> bool:
        """Whether copying all that lies between its elements would be far too much."""
        span = sum(
            abs(stride) * (n - 1) for n, stride in zip(self.shape, self.strides, strict=True)
        )
        return span > max(8 * self.count * self.type.size, 16 << 20)

    def with_axes(self, axes: Any) -> "Tensor":
        """Reorders its axes, or leaves out those of one element."""
        shape = tuple(self.shape[axis] for axis in axes)
        return replace(self, shape=shape, strides=tuple(self.strides[axis] for axis in axes))

    def without_batch(self, rank: int) -> "Tensor":
        first = 0
        while len(self.shape) - first > rank and self.shape[first] == 1:
            first += 1
        return self.with_axes(range(first, len(self.shape))) if first else self

    def as_numpy(self, writable: bool = False) -> NDArray[Any]:
        """A view of host memory."""
        interface = {
            "version": 3,
            "data": (self.address, not writable),
            "shape": self.shape,
            "strides": self.strides,
            "typestr": self.type.storage.str,
        }
        holder = SimpleNamespace(__array_interface__=interface, owner=self.owner)
        return np.asarray(holder).view(self.type.storage)

    def snapshot(self) -> "Tensor":
        """A packed copy of host memory, which no later change to the array reaches."""
        return replace(describe(self.as_numpy().copy()), type=self.type)

    def snapshot_at(self, address: int, owner: Any) -> "Tensor":
        """The same, in host memory that `owner` keeps."""
        strides = packed_strides(self.shape, self.type.size)
        copy = Tensor(address, self.shape, strides, self.type, CPU, owner)
        np.copyto(copy.as_numpy(writable=True), self.as_numpy())
        return copy

    def packed(self) -> "Tensor | None":
        """A packed copy of device memory, if its framework can make one on its stream."""
        if self.framework == "torch":
            steps = tuple(stride // self.type.size for stride in self.strides)
            return describe(self.owner.as_strided(self.shape, steps).contiguous())
        if self.framework == "cupy":
            as_strided = sys.modules["cupy"].lib.stride_tricks.as_strided
            return describe(as_strided(self.owner, self.shape, self.strides).copy())
        return None


def describe(array: Any, stream: int | None = None) -> Tensor:
    """`stream` is where an array that has no stream of its own should be made ready."""
    if isinstance(array, np.ndarray):
        return _from_numpy(array)
    torch = sys.modules.get("torch")
    if torch and isinstance(array, torch.Tensor):
        return _from_torch(array, torch)
    cupy = sys.modules.get("cupy")
    if cupy and isinstance(array, cupy.ndarray):
        return _from_cupy(array)
    if type(array).__name__ == "PyCapsule":
        return _from_capsule(array, None)
    if not hasattr(array, "__dlpack__"):
        interface = getattr(array, "__cuda_array_interface__", None)
        return _from_interface(array, interface) if interface else _from_numpy(np.asarray(array))

    device = _devices.from_dlpack(*array.__dlpack_device__())
    if device.backend == HOST:
        return _from_capsule(_capsule_of(array), None)
    jax = sys.modules.get("jax")
    if jax and isinstance(array, jax.Array):
        # JAX cannot donate a buffer to the next step while a capsule holds it.
        array = array.copy()
    # DLPack spells CUDA's legacy stream 1, and ROCm's 0.
    capsule = _capsule_of(array, stream=stream or (0 if device.backend == HIP else 1))
    return _from_capsule(capsule, stream or 0)


def _from_cupy(array: Any) -> Tensor:
    device = Device(_devices.what_cuda_means(), array.device.id)
    stream, kind = _devices.current_stream(device, "cupy"), type_of(array.dtype)
    return Tensor(array.data.ptr, array.shape, array.strides, kind, device, array, stream, "cupy")


def _from_numpy(array: NDArray[Any]) -> Tensor:
    if isinstance(array, np.ma.MaskedArray):
        # With NaNs it is of floats, whose colours run to 1.
        is_colors = array.dtype == np.uint8 and array.ndim == 3 and array.shape[2] in (3, 4)
        floats = array.data / (255 if is_colors else 1)
        array = np.where(array.mask, np.nan, floats) if array.mask.any() else array.data
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    kind = type_of(array.dtype)
    return Tensor(array.ctypes.data, array.shape, array.strides, kind, CPU, array)


def _from_torch(tensor: Any, torch: Any) -> Tensor:
    if tensor.layout != torch.strided or tensor.is_nested:
        raise TypeError("the tensor is sparse or nested; make it dense first")
    if tensor.device.type not in ("cpu", "cuda"):
        raise TypeError(f"the tensor is on {tensor.device}; move it to CUDA, ROCm or the CPU")
    tensor = tensor.detach()
    kind = type_of(tensor.dtype)
    if tensor.is_neg():
        tensor = tensor.resolve_neg()
    if tensor.numel() > 0 and tensor.data_ptr() == 0:
        raise TypeError("the tensor has no memory of its own; pass a plain torch.Tensor")
    strides = tuple(kind.size * stride for stride in tensor.stride())
    found = Tensor(tensor.data_ptr(), tuple(tensor.shape), strides, kind, CPU, tensor)
    if tensor.is_cuda:
        found.device = Device(HIP if torch.version.hip else CUDA, tensor.device.index)
        found.stream = _devices.current_stream(found.device, "torch")
        found.framework = "torch"
    return found


def _capsule_of(array: Any, **how: int) -> object:
    # Before DLPack 1.0 there is no max_version.
    with contextlib.suppress(TypeError):
        return array.__dlpack__(max_version=(1, 0), **how)
    return array.__dlpack__(**how)


def _from_capsule(capsule: object, stream: int | None) -> Tensor:
    owner = _core.import_capsule(capsule)
    address, device, dtype, shape, steps = owner.describe()
    kind = type_from_dlpack(*dtype)
    # Some producers divide a negative stride as if it had no sign.
    strides = tuple((kind.size * step + 2**63) % 2**64 - 2**63 for step in steps)
    return Tensor(
        address, tuple(shape), strides, kind, _devices.from_dlpack(*device), owner, stream
    )


def _from_interface(array: Any, interface: dict[str, Any]) -> Tensor:
    if interface.get("mask") is not None:
        raise TypeError("the array has a mask; fill the masked elements with NaN instead")
    dtype = np.dtype(interface["typestr"])
    kind = type_of(getattr(array, "dtype", interface.get("descr")) if dtype.kind == "V" else dtype)
    shape = tuple(interface["shape"])
    strides = tuple(interface.get("strides") or packed_strides(shape, kind.size))
    # Before version 3 an array says nothing of streams, and its work is on the default one.
    stream = interface.get("stream", None if interface.get("version", 0) >= 3 else 0)
    handle = None if stream is None else _devices.stream_handle(stream)
    return Tensor(interface["data"][0], shape, strides, kind, Device(CUDA), array, handle)
