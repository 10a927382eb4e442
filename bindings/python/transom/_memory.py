"""Shared memory, for other frameworks to wrap."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._devices import HOST, current_stream, stream_handle
from ._tensor import Tensor


class Memory:
    """An array or a texture's level in one frame, for `from_dlpack` or `numpy.asarray`.

    Use it before the frame is published, on the frame's stream or the one that `from_dlpack` named.
    It stays allocated for as long as anything wraps it, but later frames write to it again.
    """

    def __init__(self, tensor: Tensor, writable: bool, share_with: Callable[[int], None]) -> None:
        self._tensor = tensor
        self._writable = writable
        self._share_with = share_with

    @property
    def shape(self) -> tuple[int, ...]:
        return self._tensor.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """As NumPy holds it, which for bfloat16 is uint16."""
        return self._tensor.type.storage

    @property
    def address(self) -> int:
        """For a kernel of your own."""
        return self._tensor.address

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._tensor.device.for_dlpack()

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        tensor = self._tensor
        if copy or (dl_device and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError(
                f"shared memory is wrapped where it is, on {tensor.device}; copy later"
            )
        # With -1 the consumer orders its own work.
        if tensor.device.backend != HOST and stream != -1:
            handle = stream_handle(stream or 0)
            try:
                if handle != tensor.stream:
                    self._share_with(handle)
            except _core.Error as error:
                raise BufferError(f"stream {handle:#x} cannot use the memory: {error}") from None
        # DLPack has no structs, so each is a row of bytes.
        is_struct = not tensor.type.scalar
        return _core.export_memory(
            tensor.owner,
            self.__dlpack_device__(),
            (1, 8) if is_struct else tensor.type.for_dlpack(),
            (*tensor.shape, tensor.type.size) if is_struct else tensor.shape,
            max_version is not None and max_version[0] >= 1,
            not self._writable,
        )

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        tensor = self._tensor
        if tensor.device.backend == HOST or tensor.type.name == "bfloat16":
            raise AttributeError("only a GPU's memory has it, and not for bfloat16; use DLPack")
        is_cupy_stream = (
            "cupy" in sys.modules and current_stream(tensor.device, "cupy") == tensor.stream
        )
        return {
            "version": 3,
            # PyTorch refuses memory that is marked read-only.
            "data": (tensor.address, False),
            "shape": tensor.shape,
            "strides": None,
            "typestr": self.dtype.str,
            "descr": self.dtype.descr,
            # CuPy blocks on any stream that is named here, even its own current one.
            "stream": None if is_cupy_stream else tensor.stream or 1,
        }

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if self._tensor.device.backend != HOST:
            raise TypeError(f"the memory is on {self._tensor.device}; wrap it with PyTorch or CuPy")
        view = self._tensor.as_numpy(self._writable)
        return np.array(view, dtype) if copy else np.asarray(view, dtype)
