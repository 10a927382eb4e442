"""Gives the library the collectives of mpi4py, or of torch.distributed.

include/transom/c/communicator.h says what each has to do. A viewer has two channels of its own, so
that its messages never meet the program's.
"""

import atexit
import collections
import datetime
import hashlib
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np

_ALL_MAX, _ALL_SUM, _MAX, _SUM, _BROADCAST = range(5)


class Channels(Protocol):
    """The buffers have int64, but for the counts, which are int32."""

    rank: int
    size: int

    def start(self, channel: int, kind: int, words: memoryview) -> Any: ...
    def start_exchange(
        self,
        channel: int,
        words: memoryview,
        send_counts: memoryview,
        received: memoryview,
        receive_counts: memoryview,
    ) -> Any: ...
    def test(self, request: Any) -> bool: ...
    def close(self) -> None: ...


class _MpiChannels:
    def __init__(self, comm: Any, ending: Callable[[], None]) -> None:
        self._mpi = mpi = sys.modules["mpi4py.MPI"]
        if not mpi.Is_initialized() or mpi.Is_finalized():
            raise ValueError("MPI is not running; make the viewer before MPI.Finalize")
        if comm == mpi.COMM_NULL or comm.Is_inter():
            raise ValueError("it is null, or an intercommunicator; give one that has this rank")
        self._comms = [comm.Dup(), comm.Dup()]
        self.rank: int = comm.Get_rank()
        self.size: int = comm.Get_size()
        # MPI.Finalize deletes this attribute before it does anything else.
        self._ending: Callable[[], None] | None = ending
        self._key = mpi.Comm.Create_keyval(delete_fn=lambda *_: self._finalize())
        mpi.COMM_SELF.Set_attr(self._key, True)
        # At the very end, when mpi4py finalizes by itself, no Python can run.
        atexit.register(self._stop_listening)

    def _finalize(self) -> None:
        ending, self._ending = self._ending, None
        if ending:
            ending()

    def _stop_listening(self) -> None:
        if self._ending:
            self._ending = None
            self._mpi.COMM_SELF.Delete_attr(self._key)

    def start(self, channel: int, kind: int, words: memoryview) -> Any:
        mpi, comm = self._mpi, self._comms[channel]
        typed, op = [words, mpi.INT64_T], mpi.MAX if kind in (_ALL_MAX, _MAX) else mpi.SUM
        if kind == _BROADCAST:
            return comm.Ibcast(typed)
        if kind in (_ALL_MAX, _ALL_SUM):
            return comm.Iallreduce(mpi.IN_PLACE, typed, op)
        return comm.Ireduce(typed, None, op) if self.rank else comm.Ireduce(mpi.IN_PLACE, typed, op)

    def start_exchange(
        self,
        channel: int,
        words: memoryview,
        send_counts: memoryview,
        received: memoryview,
        receive_counts: memoryview,
    ) -> Any:
        def message(buffer: memoryview, counts: memoryview) -> list[Any]:
            # MPI takes two empty buffers at one address for the same one.
            memory = buffer if len(buffer) else bytearray(8)
            return [memory, counts.cast("i").tolist(), self._mpi.INT64_T]

        return self._comms[channel].Ialltoallv(
            message(words, send_counts), message(received, receive_counts)
        )

    def test(self, request: Any) -> bool:
        return bool(request.Test())

    def close(self) -> None:
        self._stop_listening()
        atexit.unregister(self._stop_listening)
        for comm in self._comms:
            comm.Free()
        self._mpi.Comm.Free_keyval(self._key)


#: By a group's ranks: how many channels have been made for it.
_gloo_channels: collections.Counter[str] = collections.Counter()


class _GlooChannels:
    """Pictures lie in host memory, so they go by gloo whatever the group's own back end is.

    `new_group` would need every process of the job, and `destroy_process_group` would end its
    groups under the viewer. So these are made beside those that PyTorch keeps.
    """

    def __init__(self, group: Any, _ending: Callable[[], None]) -> None:
        from torch.distributed.distributed_c10d import _get_default_store

        self._torch, self._dist = sys.modules["torch"], sys.modules["torch.distributed"]
        dist = self._dist
        self.rank: int = dist.get_rank(group)
        self.size: int = dist.get_world_size(group)
        members = [dist.get_global_rank(group, rank) for rank in range(self.size)]
        name = hashlib.sha256(repr(members).encode()).hexdigest()
        store = _get_default_store()
        # A collective is under way for as long as the slowest step takes.
        patience = datetime.timedelta(days=20)
        self._groups = []
        for _ in range(2):
            _gloo_channels[name] += 1
            own = dist.PrefixStore(f"transom/{name}/{_gloo_channels[name]}", store)
            self._groups.append(dist.ProcessGroupGloo(own, self.rank, self.size, patience))

    def _tensor_of(self, words: memoryview) -> Any:
        return self._torch.from_numpy(np.frombuffer(words, np.int64))

    def start(self, channel: int, kind: int, words: memoryview) -> Any:
        group, tensor = self._groups[channel], self._tensor_of(words)
        op = self._dist.ReduceOp.MAX if kind in (_ALL_MAX, _MAX) else self._dist.ReduceOp.SUM
        if kind == _BROADCAST:
            return group.broadcast(tensor, 0)
        return group.reduce(tensor, 0, op) if kind in (_MAX, _SUM) else group.allreduce(tensor, op)

    def start_exchange(
        self,
        channel: int,
        words: memoryview,
        send_counts: memoryview,
        received: memoryview,
        receive_counts: memoryview,
    ) -> Any:
        return self._groups[channel].alltoall_base(
            self._tensor_of(received),
            self._tensor_of(words),
            receive_counts.cast("i").tolist(),
            send_counts.cast("i").tolist(),
        )

    def test(self, request: Any) -> bool:
        # Only waiting raises what has gone wrong.
        return bool(request.is_completed() and request.wait())

    def close(self) -> None:
        self._groups.clear()


def opener_of(comm: Any) -> Callable[[Callable[[], None]], Channels]:
    """What the native module takes for a communicator."""
    mpi, dist = sys.modules.get("mpi4py.MPI"), sys.modules.get("torch.distributed")
    if mpi and isinstance(comm, mpi.Comm):
        return partial(_MpiChannels, comm)
    if dist and dist.is_available() and isinstance(comm, dist.ProcessGroup):
        return partial(_GlooChannels, comm)
    raise TypeError(
        f"`comm` is a {type(comm).__name__}; give one of mpi4py's, such as MPI.COMM_WORLD, or a "
        "group of torch.distributed that has this rank, such as torch.distributed.group.WORLD"
    )
