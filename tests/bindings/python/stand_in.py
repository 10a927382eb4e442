"""GPU arrays with no framework: a stand-in driver's memory, in DLPack capsules built by hand."""

import ctypes as c
import threading
from contextlib import contextmanager

import numpy as np

libc = c.CDLL(None)
CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}


class Managed(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("device", c.c_int32 * 2),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
        ("context", c.c_void_p),
        ("deleter", c.CFUNCTYPE(None, c.c_void_p)),
    )


def _api(name, result, *arguments):
    return c.PYFUNCTYPE(result, *arguments)((name, c.pythonapi))


new_capsule = _api("PyCapsule_New", c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)
_pointer_in = _api("PyCapsule_GetPointer", c.c_void_p, c.py_object, c.c_char_p)
_rename = _api("PyCapsule_SetName", c.c_int, c.py_object, c.c_char_p)
NAME, USED = b"dltensor", b"used_dltensor"


def consume(capsule):
    """Its tensor, whose deleter the caller must call."""
    managed = Managed.from_address(_pointer_in(capsule, NAME))
    _rename(capsule, USED)
    return managed


class Gpu:
    def __init__(self, driver, is_cuda):
        self.driver, self.is_cuda = driver, is_cuda
        self.name = "cuda:0" if is_cuda else "rocm:0"
        self.undo = []
        self.exported = []
        if is_cuda:
            context = c.c_void_p()
            self.call("cuInit", None, 0)
            self.call("cuDevicePrimaryCtxRetain", None, c.byref(context), 0)
            self.call("cuCtxPushCurrent_v2", None, context)
            self.undo.append(("cuDevicePrimaryCtxRelease_v2", None, 0))
            self.undo.append(("cuCtxPopCurrent_v2", None, c.byref(context)))

    def call(self, cuda, hip, *arguments):
        words = [c.c_size_t(each) if isinstance(each, int) else each for each in arguments]
        assert getattr(self.driver, cuda if self.is_cuda else hip)(*words) == 0

    def close(self):
        for call in reversed(self.undo):
            self.call(*call)

    def stream(self):
        handle = c.c_void_p()
        self.call("cuStreamCreate", "hipStreamCreateWithFlags", c.byref(handle), 1)
        self.undo.append(("cuStreamDestroy_v2", "hipStreamDestroy", handle))
        return handle.value

    def copy(self, to, source, size, stream=0):
        kind = () if self.is_cuda else (4,)
        self.call("cuMemcpyAsync", "hipMemcpyAsync", to, source, size, *kind, stream)

    def wait(self, stream=0):
        self.call("cuStreamSynchronize", "hipStreamSynchronize", stream)

    def upload(self, array):
        """A device array with the same strides as a NumPy view."""
        base = array if array.base is None else array.base
        memory = c.c_void_p()
        self.call("cuMemAlloc_v2", "hipMalloc", c.byref(memory), base.nbytes)
        self.undo.append(("cuMemFree_v2", "hipFree", memory))
        self.copy(memory.value, base.ctypes.data, base.nbytes)
        self.wait()
        return DeviceArray(self, memory.value, array.ctypes.data - base.ctypes.data, array)

    @contextmanager
    def held(self, stream=0):
        """The stream does nothing that is enqueued inside the `with` until that ends.

        It is a failure if the host waits for the stream meanwhile.
        """
        semaphore = c.create_string_buffer(64)
        libc.sem_init(semaphore, 0, 0)
        callback = c.CFUNCTYPE(None, c.c_void_p, c.c_int, c.c_void_p)(
            lambda *_: libc.sem_wait(semaphore)
        )
        if self.is_cuda:
            self.call("cuLaunchHostFunc", None, stream, libc.sem_wait, semaphore)
        else:
            self.call(None, "hipStreamAddCallback", stream, callback, 0, 0)
        stalled = threading.Event()
        rescue = threading.Timer(30, lambda: (stalled.set(), libc.sem_post(semaphore)))
        rescue.start()
        try:
            yield
        finally:
            rescue.cancel()
            rescue.join()
            libc.sem_post(semaphore)
            self.wait(stream)
        assert not stalled.is_set(), "the host waited for the stream"

    def call_back(self, work, stream):
        """Runs Python on a thread of the driver's, and holds the stream meanwhile."""
        callback = c.CFUNCTYPE(None)(work)
        self.exported.append(callback)
        if self.is_cuda:
            self.call("cuLaunchHostFunc", None, stream, callback, 0)
        else:
            self.call(None, "hipStreamAddCallback", stream, callback, 0, 0)


class DeviceArray:
    def __init__(self, gpu, memory, offset, like):
        self.gpu, self.memory, self.offset, self.like = gpu, memory, offset, like
        self.code = CODES[like.dtype.kind]
        self.streams = []
        self.released = 0

    def __dlpack_device__(self):
        return (2 if self.gpu.is_cuda else 10), 0

    def __dlpack__(self, stream=None):
        like, extents = self.like, c.c_int64 * self.like.ndim
        steps = (stride // like.itemsize for stride in like.strides)
        managed = Managed(
            self.memory,
            self.__dlpack_device__(),
            like.ndim,
            self.code,
            8 * like.itemsize,
            1,
            extents(*like.shape),
            extents(*steps),
            self.offset,
        )
        managed.deleter = type(managed.deleter)(
            lambda _: setattr(self, "released", self.released + 1)
        )
        self.streams.append(stream)
        self.gpu.exported.append(managed)
        return new_capsule(c.addressof(managed), NAME, None)

    def on_stream(self, stream):
        """The same memory as Numba would give it."""

        class Interface:
            __cuda_array_interface__ = {  # noqa: RUF012
                "version": 3,
                "data": (self.memory + self.offset, False),
                "shape": self.like.shape,
                "strides": self.like.strides,
                "typestr": np.dtype(self.like.dtype).str,
                "stream": stream,
            }

        return Interface()
