"""A viewer's `comm`, with callbacks that a program has written itself. The ranks are threads."""

import ctypes
from concurrent.futures import ThreadPoolExecutor
from ctypes import CFUNCTYPE, POINTER, c_int32, c_int64, c_void_p

import header
from calls import Case, Failure, constant, floats, get, struct

Collective = POINTER(header.TYPES["transom_collective"])
SUMS = {constant("COLLECTIVE_ALL_SUM"), constant("COLLECTIVE_SUM")}
EXCHANGE = constant("COLLECTIVE_ALL_TO_ALL")


class Ranks:
    def __init__(self, size):
        self.closed = set()
        self._size = size
        self._started = {(channel, rank): [] for channel in (0, 1) for rank in range(size)}
        opened = POINTER(c_void_p), POINTER(c_int32), POINTER(c_int32)
        self._callbacks = {
            "open": CFUNCTYPE(c_void_p, c_int64, c_void_p, c_void_p, *opened)(self._open),
            "start": CFUNCTYPE(c_void_p, c_void_p, Collective)(self._start),
            "test": CFUNCTYPE(c_void_p, c_void_p, Collective, POINTER(c_int32))(self._test),
            "close": CFUNCTYPE(None, c_void_p)(lambda group: self.closed.add(group - 1)),
        }

    def comm(self, rank):
        addresses = {name: ctypes.cast(each, c_void_p) for name, each in self._callbacks.items()}
        return struct("communicator", handle=rank, **addresses)

    def _open(self, handle, _ending, _viewer, group, rank, size):
        group[0], rank[0], size[0] = handle + 1, handle, self._size

    def _start(self, group, collective):
        own = collective[0]
        started = self._started[own.channel, group - 1]
        own.request = len(started)
        words = (c_int64 * own.count).from_address(own.words)[:]
        if own.kind == EXCHANGE:
            starts, counts = (
                (c_int32 * self._size).from_address(each)
                for each in (own.send_starts, own.send_counts)
            )
            words = [words[start:][:count] for start, count in zip(starts, counts, strict=True)]
        started.append(words)

    def _test(self, group, collective, is_done):
        own = collective[0]
        lists = [self._started[own.channel, rank] for rank in range(self._size)]
        is_done[0] = all(len(started) > own.request for started in lists)
        if is_done[0]:
            parts = [started[own.request] for started in lists]
            if own.kind == EXCHANGE:
                received = [word for part in parts for word in part[group - 1]]
                (c_int64 * len(received)).from_address(own.received)[:] = received
                return
            if own.kind == constant("COLLECTIVE_BROADCAST"):
                parts = parts[:1]
            merged = map(sum if own.kind in SUMS else max, zip(*parts, strict=True))
            (c_int64 * own.count).from_address(own.words)[:] = list(merged)


class Comm(Case):
    def test_stats_are_of_all_ranks_and_name_the_one_with_a_nan(self):
        ranks = Ranks(2)

        def run(rank):
            own = Case()
            try:
                own.bridge = own.own("bridge", "bridge_create", None)
                own.viewer = own.open_viewer(own.bridge, comm=ranks.comm(rank))
                values = own.array([1, 2], floats(rank, float("nan") if rank else 7))
                box = struct("box", min=(rank, 0, 0), max=(rank + 1, 1, 0))
                layer = own.add("image", pixels=values, box=box)
                picture = own.own("picture", "viewer_capture", own.viewer)
                stats = get("layer_get_stats", layer)
                width = get("picture_get_info", picture).width
                return width, stats.min, stats.max, stats.nans, stats.first_non_finite_rank
            finally:
                own.doCleanups()

        with ThreadPoolExecutor(2) as pool:
            self.assertEqual(list(pool.map(run, (0, 1))), [(64, 0, 7, 1, 1), (0, 0, 7, 1, 1)])
        self.assertEqual(ranks.closed, {0, 1})

    def test_a_communicator_that_lacks_a_callback_is_refused(self):
        with self.assertRaisesRegex(Failure, "lacks a callback"):
            self.open_viewer(self.bridge, comm=struct("communicator"))
