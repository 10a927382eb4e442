"""What the programs that run on several ranks share: joining the job, and comparing answers."""

import os
import sys

import transom


class Job:
    """Through gloo if the environment has PyTorch's RANK, and otherwise through mpi4py."""

    def __init__(self):
        if "RANK" in os.environ:
            import torch.distributed as dist

            rank, size = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
            dist.init_process_group("gloo", os.environ["STORE"], rank=rank, world_size=size)
            self.comm, self.rank, self.size = dist.group.WORLD, rank, size
        else:
            import mpi4py

            mpi4py.rc.thread_level = "funneled"
            from mpi4py import MPI

            self.comm = MPI.COMM_WORLD
            self.rank, self.size = self.comm.rank, self.comm.size

    def gather(self, value):
        """Every rank's."""
        if "RANK" not in os.environ:
            return self.comm.allgather(value)
        values = [None] * self.size
        sys.modules["torch.distributed"].all_gather_object(values, value)
        return values

    def same(self, value):
        """Gives it, once it is known to be the same on all ranks."""
        values = self.gather(repr(value))
        assert values == values[:1] * self.size, values
        return value

    def viewer(self, width=160, height=120, **options):
        options = {"headless": True, "max_fps": 0, "comm": self.comm} | options
        return transom.Viewer(width=width, height=height, **options)

    def run(self, cases):
        """Those that the command line names, or else all."""
        for name in sys.argv[1:] or cases:
            cases[name](self)
            self.gather(None)
            if self.rank == 0:
                print("passed", name, flush=True)
