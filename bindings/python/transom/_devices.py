"""Devices and streams, as the frameworks name them."""

import re
import sys
from typing import Any, NamedTuple

from ._enums import Backend, number_of

HOST, CUDA, HIP = (number_of("backend", name, Backend) for name in ("host", "cuda", "hip"))

# DLPack's device types. Page-locked memory is the host's, and managed memory a GPU's.
_BACKENDS = {1: HOST, 3: HOST, 11: HOST, 2: CUDA, 13: CUDA, 10: HIP}


class Device(NamedTuple):
    backend: int
    #: None: whichever is current.
    ordinal: int | None = None

    def __str__(self) -> str:
        name = ("cpu", "cuda", "rocm")[self.backend]
        return name if self.backend == HOST or self.ordinal is None else f"{name}:{self.ordinal}"

    def suits(self, other: "Device") -> bool:
        return self.backend == other.backend and self.ordinal in (None, other.ordinal)

    def for_dlpack(self) -> tuple[int, int]:
        return (1, 2, 10)[self.backend], self.ordinal or 0


CPU = Device(HOST, 0)


def from_dlpack(kind: int, ordinal: int) -> Device:
    if kind not in _BACKENDS:
        raise TypeError(
            f"the array is on a device of DLPack type {int(kind)}; move it to CUDA, ROCm or the CPU"
        )
    return CPU if _BACKENDS[kind] == HOST else Device(_BACKENDS[kind], int(ordinal))


def cuda_backend() -> int:
    """The back end that "cuda" stands for. PyTorch and CuPy say "cuda" on AMD's GPUs too."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    is_hip = (torch and torch.version.hip) or (cupy and cupy.cuda.runtime.is_hip)
    return HIP if is_hip else CUDA


def parse_device(given: Any) -> Device:
    """Takes "cpu", "cuda:1" or "rocm", or a device of PyTorch's or CuPy's."""
    if type(given).__module__.startswith("cupy"):
        return Device(cuda_backend(), given.id)
    match = re.fullmatch(r"(cpu|cuda|rocm|hip)(?::(\d{1,4}))?", str(given))
    if not match:
        raise ValueError(f'the device is {given!r}; give "cpu", "cuda", "cuda:1", "rocm" or such')
    if match[1] == "cpu":
        return CPU
    ordinal = int(match[2]) if match[2] else None
    return Device(cuda_backend() if match[1] == "cuda" else HIP, ordinal)


def current_device() -> Device:
    """PyTorch's current GPU if it is in use, or else CuPy's, or else the CPU."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and torch.cuda.is_initialized():
        return Device(cuda_backend(), torch.cuda.current_device())
    if cupy and cupy.cuda.is_available():
        return Device(cuda_backend(), cupy.cuda.Device().id)
    return CPU


def stream_handle(stream: Any) -> int:
    """The handle of a framework's stream or a number. The legacy default stream, 0 or 1, is 0."""
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int) or handle < 0:
        raise TypeError(f"the stream is {stream!r}; give PyTorch's, CuPy's, or its handle")
    return 0 if handle == 1 else handle


def current_stream(device: Device, framework: str | None = None) -> int:
    """That framework's current stream, or with None PyTorch's if it is in use, or else CuPy's."""
    if device.backend == HOST:
        return 0
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if framework in (None, "torch") and torch and torch.cuda.is_initialized():
        return stream_handle(torch.cuda.current_stream(device.ordinal))
    if framework in (None, "cupy") and cupy:
        with cupy.cuda.Device(device.ordinal):
            return stream_handle(cupy.cuda.get_current_stream())
    return 0
