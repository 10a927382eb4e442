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
from ._dtypes import ElementType, complex_part, type_from_dlpack, type_of
from ._lookalikes import as_numpy, check_concrete
from ._masks import split_mask, with_nans

_DLPACK_FLOAT, _DLPACK_COMPLEX = 2, 5


def packed_strides(shape: tuple[int, ...], size: int) -> tuple[int, ...]:
    return tuple(size * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


@dataclass(slots=True)
class Tensor:
    """Where the elements of a framework's array lie."""

    #: The address of the element at index zero.
    address: int
    shape: tuple[int, ...]
    #: In bytes.
    strides: tuple[int, ...]
    type: ElementType
    device: Device
    #: Keeps the memory alive.
    owner: Any
    #: The stream on which its contents are ready. None if they are ready on every stream.
    stream: int | None = None
    #: "torch" or "cupy", if the owner is an array of theirs.
    framework: str | None = None
    #: 0 or -1, if the array says which axis holds its vectors' components. A batch of images can
    #: have its channels on axis 1.
    vector_axis: int | None = None
    #: Whether its last axis is the real and the imaginary part of complex numbers.
    is_complex: bool = False
    #: The type that it had, if it was converted to floats so that masked elements could be NaN.
    unmasked_type: ElementType | None = None

    @property
    def given_type(self) -> ElementType:
        return self.unmasked_type or self.type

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

    def check_own_type(self) -> None:
        """For a reader that needs the type that was given, raises if a mask has changed that."""
        if self.unmasked_type:
            raise TypeError(
                f"the array is a masked one of {self.unmasked_type.name}, which has no NaN; fill "
                "its masked elements, or convert it to floats"
            )

    def with_axes(self, axes: Any) -> "Tensor":
        """Reorders its axes, or leaves out those of one element."""
        shape = tuple(self.shape[axis] for axis in axes)
        return replace(self, shape=shape, strides=tuple(self.strides[axis] for axis in axes))

    def with_components_from(self, axis: int) -> "Tensor":
        """Moves that axis last, and marks it as the one with the vectors' components."""
        axes = list(range(len(self.shape)))
        axes.append(axes.pop(axis))
        return replace(self.with_axes(axes), vector_axis=-1)

    def as_complex(self) -> "Tensor":
        """Given the real parts of complex numbers, both parts along a new last axis."""
        shape, strides = (*self.shape, 2), (*self.strides, self.type.size)
        return replace(self, shape=shape, strides=strides, vector_axis=-1, is_complex=True)

    def without_batch(self, rank: int) -> "Tensor":
        """Drops leading axes of one element, down to `rank` axes."""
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

    def as_array(self) -> Any:
        """A writable view, by NumPy or on a GPU by its own framework. None if that cannot."""
        if self.device.backend == HOST:
            return self.as_numpy(writable=True)
        if self.framework == "torch":
            steps = tuple(stride // self.type.size for stride in self.strides)
            return self.owner.as_strided(self.shape, steps)
        if self.framework == "cupy":
            as_strided = sys.modules["cupy"].lib.stride_tricks.as_strided
            return as_strided(self.owner, self.shape, self.strides)
        return None

    def as_floats(self) -> "Tensor":
        """Its integers in the floats that a masked array of their type has, if it can be done."""
        if self.device.backend != HOST and self.framework != "torch":
            return self
        return replace(describe(with_nans(self.as_array(), None)), unmasked_type=self.type)

    def snapshot(self) -> "Tensor":
        """A packed copy of host memory, which no later change to the array reaches."""
        return replace(describe(self.as_numpy().copy()), type=self.type)

    def snapshot_at(self, address: int, owner: Any) -> "Tensor":
        """A snapshot at an address in host memory, which `owner` keeps alive."""
        strides = packed_strides(self.shape, self.type.size)
        copy = Tensor(address, self.shape, strides, self.type, CPU, owner)
        np.copyto(copy.as_numpy(writable=True), self.as_numpy())
        return copy

    def packed(self) -> "Tensor | None":
        """A packed copy of device memory, if its framework can make one on its stream."""
        if (array := self.as_array()) is None:
            return None
        copy = describe(array.contiguous() if self.framework == "torch" else array.copy())
        return replace(copy, vector_axis=self.vector_axis, unmasked_type=self.unmasked_type)


def describe(array: Any, stream: int | None = None) -> Tensor:
    """`stream` is where an array that has no stream of its own should be made ready."""
    if type(array) is np.ndarray:
        return _from_numpy(array)
    array, mask = split_mask(array)
    if mask is not None:
        return _from_masked(array, mask)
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
    check_concrete(array)
    if not hasattr(array, "__dlpack__"):
        interface = getattr(array, "__cuda_array_interface__", None)
        return _from_interface(array, interface) if interface else describe(as_numpy(array))
    tensor = _from_dlpack(array, stream)
    drjit = sys.modules.get("drjit")
    if drjit and isinstance(array, drjit.ArrayBase) and drjit.size_v(array) in (2, 3, 4):
        # Its Array3f and the like have an array for each component.
        tensor.vector_axis = 0
    return tensor


def ready_to_copy(source: Tensor, in_order: bool) -> Tensor:
    """The source, or a packed copy by its framework if the library cannot use its strides.

    The library copies a strided device array with everything that lies between its elements, for
    four axes at most, and only built-in layers can read the result. `in_order` rules that out.
    """
    needs_packing = in_order or source.is_sparse or len(source.shape) > 4
    if source.device.backend == HOST or source.is_packed or not needs_packing:
        return source
    packed = source.packed()
    if packed is None and in_order:
        raise ValueError("this needs an array whose elements are in order; make it contiguous")
    return packed or source


def _from_masked(array: Any, mask: Any) -> Tensor:
    # This raises for a type that cannot be shown.
    kind = describe(array).type
    tensor = describe(with_nans(array, mask))
    return tensor if tensor.type == kind else replace(tensor, unmasked_type=kind)


def _from_cupy(array: Any) -> Tensor:
    if complex_part(array.dtype):
        return _from_cupy(array.real).as_complex()
    device = Device(_devices.cuda_backend(), array.device.id)
    stream, kind = _devices.current_stream(device, "cupy"), type_of(array.dtype)
    return Tensor(array.data.ptr, array.shape, array.strides, kind, device, array, stream, "cupy")


def _from_numpy(array: NDArray[Any]) -> Tensor:
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    if part := complex_part(array.dtype):
        return Tensor(array.ctypes.data, array.shape, array.strides, part, CPU, array).as_complex()
    kind = type_of(array.dtype)
    return Tensor(array.ctypes.data, array.shape, array.strides, kind, CPU, array)


def _from_torch(tensor: Any, torch: Any) -> Tensor:
    if tensor.layout != torch.strided or tensor.is_nested:
        raise TypeError("the tensor is sparse or nested; make it dense first")
    if tensor.device.type not in ("cpu", "cuda"):
        raise TypeError(f"the tensor is on {tensor.device}; move it to CUDA, ROCm or the CPU")
    tensor = tensor.detach()
    if tensor.is_complex():
        return _from_torch(tensor.resolve_conj().resolve_neg().real, torch).as_complex()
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


def _from_dlpack(array: Any, stream: int | None) -> Tensor:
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


def _capsule_of(array: Any, **how: int) -> object:
    try:
        # DLPack's protocol: a producer from before 1.0 refuses `max_version`, and is asked again.
        with contextlib.suppress(TypeError):
            return array.__dlpack__(max_version=(1, 0), **how)
        return array.__dlpack__(**how)
    except (BufferError, RuntimeError) as error:
        raise TypeError(
            f"its framework cannot share it ({error}); pass an array of plain numbers, or copy it "
            "to NumPy and pick from that"
        ) from error


def _from_capsule(capsule: object, stream: int | None) -> Tensor:
    owner = _core.import_capsule(capsule)
    address, device, (code, bits, lanes), shape, steps = owner.describe()
    is_complex = code == _DLPACK_COMPLEX
    kind = type_from_dlpack(*((_DLPACK_FLOAT, bits // 2) if is_complex else (code, bits)), lanes)
    # Some producers divide a negative stride as if it had no sign.
    strides = tuple((bits // 8 * step + 2**63) % 2**64 - 2**63 for step in steps)
    found = Tensor(
        address, tuple(shape), strides, kind, _devices.from_dlpack(*device), owner, stream
    )
    return found.as_complex() if is_complex else found


def _from_interface(array: Any, interface: dict[str, Any]) -> Tensor:
    if interface.get("mask") is not None:
        raise TypeError("the array has a mask; fill the masked elements with NaN instead")
    dtype = np.dtype(interface["typestr"])
    part = complex_part(dtype)
    kind = part or type_of(
        getattr(array, "dtype", interface.get("descr")) if dtype.kind == "V" else dtype
    )
    shape = tuple(interface["shape"])
    strides = tuple(interface.get("strides") or packed_strides(shape, dtype.itemsize))
    # Before version 3 an array says nothing of streams, and its work is on the default one.
    stream = interface.get("stream", None if interface.get("version", 0) >= 3 else 0)
    handle = None if stream is None else _devices.stream_handle(stream)
    found = Tensor(interface["data"][0], shape, strides, kind, Device(CUDA), array, handle)
    return found.as_complex() if part else found
